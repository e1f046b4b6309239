"""A small network that knows only the digits, yes and no. training/ trains it.

Moonshine has met few utterances as short as one word, and the phoneme layer shares its encoder and
so its mistakes. This network listens to the sound itself, and errs in other places.
"""

from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime

from lapel.locales.en import numbers
from lapel.speech.recognition.moonshine.network import Floats, open_session
from lapel.speech.recognition.moonshine.pronounce import Sounds, pronounce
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
    scores: Floats = _session().run(None, {"spectrogram": spectrogram(clip).T[None]})[0][0]
    return scores


def place_of(text: str) -> int:
    """Among the scores. It goes by sound, so "too" is "two"."""
    return _places().get(pronounce(text), ANYTHING_ELSE)


def spectrogram(clip: Samples) -> Floats:
    """A row of `BANDS` for every 12 ms. Each band loses its mean, and so the microphone's tone."""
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


@cache
def _places() -> dict[Sounds, int]:
    return {pronounce(word): place for place, word in enumerate(WORDS)}


@cache
def _session() -> onnxruntime.InferenceSession:
    return open_session(WEIGHTS)
