"""The two short tones. Each is a pure sine, so that it can be filtered from the microphone."""

from enum import Enum
from functools import cache

import numpy as np

from lapel.speech.wav import RATE, Samples

SECONDS = 0.07


class Tone(Enum):
    LISTENING = 1320  # hertz
    DONE = 880

    def samples(self, rate: int) -> Samples:
        time = np.arange(int(SECONDS * rate)) / rate
        wave = 0.25 * np.hanning(len(time)) * np.sin(2 * np.pi * self.value * time)
        return wave.astype(np.float32)

    def removed_from(self, frame: Samples) -> Samples:
        """A frame of some 30 ms without this pitch. Speech in it loses only a narrow band."""
        basis = _basis(self.value, len(frame))
        return frame - basis @ (basis.T @ frame)


@cache
def _basis(pitch: int, length: int) -> Samples:
    """Orthonormal columns that span the pitch at any phase, with a changing amplitude."""
    angle = 2 * np.pi * pitch * np.arange(length) / RATE
    ramp = np.linspace(-1, 1, length)
    waves = [wave(angle) * ramp**power for wave in (np.sin, np.cos) for power in range(4)]
    return np.linalg.qr(np.column_stack(waves)).Q.astype(np.float32)
