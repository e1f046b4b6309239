"""Knowing a person again after their card was edited."""

from collections import defaultdict
from collections.abc import Iterable

from lapel.core.contacts import Contact


class Newcomers:
    """Cards that have just arrived, among which an old card's successor may be."""

    def __init__(self, contacts: Iterable[Contact]) -> None:
        self._by_clue: dict[object, list[Contact]] = defaultdict(list)
        for contact in contacts:
            for clue in (("uid", contact.uid), ("name", _name(contact)), _numbers(contact)):
                self._by_clue[clue].append(contact)

    def certain_successor(self, old: Contact) -> Contact | None:
        """The card that makes `old` needless: a new edition, or the same name with its numbers."""
        for new in self._by_clue.get(("uid", old.uid), ()) if old.uid else ():
            # Some programs number their cards from 1, so a UID alone proves nothing.
            if _name(new) == _name(old) or _numbers(new) & _numbers(old):
                return new
        for new in self._by_clue.get(("name", _name(old)), ()):
            same_firm = old.organization in ("", new.organization)
            if same_firm and _numbers(old) and _numbers(old) <= _numbers(new):
                return new
        return None

    def likely_successor(self, old: Contact) -> Contact | None:
        """For a card that left as these came: the only one with its name, or with its numbers."""
        if certain := self.certain_successor(old):
            return certain
        for clue in (("name", _name(old)), _numbers(old)):
            found = self._by_clue.get(clue, []) if clue else []
            if len(found) > 1:
                found = [new for new in found if _numbers(new) & _numbers(old)]
            if len(found) == 1 and not (old.uid and found[0].uid):
                return found[0]
        return None


def renumbered(held: Iterable[Contact], imported: list[Contact]) -> list[Contact]:
    """Cards that an import left beside a namesake: outdated, or else another person's."""
    ids = {contact.id for contact in imported}
    names = {(_name(contact), contact.organization) for contact in imported}
    return [old for old in held if old.id not in ids and (_name(old), old.organization) in names]


def _name(contact: Contact) -> str:
    return contact.display_name.casefold()


def _numbers(contact: Contact) -> frozenset[str]:
    return frozenset(phone.number for phone in contact.phones)
