"""The state folder, which only its owner can read."""

import os
import tempfile
from pathlib import Path

import platformdirs

from lapel.core.errors import LapelError


def default_home() -> Path:
    """`LAPEL_HOME`, or the platform's data folder."""
    named = os.environ.get("LAPEL_HOME")
    return Path(named).expanduser().absolute() if named else platformdirs.user_data_path("lapel")


def private_folder(home: Path, *parts: str) -> Path:
    """`home`, or a folder inside it, made if need be."""
    try:
        for depth in range(len(parts) + 1):
            folder = home.joinpath(*parts[:depth])
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if folder.stat().st_mode & 0o077:
                folder.chmod(0o700)
    except OSError as error:
        raise LapelError(
            f"The state folder {folder} cannot be used ({error.strerror}); "
            "set LAPEL_HOME to a folder that you own."
        ) from error
    return folder


def private_file(path: Path) -> Path:
    """Create `path` for its owner alone, before a library creates it with wider rights."""
    if not path.exists():
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    return path


def write_whole(path: Path, text: str) -> None:
    """For its owner alone. After a power cut the file holds the old text or the new."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = private_file(Path(folder, path.name))
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
