"""Vosk's small English model, which is fetched only when the user asks for it."""

import tempfile
import zipfile
from pathlib import Path

import platformdirs

from lapel.core.errors import LapelError

MODEL = "vosk-model-small-en-us-0.15"
URL = f"https://alphacephei.com/vosk/models/{MODEL}.zip"
_MAX_BYTES = 500_000_000
_TIMEOUT = 30


def vosk_model_folder() -> Path:
    """Where `stt = "vosk"` looks: the cache that Vosk's own tools use."""
    return platformdirs.user_cache_path("vosk") / MODEL


def download_vosk_model(url: str = URL) -> Path:
    """Fetch the model, 40 MB, unless it is there already. It is installed atomically."""
    from http.client import HTTPException

    folder = vosk_model_folder()
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
            archive = Path(temporary, "model.zip")
            _fetch(url, archive)
            with zipfile.ZipFile(archive) as packed:
                if sum(member.file_size for member in packed.infolist()) > _MAX_BYTES:
                    raise zipfile.BadZipFile("it unpacks to far more than a small model")
                packed.extractall(temporary)
            Path(temporary, MODEL).rename(folder)
    except (OSError, HTTPException, zipfile.BadZipFile) as error:
        raise LapelError(
            f"The Vosk model could not be downloaded ({error}); check the network, or unpack "
            f"{url} yourself and set stt to vosk:FOLDER."
        ) from error
    return folder


def _fetch(url: str, path: Path) -> None:
    from urllib.request import urlopen

    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with (
        urlopen(url, timeout=_TIMEOUT) as response,
        path.open("wb") as file,
        Progress(console=console, transient=True, disable=not console.is_terminal) as progress,
    ):
        task = progress.add_task("Vosk model", total=response.length)
        while chunk := response.read(1 << 16):
            progress.advance(task, file.write(chunk))
            if file.tell() > _MAX_BYTES:
                raise zipfile.BadZipFile("it is far larger than a small model")
