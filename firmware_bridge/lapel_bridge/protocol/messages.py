"""Parses and validates what a device sends: events, results, contacts, sound, its description."""

import re
import struct
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from lapel_bridge import reports
from lapel_bridge.protocol import frames
from lapel_bridge.protocol.fields import Fields, Malformed
from lapel_bridge.protocol.frames import Frame
from lapel_bridge.reports import Outcome, Reason, Verdict
from lapel_bridge.wearable import Command

MAX_CARDS = 20_000
MAX_BOOK_BYTES = 8 * 1024 * 1024
SAMPLE_SIZES = {"pcm16": 2, "mulaw": 1}
MAX_COMMANDS = 64
GLYPHS = ("ascii", "latin1", "unicode")
ZONES = (
    *("upper-left", "top", "upper-right"),
    *("left", "centre", "right"),
    *("lower-left", "bottom", "lower-right"),
)

_COMMAND_NAME = re.compile(r"[A-Za-z0-9_./:-]+")
_PROFILE_RANGES = {
    "budget": (16, 4000),
    "lines": (1, 200),
    "columns": (8, 400),
    "max_bytes": (16, frames.MAX_PAYLOAD),
}
_LITERALS = re.compile(r"\\.|\[(?:\\.|[^\]\\])+\]|(?<=\()\?:")


def read_event(frame: Frame) -> reports.Event | None:
    """None for a kind that this version does not know."""
    match frame.kind:
        case frames.BUTTON:
            return reports.Button(bool(_byte(frame, "button", 1)))
        case frames.TAP:
            return reports.Tapped()
        case frames.BATTERY:
            return reports.Battery(_byte(frame, "battery", 100))
        case frames.CALL:
            return read_call(Fields.parse(frame.payload, "call"))
        case frames.TEXT:
            text = Fields.parse(frame.payload, "text")
            sender, body = text.text("sender", 64), text.text("text", frames.MAX_PAYLOAD)
            return reports.TextReceived(sender, body, None, text.text("key", 64))
    return None


def read_call(fields: Fields) -> reports.CallChanged:
    state = reports.CallState(fields.choice("state", list(reports.CallState)))
    return reports.CallChanged(
        state, fields.text("number", 64, default=""), fields.flag("incoming")
    )


def read_invocation(payload: bytes) -> int:
    """The number of the invocation that a result is about."""
    return Fields.parse(payload, "result").integer("invocation", 1, 2**32 - 1)


def read_result(payload: bytes) -> Outcome:
    fields = Fields.parse(payload, "result")
    verdict = Verdict(fields.choice("verdict", list(Verdict)))
    data = fields.child("data")
    if "contacts" in data:
        data.raw.update(contacts=_cards(data), complete=data.flag("complete"))
    return Outcome(verdict, _reason(fields, verdict), data.raw)


class ContactsPush:
    """Collects the frames of a push. It is dropped unless every card arrives and is valid."""

    def __init__(self) -> None:
        self._cards: list[dict[str, Any]] = []
        self._total = self._size = 0

    def add(self, payload: bytes) -> reports.ContactsPushed | None:
        # Taken out first, so that any fault below abandons the whole push.
        cards, self._cards = self._cards, []
        fields = Fields.parse(payload, "push")
        first, total = fields.integer("first", 0, MAX_CARDS), fields.integer("total", 0, MAX_CARDS)
        if first == 0:
            cards, self._total, self._size = [], total, 0
        if (first, total) != (len(cards), self._total):
            raise Malformed("a push must send its cards in order, from the first")
        cards += _cards(fields)
        self._size += len(payload)
        if len(cards) > total or self._size > MAX_BOOK_BYTES:
            raise Malformed("a push must hold no more than its total, in at most 8 MiB")
        if len(cards) == total:
            return reports.ContactsPushed(tuple(cards))
        self._cards = cards
        return None


def _expand(code: int) -> int:
    """One sample of G.711 mu-law, as 16 bits."""
    code ^= 0xFF
    magnitude = (((code & 0x0F) << 3) + 0x84 << (code >> 4 & 7)) - 0x84
    return -magnitude if code & 0x80 else magnitude


_MULAW = [struct.pack("<h", _expand(code)) for code in range(256)]


@dataclass(frozen=True)
class Microphone:
    rate: int
    encoding: str

    def read(self, payload: bytes) -> reports.Sound:
        if len(payload) % SAMPLE_SIZES[self.encoding]:
            raise Malformed("sound must hold whole samples")
        if self.encoding == "mulaw":
            payload = b"".join(_MULAW[code] for code in payload)
        return reports.Sound(payload, self.rate)


def _byte(frame: Frame, name: str, maximum: int) -> int:
    if len(frame.payload) != 1 or frame.payload[0] > maximum:
        raise Malformed(f"{name} must be one byte from 0 to {maximum}")
    return frame.payload[0]


