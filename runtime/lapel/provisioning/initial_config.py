"""A first configuration file: what was found, with the other choices as comments."""

import json
import textwrap
from pathlib import Path

from lapel.config.settings import VERSION
from lapel.core.errors import os_errors
from lapel.core.files import write_whole
from lapel.provisioning.discovery import Discovery

_SETTINGS = {
    "profile": ("How much text fits the display. 'lapel profiles' lists them.", "pi-walkie"),
    "modem": (
        'What calls and texts: "at:PORT", "at:auto", "modemmanager", or "sim" to try things out. '
        "For a SIM with a PIN, add the option pin=DIGITS. See docs/modems.md.",
        "at:/dev/serial0?baud=115200",
    ),
    "display": (
        "Glasses, a watch or a panel. 'lapel scan' lists those in range. See docs/devices.md.",
        "ssd1306:i2c",
    ),
    "microphone": ('"default", part of a sound device\'s name, or "wearable".', "default"),
    "speaker": ('"default", or part of a sound device\'s name. Absent: no voice.', "default"),
    "button": ('Push to talk: "gpio:PIN" (BCM numbering), "keyboard" or "wearable".', "gpio:17"),
    "wake_word": ("Listens without a press. See docs/audio.md.", "hey_jarvis"),
}
"""The explanation and an example of each."""


def render(found: Discovery, device_id: str, region: str) -> str:
    lines = [
        "# Lapel's configuration. Check it with 'lapel doctor', and start it with 'lapel run'.",
        f"version = {VERSION}",
        "",
        "# The country of numbers that have no country code. It also decides the emergency number.",
        f"region = {_quoted(region)}",
        "",
        '# When a text is read back before it is sent: "unsure", "always" or "never".',
        'confirm_messages = "unsure"',
        "",
        f"# Give it contacts with: lapel contacts import FILE --device {device_id}",
        f"[devices.{_quoted(device_id) if '.' in device_id else device_id}]",
    ]
    for key, (explanation, example) in _SETTINGS.items():
        lines += ["", *_comment(explanation), *_comment(found.missing.get(key, ""))]
        value, others = found.settings.get(key), found.alternatives.get(key, [])
        if value:
            lines += [*_comment(found.notes.get(key, "")), f"{key} = {_quoted(value)}"]
        lines += [f"# {key} = {_quoted(each)}" for each in others or ([] if value else [example])]
    return "\n".join(lines) + "\n"


def save(text: str, path: Path) -> None:
    """Write atomically and for the owner only, since the file may hold a PIN."""
    with os_errors(f"{path} cannot be written", "name another file with --config"):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(path, text)


def _quoted(value: str) -> str:
    """JSON's escapes are TOML's too."""
    return json.dumps(_printable(value), ensure_ascii=False)


def _comment(text: str) -> list[str]:
    return [f"# {line}" for line in textwrap.wrap(_printable(text), 98, break_on_hyphens=False)]


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, text))
