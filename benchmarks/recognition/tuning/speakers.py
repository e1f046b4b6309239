"""Say a recording again with another throat, pitch and pace, through the WORLD vocoder."""

import numpy as np
import pyworld

from lapel.speech.wav import RATE

_PERIOD_MS = 8


class Speakers:
    def __init__(self, samples):
        samples = samples.astype(np.float64)
        self._pitch, times = pyworld.dio(samples, RATE, frame_period=_PERIOD_MS)
        self._envelope = np.log(pyworld.cheaptrick(samples, self._pitch, times, RATE))
        self._breath = pyworld.d4c(samples, self._pitch, times, RATE)

    def another(self, rng):
        moments = self._paced(rng)
        pitch, envelope = self._pitch[moments], self._envelope[moments]
        if (voiced := pitch > 0).any():
            tune = (pitch[voiced] / np.median(pitch[voiced])) ** rng.uniform(0.3, 1.4)
            pitch[voiced] = tune * np.median(pitch[voiced]) * np.exp(rng.gauss(0, 0.2))
        envelope = _slurred(envelope[:, _throat(envelope.shape[1], rng)], rng.choice([0, 0, 1, 2]))
        breath = self._breath[moments] ** rng.uniform(0.6, 1.4)
        envelope = np.ascontiguousarray(np.exp(envelope))
        return pyworld.synthesize(pitch, envelope, breath, RATE, _PERIOD_MS).astype(np.float32)

    def _paced(self, rng):
        """The pace drifts about five times a second."""
        count = len(self._pitch)
        knots = np.exp([rng.gauss(0, 0.2) for _ in range(count // 25 + 2)]) * rng.uniform(0.8, 1.3)
        ends = np.interp(np.arange(count) / 25, range(len(knots)), knots).cumsum()
        return np.searchsorted(ends, np.arange(ends[-1]))


def _throat(bins, rng):
    """Each formant moves a little by itself, as it does between accents."""
    hertz = np.linspace(0, RATE / 2, bins)
    shifts = np.array([rng.gauss(0, 0.05) for _ in range(4)]) + rng.gauss(0, 0.04)
    moved = np.arange(bins) * np.exp(np.interp(hertz, [500, 1500, 2700, 5000], shifts))
    return np.minimum(moved.round().astype(int), bins - 1)


def _slurred(envelope, reach):
    padded = np.pad(envelope, ((reach, reach), (0, 0)), mode="edge")
    return np.mean([padded[at : at + len(envelope)] for at in range(2 * reach + 1)], axis=0)
