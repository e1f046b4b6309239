"""Runs a skill's clause, and puts the skill's questions to the wearer."""

from collections.abc import Sequence

from lapel.core.phrases import Words
from lapel.core.tags import scrub
from lapel.core.turn import Awaiting, Option, Reply
from lapel.dialogue.asking import again, agreement, by_position, declined
from lapel.dialogue.context import Heard
from lapel.dialogue.effects import AnswerSkill, Ending, Flow, Question, SkillQuestion, UseSkill
from lapel.dialogue.options import sounds_like_another
from lapel.language import answers
from lapel.locales import fillers, numbers, questions, wording


def use_skill(request: str, *, private: bool) -> Flow[Ending]:
    step: Ending | SkillQuestion = yield UseSkill(request, private)
    while isinstance(step, SkillQuestion):
        try:
            answer = yield from _ask(step)
        except BaseException:  # the wearer declined, or the conversation closed this flow
            step.abandon()
            raise
        step = yield AnswerSkill(step, answer)
    return step


def named_choices(options: Sequence[Option], text: str) -> list[Option]:
    """The choices that an answer says in full. A part is not enough: "save" of "don't save"."""
    words = Words.of(text)
    trimmed = fillers.request(words)
    for said in map(_keys, (words, trimmed, trimmed.before(questions.PRONOUN) or trimmed)):
        if said and (named := [each for each in options if _keys(Words.of(each.name)) == said]):
            return named
    return []


def _ask(asked: SkillQuestion) -> Flow[bool | int | str]:
    options = tuple(map(Option, asked.choices))
    prompt = Reply(asked.text, question=True)
    if options:
        prompt = wording.numbered_choices(asked.choices, asked.text)
    question = Question(asked.awaiting, prompt, options, from_skill=True)
    heard: Heard = yield question
    while True:
        # Even an early "no" is asked again, since the skill may act on it.
        answer, hint = _answer(question, heard) if heard.presented else (None, wording.NOT_FINISHED)
        if answer is not None:
            return answer
        heard = yield again(question, hint)


def _answer(question: Question, heard: Heard) -> tuple[bool | int | str | None, str]:
    """The answer, or None and the hint to ask again with."""
    if question.awaiting is Awaiting.TEXT:
        # A marker that the skill echoed at the start of its reply would be invoked.
        return scrub(answers.dictation(heard.text)) or None, wording.NOT_CAUGHT
    if question.awaiting is Awaiting.CHOICE and heard.sure:
        return _choice(question.options, heard)
    return agreement(heard), wording.NOT_CAUGHT


def _choice(options: Sequence[Option], heard: Heard) -> tuple[int | None, str]:
    meant = set(named_choices(options, heard.text))
    if numbered := by_position(options, heard.text):
        meant.add(numbered)
    if not meant:
        if agreement(heard) is False:
            raise declined()
        return None, wording.ASK_POSITION if agreement(heard) else wording.FITS_NONE
    chosen = meant.pop()
    # A spoken "no" that is one of the choices is meant as that choice.
    doubtful = heard.aloud and agreement(heard) is None
    if meant or (doubtful and sounds_like_another(options, heard.text, chosen)):
        return None, wording.AMBIGUOUS_ANSWER
    return options.index(chosen), ""


def _keys(words: Words) -> list[int | str]:
    """For comparing: "the five minutes" equals "5 minutes"."""
    kept = [word for word in words if word not in questions.IGNORED_IN_CHOICES]
    return [word if (value := numbers.quantity(word)) is None else value for word in kept]
