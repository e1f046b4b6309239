"""Byte streams to a wearable, which reconnect by themselves."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NoReturn

from lapel_bridge.errors import LinkError
from lapel_bridge.links import ble
from lapel_bridge.links.serial import SerialLink
from lapel_bridge.reports import Linked

DEFAULT_BAUD = 115_200

# Glasses and watches offer the Nordic UART Service too, so only its name identifies a bridge.
KIND = ble.DeviceKind("bridge wearable", lambda advert: advert.name.casefold().startswith("lapel"))


class Transport(ABC):
    name: str
    """Where the device is, for messages."""

    def __init__(self) -> None:
        self.up = asyncio.Event()
        self.on_data: Callable[[bytes], None] = lambda data: None
        self.on_down: Callable[[str], None] = lambda problem: None

    @abstractmethod
    async def open(self) -> None: ...

    @abstractmethod
    async def write(self, data: bytes) -> None:
        """Raises `LinkError`, in bounded time."""

    @abstractmethod
    async def close(self) -> None: ...

    def _dropped(self, problem: str) -> None:
        self.up.clear()
        self.on_down(problem)


class SerialTransport(Transport):
    def __init__(self, path: str, baud: int = DEFAULT_BAUD, retry: float = 0.25) -> None:
        super().__init__()
        self.name = path
        self._baud = baud
        self._retry = retry
        self._link: SerialLink | None = None
        self._reopening: asyncio.Task[None] | None = None

    async def open(self) -> None:
        self._link = await SerialLink.open(
            self.name, self._baud, lambda data: self.on_data(data), self._lost
        )
        self.up.set()

    async def write(self, data: bytes) -> None:
        if self._link is None:
            raise LinkError(f"The port {self.name} is closed; open it first.")
        await self._link.write(data)

    async def close(self) -> None:
        if self._reopening:
            self._reopening.cancel()
            await asyncio.wait([self._reopening])
        if self._link:
            self._link.close()
        self.up.clear()

    def _lost(self, error: LinkError) -> None:
        self._reopening = asyncio.create_task(self._reopen())
        self._dropped(str(error))

    async def _reopen(self) -> None:
        while not self.up.is_set():
            await asyncio.sleep(self._retry)
            with suppress(LinkError):
                await self.open()


class BleTransport(Transport):
    """The Nordic UART Service."""

    name = "Bluetooth"

    def __init__(self, target: ble.DeviceFilter, timing: ble.Timing | None = None) -> None:
        super().__init__()
        chosen = target != ble.DeviceFilter()
        kind = replace(KIND, recognises=lambda advert: True) if chosen else KIND
        self._link = ble.BleLink(kind, target, timing)
        self._connection: ble.Connection | None = None
        self._writing = asyncio.Lock()

    async def open(self) -> None:
        await self._link.start(self._session, self._changed)

    async def write(self, data: bytes) -> None:
        async with self._writing:  # or the packets of two frames would mix
            if self._connection is None:
                raise LinkError("The bridge wearable is not connected; switch it on.")
            await self._connection.stream(ble.UART_WRITE, data)

    async def close(self) -> None:
        await self._link.stop()

    async def _session(self, connections: Sequence[ble.Connection]) -> NoReturn:
        (connection,) = connections
        await connection.subscribe(ble.UART_NOTIFY, lambda data: self.on_data(data))
        self._connection = connection
        self._link.ready()
        self.up.set()
        try:
            raise await asyncio.shield(connection.lost)
        finally:
            self.up.clear()

    def _changed(self, state: Linked) -> None:
        if not state.up:
            self._dropped(state.problem)
