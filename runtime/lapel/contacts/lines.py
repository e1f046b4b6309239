"""A contact's lines, and the labels that pick among them."""

import re
from collections.abc import Iterable

from lapel.contacts.words import words
from lapel.core.contacts import Contact, Line, Phone
from lapel.core.phone_numbers import diallable

_NOT_FOR_CALLS = re.compile(r"\b(?:(?:tele)?fax|facsimile|pager|beeper|telex|modem|bbs)\b")
_SYNONYMS = {
    **dict.fromkeys(("cell", "cellphone", "cellular", "iphone", "mob", "handy"), "mobile"),
    **dict.fromkeys(("office", "business", "desk", "job", "co"), "work"),
    "residence": "home",
}
_FILLER = {"phone", "number", "line", "one", "his", "her", "their", "my", "on", "at"}


def lines(contact: Contact) -> tuple[Line, ...]:
    """The distinct numbers that can be called, in the card's order."""
    labels: dict[str, dict[str, None]] = {}
    extensions: dict[str, str] = {}
    for phone in contact.phones:
        number = diallable(phone.number)
        if number and is_for_calls(phone):
            labels.setdefault(number, {}).update(dict.fromkeys(phone.labels))
            extensions.setdefault(number, phone.extension)
    return tuple(
        Line(number, tuple(labels[number]), suffix(number, labels), extensions[number])
        for number in labels
    )


def is_for_calls(phone: Phone) -> bool:
    return not any(_NOT_FOR_CALLS.search(label.lower()) for label in phone.labels)


def has_label(line: Line, label: str) -> bool:
    """Whether `label`, as someone would say it, describes this line."""
    wanted, saved = _meaning(label), set[str]().union(*map(_meaning, line.labels))
    if saved & {"home", "work"} and "mobile" not in saved:
        saved.add("landline")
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
    said = {_SYNONYMS.get(word.text, word.text) for word in words(label)}
    said = said - _FILLER or said
    return {"home"} if said == {"house"} else said  # but a lake house is not home
