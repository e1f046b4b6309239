"""Ranking contacts against a spoken name. No I/O: the store and live results share these rules."""

from collections.abc import Iterable
from functools import lru_cache

import regex

from lapel.contacts.grading import Grade, Query, Trust, grade
from lapel.contacts.lines import lines
from lapel.contacts.names import runs
from lapel.contacts.similarity import Similarity, compare, compare_joined
from lapel.contacts.words import Word, words
from lapel.core.contacts import Candidate, Contact, Found, Match

MAX_WEAK = 3
_LETTER = regex.compile(r"[\p{L}\p{N}]\p{M}*")
_WRITTEN_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}'’]*")


def rank(
    query: str,
    contacts: Iterable[Contact],
    *,
    spelled: bool = False,
    locale: str | None = None,
    limit: int | None = None,
) -> Found:
    """The plausible contacts or, if there are none, the few nearest.

    `spelled` turns off sound-alikes and nicknames. Past `limit` plausible contacts the rest go
    unread, and the result says that it is incomplete.
    """
    asked = Query(query, spelled, locale)
    graded: list[tuple[Grade, Contact]] = []
    sure = 0
    for contact in contacts:
        result = grade(asked, contact)
        sure += result.trust is Trust.SURE
        if limit is not None and sure > limit:
            break
        if result.trust:
            graded.append((result, contact))

    if sure:
        graded.sort(key=lambda pair: -pair[0].score)
        found = [
            Candidate(contact, result.match, round(result.score, 2), lines(contact))
            for result, contact in graded
            if result.trust >= Trust.RIVAL
        ]
    else:
        graded.sort(key=lambda pair: (-pair[0].trust, -pair[0].score))
        found = [
            Candidate(contact, Match.FUZZY, round(result.score / 2, 2), lines(contact))
            for result, contact in graded[:MAX_WEAK]
        ]
    return Found(tuple(found), complete=limit is None or sure <= limit)


def spelling(contact: Contact, others: Iterable[Contact]) -> str | None:
    """The part of the name that sounds like one of the others' but is written unlike it."""
    rest = [other for other in others if other != contact]
    for written, word in _written(contact.display_name):
        if any(_is_confusable(word, contact, other) for other in rest):
            return ", ".join(letter.upper() for letter in _LETTER.findall(written))
    return None


@lru_cache(maxsize=256)
def _written(name: str) -> list[tuple[str, Word]]:
    """Each word, then each run of words, as written and as compared."""
    single = [(text, words(text)[0]) for text in _WRITTEN_WORD.findall(name) if words(text)]
    joined = [
        ("".join(single[n][0] for n in places), word)
        for places, word in runs([word for _, word in single])
    ]
    return single + joined


def _is_confusable(word: Word, contact: Contact, other: Contact) -> bool:
    theirs = [each for _, each in _written(other.display_name)]
    if any(word.text == each.text for each in theirs):
        return False
    own = {each.text for _, each in _written(contact.display_name)}
    theirs = [each for each in theirs if each.text not in own]
    if any(_sounds_like(word, each) for each in theirs + _said_as(other)):
        return True
    # Niamh, who is said "Neev", beside Neve.
    is_first = word == _written(contact.display_name)[0][1]
    said_as = _said_as(contact) if is_first else []
    return any(_sounds_like(said, each) for said in said_as for each in theirs)


def _said_as(contact: Contact) -> list[Word]:
    """The words of a pronunciation that differ from the written name."""
    shown = {word.text for _, word in _written(contact.display_name)}
    said = [word for text in contact.pronunciations for word in words(text)]
    return [word for word in said if word.text not in shown]


def _sounds_like(a: Word, b: Word) -> bool:
    if " " in a.latin or " " in b.latin:
        return (" " in a.latin) != (" " in b.latin) and bool(compare_joined(a, b))
    alike = (Similarity.SAME, Similarity.SOUND, Similarity.MAYBE_SOUND)
    return compare(a, b, given=False, locale=None) in alike
