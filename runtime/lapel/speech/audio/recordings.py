"""A folder of numbered WAV files, for their owner only."""

from pathlib import Path

from lapel.core.errors import LapelError
from lapel.core.files import private_file
from lapel.speech.wav import Samples, write_wav


class Recordings:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            taken = [int(file.stem) for file in folder.glob("*.wav") if file.stem.isdecimal()]
            private_file(self._draft).unlink()
        except OSError as error:
            raise self._unwritable(error) from error
        self._last = max(taken, default=0)

    def add(self, samples: Samples, rate: int) -> None:
        """A file appears whole, and never in place of another."""
        try:
            write_wav(private_file(self._draft), samples, rate)
            while (file := self._folder / f"{self._last + 1:04}.wav").exists():
                self._last += 1
            self._draft.replace(file)
        except OSError as error:
            raise self._unwritable(error) from error
        self._last += 1

    @property
    def _draft(self) -> Path:
        return self._folder / f".{id(self)}.part"

    def _unwritable(self, error: OSError) -> LapelError:
        return LapelError(
            f"Audio cannot be saved in {self._folder} ({error.strerror}); "
            "choose a folder that you own."
        )
