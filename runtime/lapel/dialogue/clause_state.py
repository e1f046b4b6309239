"""One clause being carried out, and the steps that every kind of clause shares."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lapel.core.intents import Clause, Recipient
from lapel.core.replies import Reply
from lapel.core.response import Awaiting, Option, Report, Status
from lapel.dialogue.context import DialogueContext, Heard
from lapel.dialogue.effects import Ending, Flow, Question, T
from lapel.language import answers
from lapel.locales.en import wording


class Ended(Exception):
    """Finishes an errand from however deep in its questions."""

    def __init__(self, status: Status, reply: Reply) -> None:
        self.ending = Ending(status, reply)


@dataclass
class ClauseState:
    clause: Clause
    scene: DialogueContext
    intent: str
    sure: bool = True
    """The recogniser was sure of the recipient."""
    rivals: tuple[Recipient, ...] = ()
    """Whom its other readings named."""
    dictation_sure: bool = True
    needs_yes: bool = False
    """Nothing goes out until the user has said yes to it."""
    private: bool = False
    """The words may be a message's, so no upstream agent gets them."""
    recipient: str | None = None
    text: str | None = None
    full_reply: Reply | None = None
    """A skill's reply as it was before it went to another device."""
    sequel: list[str] = field(default_factory=list)
    """Words that turned out to be a command of their own, to run next."""

    def report(self, status: Status) -> Report:
        return Report(self.intent, status, self.recipient, self.text)


def again(question: Question, excuse: str = wording.NOT_CAUGHT) -> Question:
    return replace(question, excuse=excuse)


def confirm(prompt: Reply, offer: Option | None = None) -> Flow[bool]:
    question = Question(Awaiting.CONFIRMATION, prompt, (offer,) if offer else ())
    answer: Heard = yield question
    while (agreed := agreement(answer)) is None:
        answer = yield again(question, excuse_for(answer))
    return agreed


def agreement(answer: Heard) -> bool | None:
    """A clear yes or no. A yes to a question that was cut short is a yes to nothing."""
    agreed = answers.yes_no(answer.text) if answer.sure else None
    return None if agreed and not answer.presented else agreed


def by_place(listed: Sequence[T], text: str) -> T | None:
    """The one that "two" or "the last one" means, if the list has it."""
    place = answers.option(text)
    if place == -1:
        return listed[-1]
    return listed[place - 1] if place is not None and 1 <= place <= len(listed) else None


def excuse_for(answer: Heard) -> str:
    return wording.NOT_CAUGHT if answer.presented else wording.NOT_FINISHED


def declined() -> Ended:
    return Ended(Status.CANCELLED, wording.DECLINED)
