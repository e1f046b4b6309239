"""Nicknames: reliable ones, from the locale's table, and loose ones, from the `nicknames` data.

That data is genealogical. It has Bill for Robert and Lisa for Elizabeth, which are worth a
"Did you mean?" but must not place a call.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache

from nicknames import NickNamer

from lapel.contacts.sounds import keys
from lapel.contacts.words import canonical_spelling
from lapel.locales import FOLDER

_data = cache(NickNamer)


def listed_as(name: str) -> set[str]:
    """The name as the table spells it: Cathy is there as Kathy."""
    if name in _links():
        return {name}
    spelling = canonical_spelling(name)
    return {other for other in _sound_alikes(name) if canonical_spelling(other) == spelling}


@lru_cache(maxsize=256)
def sure(name: str) -> frozenset[str]:
    """The names in the table that `name` stands for."""
    return _linked(listed_as(name))


@lru_cache(maxsize=256)
def by_sound(name: str) -> frozenset[str]:
    """The same for whatever sounds like `name`: Dawn may have been Don, who may be Donald."""
    return _linked(_sound_alikes(name))


@lru_cache(maxsize=256)
def loose(name: str) -> frozenset[str]:
    """Names that some `name` has gone by, and other nicknames of the same formal name."""
    linked = _data().nicknames_of(name) | _data().canonicals_of(name)
    for _, groups in _table():
        if any(name in group for group in groups):
            linked.update(*groups)
    return frozenset(linked)


def _linked(names: Iterable[str]) -> frozenset[str]:
    return frozenset().union(*(_links()[name] for name in names))


def _sound_alikes(name: str) -> set[str]:
    return {other for key in keys(name) for other in _names_by_key().get(key, ())}


@cache
def _table() -> list[tuple[list[str], list[list[str]]]]:
    text = FOLDER.joinpath("nicknames.txt").read_text(encoding="utf-8")
    entries = (line.split(":") for line in text.splitlines() if not line.startswith("#"))
    return [(formal.split(), [g.split() for g in short.split(",")]) for formal, short in entries]


@cache
def _links() -> dict[str, set[str]]:
    links = defaultdict(set)
    for formal, groups in _table():
        for group in groups:
            for short in group:
                for other in {*formal, *group} - {short}:
                    links[short].add(other)
                    links[other].add(short)
    return dict(links)


@cache
def _names_by_key() -> dict[str, set[str]]:
    names = defaultdict(set)
    for name in _links():
        for key in keys(name):
            names[key].add(name)
    return names
