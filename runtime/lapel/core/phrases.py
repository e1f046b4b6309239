"""Phrases and word lists, as the locales and skills write them, and the phrase matcher.

`Words` is tokenised text that remembers how it was written. A `Phrase` is a pattern over words:

    (a|b c)        one of these
    [a|b c]        one of these, or nothing
    _              any one word
    {slot}         any words, captured as written
    {slot:number}  a whole number, captured in figures
    {slot:a|b c}   one of these, captured in lower case

All partial matches advance together, at most one for each position in the text, so nothing
backtracks and no phrase can take exponential time.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product, takewhile
from typing import NamedTuple, Self

_BREAKS = r"""\s,;:!?"“”„«»()…—–\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff"""
_EDGE = rf"[^{_BREAKS}.'‘’-]"
_WORD = re.compile(rf"{_EDGE}(?:(?:[^{_BREAKS}]|(?<=\d):(?=\d\d))*{_EDGE})?")
_PAUSE = re.compile(r"[,;:.!?…—–\n-]")
# Punctuation that closes the words before it. The colon of "Bob :)" does not.
_SEPARATOR = re.compile(r"[,;:.!?…—–]*\s*(?:[:—–-]\s+)?")
_LITERAL = re.compile(r""":|[“„«‘]|\s["']""")
_LONGEST_ENDING = 14  # words that `Words.before` looks back over

TOKEN = re.compile(r"\{\w+:number\}|\{\w+[:}]|[][(){}|]|[^][(){}|\s]+")
"""A word, bracket, bar or slot of a phrase."""
_CLOSERS = {"(": ")", "[": "]", "{": "}"}

Slots = dict[str, str]
Matches = dict[int, Slots]
"""The position at which each match ends, and the slots that it filled."""
_ReadSlot = Callable[["Words"], str | None]


@dataclass(frozen=True)
class _Source:
    text: str
    spans: tuple[tuple[int, int], ...]
    words: tuple[str, ...]
    keys: tuple[str, ...]
    """The words without apostrophes."""

    def start_of(self, index: int) -> int:
        return self.spans[index][0] if index < len(self.spans) else len(self.text)


@dataclass(frozen=True)
class Words:
    """A slice of the input. Iterating gives its words in lower case, without punctuation."""

    _source: _Source
    _first: int
    _stop: int

    @classmethod
    def of(cls, text: str) -> Self:
        spans = tuple(word.span() for word in _WORD.finditer(text))
        words = tuple(text[start:end].lower().replace("’", "'") for start, end in spans)
        keys = tuple(word.replace("'", "") for word in words)
        return cls(_Source(text, spans, words, keys), 0, len(words))

    def __len__(self) -> int:
        return self._stop - self._first

    def __iter__(self) -> Iterator[str]:
        return iter(self._source.words[self._first : self._stop])

    def __getitem__(self, part: slice) -> Self:
        first, stop, _ = part.indices(len(self))
        return type(self)(self._source, self._first + first, self._first + max(first, stop))

    def word(self, index: int = 0) -> str:
        """The word at a position, or "" when there is none."""
        index += len(self) if index < 0 else 0
        return self._source.words[self._first + index] if 0 <= index < len(self) else ""

    def key(self, index: int) -> str | None:
        """The word at a position from the start, without apostrophes."""
        index += self._first
        return self._source.keys[index] if index < self._stop else None

    def upto(self, rest: Words) -> Self:
        """These words, as far as where `rest` begins."""
        return type(self)(self._source, self._first, max(self._first, rest._first))

    def tails(self) -> Iterator[Self]:
        return (self[index:] for index in range(len(self)))

    # How it was written

    @property
    def text(self) -> str:
        """From the first word to the last."""
        spans = self._source.spans
        return self._source.text[spans[self._first][0] : spans[self._stop - 1][1]] if self else ""

    @property
    def verbatim(self) -> str:
        """With the quotes and punctuation around it, except what ends the previous word."""
        text, start = self._source.text, self._end_of_previous
        if self._first and (separator := _SEPARATOR.match(text, start)):
            start = separator.end()
        return text[start : self._source.start_of(self._stop)].strip()

    @property
    def gap(self) -> str:
        """What is written between the word before and the first of these."""
        return self._source.text[self._end_of_previous : self._source.start_of(self._first)]

    @property
    def after_pause(self) -> bool:
        return bool(_PAUSE.search(self.gap))

    @property
    def literal(self) -> bool:
        """Whether a colon or an opening quote comes first, so that every word is to be kept."""
        return bool(_LITERAL.search(self.gap))

    @property
    def capitalised(self) -> bool:
        return self[:1].text[:1].isupper()

    @property
    def _end_of_previous(self) -> int:
        return self._source.spans[self._first - 1][1] if self._first else 0

    # Phrases. An empty `Words` is false, so test what may be None with `is`.

    def are(self, phrase: Phrase) -> bool:
        return len(self) in phrase.match(self)

    def start_with(self, phrase: Phrase) -> bool:
        return bool(phrase.match(self))

    def end_with(self, phrase: Phrase) -> bool:
        return self.before(phrase) is not None

    def contain(self, phrase: Phrase) -> bool:
        return self.find(phrase) is not None

    def find(self, phrase: Phrase) -> Self | None:
        """The words from the phrase's first occurrence on."""
        return next((self[at:] for at in range(len(self)) if phrase.match(self, at)), None)

    def after(self, phrase: Phrase) -> Self | None:
        """What follows the longest match at the start."""
        matches = phrase.match(self)
        return self[max(matches) :] if matches else None

    def before(self, phrase: Phrase) -> Self | None:
        """What precedes the longest match at the end."""
        end = len(self)
        starts = range(max(end - _LONGEST_ENDING, 0), end)
        return next((self[:at] for at in starts if end in phrase.match(self, at)), None)

    def skip(self, phrase: Phrase) -> Self:
        """Without the phrase at the start, however often it is there."""
        words = self
        while (rest := words.after(phrase)) is not None and len(rest) < len(words):
            words = rest
        return words

    def trim(self, phrase: Phrase) -> Self:
        """Without the phrase at the end, however often it is there."""
        words = self
        while (rest := words.before(phrase)) is not None:
            words = rest
        return words


