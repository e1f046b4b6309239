"""Saves audio as numbered WAV files that only their owner can read."""

import tempfile
from pathlib import Path

from lapel.core.errors import LapelError
from lapel.core.files import atomic_write, locked
from lapel.speech.wav import Samples, write_wav


class Recordings:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            numbers = [int(file.stem) for file in folder.glob("*.wav") if file.stem.isdecimal()]
            tempfile.TemporaryFile(dir=folder).close()  # fail now if it is not writable
        except OSError as error:
            raise self._unwritable(error) from error
        self._last = max(numbers, default=0)

    def add(self, samples: Samples, rate: int) -> None:
        """Write the next free number atomically. Never overwrites."""
        try:
            with locked(self._folder), atomic_write(self._free_path(), sync=False) as temporary:
                write_wav(temporary, samples, rate)
        except OSError as error:
            raise self._unwritable(error) from error
        self._last += 1

    def _free_path(self) -> Path:
        while (path := self._folder / f"{self._last + 1:04}.wav").exists():
            self._last += 1
        return path

    def _unwritable(self, error: OSError) -> LapelError:
        return LapelError(
            f"Audio cannot be saved in {self._folder} ({error.strerror}); "
            "choose a folder that you own."
        )
