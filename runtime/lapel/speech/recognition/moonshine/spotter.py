"""A keyword spotter for the digits, yes and no. Trained by training/train_spotter.py.

Moonshine is trained on few utterances of one word, and the phoneme layer shares its encoder and so
its mistakes. This network reads the spectrogram, and makes different ones.
"""

from functools import cache
from pathlib import Path

import numpy as np

from lapel.locales import numbers
from lapel.speech.onnx_session import shared_session
from lapel.speech.recognition.moonshine.network import Floats
from lapel.speech.recognition.moonshine.pronounce import pronounce
from lapel.speech.wav import RATE, Samples

WEIGHTS = Path(__file__).with_name("spotter.onnx")

# The words, their order and the spectrogram are part of the trained weights.
WORDS = (*numbers.DIGITS, "yes", "no")
ANYTHING_ELSE = len(WORDS)
BANDS = 40
_WINDOW = np.hanning(400).astype(np.float32)
_STEP = 192
_FFT = 512


def spot(clip: Samples) -> Floats:
    """The log-probability that the clip is each of `WORDS` alone, and then `ANYTHING_ELSE`."""
    feed = {"spectrogram": spectrogram(clip).T[None]}
    scores: Floats = shared_session(WEIGHTS).run(None, feed)[0][0]
    return scores


def index_of(text: str) -> int:
    """The index of a text in the scores. It is matched by sound, so "too" is "two"."""
    indices = {pronounce(word): index for index, word in enumerate(WORDS)}
    return indices.get(pronounce(text), ANYTHING_ELSE)


def spectrogram(clip: Samples) -> Floats:
    """A row of `BANDS` for every 12 ms. Mean subtraction removes the microphone's response."""
    frames = np.lib.stride_tricks.sliding_window_view(clip, len(_WINDOW))[::_STEP] * _WINDOW
    power = np.abs(np.fft.rfft(frames, _FFT)) ** 2
    # Not `@`, which would wake BLAS's threads and leave them spinning on the other cores.
    levels = np.log(np.einsum("tf,bf->tb", power, _mel_bands()) + 1e-3) / 4
    centred: Floats = (levels - levels.mean(axis=0)).astype(np.float32)
    return centred


@cache
def _mel_bands() -> Floats:
    edges = np.geomspace(700 + 60, 700 + 7600, BANDS + 2) - 700
    hertz = np.fft.rfftfreq(_FFT, 1 / RATE)
    bands = [np.interp(hertz, edges[band : band + 3], [0, 1, 0]) for band in range(BANDS)]
    return np.array(bands, np.float32)
