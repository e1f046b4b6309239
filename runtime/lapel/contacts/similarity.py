"""How one word that was said compares with one word on a card, and the index terms that find it.

`terms` and `probes` mirror `compare`: whenever it finds a similarity, they share a term.
"""

from enum import IntEnum
from functools import lru_cache

from jellyfish import damerau_levenshtein_distance, jaro_winkler_similarity, metaphone

from lapel.contacts import short_names
from lapel.contacts.sounds import keys, sound_alike
from lapel.contacts.words import Word, canonical_spelling, is_unspaced, rewrite
from lapel.locales import contact_words, name_sounds


class Similarity(IntEnum):
    """From least to most."""

    NONE = 0
    NEAR = 1
    """A different name, but perhaps misheard or mistyped."""
    MAYBE_NICKNAME = 2
    MAYBE_SOUND = 3
    """Some people say the two alike."""
    SOUND = 4
    NICKNAME = 5
    INITIAL = 6
    SAME = 7


def compare(said: Word, saved: Word, *, given: bool, locale: str | None) -> Similarity:
    """`given` says that both words stand where a given name does."""
    if said.text == saved.text:
        return Similarity.SAME
    relative = contact_words.RELATIVES.get(said.text)
    if relative and relative == contact_words.RELATIVES.get(saved.text):
        return Similarity.NICKNAME
    if len(said.latin) < 2 or len(saved.latin) < 2:
        return _compare_initial(said, saved)
    if not said.text.isascii() and not saved.text.isascii():  # English says nothing about these
        same_sound = said.latin.replace(" ", "") == saved.latin.replace(" ", "")
        if same_sound or said.text in _ends(saved):
            return Similarity.MAYBE_SOUND
        return _near(said.latin, saved.latin)
    return _compare_latin(said.latin, saved.latin, given, locale)


def compare_joined(said: Word, saved: Word) -> Similarity:
    """For words that were run together, where only the same letters or sounds count."""
    if said.text == saved.text:
        return Similarity.SAME
    if not said.text.isascii() and not saved.text.isascii():
        return Similarity.NONE
    return Similarity.NONE if keys(said.latin).isdisjoint(keys(saved.latin)) else Similarity.SOUND


def terms(saved: Word) -> set[str]:
    """What to index a card's word, or run of words, under."""
    found = {f"={saved.text}", *(f"/{key}" for key in keys(saved.latin))}
    if " " not in saved.latin:
        found.update(f"={end}" for end in _ends(saved))
        found |= {f"~{canonical_spelling(saved.latin)}", f"^{_loose_spelling(saved.latin)}"}
        found.add(f"'{saved.latin}")
    return found


def probes(said: Word) -> set[str]:
    """The terms of every word that is more than near to this one."""
    found = terms(said)
    nicknames = short_names.sure(said.latin) | short_names.by_sound(said.latin)
    found.update(f"~{canonical_spelling(name)}" for name in nicknames)
    if relative := contact_words.RELATIVES.get(said.text):
        found |= {f"={word}" for word, kind in contact_words.RELATIVES.items() if kind == relative}
    if said.owner:
        found |= probes(Word(said.owner, said.owner))
    return found


def is_near(a: str, b: str) -> bool:
    """Whether two romanised words differ only as a mishearing or a typo would."""
    shorter = min(len(a), len(b))
    if shorter < 3 or (a + b).isdigit():
        return False
    edits = damerau_levenshtein_distance(a, b)
    if edits <= 1:
        return shorter > 4 or a[0] == b[0] or metaphone(a) == metaphone(b)
    if edits > 3 or edits * 2 > max(len(a), len(b)):
        return False
    if metaphone(a) == metaphone(b):
        return shorter >= 6 or (edits == 2 and (shorter >= 5 or a[0] == b[0]))
    return edits == 2 and shorter >= 5 and a[0] == b[0] and jaro_winkler_similarity(a, b) >= 0.9


@lru_cache(maxsize=1024)
def _compare_latin(said: str, saved: str, given: bool, locale: str | None) -> Similarity:
    if sound_alike(said, saved, locale):
        return Similarity.SOUND
    listed = short_names.listed_as(saved) if given else set()
    if listed & short_names.sure(said):
        return Similarity.NICKNAME
    if _loose_spelling(said) == _loose_spelling(saved):
        return Similarity.MAYBE_SOUND
    if listed & short_names.by_sound(said):
        return Similarity.MAYBE_NICKNAME
    if given and saved in short_names.loose(said):
        return Similarity.NEAR
    return _near(said, saved)


def _ends(word: Word) -> list[str]:
    """What may be the family name or the given name, where the two are written as one word."""
    if not is_unspaced(word.text):
        return []
    return [end for length in (2, 3) for end in (word.text[:length], word.text[-length:])]


def _compare_initial(said: Word, saved: Word) -> Similarity:
    if said.text[0] != saved.text[0]:
        return Similarity.NONE
    # "John S" is John Smith, but the card "John S." could as well be John Stone.
    return Similarity.INITIAL if len(said.text) == 1 else Similarity.NEAR


def _near(a: str, b: str) -> Similarity:
    return Similarity.NEAR if is_near(a, b) else Similarity.NONE


@lru_cache(maxsize=1024)
def _loose_spelling(latin: str) -> str:
    """A spelling without the choices that sound leaves open: Hasan, Hassan; Karen, Karin."""
    plain = canonical_spelling(rewrite(name_sounds.LOOSE_VARIANTS, latin))
    rest = plain.lstrip(name_sounds.CONSONANTS)
    return plain.removesuffix(rest) + name_sounds.INNER_VOWEL.sub("a", rest)
