"""How well a spoken name fits one contact. Every word that was said needs evidence of its own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from jellyfish import jaro_winkler_similarity as closeness

from lapel.contacts.names import Field, Part, parts, runs, without_connectors
from lapel.contacts.similarity import Similarity, compare, compare_joined
from lapel.contacts.words import Word, words
from lapel.core.contacts import Contact, Match
from lapel.locales import contact_words, labels


class Trust(IntEnum):
    NONE = 0
    WEAK = 1
    """Worth offering when nobody fits better."""
    RIVAL = 2
    """Weak on its own, but likely enough to be listed when someone else fits."""
    SURE = 3


class Grade(NamedTuple):
    trust: Trust
    match: Match
    score: float


@dataclass(frozen=True)
class Query:
    text: str
    spelled: bool = False
    locale: str | None = None

    @cached_property
    def words(self) -> tuple[Word, ...]:
        text = _BETWEEN_LETTERS.sub("", self.text) if self.spelled else self.text
        return without_connectors(words(text))

    @cached_property
    def has_connector(self) -> bool:
        return any(word.text in contact_words.CONNECTORS for word in words(self.text))

    @cached_property
    def given(self) -> int:
        """The place of the first word that is not a title."""
        return next((n for n, word in enumerate(self.words) if not is_title(word)), 0)


class _Link(NamedTuple):
    """Words that were said, and the words on the card that account for them."""

    said: range
    part: Part
    saved: range
    similarity: Similarity


_NO_GRADE = Grade(Trust.NONE, Match.FUZZY, 0.0)
_SCORES = {
    Match.EXACT_FULL: 1.0,
    Match.EXACT_TOKENS: 0.9,
    Match.NICKNAME: 0.8,
    Match.PHONETIC: 0.75,
}
_MAX_TRIES = 200
_BETWEEN_LETTERS = re.compile(r"(?<=\b\w)[\s,.-]+(?=\w\b)")


def is_title(word: Word) -> bool:
    return word.text in contact_words.FORMS_OF_ADDRESS or word.text in contact_words.SUFFIXES


def grade(query: Query, contact: Contact) -> Grade:
    card = parts(contact)
    links: list[_Link] = []
    best = _NO_GRADE
    # Slowest last: most contacts are settled before any sound has to be worked out.
    for more in (_same_words, _alike_words, _joined_words):
        links += more(query, card)
        links.sort(key=lambda link: -link.similarity)
        for _, cover in zip(range(_MAX_TRIES), _covers(query, links, ()), strict=False):
            best = max(best, _grade_cover(query, card, cover), key=lambda g: (g.trust, g.score))
        if best.trust is Trust.SURE:
            return best
    return best if best.trust else _grade_partial(query, card, links)


def _same_words(query: Query, card: list[Part]) -> Iterator[_Link]:
    for n, said in enumerate(query.words):
        for part in card:
            for m, saved in enumerate(part.words):
                if said.text == saved.text:
                    yield _Link(range(n, n + 1), part, range(m, m + 1), Similarity.SAME)


def _alike_words(query: Query, card: list[Part]) -> Iterator[_Link]:
    for n, said in enumerate(query.words):
        for part in card:
            for m, saved in enumerate(part.words):
                given = n in (query.given, len(query.words) - 1) and m == part.given
                similarity = compare(said, saved, given=given, locale=query.locale)
                if said.owner and n + 1 < len(query.words):  # "Nick's mum" is the card "Nick Mom"
                    owner, name = Word(said.owner, said.owner), saved.owner or saved.latin
                    same_owner = compare(owner, Word(name, name), given=given, locale=query.locale)
                    similarity = max(similarity, min(same_owner, Similarity.INITIAL))
                if query.spelled and similarity < Similarity.INITIAL:
                    similarity = min(similarity, Similarity.NEAR)
                if similarity not in (Similarity.NONE, Similarity.SAME):
                    yield _Link(range(n, n + 1), part, range(m, m + 1), similarity)


def _joined_words(query: Query, card: list[Part]) -> Iterator[_Link]:
    said_alone = [(range(n, n + 1), word) for n, word in enumerate(query.words)]
    said_joined = list(runs(query.words))
    for part in card:
        alone = [(range(m, m + 1), word) for m, word in enumerate(part.words)]
        for said_options, saved_options in ((said_alone, part.joined()), (said_joined, alone)):
            for said_at, said in said_options:
                for saved_at, saved in saved_options:
                    similarity = compare_joined(said, saved)
                    if similarity is Similarity.SAME or (similarity and not query.spelled):
                        yield _Link(said_at, part, saved_at, similarity)


def _covers(
    query: Query, links: list[_Link], chosen: tuple[_Link, ...]
) -> Iterator[tuple[_Link, ...]]:
    """Each way to account for all that was said, using no word of the card twice."""
    position = chosen[-1].said.stop if chosen else 0
    if position == len(query.words):
        if chosen:
            yield chosen
        return
    if not all(any(n in link.said for link in links) for n in range(position, len(query.words))):
        return
    for link in links:
        if link.said.start == position and _used(chosen, link.part).isdisjoint(link.saved):
            yield from _covers(query, links, (*chosen, link))


def _used(cover: tuple[_Link, ...], part: Part) -> set[int]:
    return {place for link in cover if link.part is part for place in link.saved}


def _grade_cover(query: Query, card: list[Part], cover: tuple[_Link, ...]) -> Grade:
    trust = min(
        _trust_in_words(query, cover),
        _trust_in_fields(query, cover),
        *(_trust_in_part(query, link.part, _used(cover, link.part)) for link in cover),
    )
    match = _match(card, cover)
    distance = sum(
        1 - closeness(query.words[link.said[0]].latin, link.part.words[link.saved[0]].latin)
        for link in cover
        if link.similarity is Similarity.NEAR
    )
    beside_name = all(link.part.field is Field.ORGANIZATION for link in cover)
    by_surname = all(link.part.given not in (None, *link.saved) for link in cover)
    score = _SCORES[match] - distance / len(cover) / 2 - (0.2 if beside_name else 0.02 * by_surname)
    return Grade(trust, match, score)


def _match(card: list[Part], cover: tuple[_Link, ...]) -> Match:
    similarities = {link.similarity for link in cover}
    fields = {link.part.field for link in cover}
    by_sound = similarities & {Similarity.SOUND, Similarity.MAYBE_SOUND, Similarity.NEAR}
    if by_sound or Field.PRONUNCIATION in fields:
        return Match.PHONETIC
    if similarities & {Similarity.NICKNAME, Similarity.MAYBE_NICKNAME} or Field.NICKNAME in fields:
        return Match.NICKNAME
    in_order = [place for link in cover if link.part is card[0] for place in link.saved]
    whole = in_order == list(range(len(card[0].words))) and similarities == {Similarity.SAME}
    return Match.EXACT_FULL if whole and card[0].field is Field.NAME else Match.EXACT_TOKENS


def _trust_in_words(query: Query, cover: tuple[_Link, ...]) -> Trust:
    """What the similarities alone allow."""
    weakest = min(link.similarity for link in cover)
    letters = [
        link
        for link in cover
        if len(link.said) == len(link.saved) == 1
        and min(len(query.words[link.said[0]].latin), len(link.part.words[link.saved[0]].latin)) < 2
    ]
    if len(letters) == len(cover):  # initials name only a card that has nothing else
        saved = sum(len(part.words) for part in {link.part for link in cover})
        whole = weakest is Similarity.SAME and len(cover) == saved
        return Trust.SURE if whole else Trust.NONE
    if weakest is Similarity.NEAR:
        return Trust.WEAK
    places = [link.saved.start for link in cover if link.part is cover[0].part]
    backwards = places != sorted(places) and cover[0].part.given not in cover[0].saved
    # Last in what was said, a nickname may as well be a surname: James Bill, William James.
    ambiguous = backwards and any(link.similarity is Similarity.NICKNAME for link in cover)
    return Trust.RIVAL if ambiguous or weakest < Similarity.SOUND else Trust.SURE


def _trust_in_fields(query: Query, cover: tuple[_Link, ...]) -> Trust:
    """An organisation or a note supports a name. Alone, only a full organisation name counts."""
    aside = [link for link in cover if link.part.field in (Field.ORGANIZATION, Field.NOTE)]
    if not aside:
        return Trust.SURE
    part = aside[0].part
    used = _used(cover, part)
    if len(aside) < len(cover):
        clear = query.has_connector or 0 in used or part.field is Field.NOTE
        return Trust.SURE if clear else Trust.WEAK
    unsaid = {word.text for n, word in enumerate(part.words) if n not in used}
    whole = unsaid <= contact_words.LEGAL_FORMS
    distinct = len(query.words) > 1 or query.words[0].text not in contact_words.GENERIC
    if part.field is Field.ORGANIZATION and (query.has_connector or (whole and distinct)):
        return Trust.SURE
    return Trust.WEAK if all(link.similarity > Similarity.NEAR for link in aside) else Trust.NONE


def _trust_in_part(query: Query, part: Part, used: set[int]) -> Trust:
    """Whether the words of the card that were not said make it someone else."""
    unsaid = [n for n, word in enumerate(part.words) if n not in used]
    if not unsaid:
        return Trust.SURE
    owner = next((n for n, word in enumerate(part.words[:-1]) if word.owner), None)
    if owner is not None and (trust := _trust_in_possessive(query, part, used, owner)) is not None:
        return trust
    rest = [part.words[n] for n in unsaid if part.words[n].text not in labels.IN_NAMES]
    if not rest:
        return Trust.SURE
    if len(query.words) == 1 and query.words[0].text in contact_words.RELATIVES:
        return _trust_in_relative(query.words[0], part, min(used))
    is_given_name = used == {part.given} and query.words[0].text in contact_words.PARTICLES
    if all(word.text in contact_words.GENERIC for word in query.words) and not is_given_name:
        return Trust.WEAK  # "home" is not Home Depot
    if part.field is Field.NICKNAME and len(query.words) == 1:
        return Trust.RIVAL
    if any(_is_relative(part.words[n]) for n in unsaid if n > max(used)):
        return Trust.RIVAL  # "Nick Mom" may be Nick, or his mother
    return Trust.SURE


def _trust_in_possessive(query: Query, part: Part, used: set[int], owner: int) -> Trust | None:
    """ "Nick's mum" is neither Nick nor Mum."""
    owned = any(n > owner for n in used)
    if owner in used and owned:
        return None
    is_person = any(word.text in contact_words.RELATIVES for word in part.words[owner + 1 :])
    if owner in used:
        is_line = part.words[owner + 1].text in labels.IN_NAMES  # "Dad's office"
        return Trust.NONE if is_person and not is_line else Trust.WEAK
    if owned:
        is_person |= query.words[-1].text in contact_words.RELATIVES
        return Trust.NONE if is_person else Trust.WEAK
    return Trust.RIVAL  # the first word of "Sarah Nick's mum", or of "Nick Smith's mum"


def _trust_in_relative(said: Word, part: Part, place: int) -> Trust:
    """ "Grandma Jean" is a grandmother. "Father Brown" and "Nick Mom" are not the user's."""
    saved = part.words[place].text
    if saved in contact_words.ALSO_NAMES:
        return Trust.SURE if saved == said.text and place == 0 else Trust.WEAK
    if place > 0 or saved in contact_words.ALSO_TITLES:
        return Trust.WEAK
    is_parent = contact_words.RELATIVES.get(saved) in contact_words.PARENTS
    return Trust.RIVAL if is_parent else Trust.SURE


