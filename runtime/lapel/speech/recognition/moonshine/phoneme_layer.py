"""A small network that reads phonemes off Moonshine's encoder.

The decoder favours common names and spellings. This layer has no such prior, so it is as fair to
Oluwaseun as to Alice, and it can score a whole address book in the time that the decoder takes for
one name. Trained by training/train_phonemes.py.
"""

from pathlib import Path

from lapel.speech.onnx_session import open_session
from lapel.speech.recognition.moonshine.network import Floats

WEIGHTS = Path(__file__).with_name("phoneme_layer.onnx")


class PhonemeLayer:
    def __init__(self) -> None:
        self._session = open_session(WEIGHTS)

    def __call__(self, frames: Floats) -> Floats:
        """For each frame, each phoneme's log-probability less that of the likeliest."""
        scores: Floats = self._session.run(None, {"frames": frames.T[None]})[0][0].T
        scores -= scores.max(axis=1, keepdims=True)
        return scores
