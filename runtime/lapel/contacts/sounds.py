"""Which names sound the same, by the phonemes of espeak-ng.

A word has a few *keys*: its likely pronunciations, with the differences removed that speakers do
not keep. Two words sound alike when they share a key, so a store can index them.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from lapel.contacts.words import Rewrite, romanise

_ENGLISH = "en-us"
_LONGEST_WORD = 60
_CACHED_WORDS = 1024
_SHIBBOLETH = "water bath 34"
_accents: dict[str, str] = {}
"""How each voice says it."""

# espeak guesses at names it has not met. Each rule respells a word as it may also be said.
_RESPELLINGS = Rewrite(
    (r"(?<=[^aeiou])y(?=[^aeiouy]{2}|[^aeiouy]$)", "i"),  # Smyth
    (r"(?<=[^aeiou])ai(?=[^aeiour])", "ay"),  # Kaitlyn
    (r"(?<=[^aeiou])ae(?=[^aeiour][aeiouy])", "ay"),  # Kaela
    (r"(?<=[aeiou])(nn|ll|tt)e(?=[bjklm].{2})", r"\1"),  # Annemarie
    (r"^([^aeiouy]{1,2})i$", r"\1ee"),  # Li
    (r"(?<=[a-z]{2}[^aeiou])(?:i|ee|eigh)$", "y"),  # Kelli, Ashleigh
    (r"(?<=[^aeiou]a)h$", ""),  # Norah
    (r"^([^aeiou]+)ee(?=[^aeiou]h?[au])", r"\1i"),  # Deepak
    (r"^([^aeiou]+)oo(?=[^aeiou]h?[au])", r"\1u"),  # Pooja
    (r"ph", "f"),
    (r"(?<=[bdgjk])h(?=[aeiour].)", ""),  # Bhavna, Meghan
)

# Letters that stand for one sound wherever they are, even when espeak thinks otherwise.
_SAME_LETTERS = Rewrite(
    ("ph", "f"),
    ("ch(?=[lr])|kh(?=[lr])|c(?![eiyhk])", "k"),  # Caleb, Kaleb
    ("(?<=.)y(?=.)", "i"),
    ("(?<=[aeiou])z(?=[^aeiouyz])|(?<=[a-z]{3}e)z$", "s"),  # Gonzalez, Gonzales
    (r"(?<=.{3}[aeiou])([lnst])\1(?=a)", r"\1"),  # Brianna, Briana
)

# Applied in order. After the first five, each vowel is one letter.
_MERGERS = Rewrite(
    (r"[ːˌʲ\s]|ˈ(?=.*ˈ)", ""),
    ("eɪ", "e"),
    ("aɪ", "Y"),
    ("aʊ", "W"),
    ("ɔɪ", "Q"),
    ("oʊ", "o"),
    ("[ɔo]ɹ", "Oɹ"),
    ("ɔ", "ɑ"),  # Don, Dawn
    ("[æe]ɹ", "ɛɹ"),  # Carrie, Kerry
    ("iə?ɹ", "ɪɹ"),
    ("[ɚɜ]ɹ?", "əɹ"),
    ("[ɐᵻʌ]", "ə"),
    ("ʔn̩", "tən"),
    ("n̩", "ən"),
    ("ɾ", "d"),  # Mattie, Maddie
    ("x", "k"),
    ("ŋ(?=[kɡ])", "n"),
    ("mp(?=[st])", "m"),  # Thompson, Thomson
    ("nd(?=[zs])", "n"),  # Lindsey, Linsey
    ("(?<=[^ˈ])(?<!^)i(?=ə)", "j"),  # Tania, Tanya
    (r"(.)\1", r"\1"),
)
_WEAK_VOWEL = re.compile("(?<!ˈ)[ɪɛæɑʊ]|(?<!ˈ)[oui](?=[^ˈ]+ˈ)")
_DROPPED_VOWEL = re.compile("(?<=[bdfktvθ])ə(?=ɹ[iə][^ˈ]*$)")  # Frederick, Fredrick


def phonemes(word: str) -> str:
    """The word as espeak reads it in American English, in IPA with stress marks."""
    return _say(romanise(word), _ENGLISH)


def sound_alike(a: str, b: str, locale: str | None = None) -> bool:
    """Whether a listener could not tell the two apart, in English or in the locale's language."""
    a, b = romanise(a), romanise(b)
    if not keys(a).isdisjoint(keys(b)):
        return True
    voice = foreign_voice(locale)
    return voice is not None and _say(a, voice) == _say(b, voice) != ""


def keys(text: str) -> frozenset[str]:
    """The keys of a romanised word, or of several that are run together."""
    if " " not in text:
        return _word_keys(text)
    run = re.sub(r"(.)\1", r"\1", "".join(map(_unstressed, text.split())))
    return frozenset({run, f"<{_SAME_LETTERS(text.replace(' ', ''))}"})


@lru_cache(maxsize=_CACHED_WORDS)
def _unstressed(word: str) -> str:
    return _MERGERS(_say(_misread().get(word, [word])[0], _ENGLISH)).replace("ˈ", "")


@lru_cache(maxsize=_CACHED_WORDS)
def _word_keys(text: str) -> frozenset[str]:
    found = {f"<{_SAME_LETTERS(text)}"} if text else set()
    for said in _pronunciations(text):
        merged = _MERGERS(said)
        reduced = _WEAK_VOWEL.sub("ə", merged)
        shortened = _DROPPED_VOWEL.sub("", reduced)
        found.update(each.replace("ˈ", "") for each in (merged, reduced, shortened))
    return frozenset(found - {""})


def foreign_voice(locale: str | None) -> str | None:
    """The espeak voice for a BCP 47 locale, unless that is English."""
    language = re.split("[-_]", locale or "en")[0].lower()
    return language if re.fullmatch("[a-z]{2,3}", language) and language != "en" else None


def _pronunciations(word: str) -> Iterator[str]:
    for spelling in _misread().get(word) or {word, _RESPELLINGS(word)}:
        said = _say(spelling, _ENGLISH)
        yield said
        if not re.search("o|a[ruwhl]", spelling):
            yield said.replace("ɑː", "æ")  # Ana, Anna


@cache
def _misread() -> dict[str, list[str]]:
    text = files("lapel.contacts").joinpath("respellings.txt").read_text(encoding="utf-8")
    entries = (line.split(":") for line in text.splitlines() if not line.startswith("#"))
    return {name: spellings.split() for name, spellings in entries}


@lru_cache(maxsize=_CACHED_WORDS)
def _say(word: str, voice: str) -> str:
    # espeak has one global voice, so this takes the lock that Piper holds while it speaks.
    from piper.voice import _ESPEAK_PHONEMIZER_LOCK

    with _ESPEAK_PHONEMIZER_LOCK:
        try:
            _select(voice)
        except RuntimeError:  # a language that espeak lacks
            return ""
        return re.sub(r"\(.*?\)", "", _read(word[:_LONGEST_WORD]))


def _select(voice: str) -> None:
    """espeak leaks a kilobyte whenever a voice is set, and cannot be asked which one it has."""
    if _read(_SHIBBOLETH) != _accents.get(voice):
        _espeak().set_voice(voice)
        _accents[voice] = _read(_SHIBBOLETH)


def _read(text: str) -> str:
    return "".join(clause[0] for clause in _espeak().get_phonemes(text))


@cache
def _espeak() -> Any:
    from piper import espeakbridge
    from piper.phonemize_espeak import ESPEAK_DATA_DIR

    espeakbridge.initialize(str(ESPEAK_DATA_DIR))
    espeakbridge.set_voice(_ENGLISH)
    return espeakbridge
