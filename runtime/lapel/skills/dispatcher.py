"""Where the loop hands over the clauses that are not calls or messages."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from weakref import WeakSet

from lapel.config.settings import Config
from lapel.core.errors import LapelError
from lapel.core.phrases import Slots
from lapel.core.replies import Reply
from lapel.core.response import Status
from lapel.devices.journal import Journal
from lapel.devices.registry import Registry
from lapel.dialogue.effects import Ending
from lapel.locales.en import wording
from lapel.skills import markers
from lapel.skills.agent import Agent
from lapel.skills.catalogue import Catalogue, Listed
from lapel.skills.handling import handle
from lapel.skills.memory import Memory
from lapel.skills.memory_rules import notice
from lapel.skills.origin import Origin, Session
from lapel.skills.privacy import is_personal
from lapel.skills.skill import Request, Result
from lapel_bridge.outcome import Outcome, Reason, Verdict

FOLLOW_UP_SECONDS = 600
NOT_CARRIED_OUT = "But the device didn't carry that out."
NOT_CONFIRMED = "But the device didn't confirm that."

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Exchange:
    """A skill's last answer to a device, which that device may follow up."""

    listed: Listed
    subject: str
    """The device that it is about: another one, after a hand-over."""
    slots: Slots = field(default_factory=dict)
    said: str = ""
    began: float = field(default_factory=time.monotonic)


class SkillDispatcher:
    def __init__(
        self,
        config: Config,
        home: Path,
        registry: Registry,
        journal: Journal,
        session_of: Callable[[str], Session],
    ) -> None:
        self._registry, self._journal, self._session_of = registry, journal, session_of
        self._catalogue = Catalogue()
        self._agent = Agent(config.agent) if config.agent else None
        self._memory = Memory(home) if config.memory.enabled else None
        self._last: dict[str, _Exchange] = {}
        self._private_turns: WeakSet[asyncio.Task[object]] = WeakSet()
        """What follows a clause that was held back may be the rest of its message."""

    @property
    def has_agent(self) -> bool:
        return self._agent is not None

    async def open(self) -> None:
        if self._agent:
            await self._agent.open()
        await self._catalogue.load()

    def skill_for(self, device: str, text: str) -> str | None:
        """The name of the skill that takes these words from this device."""
        taken = self._take(device, text)
        return taken[0].listed.name if taken else None

    async def run(self, device: str, text: str, *, private: bool) -> Ending:
        taken = self._take(device, text)
        self._last.pop(device, None)
        if taken is None:
            return await self._ask_the_agent(device, text, private)
        exchange, slots = taken
        with closing(
            self._origin(exchange.subject, read_only=exchange.subject != device)
        ) as origin:
            result = await handle(exchange.listed, Request(text, slots, origin, exchange.slots))
        result = await self._finished(device, result)
        if result.status is Status.DONE:
            self._remember(device, exchange, slots, result.reply.text if result.reply else "")
        return Ending(result.status, result.reply, exchange.listed.name)

    async def obey_markers(self, device: str, reply: Reply) -> Reply:
        """Invoke the hardware markers that a reply opens with, and return it without any tags."""
        obeyed = await markers.obey(self._origin(device), reply)
        return _corrected(Result.done(obeyed.reply), obeyed.outcomes).reply or obeyed.reply

    async def note(self, device: str, text: str) -> None:
        """Keep what a line of history reveals."""
        if memory := self._memory:
            try:
                await asyncio.to_thread(lambda: memory.add(device, notice(text)))
            except LapelError as error:  # history is never answered, not even with an error
                log.warning("%s", error)

    def hand_over(self, origin: str, other: str, shown: Reply) -> None:
        """A reply of the origin's went to `other`, which may follow it up if it was a skill's."""
        exchange = self._last.get(origin)
        self._last.pop(other, None)
        its_own = exchange is not None and exchange.subject == origin
        if exchange and its_own and exchange.said and exchange.said in shown.text:
            self._last[other] = exchange

    def forget(self, device: str) -> None:
        """The device has left for good."""
        self._last = {
            asker: each for asker, each in self._last.items() if device not in (asker, each.subject)
        }
        if self._agent:
            self._agent.forget(device)

    async def close(self) -> None:
        if self._agent:
            await self._agent.close()

    def _origin(self, device: str, *, read_only: bool = False) -> Origin:
        return Origin(self._session_of(device), self._registry, self._journal, read_only=read_only)

    def _take(self, device: str, text: str) -> tuple[_Exchange, Slots] | None:
        last = self._last.get(device)
        recent = last is not None and time.monotonic() - last.began < FOLLOW_UP_SECONDS
        if last and recent and (slots := last.listed.follow_ups.fit(text)) is not None:
            return last, slots
        for listed in self._catalogue:
            if (slots := listed.phrasings.fit(text)) is not None:
                return _Exchange(listed, device), slots
        return None

    def _remember(self, device: str, exchange: _Exchange, slots: Slots, said: str) -> None:
        so_far = {k: v for k, v in exchange.slots.items() if k not in slots} | slots
        if exchange.subject == device:
            self._last[device] = _Exchange(exchange.listed, device, so_far, said)
            return
        # Following up does not prolong the loan of another device's data.
        self._last[device] = replace(exchange, slots=so_far, said=said)
        lent = self._last.get(exchange.subject)
        if lent and lent.began == exchange.began:  # its owner goes on from here too
            self._last[exchange.subject] = replace(lent, slots=so_far)

    async def _ask_the_agent(self, device: str, text: str, private: bool) -> Ending:
        book, turn = self._session_of(device).book, asyncio.current_task()
        assert turn
        private = private or turn in self._private_turns
        if not self._agent or private or await asyncio.to_thread(is_personal, text, book.store):
            self._private_turns.add(turn)
            return Ending(Status.UNSUPPORTED, wording.cannot(text))
        answer = await self._agent.ask(device, text, self._origin(device).commands)
        result = await self._finished(device, answer)
        return Ending(result.status, result.reply, "agent")

    async def _finished(self, device: str, result: Result) -> Result:
        """With its markers obeyed. A clause is not done while one of them was not."""
        if result.reply is None or device not in self._registry.devices:
            return replace(result, reply=None)
        obeyed = await markers.obey(self._origin(device), result.reply)
        skipped = [Outcome.failed(Reason.UNSUPPORTED)] * obeyed.skipped
        reply = obeyed.reply if obeyed.reply.text or obeyed.reply.attachments else None
        return _corrected(replace(result, reply=reply), [*obeyed.outcomes, *skipped])


def _corrected(result: Result, outcomes: Sequence[Outcome]) -> Result:
    """The words were written before their markers ran, so they may claim too much."""
    verdicts = {outcome.verdict for outcome in outcomes} - {Verdict.SUCCEEDED}
    if not verdicts:
        return result
    failed = Verdict.FAILED in verdicts
    caveat = NOT_CARRIED_OUT if failed else NOT_CONFIRMED
    reply = result.reply or Reply("")
    if not reply.text:
        caveat = caveat.removeprefix("But ").capitalize()
    lines = (*filter(None, reply.screen or (reply.text,)), caveat)
    return Result(
        Status.FAILED if failed else Status.UNCERTAIN,
        replace(reply, text=f"{reply.text} {caveat}".strip(), screen=lines),
    )
