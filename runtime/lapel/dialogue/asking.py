"""Questions, each repeated until it gets a usable answer."""

from collections.abc import Sequence
from dataclasses import replace

from lapel.core.intents import Recipient
from lapel.core.phrases import Words
from lapel.core.turn import Awaiting, Option, Reply, Status
from lapel.dialogue.context import ClauseState, Heard
from lapel.dialogue.effects import ClauseEnded, Flow, Question, T
from lapel.dialogue.options import fitting, sounds_like_another
from lapel.language import answers
from lapel.locales import questions, wording


class Corrected(Exception):
    """The user named someone else in place of an answer: "no, Tim"."""

    def __init__(self, recipient: Recipient) -> None:
        self.recipient = recipient


def again(question: Question, hint: str = wording.NOT_CAUGHT) -> Question:
    return replace(question, hint=hint)


def confirm(prompt: Reply, offer: Option | None = None) -> Flow[bool]:
    question = Question(Awaiting.CONFIRMATION, prompt, (offer,) if offer else ())
    answer: Heard = yield question
    while (agreed := agreement(answer)) is None:
        answer = yield again(question, hint_for(answer))
    return agreed


def require_yes(prompt: Reply, offer: Option | None = None) -> Flow[None]:
    if not (yield from confirm(prompt, offer)):
        raise declined()


def agreement(answer: Heard) -> bool | None:
    """A clear yes or no, else None. A yes counts only once the whole question was presented."""
    agreed = answers.yes_no(answer.text) if answer.sure else None
    return None if agreed and not answer.presented else agreed


def by_position(listed: Sequence[T], text: str) -> T | None:
    """The item that "two" or "the last one" selects, if the list has it."""
    place = answers.option(text)
    if place == -1:
        return listed[-1]
    return listed[place - 1] if place is not None and 1 <= place <= len(listed) else None


def hint_for(answer: Heard) -> str:
    return wording.NOT_CAUGHT if answer.presented else wording.NOT_FINISHED


def declined() -> ClauseEnded:
    return ClauseEnded(Status.CANCELLED, wording.DECLINED)


def ask_recipient(state: ClauseState, prompt: Reply) -> Flow[Recipient]:
    question = Question(Awaiting.RECIPIENT, prompt)
    answer: Heard = yield question
    while not (said := recipient_in(state, answer)) or not (said.name or said.number):
        check_refusal(state, answer)
        answer = yield again(question)
    return said


def ask_number(state: ClauseState, prompt: Reply) -> Flow[str]:
    question = Question(Awaiting.NUMBER, prompt)
    answer: Heard = yield question
    while not (digits := answers.digits(answer.text)):
        check_refusal(state, answer)
        answer = yield again(question)
    state.sure = answer.sure
    return digits


def ask_option(state: ClauseState, prompt: Reply, options: Sequence[Option]) -> Flow[Option]:
    question = Question(Awaiting.CHOICE, prompt, tuple(options))
    answer: Heard = yield question
    while True:
        check_refusal(state, answer)
        chosen, hint = _chosen(options, answer)
        if chosen and answer.aloud and sounds_like_another(options, answer.text, chosen):
            hint = wording.AMBIGUOUS_ANSWER
        elif chosen:
            return chosen
        answer = yield again(question, hint)


def confirm_recipient(state: ClauseState, prompt: Reply, option: Option) -> Flow[None]:
    question = Question(Awaiting.CONFIRMATION, prompt, (option,))
    answer: Heard = yield question
    while not agreement(answer):
        check_refusal(state, answer)
        answer = yield again(question, hint_for(answer))


def recipient_in(state: ClauseState, answer: Heard) -> Recipient | None:
    """The recipient that an answer names. The recogniser's doubt is recorded in `state`."""
    if answers.yes_no(answer.text) is not None:
        return None
    first, *alternatives = [answers.recipient(each.text) for each in answer.readings] or [None]
    state.sure = answer.sure and (state.sure or not state.recipient)
    state.alternatives = () if answer.sure else tuple(filter(None, alternatives))
    return first


def check_refusal(state: ClauseState, answer: Heard) -> None:
    """A plain no ends the clause; a no with another name starts its search again."""
    if agreement(answer) is False:
        raise declined()
    words = Words.of(answer.text)
    corrects = words.start_with(questions.CORRECTION) and not words.gap.strip()
    if corrects and answers.yes_no(answer.text) is None:
        said = answers.recipient(answer.text)
        if said and said.name and state.context.is_name(said.name):
            state.recipient = None
            raise Corrected(recipient_in(state, answer) or said)


def _chosen(options: Sequence[Option], answer: Heard) -> tuple[Option | None, str]:
    """The option that an answer selects, or why it selects none."""
    if not answer.sure:
        return None, wording.NOT_CAUGHT
    if chosen := by_position(options, answer.text):
        return (chosen, "") if answer.presented else (None, wording.NOT_FINISHED)
    fits = fitting(options, answer.text)
    if len(fits) == 1:
        return fits[0], ""
    if agreement(answer):
        return None, wording.ASK_POSITION
    return None, wording.FITS_SEVERAL if fits else wording.FITS_NONE
