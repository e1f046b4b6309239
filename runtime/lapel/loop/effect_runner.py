"""Doing what the dialogue asks for in one turn."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from lapel.contacts.cards import from_json
from lapel.contacts.matching import rank
from lapel.core.abilities import Ability
from lapel.core.contacts import Found
from lapel.core.errors import LapelError
from lapel.core.response import Response
from lapel.devices.journal import Entry
from lapel.devices.schema import arguments_for, command_for
from lapel.dialogue.conversation import Turning
from lapel.dialogue.effects import (
    Act,
    Correspondent,
    Effect,
    EffectFailed,
    Inbox,
    Note,
    Recall,
    Search,
    Show,
    Unread,
    UseSkill,
)
from lapel.locales.en import wording
from lapel.loop.services import report
from lapel_bridge.outcome import Outcome, Reason

if TYPE_CHECKING:
    from lapel.loop.device_session import DeviceSession

_CLOSE_TOGETHER = 120
"""Seconds within which two people's calls or texts leave "reply" and "call back" in doubt."""
_LONG_AGO = 6 * 3600
_LIVE_SEARCH_SECONDS = 10

log = logging.getLogger(__name__)


class EffectRunner:
    def __init__(self, station: DeviceSession, locale: str | None = None) -> None:
        self._station, self._locale = station, locale
        self._board = station.board
        self.waiting_since: float | None = None
        """When it began to wait for something that may take long: a text, a skill, an agent."""
        self.read: list[Entry] = []
        self.shown_on: list[str] = []

    async def run(self, turning: Turning) -> Response:
        resume: Callable[[], Effect] = partial(turning.send, None)
        while True:
            try:
                effect = resume()
            except StopIteration as stop:
                response: Response = stop.value
                return response
            slow = isinstance(effect, UseSkill | Show) or (
                isinstance(effect, Act) and effect.ability is Ability.SMS
            )
            self.waiting_since = time.monotonic() if slow else None
            try:
                resume = partial(turning.send, await self._perform(effect))
            except Exception as error:
                # The turn goes on, so that the user still learns what its other clauses did.
                report(error)
                resume = partial(turning.throw, EffectFailed())

    async def _perform(self, effect: Effect) -> object:
        origin = self._station.device.id
        match effect:
            case Search(live=True):
                return await self._ask_the_device(effect)
            case Search(device, name, label, spelled):
                book = self._board.station(device).book
                return await asyncio.to_thread(
                    book.search, name, label=label, locale=self._locale, spelled=spelled
                )
            case Act():
                return await self._act(effect)
            case Recall():
                return await asyncio.to_thread(self._recall, effect)
            case Unread():
                return await asyncio.to_thread(self._unread, effect)
            case UseSkill(text, private):
                return await self._board.skills.run(origin, text, private=private)
            case Show():
                return await self._show(effect)
            case Note(text):
                await self._board.skills.note(origin, text)
        return None

    async def _act(self, act: Act) -> Outcome:
        if progress := wording.PROGRESS.get(act.ability):
            self._station.presenter.dismiss()
            self._station.presenter.indicate(progress)
        if act.ability is Ability.CALL:
            self._station.borrowed = act.device
        values = {"number": act.number, "text": act.text, "keys": act.keys}
        return await self._invoke(act.device, act.ability, values)

    async def _invoke(
        self, device: str, ability: Ability, values: Mapping[str, str | None]
    ) -> Outcome:
        registry = self._board.registry
        command = command_for(ability, registry.device(device).commands)
        if command is None:
            return Outcome.failed(Reason.UNSUPPORTED)
        try:
            return await registry.invoke(device, command.name, arguments_for(command, values))
        except LapelError:
            log.warning("The schema of %s on '%s' refused the request.", command.name, device)
            return Outcome.failed(Reason.UNSUPPORTED)

    async def _ask_the_device(self, search: Search) -> Found | None:
        """None when the device gave no answer that can be used."""
        region = self._board.registry.device(search.device).region
        try:
            async with asyncio.timeout(_LIVE_SEARCH_SECONDS):
                outcome = await self._invoke(search.device, Ability.SEARCH, {"query": search.name})
            cards = next((each for each in outcome.data.values() if isinstance(each, list)), [])
            contacts = await asyncio.to_thread(from_json, cards, region)
        except (TimeoutError, LapelError):
            return None
        if not outcome.ok:
            return None
        found = await asyncio.to_thread(rank, search.name, contacts, spelled=search.spelled)
        return Found(found.candidates, found.complete and _says_complete(outcome.data))

    def _recall(self, recall: Recall) -> Correspondent | None:
        journal = self._board.journal
        if recall.who == "dialled":
            calls = journal.entries(recall.device, kind="call", incoming=False, most=1)
            return self._correspondent(calls[0]) if calls else None
        arrivals = journal.entries(recall.device, incoming=True, most=50)
        kind = "call" if recall.who == "rang" else "sms"
        # What was just read out is what "reply" means, whatever has come since.
        in_mind = self._station.just_read if recall.who == "wrote" else []
        alike = in_mind[::-1] or [entry for entry in arrivals if entry.kind == kind] or arrivals
        if not alike:
            return None
        last = alike[0]
        rivals = [entry for entry in alike if in_mind or last.at - entry.at < _CLOSE_TOGETHER]
        if recall.who == "rang" or in_mind:
            rivals += [entry for entry in arrivals if entry.id > last.id]
        fresh = bool(in_mind) or time.time() - last.at < _LONG_AGO
        return self._correspondent(last, fresh and all(e.number == last.number for e in rivals))

    def _unread(self, unread: Unread) -> Inbox:
        texts = self._board.journal.untold(unread.device, incoming=True)
        self.read = texts[: unread.most]
        return Inbox(
            tuple((self._correspondent(text), text.text or "") for text in self.read),
            len(texts) - len(self.read),
        )

    def _correspondent(self, entry: Entry, certain: bool = True) -> Correspondent:
        name = self._board.station(entry.device).who(entry.number).name
        return Correspondent(name, entry.number, certain)

    async def _show(self, show: Show) -> bool:
        board = self._board
        if not await self._station.show_on(show.device, show.reply):
            return False
        self.shown_on.append(show.device)
        board.habits.learn(self._station.device.owner, show.device, show.own_word)
        board.spawn(board.habits.save())
        return True


def _says_complete(data: Mapping[str, Any]) -> bool:
    """Devices flag a cut-off list in several ways. Any of them counts."""
    evidence = data.get("selection_evidence")
    flags = {**data, **evidence} if isinstance(evidence, Mapping) else data
    whole = all(flags.get(key, True) for key in ("complete", "search_complete"))
    return whole and not any(flags.get(key) for key in ("truncated", "has_more", "more"))
