"""Byte streams to a wearable, which reconnect by themselves."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress

from lapel_bridge.errors import LinkError
from lapel_bridge.links.serial import SerialLink

DEFAULT_BAUD = 115_200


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
