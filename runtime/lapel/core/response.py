"""The parts of a turn's result."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from lapel.core.contacts import Contact
from lapel_bridge.outcome import Verdict

MAX_OPTIONS = 5


class Status(StrEnum):
    DONE = "done"
    ASKED = "asked"
    WAITING = "waiting"
    FAILED = "failed"
    UNCERTAIN = "uncertain"
    UNSUPPORTED = "unsupported"
    CANCELLED = "cancelled"


class Awaiting(StrEnum):
    CHOICE = "choice"
    CONFIRMATION = "confirmation"
    NARROWING = "narrowing"
    RECIPIENT = "recipient"
    NUMBER = "number"
    TEXT = "text"
    DEVICE = "device"


@dataclass(frozen=True)
class Option:
    """Someone who could be meant, and on which line. A bare number has no name."""

    name: str = ""
    number: str | None = None
    labels: tuple[str, ...] = ()
    contact: Contact | None = None
    line_count: int = 1
    """How many lines the person has."""
    extension: str = ""
    """From the card, or as it was said. It is never dialled."""

    @property
    def label(self) -> str | None:
        return self.labels[0] if self.labels else None


@dataclass(frozen=True)
class OptionDetails:
    """What is said of an option besides its name, to tell it from the others."""

    spelling: str | None = None
    organization: str | None = None
    label: str | None = None
    suffix: str | None = None


@dataclass(frozen=True)
class Action:
    """A call or a message that was really attempted."""

    kind: Literal["call", "sms"]
    device: str
    number: str
    text: str | None
    outcome: Verdict


@dataclass(frozen=True)
class Report:
    """The outcome of one clause."""

    intent: str
    status: Status
    recipient: str | None = None
    text: str | None = None
