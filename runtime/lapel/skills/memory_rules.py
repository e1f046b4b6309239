"""Extracts notes about the speaker from a line of history."""

import re
from collections.abc import Iterator

from lapel.core.errors import LapelError
from lapel.core.intents import Message
from lapel.core.phrases import Words
from lapel.core.tags import scrub
from lapel.language import understand
from lapel.language.clauses import MAX_CHARACTERS
from lapel.locales import lexicon, memory

_MAX_NOTE_LENGTH = 200
_QUOTED = re.compile(r"\"[^\"]*\"|“[^”]*”")
_BREAK = re.compile(rf"(?<=[.!?;,\n])\s+|\n|\s+(?:{'|'.join(memory.CONJUNCTIONS)})\s+", re.I)
_QUESTION_OPENERS = lexicon.QUESTION_WORDS | lexicon.AUXILIARIES


def extract_notes(text: str) -> list[tuple[str, str]]:
    """(kind, words) pairs. A denial, a question, a guess or a quotation makes no note."""
    parts = _BREAK.split(_own_words(scrub(text[:MAX_CHARACTERS])))
    return [
        (kind, words.text[:_MAX_NOTE_LENGTH])
        for part in parts
        if not part.rstrip().endswith("?")
        if (words := Words.of(part)).word() not in _QUESTION_OPENERS
        if (kind := next(_kinds(words), None))
    ]


def _own_words(text: str) -> str:
    """The text without quotations, and without a message request and all that follows it."""
    try:
        clauses = understand(text)
    except LapelError:
        clauses = ()
    for clause in clauses:
        if isinstance(clause.intent, Message):
            return _QUOTED.sub(" ", text[: max(text.find(clause.text), 0)])
    return _QUOTED.sub(" ", text)


def _kinds(words: Words) -> Iterator[str]:
    for tail in words.tails():
        if words.upto(tail).contain(memory.HYPOTHETICAL):
            return
        # With no subject, "so tired today" is about the speaker, but "tired legs" need not be.
        bare = len(tail) == len(words) and tail.start_with(memory.IMPLIED_SUBJECT)
        bare |= len(tail) == len(words) and tail.skip(memory.DEGREE).are(memory.STATES["fatigue"])
        state = tail.skip(memory.DEGREE) if bare else tail.after(memory.STATE_SUBJECT)
        if state and not state.start_with(memory.NOT_A_STATE):
            yield from (kind for kind, names in memory.STATES.items() if state.start_with(names))
        if not tail.start_with(memory.NOT_A_REMARK):
            yield from (kind for kind, remark in memory.REMARKS.items() if tail.start_with(remark))
