"""Text as a run of words that remembers how it was written, and phrases to look for in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import Self

_BREAKS = r"""\s,;:!?"“”„«»()…—–\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff"""
_EDGE = rf"[^{_BREAKS}.'‘’-]"
_WORD = re.compile(rf"{_EDGE}(?:(?:[^{_BREAKS}]|(?<=\d):(?=\d\d))*{_EDGE})?")
_PAUSE = re.compile(r"[,;:.!?…—–\n-]")
# Punctuation that closes the words before it. The colon of "Bob :)" does not.
_SEPARATOR = re.compile(r"[,;:.!?…—–]*\s*(?:[:—–-]\s+)?")
_LITERAL = re.compile(r""":|[“„«‘]|\s["']""")
_LONGEST_PHRASE = 14


class Phrase:
    """Any of several wordings, as in "(make|place) [a] call". An underscore is any one word.

    Nothing in a wording repeats, so matching takes bounded time. Apostrophes are optional.
    """

    def __init__(self, *wordings: str) -> None:
        self._wordings = "|".join(wordings)

    def __str__(self) -> str:
        return f"({self._wordings})"

    @property
    def pattern(self) -> re.Pattern[str]:
        return _compile(self._wordings)


@cache
def _compile(wordings: str) -> re.Pattern[str]:
    syntax = {"(": "(?:", ")": ")", "[": "(?:", "]": ")?", "|": "|", "_": r"\S+ "}
    parts = re.findall(r"[][()|]|[^][()|\s]+", wordings)
    words = (syntax.get(part) or re.escape(part).replace("'", "'?") + " " for part in parts)
    return re.compile(rf"(?<!\S)(?:{''.join(words)})")


@dataclass(frozen=True)
class _Source:
    text: str
    spans: tuple[tuple[int, int], ...]
    keys: tuple[str, ...]
    line: str
    """The keys, each followed by one space: what phrases are matched against."""
    columns: tuple[int, ...]


@dataclass(frozen=True)
class Words:
    """A stretch of the input. Iterating gives its words in lower case, without punctuation."""

    _source: _Source
    _first: int
    _stop: int

    @classmethod
    def of(cls, text: str) -> Self:
        spans = tuple(word.span() for word in _WORD.finditer(text))
        keys = tuple(text[start:end].lower().replace("’", "'") for start, end in spans)
        line = "".join(f"{key} " for key in keys)
        columns = tuple(accumulate((len(key) + 1 for key in keys), initial=0))
        return cls(_Source(text, spans, keys, line, columns), 0, len(keys))

    def __len__(self) -> int:
        return self._stop - self._first

    def __iter__(self) -> Iterator[str]:
        return iter(self._source.keys[self._first : self._stop])

    def __getitem__(self, part: slice) -> Self:
        first, stop, _ = part.indices(len(self))
        return type(self)(self._source, self._first + first, self._first + max(first, stop))

    def word(self, index: int = 0) -> str:
        """The word at a position, or "" when there is none."""
        index += len(self) if index < 0 else 0
        return self._source.keys[self._first + index] if 0 <= index < len(self) else ""

    def upto(self, rest: "Words") -> Self:
        """These words, as far as where `rest` begins."""
        return type(self)(self._source, self._first, max(self._first, rest._first))

    # How it was written

    @property
    def text(self) -> str:
        """From the first word to the last."""
        spans = self._source.spans
        return self._source.text[spans[self._first][0] : spans[self._stop - 1][1]] if self else ""

    @property
    def verbatim(self) -> str:
        """With the quotes and punctuation around it, less what closed the words before."""
        text, spans = self._source.text, self._source.spans
        start = self._end_of_previous
        if self._first and (separator := _SEPARATOR.match(text, start)):
            start = separator.end()
        end = spans[self._stop][0] if self._stop < len(spans) else len(text)
        return text[start:end].strip()

    @property
    def gap(self) -> str:
        """What is written between the word before and the first of these."""
        text, spans = self._source.text, self._source.spans
        end = spans[self._first][0] if self._first < len(spans) else len(text)
        return text[self._end_of_previous : end]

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
        return bool(phrase.pattern.fullmatch(*self._window))

    def start_with(self, phrase: Phrase) -> bool:
        return bool(phrase.pattern.match(*self._window))

    def contain(self, phrase: Phrase) -> bool:
        return self.find(phrase) is not None

    def find(self, phrase: Phrase) -> Self | None:
        """The words from the phrase's first occurrence on."""
        line, start, end = self._window
        found = phrase.pattern.search(line, start, end)
        return found and self[line.count(" ", start, found.start()) :]

    def after(self, phrase: Phrase) -> Self | None:
        """What follows the longest wording that these words start with."""
        if not self.start_with(phrase):
            return None
        lengths = range(min(len(self), _LONGEST_PHRASE), -1, -1)
        return next((self[length:] for length in lengths if self[:length].are(phrase)), None)

    def before(self, phrase: Phrase) -> Self | None:
        """What precedes the longest wording that these words end with."""
        endings = self[-_LONGEST_PHRASE:].tails()
        return next((self.upto(ending) for ending in endings if ending.are(phrase)), None)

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

    def tails(self) -> Iterator[Self]:
        return (self[index:] for index in range(len(self)))

    @property
    def _window(self) -> tuple[str, int, int]:
        columns = self._source.columns
        return self._source.line, columns[self._first], columns[self._stop]


class Frame:
    """A wording with a slot in it: "give {name} a call"."""

    LONGEST_SLOT = 16  # a phone number, said digit by digit

    def __init__(self, wording: str) -> None:
        opening, closing = wording.split("{name}")
        self._opening, self._closing = Phrase(opening), Phrase(closing)

    def fit(self, words: Words) -> tuple[Words, Words] | None:
        """The words in the slot, and those after the frame."""
        if not (inside := words.after(self._opening)):
            return None
        for length in range(1, min(len(inside), self.LONGEST_SLOT) + 1):
            if (rest := inside[length:].after(self._closing)) is not None:
                return inside[:length], rest
        return None
