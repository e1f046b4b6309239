"""Splits a Piper model into its encoder and decoder, so that decoding can be streamed.

Run as a separate process: the split briefly needs several copies of the model in memory.
"""

import sys
from pathlib import Path

import onnx

_DECODER_ENTRIES = ("dec.conv_pre.weight", "dec.cond.weight")  # the second with several speakers


def split(source: Path, encoder: Path, decoder: Path) -> None:
    model = onnx.load(source)
    graph = model.graph
    cut = [node.input[0] for node in graph.node if set(node.input) & set(_DECODER_ENTRIES)]
    if not cut:
        raise ValueError("the model has no Piper decoder")
    graph.value_info.extend(
        onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, None, None])
        for name in cut
    )
    extractor = onnx.utils.Extractor(model)
    onnx.save(extractor.extract_model([each.name for each in graph.input], cut), encoder)
    onnx.save(extractor.extract_model(cut, [graph.output[0].name]), decoder)


if __name__ == "__main__":
    split(*map(Path, sys.argv[1:]))
