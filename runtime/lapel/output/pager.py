"""Drives a screen: turns pages on a timer or a tap, adds a status line, and clears it."""

import asyncio
import itertools
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Protocol

from lapel.config.device import OutputSettings
from lapel.core.errors import LapelError
from lapel.output.delivery import REPLACED, guarded, retried
from lapel.output.fitting import with_footer
from lapel.output.hud import Hud
from lapel_bridge.waiting import stop, wait

_DRAW_SECONDS = 30  # drivers give up sooner; this is for one that does not


class Screen(Protocol):
    async def show(self, page: str) -> None:
        """Replace the screen; "" clears it. Raises `LinkError` if the device does not have it."""


@dataclass
class PageSequence:
    """The progress of one reply's pages."""

    pages: tuple[str, ...]
    question: bool
    shown: int = 0
    problem: str = ""
    """Why not every page was shown."""
    settled: asyncio.Event = field(default_factory=asyncio.Event)
    """Every page was shown, or there is a `problem`."""
    read: bool = False
    """The last page also stayed up for its full time."""
    done: asyncio.Event = field(default_factory=asyncio.Event)
    """Set once `read` is final."""

    def end(self, problem: str) -> None:
        if not self.settled.is_set():
            self.problem = problem
        self.settled.set()
        self.done.set()


class Pager:
    def __init__(
        self,
        screen: Screen,
        hud: Callable[[], Hud],
        settings: OutputSettings,
        on_shown: Callable[[str], None],
    ) -> None:
        self._hud = hud  # a wearable may describe its screen anew at any time
        self._screen, self._settings, self._on_shown = screen, settings, on_shown
        self._sequence: PageSequence | None = None
        self._page = ""
        self._status = ""
        self._drawn: str | None = ""  # None: unknown, after a failed write
        self._has_next = False
        self._tapped = asyncio.Event()
        self._has_status = asyncio.Event()
        self._write_lock = asyncio.Lock()
        self._playing: asyncio.Task[None] | None = None
        self._refreshing: asyncio.Task[None] | None = None
        self._writing: asyncio.Task[None] | None = None

    def show(self, pages: tuple[str, ...], *, question: bool) -> PageSequence:
        self._stop(REPLACED)
        self._page = pages[0]
        self._sequence = PageSequence(pages, question)
        self._playing = asyncio.create_task(self._play(self._sequence))
        return self._sequence

    def clear(self, reason: str) -> None:
        self._stop(reason)
        self.indicate(None)

    def tap(self) -> bool:
        if self._has_next:
            self._tapped.set()
        return self._has_next

    def indicate(self, status: str | None) -> None:
        self._status = status if status and self._hud().redraws else ""
        if self._status:
            self._has_status.set()
        else:
            self._has_status.clear()
        if self._refreshing:
            self._refreshing.cancel()
        self._refreshing = asyncio.create_task(self._refresh())

    async def close(self, seconds: float) -> None:
        """Wait for a `clear` to reach the screen, and then cancel all tasks."""
        if self._refreshing:
            await asyncio.wait([self._refreshing], timeout=seconds)
        await stop(filter(None, (self._playing, self._refreshing, self._writing)))

    def _stop(self, reason: str) -> None:
        if self._sequence:
            self._sequence.end(reason)
        for task in (self._playing, self._refreshing):
            if task:
                task.cancel()
        self._sequence, self._page, self._status, self._has_next = None, "", "", False
        self._has_status.clear()

    async def _play(self, sequence: PageSequence) -> None:
        cycles = sequence.question and len(sequence.pages) > 1
        try:
            for number, page in enumerate(sequence.pages, 1):
                self._turn_to(page, has_next=cycles or number < len(sequence.pages))
                await retried(self._draw, self._settings.retry_seconds)
                sequence.shown = number
                if number == len(sequence.pages):
                    sequence.settled.set()
                await self._wait_to_turn()
            sequence.read = True
            sequence.done.set()
        except LapelError as error:
            sequence.end(str(error))
        if cycles and self._hud().redraws:
            await self._cycle(sequence.pages)
        self._has_next = False
        if not sequence.question:
            await wait(self._has_status, self._settings.clear_seconds)
            # Also after a failure, or the driver would bring the page back when it reconnects.
            self._sequence, self._page = None, ""
            await self._refresh()

    async def _cycle(self, pages: tuple[str, ...]) -> None:
        for page in itertools.cycle(pages):
            self._turn_to(page, has_next=True)
            with suppress(LapelError):
                await self._draw()
            await self._wait_to_turn()

    async def _wait_to_turn(self) -> None:
        await wait(self._tapped, self._settings.page_seconds or self._hud().page_seconds)

    def _turn_to(self, page: str, *, has_next: bool) -> None:
        self._page, self._has_next = page, has_next
        self._tapped.clear()

    async def _refresh(self) -> None:
        with suppress(LapelError):
            await retried(lambda: self._draw(if_changed=True), self._settings.retry_seconds)

    async def _draw(self, *, if_changed: bool = False) -> None:
        """Draw the current state, read under the lock so that the last write is never stale."""
        await self._write_lock.acquire()
        frame = with_footer(self._page, self._status, self._hud())
        if if_changed and frame == self._drawn:
            self._write_lock.release()
            return
        # A write is never cancelled: half a packet would spoil the next one.
        self._writing = asyncio.create_task(self._write(frame))
        self._writing.add_done_callback(self._written)
        await asyncio.shield(self._writing)

    async def _write(self, frame: str) -> None:
        self._drawn = None
        await guarded(self._screen.show(frame), "The display", _DRAW_SECONDS)
        self._drawn = frame
        self._on_shown(frame)

    def _written(self, write: asyncio.Task[None]) -> None:
        self._write_lock.release()
        if not write.cancelled():
            write.exception()  # mark it as retrieved, since the waiter may have been cancelled
