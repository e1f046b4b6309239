"""A link that keeps coming back, and always to the same device."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import Any, NoReturn

from lapel_bridge.errors import LinkError
from lapel_bridge.events import Linked
from lapel_bridge.links.ble.connection import Connection, Timing
from lapel_bridge.links.ble.discovery import Choice, Kind, require_bleak, scan

log = logging.getLogger(__name__)

Session = Callable[[Sequence[Connection]], Coroutine[Any, Any, NoReturn]]
"""Runs for the life of a connection, given its one or two arms.

It calls `BleLink.ready` once the device is usable, and raises `LinkError` to reconnect. It is
cancelled when an arm drops.
"""


class BleLink:
    def __init__(self, kind: Kind, choice: Choice, timing: Timing | None = None) -> None:
        self.kind = kind
        self.timing = timing or Timing()
        self.state: Linked | None = None
        """None until the first attempt has ended."""
        self._choice = choice
        self._up_since = math.inf
        self._on_change: Callable[[Linked], None] = lambda state: None
        self._task: asyncio.Task[NoReturn] | None = None

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[Sequence[Connection]]:
        """One attempt to find the device and connect its arms. Raises `LinkError`."""
        adverts = await scan(self.timing.scan, partial(self._choice.settled, self.kind))
        async with AsyncExitStack() as stack:
            arms = []
            for advert in self._choice.pick(self.kind, adverts):
                arm = Connection(advert, self.kind, self.timing)
                stack.push_async_callback(arm.close)
                await arm.open()
                arms.append(arm)
            # If the wearer now walks off, someone else's device must not take their place.
            self._choice = Choice(frozenset(arm.address for arm in arms))
            yield arms

    async def start(self, session: Session, on_change: Callable[[Linked], None]) -> None:
        """Keep `session` running in the background. `on_change` must not raise."""
        await asyncio.to_thread(require_bleak)  # the import takes a small board a while
        self._on_change = on_change
        self._task = asyncio.create_task(self._keep_up(session))

    def ready(self) -> None:
        self._up_since = time.monotonic()
        self._report(Linked(True))

    async def stop(self) -> None:
        task, self._task, self.state = self._task, None, None
        # bleak meets a cancellation with more calls to BlueZ, which may hang in their turn.
        while task and task.cancel():
            await asyncio.wait([task], timeout=self.timing.answer)

    async def _keep_up(self, session: Session) -> NoReturn:
        delay = self.timing.first_retry
        while True:
            self._up_since = math.inf
            try:
                async with self.connect() as arms:
                    await self._attend(session, arms)
            except LinkError as error:
                self._report(Linked(False, str(error)))
            # A link that comes up only to fall at once keeps backing off.
            if time.monotonic() - self._up_since >= self.timing.longest_retry:
                delay = self.timing.first_retry
            await asyncio.sleep(delay)
            delay = min(2 * delay, self.timing.longest_retry)

    async def _attend(self, session: Session, arms: Sequence[Connection]) -> None:
        """Run the session until it fails or an arm drops, and say so before hanging up."""
        running = asyncio.create_task(session(arms))
        ends: list[asyncio.Future[Any]] = [running, *(arm.lost for arm in arms)]
        try:
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        finally:
            running.cancel()
            await asyncio.wait([running])
            error = None if running.cancelled() else running.exception()
        if error is None:
            error = next(arm.lost.result() for arm in arms if arm.lost.done())
        elif not isinstance(error, LinkError):
            log.error("The %s driver failed", self.kind.title, exc_info=error)
            error = arms[0].fail("sent something unexpected; restart it")
        self._report(Linked(False, str(error)))

    def _report(self, state: Linked) -> None:
        if self._task and state != self.state:
            self.state = state
            self._on_change(state)
