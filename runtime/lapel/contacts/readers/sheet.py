"""CSV, as Google, Outlook and Thunderbird export it and as people type it."""

import csv
import re
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import NamedTuple

from lapel.contacts.cards import Card, check_count, clean
from lapel.contacts.readers.book import Book
from lapel.contacts.words import romanise, words
from lapel.core.errors import LapelError
from lapel.core.phone_numbers import diallable, normalise
from lapel.locales import contact_words, headings

_SEPARATORS = ",;\t|"
_NAMES = {"name", "given", "family", "organization"}
_ROWS_TO_SAMPLE = 50
_ROUNDED = re.compile(r"\+?\d[.,]?\d*E\+\d+", re.IGNORECASE)
_RULE = re.compile(r"[-=_:]+|```\w*")
_PLACEHOLDER = re.compile(r"[-–—?.]+|#?N/A|n/a|NULL|null|\\N|NaN|nan")


class Column(NamedTuple):
    kind: str = ""
    """A field of `Card`; or "phone", "label", "extension" or "country"; or nothing of use."""
    labels: tuple[str, ...] = ()
    slot: str = ""
    """Pairs "Phone 2 - Label" with "Phone 2 - Value"."""
    ambiguous: bool = False
    """Such as "Home" or "Client name": it counts only if the rest of the sheet confirms it."""


class _Row(NamedTuple):
    line: int
    cells: list[str] | None
    """None where a quote was never closed."""


class _Layout(NamedTuple):
    separator: str
    columns: list[Column]
    heading: _Row


def read(text: str, name: str, region: str) -> Book:
    lines = re.findall(r"[^\r\n]*(?:\r*\n|\r|$)", text.replace("\x00", "").rstrip("\x1a"))
    layout = _layout(lines, region)
    if layout is None:
        raise LapelError(
            f"{name} is neither a vCard file nor a sheet of names and phone numbers; "
            "export the contacts again, or give the columns headings such as Name and Phone."
        )
    book = Book()
    cards: list[tuple[str, Card]] = []
    for line, cells in _rows(lines, layout.separator):
        place = f"{name}: line {line}"
        if line <= layout.heading.line or (cells and cells == layout.heading.cells):
            continue
        if cells and _RULE.fullmatch("".join(cells)):
            continue
        if cells is None:
            book.skip(place, "has a quotation mark that is never closed")
        elif any(cells[len(layout.columns) :]):
            book.skip(place, "has more cells than there are columns; put quotes round its commas")
        else:
            card = _card(layout.columns, cells)
            book.problems += _drop_rounded(card, place)
            if not (cards and _continues(cards[-1][1], card, layout.columns)):
                cards.append((place, card))
            check_count(len(cards), name)
    for place, card in cards:
        book.add(card, place, region)
    return book


