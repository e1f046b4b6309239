"""A contact's lines, and the labels that pick among them."""

from collections.abc import Iterable

from lapel.contacts.words import words
from lapel.core.contacts import Contact, Line, Phone
from lapel.core.phone_numbers import diallable
from lapel.locales import labels


def lines(contact: Contact) -> tuple[Line, ...]:
    """The distinct numbers that can be called, in the card's order."""
    saved: dict[str, dict[str, None]] = {}
    extensions: dict[str, str] = {}
    for phone in contact.phones:
        number = diallable(phone.number)
        if number and is_for_calls(phone):
            saved.setdefault(number, {}).update(dict.fromkeys(phone.labels))
            extensions.setdefault(number, phone.extension)
    return tuple(
        Line(number, tuple(saved[number]), suffix(number, saved), extensions[number])
        for number in saved
    )


def is_for_calls(phone: Phone) -> bool:
    return not any(labels.NOT_FOR_CALLS.search(label.lower()) for label in phone.labels)


def has_label(line_labels: Iterable[str], label: str | None) -> bool:
    """Whether `label`, as someone would say it, describes a line that has these labels."""
    if not label:
        return False
    wanted, saved = _meaning(label), set[str]().union(*map(_meaning, line_labels))
    if saved & {"home", "work"} and "mobile" not in saved:
        saved.add(labels.LANDLINE)
    return bool(wanted) and wanted <= saved


def suffix(number: str, numbers: Iterable[str]) -> str:
    """The last digits: four, or as many as tell the number from the others."""
    digits = number.lstrip("+")
    others = [other for other in numbers if other != number]
    length = 4
    while length < len(digits) and any(other.endswith(digits[-length:]) for other in others):
        length += 1
    return digits[-length:]


def _meaning(label: str) -> set[str]:
    said = {labels.SYNONYMS.get(word.text, word.text) for word in words(label)}
    said = said - labels.IGNORED or said
    return {labels.SYNONYMS_ALONE.get(word, word) for word in said} if len(said) == 1 else said
