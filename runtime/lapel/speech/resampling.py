"""Resamples streamed audio."""

import soxr

from lapel.speech.wav import Samples


class Resampler:
    def __init__(self, source: int, target: int) -> None:
        self.source = source
        # The higher qualities add latency, and speech gains nothing by them.
        self._stream = (
            None if source == target else soxr.ResampleStream(source, target, 1, quality="LQ")
        )

    def __call__(self, samples: Samples) -> Samples:
        return self._stream.resample_chunk(samples) if self._stream else samples
