"""Finds a Piper voice, on the hub or in a folder, and installs it in Lapel's cache."""

import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import platformdirs

from lapel.core.errors import LapelError, os_errors

DEFAULT_VOICE = "en_US-ljspeech-medium"

_REPOSITORY = "rhasspy/piper-voices"
_NAME = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)")
_HUB_SECONDS = 5
_FORMAT = "voices-1"  # another layout gets another folder


class VoiceFiles:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.encoder = folder / "encoder.onnx"
        self.decoder = folder / "decoder.onnx"
        self.config = folder / "config.json"
        self.phrases = folder / "phrases"

    @property
    def ready(self) -> bool:
        return all(file.is_file() for file in (self.encoder, self.decoder, self.config))


def find_voice(name_or_folder: str | Path) -> VoiceFiles:
    if _NAME.fullmatch(str(name_or_folder)):
        return fetch_voice(str(name_or_folder))
    model = _model_in(Path(name_or_folder).expanduser())
    status = model.stat()
    identity = f"{model.resolve()} {status.st_size} {status.st_mtime_ns}"
    files = _cached(hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:16])
    if not files.ready:
        _install(model, Path(f"{model}.json"), files)
    return files


def has_voice(name: str = DEFAULT_VOICE) -> bool:
    return _cached(name).ready


def fetch_voice(name: str = DEFAULT_VOICE) -> VoiceFiles:
    """Install a voice from the hub. The network is touched only if no cache has it."""
    parts = _NAME.fullmatch(name)
    if not parts:
        raise LapelError(f"{name!r} is not a Piper voice's name; use one such as {DEFAULT_VOICE}.")
    files = _cached(name)
    if not files.ready:
        locale, language, speaker, quality = parts.groups()
        model = f"{language}/{locale}/{speaker}/{quality}/{name}.onnx"
        config = _download(name, f"{model}.json")
        _install(_download(name, model), config, files)
    return files


def _cached(key: str) -> VoiceFiles:
    return VoiceFiles(platformdirs.user_cache_path("lapel") / _FORMAT / key)


def _model_in(path: Path) -> Path:
    models = sorted(path.glob("*.onnx")) if path.is_dir() else [path]
    models = [model for model in models if model.is_file() and Path(f"{model}.json").is_file()]
    if not models:
        raise LapelError(
            f"There is no Piper voice at {path}; give a folder that holds NAME.onnx and "
            f"NAME.onnx.json, or a voice's name such as {DEFAULT_VOICE}."
        )
    if len(models) > 1:
        raise LapelError(f"{path} holds several voices; name one, such as {models[0]}.")
    return models[0]


def _download(name: str, file: str) -> Path:
    import huggingface_hub as hub

    cached = hub.try_to_load_from_cache(_REPOSITORY, file)
    if isinstance(cached, str):
        return Path(cached)
    try:
        # Check first with a short timeout: the download's own is set by the environment.
        hub.get_hf_file_metadata(hub.hf_hub_url(_REPOSITORY, file), timeout=_HUB_SECONDS)
        if file.endswith(".onnx"):
            print(f"Fetching the voice {name}, this once.", file=sys.stderr)
        return Path(hub.hf_hub_download(_REPOSITORY, file))
    except hub.errors.HfHubHTTPError as error:
        raise LapelError(
            f"The model hub did not give the voice {name} (status {error.response.status_code}); "
            f"check the name against {_REPOSITORY}, or set voice to a folder that holds one."
        ) from error
    except Exception as error:  # which HTTP library raises it varies with the hub's release
        raise LapelError(
            f"The voice {name} could not be downloaded; go online once, with some disk space "
            "free, or set voice to a folder that holds one."
        ) from error


def _install(model: Path, config: Path, files: VoiceFiles) -> None:
    unusable = LapelError(f"{model} is not a Piper voice that Lapel can use; download it again.")
    if not _uses_espeak(config):
        raise unusable
    fix = "set XDG_CACHE_HOME to a folder that you own"
    with os_errors(f"The voice cannot be kept in {files.folder}", fix):
        files.folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=files.folder) as scratch:
            staged = VoiceFiles(Path(scratch))
            shutil.copyfile(config, staged.config)
            if shutil.disk_usage(scratch).free < model.stat().st_size * 1.1:
                raise OSError(0, "the disk is full")
            paths = map(str, (model, staged.encoder, staged.decoder))
            command = [sys.executable, "-P", "-m", "lapel.speech.tts.voice_split", *paths]
            if subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode:
                raise unusable
            for file in list(staged.folder.iterdir()):
                file.replace(files.folder / file.name)


def _uses_espeak(config: Path) -> bool:
    try:
        table = json.loads(config.read_bytes())
        needed = table["audio"]["sample_rate"], table["espeak"]["voice"], table["phoneme_id_map"]
        return all(needed) and table.get("phoneme_type", "espeak") == "espeak"
    except (OSError, ValueError, LookupError, TypeError):
        return False
