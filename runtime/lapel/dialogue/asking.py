"""The questions about a recipient, each asked until it has an answer that will do."""

from collections.abc import Sequence

from lapel.core.intents import Recipient
from lapel.core.phrases import Words
from lapel.core.replies import Reply
from lapel.core.response import Awaiting, Option
from lapel.dialogue.clause_state import (
    ClauseState,
    again,
    agreement,
    by_place,
    declined,
    excuse_for,
)
from lapel.dialogue.context import Heard
from lapel.dialogue.effects import Flow, Question
from lapel.dialogue.options import fitting, sounds_like_another
from lapel.language import answers
from lapel.locales.en import questions, wording


class Corrected(Exception):
    """The user named someone else in place of an answer: "no, Tim"."""

    def __init__(self, recipient: Recipient) -> None:
        self.recipient = recipient


def who(errand: ClauseState, prompt: Reply) -> Flow[Recipient]:
    question = Question(Awaiting.RECIPIENT, prompt)
    answer: Heard = yield question
    while not (said := recipient_in(errand, answer)) or not (said.name or said.number):
        notice_refusal(errand, answer)
        answer = yield again(question)
    return said


def number(errand: ClauseState, prompt: Reply) -> Flow[str]:
    question = Question(Awaiting.NUMBER, prompt)
    answer: Heard = yield question
    while not (digits := answers.digits(answer.text)):
        notice_refusal(errand, answer)
        answer = yield again(question)
    errand.sure = answer.sure
    return digits


def which(errand: ClauseState, prompt: Reply, options: Sequence[Option]) -> Flow[Option]:
    question = Question(Awaiting.CHOICE, prompt, tuple(options))
    answer: Heard = yield question
    while True:
        notice_refusal(errand, answer)
        chosen, excuse = _chosen(options, answer)
        if chosen and answer.aloud and sounds_like_another(options, answer.text, chosen):
            excuse = wording.SOUNDS_TWO_WAYS
        elif chosen:
            return chosen
        answer = yield again(question, excuse)


def yes(errand: ClauseState, prompt: Reply, option: Option) -> Flow[None]:
    question = Question(Awaiting.CONFIRMATION, prompt, (option,))
    answer: Heard = yield question
    while not agreement(answer):
        notice_refusal(errand, answer)
        answer = yield again(question, excuse_for(answer))


def recipient_in(errand: ClauseState, answer: Heard) -> Recipient | None:
    """Whom an answer names. Its doubt becomes the errand's."""
    if answers.yes_no(answer.text) is not None:
        return None
    first, *rivals = [answers.recipient(each.text) for each in answer.readings] or [None]
    errand.sure = answer.sure and (errand.sure or not errand.recipient)
    errand.rivals = () if answer.sure else tuple(filter(None, rivals))
    return first


def notice_refusal(errand: ClauseState, answer: Heard) -> None:
    """A plain no ends the errand; a no with another name starts its search again."""
    if agreement(answer) is False:
        raise declined()
    words = Words.of(answer.text)
    corrects = words.start_with(questions.CORRECTION) and not words.gap.strip()
    if corrects and answers.yes_no(answer.text) is None:
        said = answers.recipient(answer.text)
        if said and said.name and errand.scene.is_name(said.name):
            errand.recipient = None
            raise Corrected(recipient_in(errand, answer) or said)


def _chosen(options: Sequence[Option], answer: Heard) -> tuple[Option | None, str]:
    """The option that an answer selects, or why it selects none."""
    if not answer.sure:
        return None, wording.NOT_CAUGHT
    if chosen := by_place(options, answer.text):
        return (chosen, "") if answer.presented else (None, wording.NOT_FINISHED)
    fits = fitting(options, answer.text)
    if len(fits) == 1:
        return fits[0], ""
    if agreement(answer):
        return None, wording.SAY_ITS_NUMBER
    return None, wording.FITS_SEVERAL if fits else wording.FITS_NONE
