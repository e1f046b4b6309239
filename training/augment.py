"""Data augmentation: speed, microphone response, reverberation and noise."""

from functools import cache

import numpy as np
import soxr

from benchmarks.recognition.data import NOISES, TUNE, mixed, noise, recording, recordings
from lapel.speech.wav import RATE

_BANDS = (0, 200, 500, 1000, 2000, 3500, 8000)


def distort(samples, rng, snr_db, narrow=0.15):
    """`snr_db` is None for no noise. `narrow` is the chance of a telephone's bandwidth."""
    samples = soxr.resample(samples, RATE, RATE * np.exp(rng.gauss(0, 0.08)))
    if rng.random() < 0.2:
        samples = _truncated(samples, rng)
    else:
        samples = np.pad(samples, (rng.randrange(RATE // 4), rng.randrange(RATE // 4)))
    size = 1 << (len(samples) + RATE // 2).bit_length()
    spectrum = np.fft.rfft(samples, size) * _frequency_response(size, rng, narrow)
    if rng.random() < 0.3:
        spectrum *= np.fft.rfft(_impulse_response(rng), size)
    samples = np.fft.irfft(spectrum)[: len(samples)].astype(np.float32)
    return samples if snr_db is None else mixed(samples, background(rng), snr_db, rng)


def degrade(samples, rng):
    """Perhaps through a noise gate, which removes the faintest sounds, and perhaps at 8 kHz."""
    if rng.random() < 0.35:
        levels = np.convolve(np.abs(samples), np.ones(RATE // 100), "same")
        loud = np.flatnonzero(levels > rng.uniform(0.03, 0.2) * levels.max())
        samples = samples[loud[0] : max(loud[-1], loud[0] + RATE // 8)]
    if rng.random() < 0.5:
        samples = soxr.resample(soxr.resample(samples, RATE, RATE // 2), RATE // 2, RATE)
    return samples


def background(rng):
    return rng.choice([*map(noise, NOISES[TUNE]), _babble(), _babble(), _hiss(rng.randrange(3))])


def _truncated(samples, rng):
    """As by a button that is pressed late and let go early."""
    loud = np.flatnonzero(np.abs(samples) > rng.uniform(0.01, 0.08) * np.abs(samples).max())
    return samples[loud[0] : loud[-1] + 1]


def _frequency_response(size, rng, narrow):
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    decibels = np.interp(hertz, _BANDS, [rng.gauss(0, 4.5) for _ in _BANDS])
    top = rng.uniform(3400, 4000) if rng.random() < narrow else RATE
    return 10 ** (decibels / 20) * (hertz < top)


def _impulse_response(rng):
    seconds = np.arange(RATE // 2) / RATE
    tail = np.random.default_rng(rng.getrandbits(32)).normal(size=len(seconds))
    tail *= 10 ** (-3 * seconds / rng.uniform(0.15, 0.6))
    tail *= rng.uniform(0.1, 0.7) / np.linalg.norm(tail)
    tail[0] = 1
    return tail


@cache
def _babble():
    talk = np.concatenate([clip / clip.std() for clip in map(recording, recordings(TUNE))])
    return talk[: len(talk) // 10 * 10].reshape(10, -1).sum(axis=0)


@cache
def _hiss(slope):
    """White, pink or brown."""
    spectrum = np.fft.rfft(np.random.default_rng(slope).normal(size=20 * RATE))
    hiss = np.fft.irfft(spectrum / (np.arange(len(spectrum)) + 1000) ** (slope / 2))
    return 0.1 * hiss / hiss.std()
