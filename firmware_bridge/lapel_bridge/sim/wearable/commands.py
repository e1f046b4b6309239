"""The commands that a wearable usually offers, under their usual names."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from lapel_bridge.wearable import Ability, Command


class Invocation(NamedTuple):
    command: str
    arguments: Mapping[str, Any]


_TEXT = {"type": "string"}
_NUMBER = {"type": "string", "description": "Phone number"}
_PERCENT = {"type": "integer", "minimum": 0, "maximum": 100}

CALL = Command.taking(Ability.CALL, "Place a phone call", number=_NUMBER)
SMS = Command.taking(Ability.SMS, "Send a text message", number=_NUMBER, text=_TEXT)
HANG_UP = Command.taking(Ability.HANG_UP, "Hang up the call")
ANSWER = Command.taking(Ability.ANSWER, "Answer the incoming call")
TONES = Command.taking(Ability.TONES, "Send keypad tones during a call", keys=_TEXT)
SEARCH = Command.taking("contacts.search", "Search the contacts by name", query=_TEXT)
BRIGHTNESS = Command.taking("display.brightness", "Set the screen's brightness", level=_PERCENT)
VOLUME = Command.taking("audio.volume", "Set the volume", level=_PERCENT)
LIGHT = Command.taking("light.set", "Switch the light on or off", on={"type": "boolean"})

DEFAULT_COMMANDS = (BRIGHTNESS, VOLUME, LIGHT)
PHONE_COMMANDS = (CALL, SMS, HANG_UP, ANSWER, TONES)
