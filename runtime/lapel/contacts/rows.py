"""Reading and changing a store's rows, inside a transaction that the store holds."""

import dataclasses
import json
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lapel.contacts import index
from lapel.contacts.database import decode, encode
from lapel.contacts.identity import Newcomers
from lapel.core.contacts import Contact

IMPORTED = ""
"""The source of contacts that were added once, and that no sync looks after."""

_WITH_IDS = "id IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True)
class Changes:
    added: int = 0
    updated: int = 0
    removed: int = 0
    unchanged: int = 0

    def __str__(self) -> str:
        counts = [f"{count:,} {what}" for what, count in vars(self).items() if count]
        return ", ".join(counts) or "no contacts"


def every_row(db: sqlite3.Connection) -> list[int]:
    return [row for (row,) in db.execute("SELECT row FROM contacts ORDER BY row")]


def load(db: sqlite3.Connection, rows: Iterable[int]) -> Iterator[Contact]:
    """The contacts in these rows, each with what was taught about them."""
    sql = "SELECT contacts.card, kind, text FROM contacts LEFT JOIN taught USING (id) WHERE row = ?"
    for row in rows:
        found = db.execute(sql, (row,)).fetchall()
        contact = decode(found[0][0])
        for _, kind, text in found:
            if kind == "alias":
                contact = dataclasses.replace(contact, nicknames=(*contact.nicknames, text))
            elif kind == "pronunciation":
                said = (*contact.pronunciations, text)
                contact = dataclasses.replace(contact, pronunciations=said)
        yield contact


def cards(db: sqlite3.Connection, source: str) -> Iterator[Contact]:
    """One source's contacts, as it gave them."""
    for (card,) in db.execute("SELECT card FROM contacts WHERE source = ? ORDER BY row", (source,)):
        yield decode(card)


def apply(db: sqlite3.Connection, source: str, contacts: list[Contact]) -> Changes:
    """Write a source's contacts. Unless they are imported, its other contacts go."""
    owners = dict(db.execute("SELECT id, source FROM contacts"))
    arrived = [contact for contact in contacts if contact.id not in owners]
    newcomers = Newcomers(arrived)
    listed = {contact.id for contact in contacts}

    left = [] if source == IMPORTED else [old for old in cards(db, source) if old.id not in listed]
    successors = {old.id: newcomers.likely_successor(old) for old in left}
    for old in cards(db, IMPORTED) if arrived else ():
        if old.id not in listed and (new := newcomers.certain_successor(old)):
            successors[old.id] = new
    delete(db, list(successors))

    edited = [
        contact.id
        for contact in contacts
        if owners.get(contact.id) in (source, IMPORTED) and _update(db, source, contact)
    ]
    db.executemany(
        "INSERT INTO contacts (id, source, card) VALUES (?, ?, ?)",
        ((contact.id, source, encode(contact)) for contact in arrived),
    )
    _move_taught(db, successors, newcomers)
    _unindex(db, edited)
    _add_terms(db, edited + [contact.id for contact in arrived])

    renewed = len({new.id for new in successors.values() if new})
    return Changes(
        added=len(arrived) - renewed,
        updated=len(edited) + renewed,
        removed=len(successors) - renewed,
        unchanged=len(contacts) - len(arrived) - len(edited),
    )


def delete(db: sqlite3.Connection, ids: list[str]) -> None:
    _unindex(db, ids)
    db.execute(f"DELETE FROM contacts WHERE {_WITH_IDS}", (json.dumps(ids),))


def reindex(db: sqlite3.Connection, ids: list[str]) -> None:
    _unindex(db, ids)
    _add_terms(db, ids)


def _update(db: sqlite3.Connection, source: str, contact: Contact) -> bool:
    """Rewrite a card if it differs. A sync takes over the cards that were imported before it."""
    db.execute(
        "UPDATE contacts SET source = ?1 WHERE id = ?2 AND source != ?1", (source, contact.id)
    )
    sql = "UPDATE contacts SET card = ?1 WHERE id = ?2 AND card != ?1"
    return db.execute(sql, (encode(contact), contact.id)).rowcount > 0


def _move_taught(
    db: sqlite3.Connection, successors: dict[str, Contact | None], newcomers: Newcomers
) -> None:
    """Hand aliases and pronunciations on. With nobody to take them, they wait for a return."""
    sql = "SELECT DISTINCT id, card FROM taught WHERE id NOT IN (SELECT id FROM contacts)"
    for old_id, card in db.execute(sql).fetchall():
        if new := successors.get(old_id) or newcomers.certain_successor(decode(card)):
            move = "UPDATE OR REPLACE taught SET id = ?, card = ? WHERE id = ?"
            db.execute(move, (new.id, encode(new), old_id))


def _unindex(db: sqlite3.Connection, ids: list[str]) -> None:
    if ids:  # this reads the whole table, which a second index would double in size
        sql = f"DELETE FROM terms WHERE contact IN (SELECT row FROM contacts WHERE {_WITH_IDS})"
        db.execute(sql, (json.dumps(ids),))


def _add_terms(db: sqlite3.Connection, ids: list[str]) -> None:
    found = db.execute(f"SELECT row FROM contacts WHERE {_WITH_IDS}", (json.dumps(ids),))
    rows = sorted(row for (row,) in found)
    for row, contact in zip(rows, load(db, rows), strict=True):
        db.executemany("INSERT INTO terms VALUES (?, ?)", ((t, row) for t in index.terms(contact)))