def _is_relative(word: Word) -> bool:
    return word.text in contact_words.RELATIVES and word.text not in contact_words.ALSO_NAMES


def _grade_partial(query: Query, card: list[Part], links: list[_Link]) -> Grade:
    """More was said than the card holds: "Dr Patel" for Anita Patel, "John Smith" for John."""
    if not card or any(word.owner for word in query.words + card[0].words):
        return _NO_GRADE
    found = tuple(
        link for link in links if link.similarity > Similarity.NEAR and link.part is card[0]
    )
    said = {n for link in found for n in link.said}
    missing = [word for n, word in enumerate(query.words) if n not in said]
    named_relative = 0 in said and query.words[0].text in contact_words.RELATIVES
    if named_relative and len(card[0].words) == 1:  # "my mother Irene" for Mom
        return Grade(Trust.WEAK, Match.FUZZY, 0.6)
    if all(is_title(query.words[n]) or len(query.words[n].latin) < 2 for n in said):
        return _NO_GRADE
    used = _used(found, card[0])
    unsaid = [word for n, word in enumerate(card[0].words) if n not in used]
    only_titles = all(is_title(word) or word.text in contact_words.GENERIC for word in missing)
    if only_titles or (len(missing) <= 2 and all(word.text in labels.IN_NAMES for word in unsaid)):
        return Grade(Trust.WEAK, Match.FUZZY, 0.6)
    return _NO_GRADE
