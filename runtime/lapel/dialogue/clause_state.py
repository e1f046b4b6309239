"""The state of one clause while it runs."""

from dataclasses import dataclass, field

from lapel.core.intents import Clause, Recipient
from lapel.core.replies import Reply
from lapel.core.response import Report, Status
from lapel.dialogue.context import DeviceView, DialogueContext
from lapel.dialogue.effects import Ending


class ClauseEnded(Exception):
    """Ends a clause from anywhere in its flow."""

    def __init__(self, status: Status, reply: Reply) -> None:
        self.ending = Ending(status, reply)


@dataclass
class ClauseState:
    clause: Clause
    context: DialogueContext
    intent: str
    sure: bool = True
    """The recogniser was sure of the recipient."""
    alternatives: tuple[Recipient, ...] = ()
    """The recipients in the recogniser's other readings."""
    dictation_sure: bool = True
    needs_yes: bool = False
    """Nothing goes out until the user has said yes to it."""
    private: bool = False
    """The words may be a message's, so no upstream agent gets them."""
    recipient: str | None = None
    text: str | None = None
    full_reply: Reply | None = None
    """A skill's reply as it was before it went to another device."""
    next_commands: list[str] = field(default_factory=list)
    """Words that turned out to be a command of their own, to run next."""

    @property
    def origin(self) -> DeviceView:
        assert self.context.origin, "a clause with no origin is refused before it runs"
        return self.context.origin

    def report(self, status: Status) -> Report:
        return Report(self.intent, status, self.recipient, self.text)
