"""Resynthesise a recording with other formants, pitch and pace, through the WORLD vocoder."""

import numpy as np
import pyworld

from lapel.speech.wav import RATE

_PERIOD_MS = 8


class VoiceVariants:
    def __init__(self, samples):
        samples = samples.astype(np.float64)
        self._pitch, times = pyworld.dio(samples, RATE, frame_period=_PERIOD_MS)
        self._envelope = np.log(pyworld.cheaptrick(samples, self._pitch, times, RATE))
        self._aperiodicity = pyworld.d4c(samples, self._pitch, times, RATE)

    def sample(self, rng):
        frames = self._time_warp(rng)
        pitch, envelope = self._pitch[frames], self._envelope[frames]
        if (voiced := pitch > 0).any():
            contour = (pitch[voiced] / np.median(pitch[voiced])) ** rng.uniform(0.3, 1.4)
            pitch[voiced] = contour * np.median(pitch[voiced]) * np.exp(rng.gauss(0, 0.2))
        envelope = _smoothed(
            envelope[:, _formant_shift(envelope.shape[1], rng)], rng.choice([0, 0, 1, 2])
        )
        aperiodicity = self._aperiodicity[frames] ** rng.uniform(0.6, 1.4)
        envelope = np.ascontiguousarray(np.exp(envelope))
        return pyworld.synthesize(pitch, envelope, aperiodicity, RATE, _PERIOD_MS).astype(
            np.float32
        )

    def _time_warp(self, rng):
        """The pace drifts about five times a second."""
        count = len(self._pitch)
        knots = np.exp([rng.gauss(0, 0.2) for _ in range(count // 25 + 2)]) * rng.uniform(0.8, 1.3)
        ends = np.interp(np.arange(count) / 25, range(len(knots)), knots).cumsum()
        return np.searchsorted(ends, np.arange(ends[-1]))


def _formant_shift(bins, rng):
    """Each formant moves a little by itself, as it does between accents."""
    hertz = np.linspace(0, RATE / 2, bins)
    shifts = np.array([rng.gauss(0, 0.05) for _ in range(4)]) + rng.gauss(0, 0.04)
    moved = np.arange(bins) * np.exp(np.interp(hertz, [500, 1500, 2700, 5000], shifts))
    return np.minimum(moved.round().astype(int), bins - 1)


def _smoothed(envelope, radius):
    padded = np.pad(envelope, ((radius, radius), (0, 0)), mode="edge")
    return np.mean([padded[at : at + len(envelope)] for at in range(2 * radius + 1)], axis=0)
