"""Keeps a device connected, reconnecting only to the same one."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import Any, NoReturn

from lapel_bridge.errors import LinkError
from lapel_bridge.links.ble.connection import Connection, Timing
from lapel_bridge.links.ble.discovery import DeviceFilter, DeviceKind, require_bleak, scan
from lapel_bridge.reports import Linked
from lapel_bridge.waiting import running

log = logging.getLogger(__name__)

Session = Callable[[Sequence[Connection]], Coroutine[Any, Any, NoReturn]]
"""Runs for the life of a connection, given one connection for each peripheral.

It calls `BleLink.ready` once the device is usable, and raises `LinkError` to reconnect. It is
cancelled when a connection drops.
"""


class BleLink:
    def __init__(
        self, kind: DeviceKind, target: DeviceFilter, timing: Timing | None = None
    ) -> None:
        self.kind = kind
        self.timing = timing or Timing()
        self.state: Linked | None = None
        """None until the first attempt has ended."""
        self._filter = target
        self._up_since = math.inf
        self._on_change: Callable[[Linked], None] = lambda state: None
        self._task: asyncio.Task[NoReturn] | None = None

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[Sequence[Connection]]:
        """One attempt to find the device and connect its peripherals. Raises `LinkError`."""
        adverts = await scan(self.timing.scan, partial(self._filter.is_resolved, self.kind))
        async with AsyncExitStack() as stack:
            connections = []
            for advert in self._filter.pick(self.kind, adverts):
                connection = Connection(advert, self.kind, self.timing)
                stack.push_async_callback(connection.close)
                await connection.open()
                connections.append(connection)
            # Pin the addresses, so that a reconnection cannot pick someone else's device.
            self._filter = DeviceFilter(frozenset(connection.address for connection in connections))
            yield connections

    async def start(self, session: Session, on_change: Callable[[Linked], None]) -> None:
        """Keep `session` running in the background. `on_change` must not raise."""
        await asyncio.to_thread(require_bleak)  # the import takes a small board a while
        self._on_change = on_change
        self._task = asyncio.create_task(self._keep_connected(session))

    def ready(self) -> None:
        self._up_since = time.monotonic()
        self._report(Linked(True))

    async def stop(self) -> None:
        task, self._task, self.state = self._task, None, None
        # On cancellation bleak calls BlueZ again, which may also hang, so keep cancelling.
        while task and task.cancel():
            await asyncio.wait([task], timeout=self.timing.answer)

    async def _keep_connected(self, session: Session) -> NoReturn:
        delay = self.timing.first_retry
        while True:
            self._up_since = math.inf
            try:
                async with self.connect() as connections:
                    await self._run_session(session, connections)
            except LinkError as error:
                self._report(Linked(False, str(error)))
            # A link that drops soon after connecting keeps backing off.
            if time.monotonic() - self._up_since >= self.timing.longest_retry:
                delay = self.timing.first_retry
            await asyncio.sleep(delay)
            delay = min(2 * delay, self.timing.longest_retry)

    async def _run_session(self, session: Session, connections: Sequence[Connection]) -> None:
        """Run the session until it fails or a connection drops, and report that before closing."""
        drops = [connection.lost for connection in connections]
        async with running(session(connections)) as (task,):
            ends: list[asyncio.Future[Any]] = [task, *drops]
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        error = None if task.cancelled() else task.exception()
        if error is None:
            error = next(drop.result() for drop in drops if drop.done())
        elif not isinstance(error, LinkError):
            log.error("The %s driver failed", self.kind.title, exc_info=error)
            error = connections[0].fail("sent something unexpected; restart it")
        self._report(Linked(False, str(error)))

    def _report(self, state: Linked) -> None:
        if self._task and state != self.state:
            self.state = state
            self._on_change(state)
