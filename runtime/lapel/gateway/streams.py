"""One device's event stream: what waits to be written, and what waits to be acknowledged."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from lapel.config.network import GatewaySettings
from lapel.gateway.yodel import event

MAX_BACKLOG_BYTES = 8 * 2**20
MAX_UNACKNOWLEDGED = 32
MAX_PRESENTING_SECONDS = 180
MAX_MISSED_PINGS = 3
_ID_BYTES = 8

Status = Literal["presented", "presenting", "failed"]
CloseReason = Literal["replaced", "unpaired", "silent", "slow", "stopped", "gone"]


@dataclass
class _Awaited:
    presented: asyncio.Future[bool]
    deadline: asyncio.Timeout
    final_deadline: float


class Stream:
    """Only `run` waits for the reader, so a slow one blocks nobody else."""

    def __init__(self, settings: GatewaySettings) -> None:
        self._settings = settings
        self._loop = asyncio.get_running_loop()
        self._backlog: asyncio.Queue[bytes] = asyncio.Queue()
        self._backlog_bytes = 0
        self._awaited: dict[str, _Awaited] = {}
        self._pings: list[str] = []
        self._closed: asyncio.Future[CloseReason] = self._loop.create_future()

    def send(self, data: Mapping[str, Any]) -> bool:
        """False if it cannot be sent. A reader that has fallen too far behind is disconnected."""
        line = event(data)
        if self._closed.done() or len(line) > MAX_BACKLOG_BYTES:
            return False
        if self._backlog_bytes + len(line) > MAX_BACKLOG_BYTES:
            self.close("slow")
            return False
        self._backlog.put_nowait(line)
        self._backlog_bytes += len(line)
        return True

    async def deliver(self, data: Mapping[str, Any]) -> bool:
        """Send, and wait until the device says that it has presented it."""
        event_id = secrets.token_hex(_ID_BYTES)
        if len(self._awaited) >= MAX_UNACKNOWLEDGED or not self.send({**data, "id": event_id}):
            return False
        presented: asyncio.Future[bool] = self._loop.create_future()
        try:
            async with asyncio.timeout(self._settings.ack_seconds) as deadline:
                final_deadline = self._loop.time() + MAX_PRESENTING_SECONDS
                self._awaited[event_id] = _Awaited(presented, deadline, final_deadline)
                return await presented
        except TimeoutError:
            return False
        finally:
            del self._awaited[event_id]

    def acknowledge(self, event_id: str, status: Status) -> bool:
        """False when nothing with that id is awaited from this device."""
        awaited = self._awaited.get(event_id)
        if awaited is None or awaited.presented.done():
            if event_id not in self._pings:
                return False
        elif status == "presenting":
            more = self._loop.time() + self._settings.ack_seconds
            awaited.deadline.reschedule(min(more, awaited.final_deadline))
        else:
            awaited.presented.set_result(status == "presented")
        self._pings.clear()
        return True

    def close(self, why: CloseReason) -> None:
        if self._closed.done():
            return
        self._closed.set_result(why)
        for awaited in self._awaited.values():
            if not awaited.presented.done():
                awaited.presented.set_result(False)

    async def run(self, write: Callable[[bytes], Awaitable[None]]) -> CloseReason:
        """Write events and heartbeats until the stream is closed."""
        tasks = [asyncio.create_task(job) for job in (self._write_all(write), self._heartbeat())]
        try:
            return await asyncio.shield(self._closed)
        finally:
            self.close("gone")
            for task in tasks:
                task.cancel()

    async def _write_all(self, write: Callable[[bytes], Awaitable[None]]) -> None:
        try:
            while (line := await self._backlog.get()) and not self._closed.done():
                await write(line)
                self._backlog_bytes -= len(line)
        except OSError:
            self.close("gone")

    async def _heartbeat(self) -> None:
        """An open socket proves nothing about a frozen or unplugged peer, so pings are answered."""
        await asyncio.sleep(self._settings.heartbeat_seconds)
        while len(self._pings) < MAX_MISSED_PINGS:
            self._pings.append(secrets.token_hex(_ID_BYTES))
            self.send({"event": "ping", "id": self._pings[-1]})
            await asyncio.sleep(self._settings.heartbeat_seconds)
        self.close("silent")
