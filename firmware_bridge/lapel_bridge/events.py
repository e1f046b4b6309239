"""Events from a modem or a wearable."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from lapel_bridge.outcome import Reason


class CallState(StrEnum):
    DIALLING = "dialling"
    RINGING = "ringing"  # at the far end
    INCOMING = "incoming"
    ACTIVE = "active"
    BUSY = "busy"
    UNANSWERED = "unanswered"  # our call was not picked up
    MISSED = "missed"  # their call was not picked up
    ENDED = "ended"

    @property
    def over(self) -> bool:
        return self in (CallState.BUSY, CallState.UNANSWERED, CallState.MISSED, CallState.ENDED)


@dataclass(frozen=True)
class Linked:
    """The link came up or went down."""

    up: bool
    problem: str = ""
    """One sentence for the user when it is down."""


@dataclass(frozen=True)
class CallChanged:
    state: CallState
    number: str
    """Empty when withheld."""
    incoming: bool
    reason: Reason | None = None
    """Why our call ended before it ever rang."""


@dataclass(frozen=True)
class TextReceived:
    """A whole message. The modem keeps it until the listener returns without raising."""

    sender: str
    text: str
    sent_at: datetime | None
    key: str
    """Stable across redeliveries of this message, as after a crash."""


@dataclass(frozen=True)
class TextDelivered:
    number: str
    delivered: bool


@dataclass(frozen=True)
class Tapped:
    """A tap or swipe: the wearer wants the next page."""


@dataclass(frozen=True)
class Button:
    """A device that only reports clicks sends a press and at once a release."""

    pressed: bool


@dataclass(frozen=True)
class CallKey:
    """A watch's own answer or reject key."""

    answer: bool


@dataclass(frozen=True)
class Battery:
    percent: int


@dataclass(frozen=True)
class Sound:
    """From the wearable's microphone: mono, signed 16-bit, little-endian."""

    pcm: bytes
    rate: int = 16_000


@dataclass(frozen=True)
class Described:
    """The wearable's `commands` and `profile` were updated."""


@dataclass(frozen=True)
class ContactsPushed:
    """The wearable's whole address book, each card as the bridge protocol gives it."""

    cards: tuple[Mapping[str, Any], ...]


Event = (
    Linked
    | CallChanged
    | TextReceived
    | TextDelivered
    | Tapped
    | Button
    | CallKey
    | Battery
    | Sound
    | Described
    | ContactsPushed
)

Listener = Callable[[Event], object]
"""Called on the event loop's thread, in order."""
