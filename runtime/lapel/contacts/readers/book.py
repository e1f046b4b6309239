"""What a reader returns."""

from dataclasses import dataclass, field

from lapel.contacts.cards import BrokenCard, Card, check_count, clean
from lapel.core.contacts import Contact
from lapel.core.decoding import local_encoding


@dataclass
class Book:
    contacts: list[Contact] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """One sentence each, which starts with the place."""
    damaged: set[str] = field(default_factory=set)
    """The names on cards that could not be read. A sync keeps what it has of these people."""
    whole: bool = True
    """False when it is unknown who is missing, as in a file that was cut short."""

    def add(self, card: Card, place: str, region: str) -> None:
        try:
            self.contacts.append(card.contact(region))
        except BrokenCard as broken:
            self.problems.append(f"{place} was skipped: it {broken}.")
            self.damaged.add(card.display_name())
        check_count(len(self.contacts) + len(self.problems), "The address book")

    def skip(self, place: str, reason: str, name: str = "") -> None:
        name = clean(name)
        who = f" ({name:.40})" if name else ""
        self.problems.append(f"{place}{who} was skipped: it {reason}.")
        self.damaged.add(name)
        self.whole &= bool(name)
        check_count(len(self.problems), "The address book")

    def warn_of_guess(self, encoding: str, name: str, region: str) -> None:
        if encoding not in ("utf-8", "cp1252", local_encoding(region)):
            fix = "if names look wrong, save it as UTF-8 or use --encoding"
            self.problems.append(f"{name} was read as {encoding}; {fix}.")

    def extend(self, other: "Book") -> None:
        self.contacts += other.contacts
        self.problems += other.problems
        self.damaged |= other.damaged
        self.whole &= other.whole
        check_count(len(self.contacts), "The address book")
