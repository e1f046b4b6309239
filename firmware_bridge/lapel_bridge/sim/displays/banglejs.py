"""A Bangle.js: its console, and the Android Integration app behind it."""

import json
import re
from typing import Any

from lapel_bridge.links.ble import UART_NOTIFY
from lapel_bridge.sim.displays.panel import Panel

_CALL_OF_GB = re.compile(rb"\x10GB\((\{[ -~]*\})\)")


class BangleJs(Panel):
    has_app = True
    caller = ""
    _line = b""
    """Half a line outlives the link, and spoils the next one."""
    _id: int | None = None
    _paused = False

    def tap(self) -> None:
        self.report(t="notify", n="DISMISS", id=self._id)

    def press(self) -> None:
        self.report(t="notify", n="OPEN", id=self._id)

    def call_key(self, answer: bool) -> None:
        self.report(t="call", n="ACCEPT" if answer else "REJECT")

    def report(self, **fields: Any) -> None:
        self._print(f"\r\n{json.dumps(fields)}")

    def flow(self, value: int) -> None:
        """1 is go, and 2 stop."""
        self._paused = value == 2
        self.notify(UART_NOTIFY, b"\x13" if self._paused else b"\x11")

    def on_disconnect(self) -> None:
        self.screen, self.caller, self._paused = "", "", False

    def on_write(self, uuid: str, data: bytes) -> None:
        self.expect(not self._paused, "a write after being told to stop")
        if data == b"\x03":
            self._line = b""
            self.report(t="status", bat=self.battery, chg=0)
            return
        *lines, self._line = (self._line + data).split(b"\n")
        for line in lines:
            self._run(line)

    def _run(self, line: bytes) -> None:
        """Anything but one call of GB on a JSON object would be code."""
        call = _CALL_OF_GB.fullmatch(line)
        try:
            event = json.loads(call[1] if call else b"")
        except ValueError:
            self.violations.append(f"a line that is not a message: {line!r}")
            return
        if not self.has_app:
            self._print('Uncaught ReferenceError: "GB" is not defined')
            return
        match event:
            case {"t": "notify", "id": int(which), "body": str(body)}:
                self._id, self.screen = which, body
                self._print(f"notify {json.dumps(event, indent=2)}")  # as the app does
            case {"t": "notify-", "id": which}:
                self.screen = "" if which == self._id else self.screen
            case {"t": "call", "cmd": state, "name": str(name), "number": str()}:
                self.caller = name if state == "incoming" else ""
            case _:
                self.violations.append(f"an unknown message {event}")

    def _print(self, text: str) -> None:
        self.stream(UART_NOTIFY, f"{text}\r\n".encode())
