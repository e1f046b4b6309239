"""The bridge protocol's bytes over the Nordic UART Service."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import NoReturn

from lapel_bridge.errors import LinkError
from lapel_bridge.events import Linked
from lapel_bridge.links.ble import (
    UART_NOTIFY,
    UART_WRITE,
    BleLink,
    Connection,
    DeviceFilter,
    DeviceKind,
    Timing,
)
from lapel_bridge.protocol.transport import Transport

# Glasses and watches offer the same service, so it takes the name to tell a bridge from them.
KIND = DeviceKind("bridge wearable", lambda advert: advert.name.casefold().startswith("lapel"))


class BleTransport(Transport):
    name = "Bluetooth"
    opens_synchronously = False

    def __init__(self, target: DeviceFilter, timing: Timing | None = None) -> None:
        super().__init__()
        kind = KIND if target == DeviceFilter() else replace(KIND, recognises=lambda advert: True)
        self._link = BleLink(kind, target, timing)
        self._connection: Connection | None = None
        self._writing = asyncio.Lock()

    async def open(self) -> None:
        await self._link.start(self._session, self._changed)

    async def write(self, data: bytes) -> None:
        async with self._writing:  # or the packets of two frames would mix
            if self._connection is None:
                raise LinkError("The bridge wearable is not connected; switch it on.")
            await self._connection.stream(UART_WRITE, data)

    async def close(self) -> None:
        await self._link.stop()

    async def _session(self, connections: Sequence[Connection]) -> NoReturn:
        (connection,) = connections
        await connection.subscribe(UART_NOTIFY, lambda data: self.on_data(data))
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
