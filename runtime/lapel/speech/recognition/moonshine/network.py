"""Moonshine tiny in onnxruntime: its encoder, a phoneme layer, and a decoder that scores texts.

The phoneme layer reads phonemes off the encoder, and is trained by training/train_phonemes.py.
The decoder favours common names and spellings. The layer has no such prior, so it is as fair to
Oluwaseun as to Alice, and it can score a whole address book in the time that the decoder takes for
one name.
"""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lapel.core.errors import LapelError
from lapel.speech.onnx_session import open_session
from lapel.speech.recognition.moonshine.tokeniser import END, START, Tokeniser
from lapel.speech.wav import RATE, Samples

Floats = NDArray[np.float32]

LAYER_WEIGHTS = Path(__file__).with_name("phoneme_layer.onnx")
WIDTH = 288
SAMPLES_PER_FRAME = 384
_HEADS = 8
_FILES = ("encoder_model.ort", "decoder_model_merged.ort", "tokenizer.bin")
_FRAMES_PER_TOKEN = 4
"""Nobody speaks faster than this, so a longer transcript is the decoder repeating itself."""


class Network:
    def __init__(self, folder: str = "") -> None:
        path = Path(folder).expanduser() if folder else packaged_model()
        encoder, decoder, tokens = (path / name for name in _FILES)
        fix = f"name a folder that holds Moonshine tiny's {', '.join(_FILES)}"
        if not (encoder.is_file() and decoder.is_file() and tokens.is_file()):
            raise LapelError(f"There is no Moonshine model in {path}; {fix}.")
        try:
            self._encoder, self._decoder = open_session(encoder), open_session(decoder)
            self.tokeniser = Tokeniser(tokens.read_bytes())
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise LapelError(f"The Moonshine model in {path} is damaged; {fix}.") from error
        if self._encoder.get_outputs()[0].shape[-1] != WIDTH:
            raise LapelError(f"The model in {path} is not Moonshine tiny; {fix}.")
        self._layer = open_session(LAYER_WEIGHTS)
        hiss = np.random.default_rng(0).standard_normal(RATE, np.float32) / np.float32(10)
        self.on_noise = self.decoding(self.encode(hiss))
        """The decoder on white noise, whose scores estimate its language prior."""

    def encode(self, samples: Samples) -> Floats:
        """One row of `WIDTH` for every 24 ms."""
        mask = np.ones((1, len(samples)), np.int64)
        feed = {"input_values": samples[None], "attention_mask": mask}
        frames: Floats = self._encoder.run(None, feed)[0][0]
        return frames

    def phoneme_scores(self, frames: Floats) -> Floats:
        """For each frame, each phoneme's log-probability less that of the likeliest."""
        scores: Floats = self._layer.run(None, {"frames": frames.T[None]})[0][0].T
        scores -= scores.max(axis=1, keepdims=True)
        return scores

    def decoding(self, frames: Floats) -> "Decoding":
        return Decoding(self._decoder, frames)


class Decoding:
    """The decoder on one utterance. All texts share its cross-attention cache."""

    def __init__(self, session: Any, frames: Floats) -> None:
        self._session = session
        self._limit = 4 + len(frames) // _FRAMES_PER_TOKEN
        past = [item.name for item in session.get_inputs() if item.name.startswith("past")]
        empty = np.zeros((1, _HEADS, 0, WIDTH // _HEADS), np.float32)
        feed: dict[str, Any] = dict.fromkeys(past, empty) | {
            "encoder_hidden_states": frames[None],
            "encoder_attention_mask": np.ones((1, len(frames) * SAMPLES_PER_FRAME), np.int64),
            "input_ids": np.array([[START]]),
            "use_cache_branch": np.array([False]),
        }
        logits, *present = session.run(None, feed)
        self._opening = _log_softmax(logits[0, 0])
        self._feed = feed | dict(zip(past, present, strict=True))
        self._feed["use_cache_branch"] = np.array([True])
        self._own_past = [name for name in past if ".decoder." in name]
        self._own_present = [n.replace("past_key_values", "present") for n in self._own_past]

    def transcribe(
        self, given: Sequence[int] = (), first: NDArray[np.bool_] | None = None
    ) -> tuple[list[int], list[float]]:
        """The likeliest token at each step after `given`, and the log-probability of each.

        `first` marks the tokens that it may start with.
        """
        feed = dict(self._feed)
        following = self._advance(feed, given) if given else self._opening
        if first is not None:
            following = _log_softmax(np.where(first, following, np.float32(-np.inf)))
        tokens: list[int] = []
        scores: list[float] = []
        while (token := int(following.argmax())) != END and len(tokens) < self._limit:
            tokens.append(token)
            scores.append(float(following[token]))
            following = self._advance(feed, [token])
        return tokens, scores

    def _advance(self, feed: dict[str, Any], tokens: Sequence[int]) -> Floats:
        feed["input_ids"] = np.array([tokens])
        logits, *present = self._session.run(["logits", *self._own_present], feed)
        feed.update(zip(self._own_past, present, strict=True))
        return _log_softmax(logits[0, -1])

    def score_texts(self, texts: Sequence[Sequence[int]]) -> list[Floats]:
        """For each text, the log-probabilities of all tokens at each step and after the last."""
        ids = np.full((len(texts), max(map(len, texts))), END)
        for row, text in zip(ids, texts, strict=True):
            row[: len(text)] = text
        # The audio's keys and values stay a batch of one, and are broadcast.
        feed = self._feed | {n: self._feed[n].repeat(len(texts), axis=0) for n in self._own_past}
        (logits,) = self._session.run(["logits"], feed | {"input_ids": ids})
        return [
            np.vstack([self._opening, _log_softmax(row[: len(text)])])
            for row, text in zip(logits, texts, strict=True)
        ]


def packaged_model() -> Path:
    """Found without importing the maker's package, which would load its 40 MB library."""
    package = find_spec("moonshine_voice")
    if package is None or package.origin is None:
        raise LapelError("Moonshine's weights are missing; run: pip install moonshine-voice==0.1.0")
    return Path(package.origin).parent / "assets" / "tiny-en"


def _log_softmax(logits: Floats) -> Floats:
    shifted: Floats = logits - logits.max(axis=-1, keepdims=True)
    shifted -= np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return shifted
