"""One reply on its way to the surfaces, which neither wait for nor disturb each other."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from lapel.config.device import OutputSettings
from lapel.core.errors import LapelError
from lapel.core.replies import Attachment, Force, Kind, Reply
from lapel.output import fitting
from lapel.output.delivery import REPLACED, Delivery, Drop, guarded, retried
from lapel.output.files import Push, TaskFile
from lapel.output.hud import Hud, characters
from lapel.output.pager import Pager, Showing
from lapel.output.surfaces import Surface, choose, forced, is_long

_PUSH_SECONDS = 60
_VOICE_START_SECONDS = 120  # the voice may still be loading
_SLOWEST_SPEECH = 4  # characters a second

log = logging.getLogger(__name__)


class Voice(Protocol):
    async def say(self, text: str) -> bool:
        """True only when spoken to its end. Cancelling stops it."""

    def stop(self) -> None: ...


@dataclass(frozen=True)
class Outlets:
    """One device's surfaces. Those that are absent or switched off are None."""

    device_id: str
    settings: OutputSettings
    tasks: TaskFile
    pager: Pager | None
    voice: Voice | None
    push: Push | None
    speaking: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def available(self) -> list[Surface]:
        outlets = {Surface.HUD: self.pager, Surface.VOICE: self.voice, Surface.FILE: self.push}
        return [surface for surface, outlet in outlets.items() if outlet is not None]


