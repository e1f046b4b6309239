"""The bridge protocol's bytes over the Nordic UART Service."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import NoReturn

from lapel_bridge.errors import LinkError
from lapel_bridge.events import Linked
from lapel_bridge.links import ble
from lapel_bridge.protocol.transport import Transport

# Glasses and watches offer the same service, so it takes the name to tell a bridge from them.
KIND = ble.DeviceKind("bridge wearable", lambda advert: advert.name.casefold().startswith("lapel"))


class BleTransport(Transport):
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