class Phrase:
    """Any of several patterns, as in "(make|place) [a] call". It nests in an f-string.

    Write it in lower case. Its apostrophes are optional in the text: "i'm" matches "im".
    """

    def __init__(self, *patterns: str | Phrase) -> None:
        self._patterns = tuple(map(str, patterns))

    def __str__(self) -> str:
        return f"({'|'.join(self._patterns)})"

    def match(self, words: Words, start: int = 0) -> Matches:
        """Every match that begins at `start`."""
        advance, first = self._matcher
        if words.key(start) in first or _ANY in first or _EMPTY in first:
            return advance(words, {start: {}})
        return {}

    @cached_property
    def _matcher(self) -> _Matcher:
        return _Compiler(_word).compile(self._patterns)  # on first use, to keep start-up short


class LoosePhrase(Phrase):
    """A phrase in a skill's syntax: case, punctuation and apostrophes are ignored on both sides,
    and an underscore is an ordinary word. A malformed pattern raises `ValueError` at once."""

    def __init__(self, *patterns: str, read_number: _ReadSlot) -> None:
        super().__init__(*patterns)
        self._matcher = _Compiler(_loose_word, read_number).compile(patterns)


class Frame:
    """Two phrases with a name between them: "give {name} a call"."""

    LONGEST_SLOT = 16  # a phone number, said digit by digit

    def __init__(self, pattern: str) -> None:
        self._opening, self._closing = map(Phrase, pattern.split("{name}"))

    def fit(self, words: Words) -> tuple[Words, Words] | None:
        """The shortest name after the longest opening, and the words after the frame."""
        if not (inside := words.after(self._opening)):
            return None
        for length in range(1, min(len(inside), self.LONGEST_SLOT) + 1):
            if (rest := inside[length:].after(self._closing)) is not None:
                return inside[:length], rest
        return None


def expand(*patterns: str) -> tuple[str, ...]:
    """Every text that the patterns stand for, in order. Their brackets must not nest."""
    texts: list[str] = []
    for pattern in patterns:
        parts = re.findall(r"\[.*?]|\(.*?\)|\S+", pattern)
        choices = (part.replace("[", "|").strip("()]").split("|") for part in parts)
        texts += (" ".join(filter(None, words)) for words in product(*choices))
    return tuple(texts)


def vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


def synonyms(groups: str) -> dict[str, str]:
    """Map each word of each comma-separated group to the group's first."""
    return {word: group.split()[0] for group in groups.split(",") for word in group.split()}


def loose_key(token: str) -> str:
    """What a word of a `LoosePhrase` is compared by."""
    return re.sub("['’]", "", token.lower()).strip(",.?!")


