"""One device in the loop: its conversation, its address book and its surfaces."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from lapel.config.settings import DeviceConfig
from lapel.contacts.store import ContactStore
from lapel.core.errors import LapelError
from lapel.core.hearing import Reading
from lapel.core.replies import Reply
from lapel.core.response import Option, Response
from lapel.core.turn import Turn
from lapel.devices.device import Device
from lapel.devices.journal import Entry
from lapel.dialogue.context import Heard
from lapel.dialogue.conversation import Conversation
from lapel.dialogue.effects import Question
from lapel.dialogue.requests import is_urgent
from lapel.dialogue.routing import screen_without_asking
from lapel.loop.contexts import scene_for
from lapel.loop.effect_runner import EffectRunner
from lapel.loop.request_options import DIRECT, RequestOptions
from lapel.loop.services import Services
from lapel.output.delivery import Delivery, Drop, acknowledged
from lapel.output.fitting import pages
from lapel.output.presenter import Presentation, Presenter
from lapel.output.surfaces import Surface
from lapel_bridge.events import Linked
from lapel_bridge.waiting import wait

if TYPE_CHECKING:
    from lapel.loop.controls import Controls
    from lapel.speech.audio.speaker import Speaker
    from lapel.speech.wav import Samples

PATIENCE = 0.3
"""Seconds that a call waits behind a turn which is itself waiting on the network."""
IN_MIND_SECONDS = 180
"""How long "reply" means the text that was read out, and not a newer one."""
MAX_REPLY_CHARACTERS = 20_000
_TICK = 0.05
_RECEIPT_SECONDS = 60


@dataclass(frozen=True)
class Spoken:
    """An utterance from the device's own microphone, and how things stood when it began."""

    readings: tuple[Reading, ...]
    question: Question | None
    presented: bool


