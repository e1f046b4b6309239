"""Converts audio: WAV files, PCM and sample rates. Inside Lapel it is mono float32 at one rate."""

import io
import stat
import wave
from pathlib import Path

import numpy as np
import soxr
from numpy.typing import NDArray

from lapel.core.errors import LapelError, os_errors

RATE = 16_000
MAX_SECONDS = 30
MAX_BYTES = 100_000_000
"""Holds `MAX_SECONDS` of eight 32-bit channels at 96 kHz."""
RATES = range(4_000, 384_001)
"""Accepted for input."""

Samples = NDArray[np.float32]

_FIRST_CHUNK = 12


def read_wav(path: Path | str) -> Samples:
    """One utterance from a file of any usual rate, depth and channel count."""
    name = f"The file {path}"
    try:
        status = Path(path).stat()
        if not stat.S_ISREG(status.st_mode):  # opening a pipe would wait for ever
            raise LapelError(f"{path} is not a regular file; give the path of a WAV file.")
        if status.st_size > MAX_BYTES:
            raise _too_large(name)
        data = Path(path).read_bytes()
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else "not a valid path"
        raise LapelError(f"{name} cannot be read ({cause}); give the path of a WAV file.") from None
    return decode_wav(data, name)


def decode_wav(data: bytes, name: str = "The audio") -> Samples:
    """As `read_wav`, for audio that came over a wire. `name` opens each error message."""
    import soundfile

    if len(data) > MAX_BYTES:
        raise _too_large(name)
    try:
        with soundfile.SoundFile(io.BytesIO(_with_true_length(data))) as sound:
            rate = sound.samplerate
            if rate not in RATES:
                raise LapelError(f"{name} has a sample rate of {rate} Hz; record it at {RATE} Hz.")
            if sound.frames > MAX_SECONDS * rate:
                raise LapelError(
                    f"{name} is longer than {MAX_SECONDS} seconds; send one utterance at a time."
                )
            channels = sound.read(sound.frames, dtype="float32", always_2d=True)
    except soundfile.SoundFileError:
        raise LapelError(f"{name} is not a readable WAV; save it as PCM WAV.") from None
    samples = _mono(np.nan_to_num(channels, copy=False, posinf=0, neginf=0))
    return samples if rate == RATE else soxr.resample(samples, rate, RATE)


def write_wav(path: Path | str, samples: Samples, rate: int = RATE) -> None:
    """Save as 16-bit mono."""
    unwritable = os_errors(f"The file {path} cannot be written", "choose a folder that you own")
    with unwritable, Path(path).open("wb") as file, wave.open(file, "wb") as out:
        out.setnchannels(1)
        out.setsampwidth(2)
        out.setframerate(rate)
        out.writeframes(pcm16(samples))


def pcm16(samples: Samples) -> bytes:
    return np.clip(np.rint(samples * 32768), -32768, 32767).astype("<i2").tobytes()


def from_pcm16(pcm: bytes) -> Samples:
    return np.frombuffer(pcm, "<i2").astype(np.float32) * np.float32(1 / 32768)


class Resampler:
    def __init__(self, source: int, target: int) -> None:
        self.source = source
        # The higher qualities add latency, and speech gains nothing by them.
        self._stream = (
            None if source == target else soxr.ResampleStream(source, target, 1, quality="LQ")
        )

    def __call__(self, samples: Samples) -> Samples:
        return self._stream.resample_chunk(samples) if self._stream else samples


def _mono(channels: Samples) -> Samples:
    # Some programs write floats on the scale of integers.
    channels = channels / np.abs(channels).max(initial=1)
    mixed: Samples = channels.mean(axis=1)
    energies = np.square(channels).sum(axis=0)
    if np.square(mixed).sum() < energies.max() / 8:  # the others are dead, or in opposite phase
        return np.ascontiguousarray(channels[:, energies.argmax()])
    return mixed


def _with_true_length(data: bytes) -> bytes:
    """Repair a data length of 0, which a recorder that writes to a pipe may leave."""
    if not data.startswith(b"RIFF"):
        return data
    at = _FIRST_CHUNK
    for _ in range(100):  # real files have a handful of chunks
        size = int.from_bytes(data[at + 4 : at + 8], "little")
        if data[at : at + 4] == b"data" and size == 0:
            rest = data[at + 8 :]
            return data[: at + 4] + len(rest).to_bytes(4, "little") + rest
        at += 8 + size + size % 2
    return data


def _too_large(name: str) -> LapelError:
    return LapelError(
        f"{name} is larger than {MAX_BYTES // 1_000_000} MB; "
        f"send one utterance of at most {MAX_SECONDS} seconds."
    )
