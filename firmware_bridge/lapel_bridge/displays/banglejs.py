"""Bangle.js 1 and 2. Pages are Gadgetbridge notifications, typed into its JavaScript console."""

import json
import re
from typing import Any

from lapel_bridge.displays.ble import Driver
from lapel_bridge.displays.text import Limits
from lapel_bridge.links.ble import UART_NOTIFY, UART_WRITE, DeviceKind
from lapel_bridge.reports import Battery, CallKey, Tapped

_DISCARD_LINE, _NO_ECHO, _RESUME, _PAUSE = b"\x03", b"\x10", 0x11, 0x13
_NOTIFICATION = 0x4C41  # always the same, so that each page replaces the last
_MAX_LINE = 2048
_NO_APP = re.compile(rb'>?Uncaught .*"GB"')


def message(**fields: str | int) -> bytes:
    """ASCII-only JSON is a JavaScript literal, with no control code for the console."""
    return _NO_ECHO + f"GB({json.dumps(fields, separators=(',', ':'))})\n".encode("ascii")


class BangleJs(Driver):
    kind = DeviceKind("Bangle.js", lambda advert: advert.name.startswith("Bangle.js"))
    limits = Limits(glyphs=None, max_bytes=800)

    async def start(self) -> None:
        self._line = bytearray()
        await self.connection.subscribe(UART_NOTIFY, self._notified)
        # Half a line from before a drop would turn the next message into a syntax error.
        await self._send(_DISCARD_LINE)
        await self.settle()

    async def draw(self, page: str) -> None:
        if page:
            await self._send(message(t="notify", id=_NOTIFICATION, src="Lapel", body=page))
        else:
            await self._send(message(t="notify-", id=_NOTIFICATION))

    async def ring(self, caller: str) -> None:
        state = "incoming" if caller else "end"
        await self._send(message(t="call", cmd=state, name=caller, number=""))

    async def _send(self, data: bytes) -> None:
        await self.connection.stream(UART_WRITE, data, response=True)

    def _notified(self, data: bytes) -> None:
        for byte in data:
            if byte == _PAUSE:
                self.connection.pause()
            elif byte == _RESUME:
                self.connection.resume()
            elif byte in b"\r\n":
                self._on_line(bytes(self._line))
                self._line.clear()
            elif len(self._line) < _MAX_LINE:
                self._line.append(byte)

    def _on_line(self, line: bytes) -> None:
        if _NO_APP.match(line):
            self.connection.fail("cannot show messages; install its Android Integration app")
        match _parse_json(line):
            case {"t": "notify", "n": "OPEN", "id": which} if which == _NOTIFICATION:
                self.click()
            case {"t": "notify", "n": "DISMISS", "id": which} if which == _NOTIFICATION:
                self.emit(Tapped())
            case {"t": "call", "n": "ACCEPT" | "REJECT" as key}:
                self.emit(CallKey(answer=key == "ACCEPT"))
            case {"t": "status", "bat": int(percent)}:
                self.emit(Battery(percent))


def _parse_json(line: bytes) -> Any:
    """The watch's JSON, among the other things that its console prints."""
    try:
        return json.loads(line.decode("latin-1")) if line.startswith(b"{") else None
    except (ValueError, RecursionError):
        return None