class DeviceSession:
    def __init__(self, board: Services, device: Device, config: DeviceConfig) -> None:
        self.board, self.device, self.config = board, device, config
        self._book: ContactStore | None = None
        self.conversation = Conversation()
        self.presenter = Presenter(
            device.id, board.home, device.profile.hud, settings=config.output
        )
        self.speaker: Speaker | None = None
        self.controls: Controls | None = None
        self.remote: Callable[[Reply, str | None], Awaitable[bool]] | None = None
        """Hands a reply, and the id of its origin, to a device on the gateway: acknowledged?"""
        self.links: dict[str, Linked] = {}
        """The last word from its "modem" and its "display"."""
        self.borrowed: str | None = None
        self.showing: str | None = None
        """The other device that has this one's last picture."""
        self.just_read: list[Entry] = []
        self.presentation: Presentation | None = None
        """Of the last turn's reply."""
        self._asking: Presentation | None = None
        self._handed_over = False
        self._received: asyncio.Event | None = None
        self._expiry: asyncio.Task[None] | None = None
        self._queue = asyncio.Lock()
        self._turns: dict[asyncio.Task[Turn], EffectRunner] = {}

    @property
    def book(self) -> ContactStore:
        """Opened on first use, as most devices on a gateway never need theirs."""
        self._book = self._book or ContactStore(self.board.home, self.device.id)
        return self._book

    @property
    def names_to_hear(self) -> ContactStore:
        """The address book; if that is damaged, an empty one, so that a number is still heard."""
        try:
            self.book.revision  # noqa: B018 (reading it is the check)
        except LapelError:
            return self.board.empty_book
        return self.book

    @property
    def takes_files(self) -> bool:
        """Whether another device's picture has a way to this one."""
        return bool(self.remote or self.config.output.push_folder)

    @property
    def presented(self) -> bool:
        """Whether the open question has reached the user whole."""
        received = self._handed_over and (self._received is None or self._received.is_set())
        return received or bool(self._asking and self._asking.complete)

    @property
    def busy(self) -> bool:
        return bool(self._turns)

    async def turn(self, said: str | Samples | Spoken, way: RequestOptions = DIRECT) -> Turn:
        """Turns go in order, and each runs to its end even if its caller has gone."""
        async with self._queue:
            started = time.monotonic()
            if not isinstance(said, str | Spoken):
                await self._wait_for_the_floor(lambda: True)
                said = await self._recognise(said, way)
            text = said if isinstance(said, str) else "".join(r.text for r in said.readings[:1])
            await self._wait_for_the_floor(
                lambda: bool(self.conversation.question) or is_urgent(text)
            )
            performer = EffectRunner(self, way.locale)
            task = asyncio.create_task(self._take(said, way, performer, started))
            self._turns[task] = performer
            task.add_done_callback(self._turns.pop)
        return await asyncio.shield(task)

    async def tell(self, reply: Reply) -> Delivery:
        """Present a reply that comes from another program."""
        if not (reply.text.strip() or reply.attachments):
            raise LapelError("That reply is empty; give it a text or an attachment.")
        if len(reply.text) > MAX_REPLY_CHARACTERS:
            raise LapelError(f"That reply is over {MAX_REPLY_CHARACTERS:,} characters; attach it.")
        reply = await self.board.skills.obey_markers(self.device.id, reply)
        if not (reply.text or reply.attachments):
            return Delivery()
        self.conversation.last = reply
        screen = screen_without_asking(scene_for(self, DIRECT), reply)
        if screen is None:
            return await self._deliver(reply)
        delivery, shown = await asyncio.gather(self._deliver(reply), self.show_on(screen.id, reply))
        return replace(delivery, shown_on=(screen.id,) if shown else ())

    async def show_on(self, device_id: str, reply: Reply) -> bool:
        """Present this device's reply on another, which may then follow it up."""
        other = self.board.stations.get(device_id)
        if other is None or not await other.receive(reply, self.device.id):
            return False
        self.board.skills.hand_over(self.device.id, device_id, reply)
        return True

    async def receive(self, reply: Reply, origin: str) -> bool:
        """Present another device's reply. True once it has reached whoever is at this one."""
        if self.remote:
            reached = await self.remote(reply, origin)
        else:
            delivery = await self.presenter.interject(reply).delivery()
            all_files = len(delivery.files) >= len(reply.attachments)
            reached = all_files and any(each is not Surface.TASK for each in delivery.used)
        if reached:
            self.conversation.last = reply
        return reached

    def lapse(self, why: Literal["silence", "ringing"]) -> Reply | None:
        """Give up the open question."""
        reply = self.conversation.lapse(why)
        if reply:
            self._settle()
            self.presenter.dismiss()
            self.board.emit("expired", self.device.id, text=reply.text)
        return reply

    def who(self, number: str) -> Option:
        """A number with its name, when the address book has one."""
        try:
            names = [contact.display_name for contact in self.book.by_number(number) if number]
        except LapelError:
            names = []
        return Option(" or ".join(list(dict.fromkeys(names))[:2]), number)

    async def finish(self, seconds: float) -> None:
        """Let the turns in hand end, or cut them off."""
        if self._turns:
            _, unfinished = await asyncio.wait(self._turns, timeout=seconds)
            for task in unfinished:
                task.cancel()
        self._settle()

    def close_book(self) -> None:
        if self._book:
            self._book.close()

    async def _deliver(self, reply: Reply) -> Delivery:
        remote = self.remote
        if remote and await remote(reply, None):
            return acknowledged(reply, self.presenter.hud)
        delivery = await self.presenter.interject(reply).delivery()
        unheard = [Drop(Surface.HUD, "The device did not acknowledge it.")] if remote else []
        return replace(delivery, dropped=(*unheard, *delivery.dropped))

    async def _wait_for_the_floor(self, may_overtake: Callable[[], bool]) -> None:
        while self._turns:
            waits = [performer.waiting_since for performer in self._turns.values()]
            if (
                all(since and time.monotonic() - since > PATIENCE for since in waits)
                and may_overtake()
            ):
                return
            await asyncio.wait(self._turns, timeout=_TICK)

    async def _recognise(self, audio: Samples, way: RequestOptions) -> Spoken:
        question, presented = self.conversation.question, self.presented
        expectation = self.conversation.expectation(scene_for(self, way))
        recogniser = await self.board.recogniser(self.config.stt)
        readings = await asyncio.get_running_loop().run_in_executor(
            self.board.worker, recogniser.recognise, audio, expectation, self.names_to_hear
        )
        return Spoken(readings, question, presented)

    async def _take(
        self, said: str | Spoken, way: RequestOptions, performer: EffectRunner, started: float
    ) -> Turn:
        scene, question = scene_for(self, way), self.conversation.question
        if isinstance(said, str):
            turning = self.conversation.read(said, scene, presented=self.presented)
        else:
            # Words meant for a question that has gone since must not act by themselves.
            stale = said.question is not question
            heard = Heard(said.readings, said.presented and not stale, secondhand=stale, aloud=True)
            turning = self.conversation.hear(heard, scene)
        try:
            response = await performer.run(turning)
        except BaseException:
            self.presenter.indicate(None)
            raise
        if performer.shown_on or (response.reply and response.reply.attachments):
            self.showing = performer.shown_on[-1] if performer.shown_on else None
        self._present(response, way, performer, asked=self.conversation.question is not question)
        return Turn(
            self.device.id,
            **vars(response),
            hud=pages(response.reply, self.presenter.hud, spoken=bool(self.speaker))
            if response.reply
            else (),
            readings=said.readings if isinstance(said, Spoken) else (),
            shown_on=tuple(performer.shown_on),
            ms=round((time.monotonic() - started) * 1000),
        )

    def _present(
        self, response: Response, way: RequestOptions, performer: EffectRunner, *, asked: bool
    ) -> None:
        reply, off = response.reply, self.config.output.off
        if asked and self.conversation.question is None:
            self._settle()
            self.presenter.dismiss()
        if reply is None:
            return
        has = [
            bool(self.device.wearable) and "hud" not in off,
            bool(self.speaker) and "voice" not in off,
        ]
        handed_over = way.gets_reply and (way.remote or not all(has))
        # A caller who gets the reply is a surface too, so nothing needs filing for lack of one.
        needs_surfaces = any(has) or not way.gets_reply or (reply.attachments and not way.remote)
        # A slow text's outcome may come after a newer turn's question.
        late = self.conversation.question and not reply.question
        present = self.presenter.interject if late else self.presenter.present
        presentation = present(reply) if needs_surfaces else None
        self.presentation = presentation
        if reply.question:
            self._settle()
            self._asking, self._handed_over = presentation, handed_over
            self._received = way.received
            self._expiry = self.board.spawn(self._expire(listen=not way.remote))
        if performer.read:
            self.just_read = list(performer.read)
            asyncio.get_running_loop().call_later(IN_MIND_SECONDS, self.just_read.clear)
            shown = None if handed_over else presentation
            self.board.spawn(self._mark_read(performer.read, shown, way))

    def _settle(self) -> None:
        """The question that was open is no more."""
        if self._expiry and self._expiry is not asyncio.current_task():
            self._expiry.cancel()
        self._asking, self._handed_over, self._expiry = None, False, None
        if self.controls:
            self.controls.stop_listening()

    async def _expire(self, *, listen: bool) -> None:
        if listen and self.controls:
            self.controls.listen_for_answer()
        if self._asking and not self._handed_over:
            await self._asking.reached()
        await asyncio.sleep(self.config.question_timeout)
        while self._queue.locked() or (self.controls and self.controls.hearing):
            await asyncio.sleep(_TICK)  # the answer is on its way
        if (reply := self.lapse("silence")) and (self.device.wearable or self.speaker):
            self.presenter.present(reply)

    async def _mark_read(
        self, texts: list[Entry], presentation: Presentation | None, way: RequestOptions
    ) -> None:
        if way.received and not await wait(way.received, _RECEIPT_SECONDS):
            return
        if presentation is None or await presentation.reached():
            self.board.journal.told(texts)