def _rows(lines: list[str], separator: str) -> Iterator[_Row]:
    """The rows that hold anything. A stray quote spoils its own line and no more."""
    start = 0
    while start < len(lines):
        rest = (lines[n] for n in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells: list[str] | None = next(reader)
            length = reader.line_num
        except csv.Error:
            cells, length = _lenient(lines[start], separator), 1
        if cells is None or any(cell.strip() for cell in cells):
            yield _Row(start + 1, cells and [cell.strip() for cell in cells])
        start += length


def _lenient(line: str, separator: str) -> list[str] | None:
    if line.count('"') % 2 or len(line) > csv.field_size_limit():
        return None
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _layout(lines: list[str], region: str) -> _Layout | None:
    samples = {sep: list(islice(_rows(lines, sep), _ROWS_TO_SAMPLE)) for sep in _SEPARATORS}
    headed = [
        _Layout(separator, _resolve_ambiguous(columns, rows[n + 1 :], region), row)
        for separator, rows in samples.items()
        for n, row in enumerate(rows)
        if row.cells and _is_heading(columns := [_column(cell) for cell in row.cells[:500]])
    ]
    usable = [each for each in headed if any(c.kind == "phone" for c in each.columns)]
    # Google leaves out the phone columns when nobody has a number.
    usable = usable or [e for e in headed if {"given", "family"} <= {c.kind for c in e.columns}]
    if usable:
        return max(usable, key=lambda each: sum(bool(c.kind) for c in each.columns))
    bare = (_layout_without_headings(sep, rows, region) for sep, rows in samples.items())
    return None if headed else next(filter(None, bare), None)


def _column(heading: str) -> Column:
    """What a column holds, going by its heading."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])|[_/.#()]", " ", heading)
    parts = romanise(spaced).split()
    if kind := headings.FIELDS.get("".join(parts)):
        return Column(kind)
    if len(parts) == 2 and parts[1] in headings.NAME:
        return Column("name", ambiguous=True)
    slot = "".join(word for word in parts if word.isdigit())
    parts = [word for word in parts if not word.isdigit()]
    if len(parts) == 2 and parts[0] in headings.PHONE and parts[1] in headings.PHONE_PARTS:
        return Column(headings.PHONE_PARTS[parts[1]], slot=slot)

    meanings = headings.LINE_KINDS | headings.LINE_PLACES
    standard = tuple(meanings[word] for word in parts if word in meanings)
    known = headings.PHONE | headings.NUMBER | headings.IGNORED | meanings.keys()
    own = tuple(word for word in parts if word not in known)
    if any(word in headings.PHONE or word in headings.LINE_KINDS for word in parts):
        return Column("phone", standard + own, slot, ambiguous=bool(own))
    if parts and not own:
        return Column("phone", standard, slot, ambiguous=True)
    return Column()


def _is_heading(columns: list[Column]) -> bool:
    kinds = [each.kind for each in columns if each.kind]
    return len(kinds) >= 2 and not _NAMES.isdisjoint(kinds)


def _resolve_ambiguous(columns: list[Column], rows: list[_Row], region: str) -> list[Column]:
    """Decide the headings that can be read in two ways."""
    if any(each.kind in _NAMES - {"organization"} and not each.ambiguous for each in columns):
        columns = [Column() if each == Column("name", ambiguous=True) else each for each in columns]
    kinds = {each.kind for each in columns}
    # Beside "Surname", "Name" is the first name; beside "Prénom", "Nom" is the last.
    missing = {"given", "family"} - kinds
    settled = []
    for place, each in enumerate(columns):
        cells = _cells(rows, place)
        if each.kind == "name" and cells and _are_numbers(cells, region):  # "Contact"
            each = Column("phone")
        elif each.kind == "name" and len(missing) == 1 and not _repeats(place, columns, rows):
            each = Column(min(missing))
        elif each.kind == "phone" and each.ambiguous and cells and not _are_numbers(cells, region):
            each = Column()
        settled.append(each)
    return settled


def _repeats(place: int, columns: list[Column], rows: list[_Row]) -> bool:
    """Whether this column holds whole names, which repeat the column with a part of them."""
    other = next(n for n, each in enumerate(columns) if each.kind in ("given", "family"))
    pairs = [(c[place], c[other]) for _, c in rows if c and len(c) > max(place, other) and c[other]]
    return 2 * sum(part in whole for whole, part in pairs) >= len(pairs)


def _layout_without_headings(separator: str, rows: list[_Row], region: str) -> _Layout | None:
    """A plain list: one or two columns of names, and columns of numbers."""
    listed = [row for row in rows if any(_are_numbers([c], region) for c in row.cells or ())]
    if not listed or 2 * len(listed) < len(rows):
        return None
    columns = []
    for place in range(max(len(row.cells or ()) for row in listed)):
        cells = _cells(listed, place)
        if cells and _are_numbers(cells, region):
            columns.append(Column("phone"))
        elif cells and all(_column(cell).labels for cell in cells):
            columns.append(Column("label"))
        else:
            is_text = any(re.search(r"[^\W\d]", cell) and "@" not in cell for cell in cells)
            columns.append(Column("name" if is_text else ""))
    names = [n for n, each in enumerate(columns) if each.kind == "name"]
    if len(names) == 2 and names[1] == names[0] + 1:
        columns[names[0] : names[1] + 1] = Column("given"), Column("family")
    elif len(names) != 1:
        return None
    return _Layout(separator, columns, _Row(listed[0].line - 1, None))


def _cells(rows: list[_Row], place: int) -> list[str]:
    return [cells[place] for _, cells in rows if cells and len(cells) > place and cells[place]]


def _are_numbers(cells: list[str], region: str) -> bool:
    dates = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{4}")
    numbers = (diallable(normalise(c[:100], region)) for c in cells if not dates.fullmatch(c))
    return 2 * sum(len(number or "") >= 7 for number in numbers) >= len(cells)


def _card(columns: list[Column], cells: list[str]) -> Card:
    filled = [
        (each, cell)
        for each, cell in zip(columns, cells, strict=False)
        if each.kind and cell and not _PLACEHOLDER.fullmatch(cell)
    ]

    def every(kind: str) -> list[str]:
        return [cell for each, cell in filled if each.kind == kind]

    def first(kind: str) -> str:
        return next(iter(every(kind)), "").partition(":::")[0]

    title = first("title")  # in a hand-made sheet it may be a job
    card = Card(
        name=first("name"),
        title=title if all(word.text in contact_words.TITLES for word in words(title)) else "",
        given=first("given"),
        middle=first("middle"),
        family=first("family"),
        suffix=first("suffix"),
        organization=first("organization"),
        nicknames=[name for cell in every("nickname") for name in re.split(":::|[,;]", cell)],
        pronunciations=[" ".join(dict.fromkeys(" ".join(every("pronunciation")).split()))],
    )
    labels = {each.slot: cell for each, cell in filled if each.kind == "label"}
    for each, cell in filled:
        if each.kind == "phone":
            own = [] if each.labels else labels.get(each.slot, "").split(":::")
            numbers = cell.split(":::")
            paired = own if len(own) == len(numbers) else []
            for number, label in zip_longest(numbers, paired):
                number = _with_country(number.strip(), first("country"))
                card.phones.append((number, [label] if paired else [*each.labels, *own]))
    if len(card.phones) == 1 and first("extension"):
        card.phones[0] = (f"{card.phones[0][0]};ext={first('extension')}", card.phones[0][1])
    return card


def _with_country(number: str, code: str) -> str:
    if re.fullmatch(r"\+?[1-9][0-9]{0,2}", code) and not number.startswith(("+", "00")):
        return f"+{code.lstrip('+')} {number}"
    return number


def _drop_rounded(card: Card, place: str) -> list[str]:
    """A spreadsheet that shows 2.02556E+09 has lost the last digits for good."""
    rounded = [phone for phone in card.phones if _ROUNDED.fullmatch(phone[0])]
    card.phones = [phone for phone in card.phones if phone not in rounded]
    return [
        f"{place}: a spreadsheet rounded a number to {number}, so it was left out; "
        "format that column as text and type the number again."
        for number, _ in rounded
    ]


def _continues(last: Card, card: Card, columns: list[Column]) -> bool:
    """In a sheet with a row for each line, add this row's line to the person above."""
    if Column("label") not in columns or not (card.phones and card.display_name()):
        return False
    same = (last.display_name(), last.organization) == (card.display_name(), card.organization)
    taken = {clean(" ".join(labels)).lower() for _, labels in last.phones}
    if same and all(clean(" ".join(labels)).lower() not in taken for _, labels in card.phones):
        last.phones += card.phones
        return True
    return False
