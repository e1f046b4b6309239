"""A screen over time: pages turned by clock or tap, the listening line, and clearing up."""

import asyncio
import itertools
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Protocol

from lapel.config.device import OutputSettings
from lapel.core.errors import LapelError
from lapel.output.delivery import REPLACED, guarded, retried
from lapel.output.fitting import beneath
from lapel.output.hud import Hud
from lapel_bridge.waiting import wait

_DRAW_SECONDS = 30  # drivers give up sooner; this is for one that does not


class Screen(Protocol):
    async def show(self, page: str) -> None:
        """Replace the screen; "" clears it. Raises `LinkError` if the device does not have it."""


@dataclass
class Showing:
    """One reply's turn on the screen."""

    pages: tuple[str, ...]
    question: bool
    shown: int = 0
    problem: str = ""
    """Why not every page was shown."""
    settled: asyncio.Event = field(default_factory=asyncio.Event)
    """Every page was shown, or there is a `problem`."""
    read: bool = False
    """The last page has had its time too."""
    over: asyncio.Event = field(default_factory=asyncio.Event)
    """It was `read`, or never will be."""

    def end(self, problem: str) -> None:
        if not self.settled.is_set():
            self.problem = problem
        self.settled.set()
        self.over.set()


class Pager:
    def __init__(self, screen: Screen, hud: Hud, settings: OutputSettings) -> None:
        self.hud = hud
        self._screen = screen
        self._settings = settings
        self._showing: Showing | None = None
        self._page = ""
        self._note = ""
        self._drawn: str | None = ""  # None: unknown, after a failed write
        self._has_next = False
        self._tapped = asyncio.Event()
        self._noted = asyncio.Event()
        self._wire = asyncio.Lock()
        self._playing: asyncio.Task[None] | None = None
        self._refreshing: asyncio.Task[None] | None = None
        self._writing: asyncio.Task[None] | None = None

    def show(self, pages: tuple[str, ...], *, question: bool) -> Showing:
        self._stop(REPLACED)
        self._page = pages[0]
        self._showing = Showing(pages, question)
        self._playing = asyncio.create_task(self._play(self._showing))
        return self._showing

    def clear(self, why: str) -> None:
        self._stop(why)
        self.indicate(None)

    def tap(self) -> bool:
        if self._has_next:
            self._tapped.set()
        return self._has_next

    def indicate(self, note: str | None) -> None:
        self._note = note if note and self.hud.redraws else ""
        if self._note:
            self._noted.set()
        else:
            self._noted.clear()
        if self._refreshing:
            self._refreshing.cancel()
        self._refreshing = asyncio.create_task(self._refresh())

    async def close(self, seconds: float) -> None:
        """Wait for a `clear` to reach the screen, and then let go of it."""
        if self._refreshing:
            await asyncio.wait([self._refreshing], timeout=seconds)
        tasks = [task for task in (self._playing, self._refreshing, self._writing) if task]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _stop(self, why: str) -> None:
        if self._showing:
            self._showing.end(why)
        for task in (self._playing, self._refreshing):
            if task:
                task.cancel()
        self._showing, self._page, self._note, self._has_next = None, "", "", False
        self._noted.clear()

    async def _play(self, showing: Showing) -> None:
        cycles = showing.question and len(showing.pages) > 1
        try:
            for number, page in enumerate(showing.pages, 1):
                self._turn_to(page, has_next=cycles or number < len(showing.pages))
                await retried(self._draw, self._settings.retry_seconds)
                showing.shown = number
                if number == len(showing.pages):
                    showing.settled.set()
                await wait(self._tapped, self._page_seconds)
            showing.read = True
            showing.over.set()
        except LapelError as error:
            showing.end(str(error))
        if cycles:
            await self._cycle(showing.pages)
        elif not showing.question:
            self._has_next = False
            await wait(self._noted, self._settings.clear_seconds)
            # Also after a failure, or the driver would bring the page back when it reconnects.
            self._showing, self._page = None, ""
            await self._refresh()

    async def _cycle(self, pages: tuple[str, ...]) -> None:
        if not self.hud.redraws:
            self._has_next = False
            return
        for page in itertools.cycle(pages):
            self._turn_to(page, has_next=True)
            with suppress(LapelError):
                await self._draw()
            await wait(self._tapped, self._page_seconds)

    @property
    def _page_seconds(self) -> float:
        return self._settings.page_seconds or self.hud.page_seconds

    def _turn_to(self, page: str, *, has_next: bool) -> None:
        self._page, self._has_next = page, has_next
        self._tapped.clear()

    async def _refresh(self) -> None:
        with suppress(LapelError):
            await retried(lambda: self._draw(if_changed=True), self._settings.retry_seconds)

    async def _draw(self, *, if_changed: bool = False) -> None:
        """Put the present state on the screen, so that the last write is never a stale one."""
        await self._wire.acquire()
        frame = beneath(self._page, self._note, self.hud)
        if if_changed and frame == self._drawn:
            self._wire.release()
            return
        # A write is never cancelled: half a packet would spoil the next one.
        self._writing = asyncio.create_task(self._write(frame))
        self._writing.add_done_callback(self._written)
        await asyncio.shield(self._writing)

    async def _write(self, frame: str) -> None:
        self._drawn = None
        await guarded(self._screen.show(frame), "The display", _DRAW_SECONDS)
        self._drawn = frame

    def _written(self, write: asyncio.Task[None]) -> None:
        self._wire.release()
        if not write.cancelled():
            write.exception()  # whoever waited for it may be gone
