"""Looks a name up on one device: in its stored contacts first, and only then live."""

from dataclasses import replace

from lapel.core.abilities import Ability
from lapel.core.contacts import Found
from lapel.core.intents import Recipient
from lapel.core.response import Status
from lapel.dialogue import narrowing
from lapel.dialogue.clause_state import ClauseEnded
from lapel.dialogue.context import DeviceView
from lapel.dialogue.effects import Flow, Search
from lapel.dialogue.options import on_line, options_of
from lapel.locales.en import questions, wording


def look_up(
    device: DeviceView, recipient: Recipient, alternatives: tuple[Recipient, ...]
) -> Flow[tuple[Recipient, Found]]:
    """The plausible people in every reading of the name, or else the weak ones."""
    search = Search(device.id, recipient.name, recipient.spelled)
    results: list[Found] = [(yield search)]
    if not narrowing.plausible(results) and (
        relabelled := (yield from _by_own_label(device, recipient))
    ):
        return relabelled
    for other in alternatives:
        if other.name:
            results.append((yield replace(search, name=other.name)))
    usable = any(person.lines for person in narrowing.plausible(results))
    if not usable and Ability.SEARCH in device.abilities:
        live: Found | None = yield replace(search, live=True)
        if live is None and not any(each.candidates for each in results):
            raise ClauseEnded(Status.FAILED, wording.search_failed(recipient.name))
        results.append(live or Found())
    people = narrowing.plausible(results) or narrowing.distinct(
        person for each in results for person in each.candidates
    )
    return recipient, Found(tuple(people), all(each.complete for each in results))


def _by_own_label(device: DeviceView, recipient: Recipient) -> Flow[tuple[Recipient, Found] | None]:
    """ "Alice at the cabin" names a line, if a card of Alice's has such a label."""
    parts = None if recipient.label else questions.NAME_AND_LABEL.fullmatch(recipient.name)
    if parts is None:
        return None
    name, label = parts[1], parts[2].casefold()
    found: Found = yield Search(device.id, name)
    people = narrowing.plausible([found])
    if not any(on_line(option, label) for option in options_of(people)):
        return None
    return Recipient(name, label=label), Found(tuple(people), found.complete)
