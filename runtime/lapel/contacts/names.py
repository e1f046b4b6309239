"""Everything a contact may be called, laid out word by word for matching."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from lapel.contacts.words import Word, words
from lapel.core.contacts import Contact
from lapel.locales import contact_words

MAX_WORDS = 12
_BRACKETED = re.compile(r'[(\["“]([^)\]"”]*)[)\]"”]')
_BREAK = re.compile(r"\s[-–—/|]\s")


class Field(Enum):
    NAME = auto()
    NICKNAME = auto()
    PRONUNCIATION = auto()
    ORGANIZATION = auto()
    NOTE = auto()
    """The end of "Sam from the gym": it tells Sams apart, but names nobody."""


@dataclass(frozen=True, eq=False)
class Part:
    """Words that belong together. "Sarah (Nick's mum)" has two parts."""

    field: Field
    words: tuple[Word, ...]
    given: int | None = None
    """The place of the given name, the only word that a nickname can stand for."""

    def joined(self) -> list[tuple[range, Word]]:
        """Its runs of words. 伟 王 is also said the other way round, as 王伟."""
        reversible = len(self.words) == 2 and not self.words[0].text.isascii()
        return [*runs(self.words), *runs(self.words[::-1] if reversible else ())]


def parts(contact: Contact) -> list[Part]:
    found = list(_name_parts(contact))
    for field, texts in (
        (Field.NICKNAME, contact.nicknames),
        (Field.PRONUNCIATION, contact.pronunciations),
        (Field.ORGANIZATION, (contact.organization,)),
    ):
        found += [Part(field, without_connectors(words(text))) for text in texts if text]
    return [part for part in found if part.words]


def without_connectors(said: Sequence[Word]) -> tuple[Word, ...]:
    kept = [word for word in said if word.text not in contact_words.CONNECTORS]
    return tuple(kept or said)[:MAX_WORDS]


def runs(said: Sequence[Word]) -> Iterator[tuple[range, Word]]:
    """Neighbours that someone else might write as one word: Ann Marie, de la Cruz."""
    for length in (2, 3):
        for start in range(len(said) - length + 1):
            run = said[start : start + length]
            text, latin = "".join(w.text for w in run), " ".join(w.latin for w in run)
            yield range(start, start + length), Word(text, latin)


def _name_parts(contact: Contact) -> Iterator[Part]:
    main, *asides = _BREAK.split(_BRACKETED.sub(" ", contact.display_name))
    asides += _BRACKETED.findall(contact.display_name)
    name = words(main)
    if "," in main and not contact.given:  # "Smith, John"
        given = words(main.partition(",")[2])
    else:
        given = words(contact.given) if contact.given and contact.family else ()
    yield from _split_note(name, given)
    for aside in map(words, asides):
        yield from _split_note(aside, ())

    # The name fields may hold what the display name leaves out.
    shown = words(contact.display_name) if asides else name
    structured = words(f"{contact.title} {contact.given} {contact.family}")
    if {word.text for word in structured} - {word.text for word in shown}:
        yield from _split_note(structured, given)


def _split_note(name: tuple[Word, ...], given: tuple[Word, ...]) -> Iterator[Part]:
    connectors = (n for n, word in enumerate(name) if n and word.text in contact_words.CONNECTORS)
    end = next(connectors, len(name))
    own = without_connectors(name[:end])
    personal = [n for n, word in enumerate(own) if word.text not in contact_words.FORMS_OF_ADDRESS]
    first = [n for n in personal if own[n] in given] or personal
    yield Part(Field.NAME, own, first[0] if first else None)
    yield Part(Field.NOTE, without_connectors(name[end + 1 :]))
