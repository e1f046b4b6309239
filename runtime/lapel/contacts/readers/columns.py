"""What each column of a sheet holds, going by its heading."""

import re
from typing import NamedTuple

from lapel.contacts.words import romanise
from lapel.locales import headings


class Column(NamedTuple):
    kind: str = ""
    """A field of `Card`; or "phone", "label", "extension" or "country"; or nothing of use."""
    labels: tuple[str, ...] = ()
    slot: str = ""
    """Pairs "Phone 2 - Label" with "Phone 2 - Value"."""
    ambiguous: bool = False
    """Such as "Home" or "Client name": it counts only if the rest of the sheet confirms it."""


def column(heading: str) -> Column:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])|[_/.#()]", " ", heading)
    words = romanise(spaced).split()
    if kind := headings.FIELDS.get("".join(words)):
        return Column(kind)
    if len(words) == 2 and words[1] in headings.NAME:
        return Column("name", ambiguous=True)
    slot = "".join(word for word in words if word.isdigit())
    words = [word for word in words if not word.isdigit()]
    if len(words) == 2 and words[0] in headings.PHONE and words[1] in headings.PHONE_PARTS:
        return Column(headings.PHONE_PARTS[words[1]], slot=slot)

    meanings = headings.LINE_KINDS | headings.LINE_PLACES
    standard = tuple(meanings[word] for word in words if word in meanings)
    known = headings.PHONE | headings.NUMBER | headings.IGNORED | meanings.keys()
    own = tuple(word for word in words if word not in known)
    if any(word in headings.PHONE or word in headings.LINE_KINDS for word in words):
        return Column("phone", standard + own, slot, ambiguous=bool(own))
    if words and not own:
        return Column("phone", standard, slot, ambiguous=True)
    return Column()
