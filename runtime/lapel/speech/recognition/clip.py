"""Trims, levels and segments audio for the recogniser."""

from collections.abc import Iterator

import numpy as np
import soxr

from lapel.speech.wav import RATE, Samples

_STEP = RATE // 50
_MARGIN = RATE // 8
_SILENT = 1e-4
_QUIET_RATIO = 0.02
"""Relative to the loudest step. Anything softer at either end is trimmed."""
_CLICK_STEPS = 4
_CLICK_RATIO = 4
"""Up to `_CLICK_STEPS` steps that are this many times louder than the rest are a click."""
_LEVEL = 0.2
_MAX_SAMPLES = 10 * RATE
_MAX_DOUBLED_SAMPLES = 4 * RATE
_PAUSE = RATE // 8


def normalise(samples: Samples) -> Samples | None:
    """Trim silence to a short margin and set a standard level. None if it is all silence."""
    samples = _without_clicks(samples)
    levels = _levels(samples)
    if levels.max(initial=0) < _SILENT:
        return None
    loud = np.flatnonzero(levels > _QUIET_RATIO * levels.max())
    start, stop = loud[0] * _STEP - _MARGIN, (loud[-1] + 1) * _STEP + _MARGIN
    kept = samples[max(start, 0) : stop]
    kept = (kept - kept.mean()) * np.float32(_LEVEL / levels.max())
    return np.pad(kept, (max(-start, 0), max(stop - len(samples), 0)))


def _levels(samples: Samples) -> Samples:
    steps = len(samples) // _STEP
    levels: Samples = samples[: steps * _STEP].reshape(steps, _STEP).std(axis=1)
    return levels


def _without_clicks(samples: Samples) -> Samples:
    """A button's click can be far louder than the voice, and must not set the level."""
    levels = _levels(samples)
    if len(levels) <= _CLICK_STEPS:
        return samples
    clicks = levels > _CLICK_RATIO * np.sort(levels)[-1 - _CLICK_STEPS]
    muted = samples.copy()
    muted[: len(levels) * _STEP][clicks.repeat(_STEP)] = 0
    return muted


def segments(samples: Samples) -> Iterator[Samples]:
    """Normalised clips, cut at pauses: the encoder's memory grows with length squared."""
    rest = normalise(samples)
    if rest is not None and len(rest) <= _MAX_SAMPLES:
        yield rest
        return
    while rest is not None and len(rest):
        cut = len(rest)
        if cut > _MAX_SAMPLES:
            later = rest[_MAX_SAMPLES // 2 : _MAX_SAMPLES].reshape(-1, _PAUSE)
            cut = _MAX_SAMPLES // 2 + int(later.std(axis=1).argmin()) * _PAUSE + _PAUSE // 2
        segment, rest = rest[:cut], rest[cut:]
        is_pause = np.abs(segment).max() < _LEVEL / 10
        if not is_pause and (clip := normalise(segment)) is not None:
            yield clip


def slowed(clip: Samples) -> Samples:
    """A little slower and deeper, with wider margins of faint hiss."""
    slow = np.pad(soxr.resample(clip, RATE, RATE * 1.125), _MARGIN)
    hiss = np.random.default_rng(0).standard_normal(len(slow), np.float32)
    varied: Samples = slow + hiss * np.float32(_LEVEL / 100)
    return varied


def doubled(clip: Samples) -> Samples:
    """Twice in a row. Of a long clip only the loudest part, or it would outgrow a segment."""
    around = int(np.abs(clip).argmax()) - _MAX_DOUBLED_SAMPLES // 2
    start = max(min(around, len(clip) - _MAX_DOUBLED_SAMPLES), 0)
    return np.tile(clip[start : start + _MAX_DOUBLED_SAMPLES], 2)
