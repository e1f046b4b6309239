"""The models that Lapel loads: where each is, and how to get those that are not installed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from lapel.config.settings import Config, DeviceConfig
from lapel.core.errors import LapelError
from lapel.speech.recognition.vosk import download as vosk
from lapel.speech.tts import voice_files


@dataclass(frozen=True)
class Model:
    name: str
    kind: str
    folder: Path | None
    """None while it is missing."""
    fix: str
    fetch: Callable[[], object] | None = None

    @property
    def ready(self) -> bool:
        return self.folder is not None

    @property
    def missing_message(self) -> str:
        return f"The {self.kind} {self.name} is missing; {self.fix}"

    @property
    def size(self) -> int:
        files = self.folder.rglob("*") if self.folder else ()
        return sum(file.stat().st_size for file in files if file.is_file())

    def as_json(self) -> dict[str, object]:
        return {
            "name": self.name,
            "kind": self.kind,
            "ready": self.ready,
            "bytes": self.size,
            "folder": self.folder and str(self.folder),
        }


def recogniser(stt: str, vosk_url: str = vosk.URL) -> Model:
    engine, _, named = stt.partition(":")
    model = partial(Model, stt, "recogniser")
    if engine not in ("moonshine", "vosk"):
        return model(None, "set stt to moonshine or vosk, either with :FOLDER.")
    if named:
        return model(_existing(Path(named).expanduser()), "correct the folder in stt.")
    if engine == "vosk":
        fetch = partial(vosk.download_vosk_model, vosk_url)
        return model(_existing(vosk.vosk_model_folder()), "run 'lapel models vosk'.", fetch)
    package = find_spec("moonshine_voice")
    weights = Path(package.origin).parent / "assets/tiny-en" if package and package.origin else None
    return model(_existing(weights), "install Lapel again.")


def voice(name: str) -> Model:
    model = partial(Model, name, "voice", fetch=partial(voice_files.find_voice, name))
    path = Path(name).expanduser()
    if "/" not in name and not path.exists():
        folder = voice_files.fetch_voice(name).folder if voice_files.has_voice(name) else None
        return model(folder, "run 'lapel models' while online.")
    folder = path.parent if path.is_file() else path
    return model(folder if any(folder.glob("*.onnx")) else None, "correct the path in voice.")


def named(name: str, vosk_url: str = vosk.URL) -> Model:
    if name in ("moonshine", "vosk"):
        return recogniser(name, vosk_url)
    if name.count("-") == 2:
        return voice(name)
    raise LapelError(
        f"There is no model called {name!r}; "
        f"name moonshine, vosk or a Piper voice such as {voice_files.DEFAULT_VOICE}."
    )


def needed_by(device: DeviceConfig, vosk_url: str = vosk.URL) -> list[Model]:
    return [recogniser(device.stt, vosk_url), *([voice(device.voice)] if device.speaker else [])]


def needed(config: Config | None, vosk_url: str = vosk.URL) -> list[Model]:
    """With no configuration, those of a device that has a speaker and all the defaults."""
    if config is None:
        devices = [DeviceConfig(speaker="default")]
    else:
        devices = list(config.devices.values()) or [config.device("")]
    return list({m.name: m for each in devices for m in needed_by(each, vosk_url)}.values())


def fetch(models: list[Model]) -> list[str]:
    """Download the missing models. Returns a message for each failure."""
    problems = []
    for model in models:
        try:
            if model.fetch:
                model.fetch()
            elif not model.ready:
                problems.append(model.missing_message)
        except LapelError as error:
            problems.append(str(error))
    return problems


def _existing(folder: Path | None) -> Path | None:
    return folder if folder and folder.is_dir() else None
