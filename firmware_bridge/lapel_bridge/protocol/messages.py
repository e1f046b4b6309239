"""A device's events, results, contacts and sound, read into Lapel's own types."""

import struct
from dataclasses import dataclass
from typing import Any

from lapel_bridge import events
from lapel_bridge.outcome import Outcome, Reason, Verdict
from lapel_bridge.protocol import frames
from lapel_bridge.protocol.fields import Fields, Malformed
from lapel_bridge.protocol.frames import Frame

MAX_CARDS = 20_000
MAX_BOOK_BYTES = 8 * 1024 * 1024
SAMPLE_SIZES = {"pcm16": 2, "mulaw": 1}


def read_event(frame: Frame) -> events.Event | None:
    """None for a kind that this version does not know."""
    match frame.kind:
        case frames.BUTTON:
            return events.Button(bool(_byte(frame, "button", 1)))
        case frames.TAP:
            return events.Tapped()
        case frames.BATTERY:
            return events.Battery(_byte(frame, "battery", 100))
        case frames.CALL:
            return read_call(Fields.parse(frame.payload, "call"))
        case frames.TEXT:
            text = Fields.parse(frame.payload, "text")
            sender, body = text.text("sender", 64), text.text("text", frames.MAX_PAYLOAD)
            return events.TextReceived(sender, body, None, text.text("key", 64))
    return None


def read_call(fields: Fields) -> events.CallChanged:
    state = events.CallState(fields.choice("state", list(events.CallState)))
    return events.CallChanged(state, fields.text("number", 64, default=""), fields.flag("incoming"))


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

    def add(self, payload: bytes) -> events.ContactsPushed | None:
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
            return events.ContactsPushed(tuple(cards))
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

    def read(self, payload: bytes) -> events.Sound:
        if len(payload) % SAMPLE_SIZES[self.encoding]:
            raise Malformed("sound must hold whole samples")
        if self.encoding == "mulaw":
            payload = b"".join(_MULAW[code] for code in payload)
        return events.Sound(payload, self.rate)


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
