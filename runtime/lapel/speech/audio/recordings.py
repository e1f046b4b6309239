"""Saves audio as numbered WAV files that only their owner can read."""

import tempfile
from functools import partial
from pathlib import Path

from lapel.core.errors import os_errors
from lapel.core.files import atomic_write, locked
from lapel.speech.wav import Samples, write_wav


class Recordings:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        fix = "choose a folder that you own"
        self._saving = partial(os_errors, f"Audio cannot be saved in {folder}", fix)
        with self._saving():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            numbers = [int(file.stem) for file in folder.glob("*.wav") if file.stem.isdecimal()]
            tempfile.TemporaryFile(dir=folder).close()  # fail now if it is not writable
        self._last = max(numbers, default=0)

    def add(self, samples: Samples, rate: int) -> None:
        """Write the next free number atomically. Never overwrites."""
        with self._saving(), locked(self._folder):
            while (path := self._folder / f"{self._last + 1:04}.wav").exists():
                self._last += 1
            with atomic_write(path, sync=False) as temporary:
                write_wav(temporary, samples, rate)
        self._last += 1
