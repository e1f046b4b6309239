"""Phone numbers, checked digit by digit against the audio."""

import re
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from lapel.contacts.sounds import phonemes
from lapel.locales.en import numbers, recognition
from lapel.speech.recognition.moonshine.alignment import Track
from lapel.speech.recognition.moonshine.evidence import Evidence
from lapel.speech.recognition.moonshine.network import Floats
from lapel.speech.recognition.moonshine.pronounce import from_ipa, pronounce

_WORDS = (*numbers.DIGITS, recognition.INFORMAL_ZERO)
_FIGURES = np.array([*"01234567890"])
_FULL = slice(len(numbers.DIGITS))
"""Without "oh", which can be added beside any "oh" or "zero" at no cost."""
_MOST_DIGITS = 15
_LEAD = 3
"""By how much a number must fit better than any that is one digit away."""
_SURE_COST = 1.2
_MOST_COST = 1.8
"""For each phoneme."""
_EACH_DIGIT = 1.5


@dataclass(frozen=True)
class Number:
    text: str
    sure: bool


def is_sure(heard: Evidence, text: str, number: str) -> bool:
    """Whether the audio bears out every digit of the number that `text` holds."""
    words = text.split()
    place = re.search("#+", "".join("#" if _is_figure(word) else "_" for word in words))
    if place is None:
        return False
    plus = [numbers.INTERNATIONAL_PREFIX] * number.startswith("+")
    before = " ".join(words[: place.start()] + plus)
    start = heard.track.forward([pronounce(before)])[0]
    end = heard.track.backward([pronounce(" ".join(words[place.end() :]))])[0]
    cost, lead = _check(heard.track, start, number.lstrip("+"), end)
    limit = _SURE_COST * len(heard.sounds)
    if cost <= limit and lead >= _LEAD:
        return True
    # "Eight hundred" and "fifty-nine" are not said digit by digit.
    groups = re.findall(r"\w+", " ".join(words[place.start() : place.end()]))
    grouped = b"".join(from_ipa(phonemes(group)) for group in groups)
    whole_cost = -(heard.track.forward([grouped], start)[0] + end).max()
    return (
        bool(whole_cost < min(cost + lead - _LEAD, limit / 2))
        and heard.dictation().has_sure_words()
    )


def listen_for_digits(heard: Evidence, opening: str, fewest: int) -> Number | None:
    """The number after `opening`, for when the transcript has "to" for two or "line" for nine."""
    track, sounds = heard.track, list(map(pronounce, _WORDS))
    start = track.forward([pronounce(opening)])[0]
    chosen = track.best_run(sounds, start, _MOST_DIGITS, _EACH_DIGIT)
    if len(chosen) < fewest:
        return None
    said = pronounce(opening) + b"".join(sounds[way] for way in chosen)
    number = "".join(_FIGURES[chosen])
    cost, lead = _check(track, start, number, track.backward([b""])[0])
    edits = Levenshtein.distance(said, heard.sounds)
    if cost > _MOST_COST * len(said) or edits > len(said) / 3:
        return None
    sure = edits == 0 and lead >= _LEAD and cost <= _SURE_COST * len(said)
    return Number(f"{opening} {number}".strip(), sure)


def _is_figure(word: str) -> bool:
    return numbers.is_numeric(word.strip(",.()?!").lower())


def _check(track: Track, start: Floats, number: str, end: Floats) -> tuple[float, float]:
    """The number's cost, and its lead over the best with a digit changed, added or left out."""
    sounds = list(map(pronounce, _WORDS))
    rests = [end]
    for digit in reversed(number):
        ways = [sounds[way] for way in np.flatnonzero(digit == _FIGURES)]
        rests.insert(0, track.backward(ways, rests[0]).max(axis=0))
    reach, changed, resized = start, [], []
    for place, digit in enumerate(number):
        onward = track.forward(sounds, reach)
        changed.append((onward[digit != _FIGURES] + rests[place + 1]).max())
        resized += [(onward[_FULL] + rests[place]).max(), (reach + rests[place + 1]).max()]
        reach = onward[digit == _FIGURES].max(axis=0)
    resized.append((track.forward(sounds[_FULL], reach) + end).max())
    fit = (reach + end).max()
    # A number of the wrong length can seldom be dialled, so there it is enough not to be beaten.
    return -float(fit), float(fit - max(*changed, max(resized) - _LEAD - 0.1))
