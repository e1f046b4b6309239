"""Narrows a search result that is too long to list."""

from collections.abc import Iterable
from dataclasses import replace

from lapel.contacts.lines import has_label
from lapel.contacts.matching import rank
from lapel.contacts.sounds import sound_alike
from lapel.core.contacts import Candidate, Contact, Found
from lapel.core.intents import Recipient
from lapel.core.turn import MAX_OPTIONS
from lapel.dialogue.options import options_of
from lapel.language import answers
from lapel.locales import wording


def distinct(people: Iterable[Candidate]) -> list[Candidate]:
    first: dict[str, Candidate] = {}
    for person in people:
        first.setdefault(person.contact.id, person)
    return list(first.values())


def plausible(results: Iterable[Found]) -> list[Candidate]:
    return distinct(person for found in results for person in found.candidates if person.plausible)


def too_many(found: Found, label: str | None) -> bool:
    return len(options_of(plausible([found]), label)) > MAX_OPTIONS


def detail_to_ask(found: Found) -> wording.Detail:
    """The first detail in which these people differ."""
    contacts = [person.contact for person in found.candidates]
    if not found.complete or _differ([each.family for each in contacts]):
        return "last name"
    if _differ([each.given for each in contacts]):
        return "first name"
    if len({each.organization for each in contacts}) > 1:
        return "company"
    return "spelling" if len({each.display_name.casefold() for each in contacts}) > 1 else "line"


def with_name(recipient: Recipient, more: Recipient) -> Recipient:
    """ "John" and then "Smith", or "John Smith", is "John Smith"."""
    said = more.name.split()
    kept = [word for word in recipient.name.split() if not _is_among(word, said)]
    return Recipient(" ".join(kept + said), label=more.label or recipient.label)


def overlap(recipient: Recipient, other: Recipient) -> bool:
    return any(_is_among(word, other.name.split()) for word in recipient.name.split())


def with_spelling(found: Found, letters: str) -> Found:
    exact = rank(letters, [person.contact for person in found.candidates], spelled=True)
    ids = {person.contact.id for person in plausible([exact])}
    return replace(found, candidates=tuple(p for p in found.candidates if p.contact.id in ids))


def on_lines(found: Found, answer: str) -> Found | None:
    """Only the lines with the label or last digits that `answer` gives, if there are any."""
    digits = answers.digits(answer) or ""
    label = answers.label(answer) or answer.strip(" .!?").casefold()
    numbers = {
        option.number
        for option in options_of(found.candidates)
        if (len(digits) > 1 and str(option.number).endswith(digits))
        or has_label(option.labels, label)
    }
    people = [
        replace(person, lines=lines)
        for person in found.candidates
        if (lines := tuple(line for line in person.lines if line.number in numbers))
    ]
    return Found(tuple(people)) if people else None


def _is_among(word: str, name: list[str]) -> bool:
    """Whether a name already says this word: "Robert Miller" says "Bob", but "Roberts" does not."""
    if any(_same(word, each) for each in name):
        return True
    return len(name) > 1 and bool(plausible([rank(word, [Contact("", name[0], given=name[0])])]))


def _same(word: str, other: str) -> bool:
    return word.casefold() == other.casefold() or sound_alike(word, other)


def _differ(names: list[str]) -> bool:
    return any(not _same(names[0], name) for name in names)
