"""Which names sound the same, by the phonemes of espeak-ng.

A word has a few *keys*: its likely pronunciations, with the differences removed that speakers do
not keep. Two words sound alike when they share a key, so a store can index them.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from lapel.contacts.words import rewrite, romanise
from lapel.locales import FOLDER, name_sounds

_LONGEST_WORD = 60
_CACHED_WORDS = 1024
_PROBE_TEXT = "water bath 34"
_probe_readings: dict[str, str] = {}
"""How each voice reads the probe text, which tells the voices apart."""


def phonemes(word: str) -> str:
    """The word as espeak reads it in American English, in IPA with stress marks."""
    return _say(romanise(word), name_sounds.VOICE)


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
    return frozenset({run, _spelling_key(text.replace(" ", ""))})


def _spelling_key(word: str) -> str:
    return f"<{rewrite(name_sounds.SAME_LETTERS, word)}"


@lru_cache(maxsize=_CACHED_WORDS)
def _unstressed(word: str) -> str:
    said = _say(_exceptions().get(word, [word])[0], name_sounds.VOICE)
    return rewrite(name_sounds.MERGERS, said).replace("ˈ", "")


@lru_cache(maxsize=_CACHED_WORDS)
def _word_keys(text: str) -> frozenset[str]:
    found = {_spelling_key(text)} if text else set()
    for said in _pronunciations(text):
        merged = rewrite(name_sounds.MERGERS, said)
        reduced = name_sounds.WEAK_VOWEL.sub("ə", merged)
        shortened = name_sounds.DROPPED_VOWEL.sub("", reduced)
        found.update(each.replace("ˈ", "") for each in (merged, reduced, shortened))
    return frozenset(found - {""})


def foreign_voice(locale: str | None) -> str | None:
    """The espeak voice for a BCP 47 locale, unless that is English."""
    language = re.split("[-_]", locale or "")[0].lower()
    is_foreign = language != name_sounds.VOICE.partition("-")[0]
    return language if is_foreign and re.fullmatch("[a-z]{2,3}", language) else None


def _pronunciations(word: str) -> Iterator[str]:
    for spelling in _exceptions().get(word) or {word, rewrite(name_sounds.RESPELLINGS, word)}:
        said = _say(spelling, name_sounds.VOICE)
        yield said
        yield from name_sounds.accent_variants(spelling, said)


@cache
def _exceptions() -> dict[str, list[str]]:
    """Respellings of the names that espeak misreads."""
    text = FOLDER.joinpath("respellings.txt").read_text(encoding="utf-8")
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
    if _read(_PROBE_TEXT) != _probe_readings.get(voice):
        _espeak().set_voice(voice)
        _probe_readings[voice] = _read(_PROBE_TEXT)


def _read(text: str) -> str:
    return "".join(clause[0] for clause in _espeak().get_phonemes(text))


@cache
def _espeak() -> Any:
    from piper import espeakbridge
    from piper.phonemize_espeak import ESPEAK_DATA_DIR

    espeakbridge.initialize(str(ESPEAK_DATA_DIR))
    espeakbridge.set_voice(name_sounds.VOICE)
    return espeakbridge