# Compiling a phrase. Parts are cached, so that those which recur share their memory.

_ANY, _EMPTY = "(any word)", "(no word)"


class _Matcher(NamedTuple):
    advance: Callable[[Words, Matches], Matches]
    first: frozenset[str]
    """The keys that a match can start with, so that most attempts end with one lookup."""


@dataclass(frozen=True)
class _Compiler:
    word: Callable[[str], _Matcher]
    read_number: _ReadSlot = lambda words: words.text if words.text.isdecimal() else None

    def compile(self, patterns: tuple[str, ...]) -> _Matcher:
        return _either(*(self._group(iter(TOKEN.findall(each)), None) for each in patterns))

    def _group(self, tokens: Iterator[str], closer: str | None) -> _Matcher:
        """The alternatives up to `closer`, or up to the end."""
        branches: list[list[_Matcher]] = [[]]
        while (token := next(tokens, None)) != closer:
            if token is None:
                raise ValueError(f"a phrasing lacks a '{closer}'")
            if token == "|":
                branches.append([])
            else:
                branches[-1].append(self._item(token, tokens))
        return _either(*(_sequence(*items) for items in branches))

    def _item(self, token: str, tokens: Iterator[str]) -> _Matcher:
        if token in ("{", *_CLOSERS.values()):
            raise ValueError(f"a phrasing has a stray '{token}'")
        if token[0] not in _CLOSERS:
            return self.word(token)
        name = token.strip("{}:").partition(":")[0]
        if token.endswith(":number}"):
            return _open_slot(name, self.read_number)
        if token.endswith("}"):
            return _open_slot(name, lambda words: words.text)
        if token[0] == "{":
            choices = list(takewhile(lambda each: each != "}", tokens))
            if any(each[0] == "{" for each in choices):
                raise ValueError("a phrasing has a slot within a slot")
            return _choice_slot(name, self._group(iter(choices), None))
        inside = self._group(tokens, _CLOSERS[token])
        return _either(inside, _sequence()) if token == "[" else inside


@cache
def _word(token: str) -> _Matcher:
    if token == "_":
        return _one_word(_ANY, lambda words, at: at < len(words))
    key = token.replace("'", "")
    return _one_word(key, lambda words, at: words.word(at) in (token, key))


@cache
def _loose_word(token: str) -> _Matcher:
    key = loose_key(token)
    return _one_word(key, lambda words, at: words.key(at) == key)


def _one_word(first: str, fits: Callable[[Words, int], bool]) -> _Matcher:
    def advance(words: Words, matches: Matches) -> Matches:
        return {at + 1: slots for at, slots in matches.items() if fits(words, at)}

    return _Matcher(advance, frozenset({first}))


@cache
def _sequence(*items: _Matcher) -> _Matcher:
    def advance(words: Words, matches: Matches) -> Matches:
        for item in items:
            if not (matches := item.advance(words, matches)):
                break
        return matches

    if len(items) == 1:
        return items[0]
    first = frozenset({_EMPTY})
    for item in items:
        if _EMPTY in first:
            first = first - {_EMPTY} | item.first
    return _Matcher(advance, first)


@cache
def _either(*branches: _Matcher) -> _Matcher:
    def advance(words: Words, matches: Matches) -> Matches:
        upcoming = {_ANY, _EMPTY, *map(words.key, matches)}
        reached: Matches = {}
        for branch in branches:
            if not upcoming.isdisjoint(branch.first):
                reached = branch.advance(words, matches) | reached  # the earlier branch wins
        return reached

    if len(branches) == 1:
        return branches[0]
    return _Matcher(advance, frozenset().union(*(branch.first for branch in branches)))


@cache
def _choice_slot(name: str, choices: _Matcher) -> _Matcher:
    def advance(words: Words, matches: Matches) -> Matches:
        return {
            end: {**slots, name: " ".join(words[start:end])}
            for start, earlier in matches.items()
            for end, slots in choices.advance(words, {start: earlier}).items()
        }

    return _Matcher(advance, choices.first)


def _open_slot(name: str, read: _ReadSlot) -> _Matcher:
    def advance(words: Words, matches: Matches) -> Matches:
        reached: Matches = {}
        for start in sorted(matches, reverse=True):  # what precedes the slot is greedy
            for end in range(start + 1, len(words) + 1):
                if end not in reached and (value := read(words[start:end])):
                    reached[end] = {**matches[start], name: value}
        return reached

    return _Matcher(advance, frozenset({_ANY}))
