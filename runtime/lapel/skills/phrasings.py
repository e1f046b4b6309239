"""Fitting a clause to a skill's phrasings.

`(a|b)` is either, `[a]` is optional, `{slot}` is any words, `{slot:number}` is a whole number and
`{slot:a|b}` is one of those. All ways through a phrasing advance together, one for each place in
the clause, so nothing backtracks and no phrasing can be slow.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

from lapel.core.phrases import Words
from lapel.core.tags import scrub
from lapel.locales.en import fillers
from lapel.locales.en.numbers import quantity

MOST_WORDS = 40
"""In a clause that a skill can take."""
MOST_PARTS = 5000
"""Words and brackets in all of one skill's phrasings."""
MOST_SLOTS = 300
_LONGEST_NUMBER = 7
_PART = re.compile(r"\{\w+:number\}|\{\w+[:}]|[][(){}|]|[^][(){}|\s]+")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}

Slots = dict[str, str]
_Places = dict[int, Slots]
"""How many words each way through has used up, with the slots that it filled."""
_Step = Callable[["_Clause", _Places], _Places]


@dataclass(frozen=True)
class _Clause:
    words: Words
    keys: tuple[str, ...]
    starts: tuple[int, ...]
    ends: tuple[int, ...]
    """Where the request may start and end, with more or less of the courtesy around it."""
    essential: frozenset[str]
    """Its words, less courtesy and numbers."""


class Phrasings:
    def __init__(self, wordings: Sequence[str]) -> None:
        """Raises `ValueError` for one that is badly formed."""
        parts = [_PART.findall(wording) for wording in wordings]
        if any(wording.count("{") != wording.count("}") for wording in wordings):
            raise ValueError("a phrasing has a slot that is not closed")
        if sum(map(len, parts)) > MOST_PARTS:
            raise ValueError(f"its phrasings have over {MOST_PARTS} words and brackets")
        if sum(wording.count("{") for wording in wordings) > MOST_SLOTS:
            raise ValueError(f"its phrasings have over {MOST_SLOTS} slots")
        self._step = _either([_parse(iter(each), None) for each in parts])
        self._vocabulary = {_key(part) for each in parts for part in each}
        self._takes_any_word = any(re.search(r"\{\w+\}", wording) for wording in wordings)

    def fit(self, text: str) -> Slots | None:
        """The slots of the phrasing that fits the whole clause, if one does."""
        clause = _clause(text)
        if not (self._takes_any_word or clause.essential <= self._vocabulary):
            return None  # as most clauses are, and far sooner than by walking the phrasings
        for start in clause.starts:
            reached = self._step(clause, {start: {}})
            for end in clause.ends:
                if end > start and end in reached:
                    return reached[end]
        return None


@lru_cache(maxsize=32)
def _clause(text: str) -> _Clause:
    # A marker that got into a slot could be echoed at the start of a reply, and be obeyed.
    text = re.sub(r"%|\bper cent\b", " percent ", scrub(text), flags=re.IGNORECASE)
    words = Words.of(re.sub(r"(?<!\w)[-−](?=\d)", "minus ", text))
    if len(words) > MOST_WORDS:
        return _Clause(words, (), (), (), frozenset())
    starts, ends, rest = [0], [len(words)], words
    while (later := rest.after(fillers.OPENING)) and len(later) < len(rest):
        starts.append(len(words) - len(rest := later))
    rest = words
    while earlier := rest.before(fillers.CLOSING):
        ends.append(len(rest := earlier))
    keys = tuple(map(_key, words))
    bare = frozenset(keys[starts[-1] : ends[-1]]) - {"a", "and", "oh", "o"}
    essential = frozenset(key for key in bare if _quantity(key) is None)
    # The barest reading comes first, so that "please" does not end up in a slot.
    return _Clause(words, keys, tuple(starts[::-1]), tuple(ends[::-1]), essential)


def _key(word: str) -> str:
    return re.sub("['’]", "", word.lower()).strip(",.?!")


def _parse(parts: Iterator[str], closer: str | None) -> _Step:
    """The alternatives up to `closer`, or up to the end."""
    branches: list[list[_Step]] = [[]]
    for part in parts:
        if part == closer:
            break
        if part == "|":
            branches.append([])
        else:
            branches[-1].append(_step_for(part, parts))
    else:
        if closer:
            raise ValueError(f"a phrasing lacks a '{closer}'")
    return _either([_in_turn(steps) for steps in branches])


def _step_for(part: str, parts: Iterator[str]) -> _Step:
    if part in ("{", *_CLOSERS.values()):
        raise ValueError(f"a phrasing has a stray '{part}'")
    if part[0] not in _CLOSERS:
        return _word(_key(part))
    name = part.strip("{}:").partition(":")[0]
    if part.endswith(":number}"):
        return _open_slot(name, _figures)
    if part.endswith("}"):
        return _open_slot(name, lambda words: words.text)
    if part[0] == "{":
        choices = list(takewhile(lambda each: each != "}", parts))
        if any(each[0] == "{" for each in choices):
            raise ValueError("a phrasing has a slot within a slot")
        return _slot(name, _parse(iter(choices), None))
    inside = _parse(parts, _CLOSERS[part])
    return _either([inside, _in_turn([])]) if part == "[" else inside


def _word(key: str) -> _Step:
    return lambda clause, places: {
        place + 1: slots
        for place, slots in places.items()
        if clause.keys[place : place + 1] == (key,)
    }


def _in_turn(steps: list[_Step]) -> _Step:
    def step(clause: _Clause, places: _Places) -> _Places:
        for each in steps:
            if not (places := each(clause, places)):
                break
        return places

    return steps[0] if len(steps) == 1 else step


def _either(steps: list[_Step]) -> _Step:
    def step(clause: _Clause, places: _Places) -> _Places:
        reached: _Places = {}
        for each in steps:
            if more := each(clause, places):
                reached = more | reached
        return reached

    return steps[0] if len(steps) == 1 else step


def _slot(name: str, inside: _Step) -> _Step:
    return lambda clause, places: {
        end: {**slots, name: " ".join(clause.words[start:end])}
        for start, earlier in places.items()
        for end, slots in inside(clause, {start: earlier}).items()
    }


def _open_slot(name: str, read: Callable[[Words], str | None]) -> _Step:
    def step(clause: _Clause, places: _Places) -> _Places:
        reached: _Places = {}
        for start in sorted(places, reverse=True):  # what came before takes all that it can
            for end in range(start + 1, len(clause.keys) + 1):
                if end not in reached and (value := read(clause.words[start:end])):
                    reached[end] = {**places[start], name: value}
        return reached

    return step


def _figures(words: Words) -> str | None:
    number = _quantity(words.text) if len(words) <= _LONGEST_NUMBER else None
    return None if number is None else str(number)


_quantity = lru_cache(maxsize=512)(quantity)
