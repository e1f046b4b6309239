"""Finding what is plugged in or in range, and the settings that would use it."""

import asyncio
import os
import re
from dataclasses import dataclass, field

from serial.tools import list_ports

from lapel.core.errors import LapelError
from lapel.loop.health import require
from lapel.provisioning.probes import connected
from lapel.provisioning.system import System
from lapel.speech.audio.sound_devices import Direction, device_names
from lapel_bridge.backends import open_display
from lapel_bridge.modem.at.ports import BY_ID, find_ports
from lapel_bridge.modem.at.quirks import quirks_of
from lapel_bridge.scan import scan

_BRIDGE_VENDORS = (0x2E8A, 0x303A, 0xF055)  # Raspberry Pi, Espressif, MicroPython
"""The only USB vendors whose ports are probed. A plain serial adapter could lead to anything."""
_HANDSHAKE_SECONDS = 3
_WITH_MICROPHONE = ("brilliant-halo", "brilliant-frame", "even-g1")
_DIRECTIONS: dict[str, Direction] = {"microphone": "input", "speaker": "output"}
_CARD = re.compile(r" \(hw:\d+,\d+\)$")


@dataclass
class Discovery:
    settings: dict[str, str] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    """A description of each chosen value."""
    alternatives: dict[str, list[str]] = field(default_factory=dict)
    """Further values that were found for a setting."""
    missing: dict[str, str] = field(default_factory=dict)
    """Why a part was not found, and the fix."""

    def choose(self, key: str, values: list[str], note: str = "") -> None:
        self.settings[key], *self.alternatives[key] = values
        self.notes[key] = note
        self.missing.pop(key, None)


async def discover(system: System, scan_seconds: float) -> Discovery:
    """A modem is identified by its USB ids alone, so nothing is written to it."""
    found = Discovery()
    await asyncio.to_thread(_sound, found)
    await _display(found, scan_seconds)
    await asyncio.to_thread(_modem, found)
    _add_defaults(found, system)
    return found


def _sound(found: Discovery) -> None:
    for key, direction in _DIRECTIONS.items():
        try:
            names = device_names(direction)
        except LapelError as error:
            found.missing[key] = str(error)
            continue
        if choices := _ranked(names, preferred=found.settings.get("microphone", "")):
            found.choose(key, choices)
        else:
            found.missing[key] = f"No {key} was found; plug one in."


def _ranked(names: list[str], preferred: str) -> list[str]:
    """Prefer a sound server. Without one, ALSA's default is often a Pi's HDMI socket."""
    cards = [name for name in names if _CARD.search(name)]
    bare = [_CARD.sub("", name) for name in cards]  # the numbers change from boot to boot
    unique = [
        short if sum(short.lower() in name.lower() for name in names) == 1 else whole
        for short, whole in zip(bare, cards, strict=True)
    ]
    unique.sort(key=lambda name: (name != preferred, "hdmi" in name.lower(), "bcm2835" in name))
    if {"pulse", "pipewire"} & set(names) or (names and not cards):
        return ["default", *unique]
    return unique


def _modem(found: Discovery) -> None:
    ports = find_ports()
    if not ports:
        found.missing["modem"] = (
            "No modem was found on USB; plug one in and switch it on, "
            'or for a HAT on the UART set modem = "at:/dev/serial0".'
        )
        return
    can_talk = {"microphone", "speaker"} <= found.settings.keys()
    settings = [
        f"at:{port.path}{'?audio=usb' if can_talk and quirks_of(port.model).pcm else ''}"
        for port in ports
    ]
    found.choose("modem", settings, ports[0].model)


async def _display(found: Discovery, scan_seconds: float) -> None:
    for path in await asyncio.to_thread(_likely_bridges):
        if await _is_bridge(found, f"bridge:{path}"):
            return
    if not scan_seconds:
        return
    try:
        in_range = [each for each in await scan(scan_seconds) if each.setting]
    except LapelError as error:
        found.missing["display"] = str(error)
        return
    if len(in_range) != 1:  # it would show someone's messages, so it is never a guess
        found.alternatives["display"] = [each.setting for each in in_range]
        found.missing["display"] = (
            "Several displays are in range; find yours with 'lapel scan'."
            if in_range
            else "No display is in range; switch it on, and disconnect it from any phone."
        )
        return
    (only,) = in_range
    found.choose("display", [only.setting], f"{only.name}, the only one in range. Is it yours?")
    if only.profile:
        found.choose("profile", [only.profile])
    if only.profile in _WITH_MICROPHONE:
        _use_wearable_microphone(found)


def _likely_bridges() -> list[str]:
    stable = {os.path.realpath(link): str(link) for link in sorted(BY_ID.glob("*"), reverse=True)}
    ports = sorted(port.device for port in list_ports.comports() if port.vid in _BRIDGE_VENDORS)
    return [stable.get(port, port) for port in ports]


async def _is_bridge(found: Discovery, setting: str) -> bool:
    driver = open_display(setting)
    try:
        async with connected(driver, _HANDSHAKE_SECONDS) as listener:
            require("display", listener.link)
            found.choose("display", [setting], "a wearable that speaks the bridge protocol")
            found.choose("button", ["wearable"])
            if driver.has_microphone:
                _use_wearable_microphone(found)
    except LapelError:
        return False
    return True


def _use_wearable_microphone(found: Discovery) -> None:
    board = [found.settings["microphone"]] if "microphone" in found.settings else []
    found.choose("microphone", ["wearable", *board, *found.alternatives.get("microphone", [])])
    found.choose("button", ["wearable"])


def _add_defaults(found: Discovery, system: System) -> None:
    """Assume that a Pi is the walkie build, and that any other machine has a terminal."""
    settings = found.settings
    if "microphone" in settings and "button" not in settings:
        if system.is_pi:
            found.choose("button", ["gpio:17"], "assumed: a switch from pin 11 to ground")
        else:
            found.choose("button", ["keyboard"], "Space or Enter")
    if "display" not in settings:
        if system.is_pi:
            found.choose("profile", ["pi-walkie"])
        else:
            settings["display"] = "console"
