"""The intents that the parser produces."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True)
class Recipient:
    """A name or a number, never both."""

    name: str = ""
    """As it was said, without fillers; "my mother" keeps its "my"."""
    number: str = ""
    """ASCII digits, perhaps after a plus. Whether they are a whole number is not known yet."""
    label: str | None = None
    """The line that was asked for, under its standard name: "cell" is "mobile"."""
    spelled: bool = False
    """The name was spelled out, so its sound-alikes were not meant."""
    emergency: bool = False
    """"The police", "an ambulance": the region's emergency number is to be confirmed."""
    extension: str = ""
    """The digits of "extension 12". They are never dialled, and the reply says so."""


@dataclass(frozen=True)
class Call:
    recipient: Recipient | None = None
    via: str | None = None
    """Another device that was explicitly asked for: the "phone" of "from my phone"."""


@dataclass(frozen=True)
class Message:
    recipient: Recipient | None = None
    text: str | None = None
    via: str | None = None
    indirect: bool = False
    """`text` must be read back before it is sent: it is indirect speech ("ask when he is home"),
    or it is unclear where the name ends and the text begins."""
    split: tuple[str, str] | None = None
    """`text` as (body, command), when its unquoted tail could be a command of its own."""
    loose: bool = False
    """The wording is ambiguous ("tell X …"), so it is a message only if X is a contact."""
    answering: bool = False
    """"Reply …": it goes to whoever wrote or rang last."""


@dataclass(frozen=True)
class Delegation:
    """A request that the assistant itself hold a conversation."""

    recipient: Recipient | None = None


@dataclass(frozen=True)
class Tones:
    keys: str
    """Of 0-9, * and #."""


class Control(StrEnum):
    CANCEL = "cancel"
    REPEAT = "repeat"
    HANG_UP = "hang_up"
    ANSWER = "answer"
    DECLINE = "decline"
    READ_MESSAGES = "read_messages"
    CALL_BACK = "call_back"
    REDIAL = "redial"


@dataclass(frozen=True)
class Negated:
    """ "Don't call Tom": there is nothing to do."""


@dataclass(frozen=True)
class Other:
    """Neither a call nor a message: a skill or the agent may take it."""


Intent = Call | Message | Delegation | Tones | Control | Negated | Other


@dataclass(frozen=True)
class Clause:
    text: str
    intent: Intent
