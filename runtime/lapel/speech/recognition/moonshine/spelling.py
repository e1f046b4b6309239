"""Names that are spelled out, checked against the audio."""

import re
from collections.abc import Iterable, Sequence
from string import ascii_uppercase

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from lapel.contacts.words import romanise
from lapel.core.hearing import Reading
from lapel.speech.recognition.moonshine.evidence import Evidence
from lapel.speech.recognition.moonshine.network import Floats
from lapel.speech.recognition.moonshine.pronounce import pronounce

_MAX_CANDIDATES = 8
_BOOK_BONUS = 1.5
"""For each letter, how much worse than those heard a known name may fit, and still be offered."""
_MARGIN = 2
_ONE_LETTER_TOLERANCE = 3
"""How much better a spelling that is one letter away may fit, and the name still be sure."""
_SURE_COST = 3
"""For each letter."""
_MIN_LETTERS, _MAX_LETTERS = 3, 20
_INSERTION_PENALTY = 1.5


def letters_of(word: str) -> str:
    return re.sub("[^A-Z]", "", romanise(word).upper())


def spelled_readings(heard: Evidence, known: Sequence[str]) -> list[Reading]:
    """Those of the `known` spellings that the utterance may be."""
    written = _from_transcript(heard) or _from_phonemes(heard)
    if not written:
        return []
    near = process.extract(written, known, scorer=Levenshtein.distance, limit=_MAX_CANDIDATES)
    words = list(dict.fromkeys(word for word, _, _ in near if word))
    free, *costs = _costs(heard, [written, *words])
    ranked = sorted(zip(costs, words, strict=True))
    if not ranked or ranked[0][0] > free + _BOOK_BONUS * len(written):
        return []
    cost, word = ranked[0]
    rival = min([each for each, _ in ranked[1:]] + [free] * (word != written), default=np.inf)
    sure = bool(
        rival - cost >= _MARGIN
        and cost <= _SURE_COST * len(word)
        and cost - _costs(heard, _one_letter_from(word)).min() < _ONE_LETTER_TOLERANCE
        and not heard.aligner.follows_speech(pronounce(" ".join(word)))  # "not S E A N"
    )
    close = [each for its_cost, each in ranked if its_cost < cost + _MARGIN]
    return [Reading(" ".join(each), 1 / (len(close) + (not sure)), sure) for each in close]


def _from_transcript(heard: Evidence) -> str:
    pieces = re.findall(r"[A-Za-z]+", heard.transcript)
    is_letters = sum(len(piece) == 1 for piece in pieces) >= max(2, len(pieces) / 2)
    return "".join(pieces).upper() if is_letters else ""


def _from_phonemes(heard: Evidence) -> str:
    """For when the decoder has made words of the letters: "Any other lesson" for N-E-L-S-O-N."""
    aligner, sounds = heard.aligner, list(map(pronounce, ascii_uppercase))
    chosen = aligner.best_words(sounds, aligner.start, _MAX_LETTERS, _INSERTION_PENALTY)
    letters = "".join(ascii_uppercase[index] for index in chosen)
    cost, allowed = _costs(heard, [letters])[0], _INSERTION_PENALTY * len(letters)
    fits = cost < min(allowed, heard.cost - allowed)
    return letters if len(letters) >= _MIN_LETTERS and fits else ""


def _one_letter_from(word: str) -> set[str]:
    """The word with a letter changed, added or left out."""
    return {
        word[:index] + letter + word[index + dropped :]
        for index in range(len(word) + 1)
        for dropped in (0, 1)
        for letter in ("", *ascii_uppercase)
    }


def _costs(heard: Evidence, spellings: Iterable[str]) -> Floats:
    return heard.aligner.costs([pronounce(" ".join(letters)) for letters in spellings])