class Presentation:
    def __init__(
        self, reply: Reply, hud: Hud, outlets: Outlets, after: "Presentation | None" = None
    ) -> None:
        """Starts at once, or when `after` has had its turn."""
        self.reply = reply
        self._hud = hud
        self._outlets = outlets
        self._chosen = choose(reply, outlets.available, outlets.settings.force)
        self.pages = fitting.pages(reply, hud, spoken=Surface.VOICE in self._chosen)
        """What the HUD shows, or would show if this reply went there."""
        self._is_summary = Surface.VOICE in self._chosen and fitting.is_summary(reply, hud)
        self._showing: Showing | None = None
        self._speech: asyncio.Task[bool] | None = None
        self._spoken = False
        self._silenced = ""  # why the voice was stopped
        self._ended = ""  # why the HUD was too
        self._dropped: list[Drop] = []
        self._files: list[str] = []
        self._unsent = list(reply.attachments)
        self._words_pushed = False
        self.again: Presentation | None = None
        """The same question, put once more after it was displaced."""
        self._decided = asyncio.Event()
        self._had_its_turn = asyncio.Event()
        if after is None:
            self._take_screen()
        self._telling = asyncio.create_task(self._tell(after))
        self._pushing = asyncio.create_task(self._push())
        self._delivering = asyncio.create_task(self._deliver())
        self.finished = asyncio.create_task(self._see_out())

    @property
    def complete(self) -> bool:
        """One surface has carried the whole reply: spoken to its end, or every page shown."""
        carried = self._spoken or (self._all_shown and not self._is_summary)
        return carried or bool(self.again and self.again.complete)

    @property
    def is_alert(self) -> bool:
        return self.reply.kind is Kind.ALERT and not self.reply.question

    async def reached(self) -> bool:
        """Wait until the reply is `complete`, or can no longer become so."""
        await self._decided.wait()
        return self.complete

    async def taken_in(self) -> None:
        """Wait until the voice has ended and the last page has had its time."""
        await asyncio.wait([self._telling])
        if self._showing:
            await self._showing.over.wait()

    async def delivery(self) -> Delivery:
        """Wait for every surface, and say what became of the reply."""
        return await asyncio.shield(self._delivering)

    def silence(self, why: str) -> None:
        self._silenced = self._silenced or why
        if self._outlets.voice and self._speech and self._speech.cancel():
            self._outlets.voice.stop()

    def end(self, why: str) -> None:
        """Give up the voice and the screen. Files still go."""
        self._ended = self._ended or why
        self.silence(why)
        if self._showing:
            self._showing.end(why)

    def abandon(self, why: str) -> None:
        """Give up the files too. What is left goes to the task file."""
        self.end(why)
        self._pushing.cancel()

    @property
    def _all_shown(self) -> bool:
        return self._showing is not None and self._showing.shown == len(self._showing.pages)

    def _take_screen(self) -> None:
        pager = self._outlets.pager
        if pager is None or self._ended:
            return
        if Surface.HUD in self._chosen and self.pages:
            self._showing = pager.show(self.pages, question=self.reply.question)
        else:
            pager.clear(REPLACED)

    async def _deliver(self) -> Delivery:
        await asyncio.wait([self._telling, self._pushing])
        if self._pushing.cancelled():
            self._dropped.append(Drop(Surface.FILE, self._ended))
        has_words = bool(self.reply.text.strip() or self.reply.screen)
        words_lost = has_words and not (self._spoken or self._all_shown or self._words_pushed)
        reasons = " ".join(drop.reason for drop in self._dropped) or "No surface applies."
        filed = (words_lost or bool(self._unsent)) and await self._file(self._unsent, reasons)
        carried = {
            Surface.HUD: self._all_shown,
            Surface.VOICE: self._spoken,
            Surface.FILE: bool(self._files),
            Surface.TASK: filed,
        }
        shown = self._showing.pages[: self._showing.shown] if self._showing else ()
        return Delivery(
            used=tuple(each for each in dict.fromkeys([*self._chosen, *Surface]) if carried[each]),
            dropped=tuple(self._dropped),
            hud_characters=max((len(characters(page)) for page in shown), default=0),
            hud_pages=len(shown),
            hud_zone=self._hud.zone if shown else None,
            files=tuple(self._files),
        )

    async def _see_out(self) -> None:
        """An alert that only flashed by was not seen, so it is kept."""
        await self._telling
        flashed = False
        if self.is_alert and self._showing and not self._spoken:
            await self._showing.over.wait()
            flashed = not self._showing.read
        self._had_its_turn.set()
        if Surface.TASK not in (await self._delivering).used and flashed:
            await self._file((), self._ended or REPLACED)

    async def _tell(self, after: "Presentation | None") -> None:
        """The HUD and the voice. When one fails, the other stands in for it."""
        if after is not None:
            await after._had_its_turn.wait()
            self._take_screen()
        await asyncio.gather(self._tell_on_screen(), self._tell_aloud())
        self._decided.set()

    async def _tell_on_screen(self) -> None:
        if Surface.HUD not in self._chosen:
            return
        await self._watch(self._showing)
        must_be_quiet = forced(self.reply, self._outlets.settings.force) is Force.HUD
        if not (self.complete or self._silenced or must_be_quiet or Surface.VOICE in self._chosen):
            await self._speak()

    async def _tell_aloud(self) -> None:
        if Surface.VOICE not in self._chosen:
            return
        await self._speak()
        pager = self._outlets.pager
        on_screen = Surface.HUD in self._chosen and not self._is_summary
        if pager is None or self._spoken or self._silenced or on_screen:
            return
        if whole := fitting.pages(self.reply, self._hud, spoken=False):
            self._showing, self._is_summary = pager.show(whole, question=False), False
            await self._watch(self._showing)

    async def _watch(self, showing: Showing | None) -> None:
        if showing is None:
            self._dropped.append(Drop(Surface.HUD, self._ended or "There is nothing to show."))
            return
        await showing.settled.wait()
        if showing.problem and showing is self._showing:
            self._dropped.append(Drop(Surface.HUD, showing.problem))
        if self.complete:
            self._decided.set()

    async def _speak(self) -> None:
        if self._outlets.voice is None or not self.reply.text.strip():
            return
        problem = ""
        if not self._silenced:
            self._speech = asyncio.create_task(self._say(self._outlets.voice))
            await asyncio.wait([self._speech])
            try:
                self._spoken = not self._speech.cancelled() and self._speech.result()
            except LapelError as error:
                problem = str(error)
        if self._spoken:
            self._decided.set()
        else:
            reason = problem or self._silenced or "The voice stopped before the end."
            self._dropped.append(Drop(Surface.VOICE, reason))

    async def _say(self, voice: Voice) -> bool:
        limit = _VOICE_START_SECONDS + len(self.reply.text) / _SLOWEST_SPEECH
        async with self._outlets.speaking:  # the reply before this one may still be stopping
            return await guarded(voice.say(self.reply.text), "The voice", limit)

    async def _push(self) -> None:
        push = self._outlets.push
        if push is None:
            if "file" in self._outlets.settings.off:
                self._unsent.clear()  # the device's own app delivers them
            elif self._unsent:
                reason = "This device has no file push; set output.push_folder."
                self._dropped.append(Drop(Surface.FILE, reason))
            return
        for attachment in self.reply.attachments:
            if await self._push_one(push, attachment):
                self._unsent.remove(attachment)
        if is_long(self.reply):
            name = f"reply-{datetime.now():%Y%m%d-%H%M%S}.txt"
            words = Attachment(name, self.reply.text.encode(errors="replace"), "text/plain")
            self._words_pushed = await self._push_one(push, words)

    async def _push_one(self, push: Push, attachment: Attachment) -> bool:
        async def attempt() -> str:
            return await guarded(push.push(attachment), "File push", _PUSH_SECONDS)

        try:
            self._files.append(await retried(attempt, self._outlets.settings.retry_seconds))
        except LapelError as error:
            self._dropped.append(Drop(Surface.FILE, f"{attachment.name}: {error}"))
            return False
        return True

    async def _file(self, unsent: Sequence[Attachment], why: str) -> bool:
        outlets = self._outlets
        try:
            await asyncio.to_thread(outlets.tasks.add, outlets.device_id, self.reply, unsent, why)
        except LapelError as error:
            log.warning("A reply was lost. %s", error)
            self._dropped.append(Drop(Surface.TASK, str(error)))
            return False
        return True
