"""Numbers as people say them: digit strings, keypad keys and quantities."""

import re
import unicodedata
from itertools import groupby

from lapel.core.phrases import Words, synonyms

from . import fillers

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())}
_VALUES |= {word: 20 + 10 * place for place, word in enumerate(_TENS.split())}
_VALUES |= {"oh": 0, "o": 0, "nought": 0, "naught": 0, "niner": 9}
_SCALES = {"hundred": 100, "thousand": 1000}
_REPEATS = {"double": 2, "triple": 3, "treble": 3}
_SILENT = {"dash", "hyphen", "dot", *fillers.HESITATIONS_IN_NUMBERS}
_KEYS = {"star": "*", "asterisk": "*", "*": "*", "pound": "#", "hash": "#", "#": "#"}
_KEYS |= {"then": "", "and": ""}  # these only separate keys
_NUMERIC = {*_VALUES, *_SCALES, *_REPEATS, "plus", "+", "dash", "hyphen"}
_PIECE = re.compile(r"\d+|[^\W\d]+|[^\s./‐‑‒−-]")

DIGITS = tuple(_SMALL.split()[:10])
"""Each at the index of its value."""
PHONE_NUMBER_WORDS = (*DIGITS, "oh", "double", "triple")
"""The usual words of a phone number that is read out digit by digit."""
INTERNATIONAL_PREFIX = "plus"
EVERYDAY = (*DIGITS, "ten", "eleven", "twelve", "fifteen", *_TENS.split()[:5], "hundred")
"""Too common to be taken for a name."""
ORDINALS = (
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
)  # fmt: skip
ONLY_IN_QUANTITIES = frozenset({"a", "and", "oh", "o"})
"""Words that can be part of a quantity without being one."""
HOMOPHONES = synonyms("one won, two to too, four for fore, eight ate")


def spell_out_signs(text: str) -> str:
    """With percent and minus signs as words, so that a phrasing can match them."""
    text = re.sub(r"%|\bper cent\b", " percent ", text, flags=re.IGNORECASE)
    return re.sub(r"(?<!\w)[-−](?=\d)", "minus ", text)


def is_numeric(word: str) -> bool:
    """Whether the word can be part of a phone number."""
    pieces = _PIECE.findall(word)
    return bool(pieces) and all(piece.isdecimal() or piece in _NUMERIC for piece in pieces)


def phone_number(words: Words) -> str | None:
    """The digits, perhaps after a plus, when the words are nothing else."""
    pieces = _pieces(words)
    if pieces[:1] in (["plus"], ["+"]):
        return (digits := _digits(pieces[1:])) and f"+{digits}"
    return _digits(pieces)


def keys(words: Words) -> str | None:
    """Keypad keys, when the words are nothing else."""
    pressed = ""
    for named, run in groupby(_pieces(words), lambda piece: piece in _KEYS):
        pieces = list(run)
        more = "".join(_KEYS[piece] for piece in pieces) if named else _digits(pieces)
        if more is None:
            return None
        pressed += more
    return pressed or None


def quantity(text: str) -> int | None:
    """One whole number, in figures or words: "seventy five", "a hundred and ten"."""
    pieces = _pieces(Words.of(re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)))
    if pieces[:1] == ["a"] and pieces[1:2] and pieces[1] in _SCALES:
        pieces[0] = "one"
    if not pieces or len(pieces[0]) > 18 or re.search(r"(?<!\w)[-−.]\d", text):
        return None
    if len(pieces) == 1 and pieces[0].isdecimal():
        return int(pieces[0])
    if pieces[0] in _SCALES:
        pieces.insert(0, "one")
    if pieces[0] in ("oh", "o") or pieces[0] not in _VALUES:
        return None
    value = _take_number(pieces)
    return None if pieces else value


def _pieces(words: Words) -> list[str]:
    return [piece for word in words for piece in _PIECE.findall(word) if piece not in _SILENT]


def _digits(pieces: list[str]) -> str | None:
    # A recogniser may write "to" for "two". Correct that only between number words.
    pieces = [
        HOMOPHONES.get(piece, piece)
        if 0 < index < len(pieces) - 1 and {pieces[index - 1], pieces[index + 1]} <= _VALUES.keys()
        else piece
        for index, piece in enumerate(pieces)
    ]
    digits = ""
    while pieces:
        times = _REPEATS[pieces.pop(0)] if pieces[0] in _REPEATS else 1
        if pieces and pieces[0].isdecimal():
            group = "".join(str(unicodedata.decimal(figure)) for figure in pieces.pop(0))
        elif pieces and pieces[0] in _VALUES:
            group = str(_take_number(pieces))
        else:
            return None
        digits += group[0] * times + group[1:]
    return digits or None


def _take_number(pieces: list[str]) -> int:
    """Remove the number that the pieces start with, and return its value."""
    thousands, value = 0, _take_below_hundred(pieces)
    if pieces[:1] == ["thousand"]:
        thousands, value = value, _take_after_scale(pieces)
    if pieces[:1] == ["hundred"]:
        value = value * 100 + _take_after_scale(pieces)
    return thousands * 1000 + value


def _take_below_hundred(pieces: list[str]) -> int:
    value = _VALUES[pieces.pop(0)]
    if value >= 20 and pieces and 0 < _VALUES.get(pieces[0], 0) < 10:
        value += _VALUES[pieces.pop(0)]
    return value


def _take_after_scale(pieces: list[str]) -> int:
    """The "twelve" of "hundred twelve", but not the first five of "hundred five five"."""
    del pieces[0]
    joined = pieces[:1] == ["and"]
    rest = pieces[1:] if joined else pieces
    value = _VALUES.get(rest[0], 0) if rest else 0
    if not value or not (joined or value >= 10 or rest[1:2] in ([], ["hundred"])):
        return 0
    pieces[:] = rest
    return _take_below_hundred(pieces)
