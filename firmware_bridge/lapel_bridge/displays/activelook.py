"""ActiveLook glasses, such as the Engo and the Julbo Evad."""

import struct
from itertools import count

from lapel_bridge.displays.ble import Driver
from lapel_bridge.displays.text import Limits
from lapel_bridge.links.ble import DeviceKind
from lapel_bridge.reports import Battery, Tapped

SERVICE, REPLIES, FLOW, WRITE, GESTURE, TOUCH = (
    f"0783b03e-8535-b5a0-7140-a304d2495c{end}" for end in ("b7", "b8", "b9", "ba", "bb", "bc")
)
_MARK = b"\x08\xf2"

_POWER, _CLEAR, _BATTERY, _GESTURES, _TEXT, _HOLD, _ERROR = 0, 1, 5, 0x21, 0x37, 0x39, 0xE2
_GO, _STOP, _CORRUPT, _OVERFLOW = b"\x01", b"\x02", b"\x03", b"\x04"

# The origin is at the bottom right as the wearer sees it. The maker advises these margins.
_LEFT, _TOP = 303 - 30, 255 - 25
_UPRIGHT, _BRIGHTEST = 4, 15
_FONT, _PITCH = 1, 25


def command(code: int, data: bytes = b"", query: bytes = b"") -> bytes:
    return bytes([0xFF, code, len(query), 5 + len(query) + len(data), *query, *data, 0xAA])


def text(x: int, y: int, font: int, line: str) -> bytes:
    place = struct.pack(">hhBBB", x, y, _UPRIGHT, font, _BRIGHTEST)
    return command(_TEXT, place + line.encode("ascii") + b"\0")


def screen(page: str) -> bytes:
    """Held back until it is whole, so that it does not flicker."""
    rows = enumerate(page.split("\n"))
    lines = (text(_LEFT, _TOP - index * _PITCH, _FONT, row) for index, row in rows if row)
    return b"".join([command(_HOLD, b"\0"), command(_CLEAR), *lines, command(_HOLD, b"\1")])


class ActiveLook(Driver):
    kind = DeviceKind(
        "ActiveLook",
        # Brands rename the glasses, but keep the mark in their manufacturer data.
        lambda advert: advert.name.startswith("A.Look") or _MARK in advert.maker_data,
    )
    limits = Limits(grid=(8, 24))

    async def start(self) -> None:
        self._queries = count()
        await self.connection.subscribe(REPLIES, self._replied)
        await self.connection.subscribe(FLOW, self._flow)
        await self.connection.subscribe(GESTURE, lambda data: self.emit(Tapped()))
        await self.connection.subscribe(TOUCH, lambda data: self.click())
        await self._send(command(_POWER, b"\1") + command(_GESTURES, b"\1"))

    async def draw(self, page: str) -> None:
        await self._send(screen(page))

    async def heartbeat(self) -> None:
        await self._send(b"")

    async def _send(self, commands: bytes) -> None:
        """Drawing has no reply, but commands run in order: a battery query after it stands in."""
        query = bytes([next(self._queries) % 256])
        expected = bytes([0xFF, _BATTERY, 1, 7]) + query
        reply = await self.connection.request(
            WRITE,
            commands + command(_BATTERY, query=query),
            lambda reply: reply.startswith(expected) and len(reply) == 7,
            response=True,
        )
        self.emit(Battery(reply[5]))

    def _replied(self, data: bytes) -> None:
        if data[:2] == bytes([0xFF, _ERROR]):
            self.connection.fail("refused a command; update its firmware")

    def _flow(self, value: bytes) -> None:
        if value == _STOP:
            self.connection.pause()
        elif value == _GO:
            self.connection.resume()
        elif value in (_CORRUPT, _OVERFLOW):
            self.connection.fail("lost part of a page; move it closer")