def _reason(fields: Fields, verdict: Verdict) -> Reason | None:
    if verdict is Verdict.SUCCEEDED:
        return None
    try:
        return Reason(fields.text("reason", 64, default=""))
    except ValueError:
        return Reason.REFUSED if verdict is Verdict.FAILED else Reason.NO_CONFIRMATION


def _cards(fields: Fields) -> list[dict[str, Any]]:
    return [_card(card) for card in fields.children("contacts", MAX_CARDS)]


def _card(fields: Fields) -> dict[str, Any]:
    card: dict[str, Any] = {
        "display_name": fields.text("display_name", 200),
        "phones": [
            {"number": phone.text("number", 64), "labels": phone.texts("labels", 8, 64)}
            for phone in fields.children("phones", 32)
        ],
    }
    if "organization" in fields:
        card["organization"] = fields.text("organization", 200)
    if "nicknames" in fields:
        card["nicknames"] = fields.texts("nicknames", 8, 200)
    return card


@dataclass(frozen=True)
class Description:
    name: str
    max_payload: int
    profile: Mapping[str, Any] | None
    microphone: Microphone | None
    commands: tuple[Command, ...]
    timeouts: Mapping[str, int]
    """Seconds that each command may take."""
    call: reports.CallChanged | None
    """The call that is under way."""


@lru_cache(maxsize=8)  # checking schemas is slow, and each reconnection brings the same ones
def read_description(payload: bytes) -> Description:
    fields = Fields.parse(payload, "description")
    if fields.integer("version", 1, 255) != frames.VERSION:
        raise fields.invalid("version", f"{frames.VERSION}, the only one that this Lapel speaks")
    max_payload = fields.integer("max_payload", 256, frames.MAX_PAYLOAD, default=1024)
    entries = fields.children("commands", MAX_COMMANDS)
    commands = tuple(map(_command, entries))
    if len({command.name for command in commands}) < len(commands):
        raise fields.invalid("commands", "a list with no name twice")
    return Description(
        name=fields.text("name", 64, default=""),
        max_payload=max_payload,
        profile=_profile(fields.child("profile"), max_payload) if "profile" in fields else None,
        microphone=_microphone(fields.child("microphone")) if "microphone" in fields else None,
        commands=commands,
        timeouts={entry.raw["name"]: entry.integer("timeout", 1, 300, 30) for entry in entries},
        call=read_call(fields.child("call")) if "call" in fields else None,
    )


def _profile(fields: Fields, max_payload: int) -> dict[str, Any]:
    profile: dict[str, Any] = {
        key: fields.integer(key, *span) for key, span in _PROFILE_RANGES.items() if key in fields
    }
    for key, choices in (("glyphs", GLYPHS), ("zone", ZONES)):
        if key in fields:
            profile[key] = fields.choice(key, choices)
    # A page travels in one frame.
    profile["max_bytes"] = min(profile.get("max_bytes", max_payload), max_payload)
    return profile


def _microphone(fields: Fields) -> Microphone:
    return Microphone(
        fields.integer("rate", 8000, 48_000, default=16_000),
        fields.choice("encoding", SAMPLE_SIZES, default="pcm16"),
    )


def _command(fields: Fields) -> Command:
    name = fields.text("name", 128)
    if not _COMMAND_NAME.fullmatch(name):
        raise fields.invalid("name", "made of ASCII letters, digits and _ . / : -")
    return Command(name, fields.text("description", 500, default=""), _schema(fields))


def _schema(command: Fields) -> dict[str, Any]:
    from jsonschema import Draft202012Validator, SchemaError

    schema = {"type": "object", **command.child("schema").raw}
    try:
        Draft202012Validator.check_schema(schema)
    except (SchemaError, OverflowError, RecursionError):
        raise command.invalid("schema", "a valid JSON Schema, draft 2020-12") from None
    if schema["type"] != "object":
        raise command.invalid("schema.type", '"object"')
    _check_safe(schema, f"{command.name}.schema")
    return schema


def _check_safe(part: object, name: str) -> None:
    """Checking arguments against a schema must not fetch anything, or take for ever."""
    if isinstance(part, dict):
        if part.keys() & {"$ref", "$dynamicRef", "$recursiveRef"}:
            raise Malformed(f"{name} must spell out its parts, with no $ref")
        keyed = part.get("patternProperties")
        patterns = [part.get("pattern"), *(keyed if isinstance(keyed, dict) else ())]
        if any(isinstance(pattern, str) and _may_be_slow(pattern) for pattern in patterns):
            raise Malformed(
                f"{name} must have simpler patterns: no repeated group, "
                "at most two of * + {m,n}, and at most six of ? |"
            )
        part = list(part.values())
    if isinstance(part, list):
        for inner in part:
            _check_safe(inner, name)


def _may_be_slow(pattern: str) -> bool:
    bare = _LITERALS.sub("x", pattern)
    return (
        re.search(r"\)[*+{]", bare) is not None
        or len(re.findall(r"[*+]|\{\d*,", bare)) > 2
        or len(re.findall(r"[?|]", bare)) > 6
    )
