"""What passes between the dialogue and a recogniser: what to expect, and what was heard."""

from dataclasses import dataclass
from enum import StrEnum


class Expecting(StrEnum):
    """Whatever is expected, a new command, "cancel" and "repeat" must still be heard."""

    COMMAND = "command"
    ANSWER = "answer"  # an option number, yes or no, or one of `Expectation.phrases`
    NAME = "name"  # a bare recipient, or a surname or organisation; perhaps spelled
    NUMBER = "number"  # a phone number
    TEXT = "text"  # free dictation


@dataclass(frozen=True)
class Expectation:
    kind: Expecting = Expecting.COMMAND
    options: int = 0
    """How many numbered options are on offer."""
    yes_no: bool = False
    phrases: tuple[str, ...] = ()
    """Other likely utterances: the options' names and labels, "answer" while the phone rings."""


@dataclass(frozen=True)
class Reading:
    """One thing that the user may have said, with names spelled as in the address book.

    A recogniser returns only readings worth offering, best first, and none for silence or noise.
    """

    text: str
    score: float = 1.0
    """The probability that this is what was said."""
    sure: bool = True
    """The command, with its recipient or answer, may be acted on without a question."""
    dictation_sure: bool = True
    """The free text in it, a message's body, may be sent without reading it back."""
