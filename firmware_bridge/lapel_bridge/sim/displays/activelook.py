"""ActiveLook glasses."""

import struct
from collections.abc import Mapping

from lapel_bridge.displays.activelook import FLOW, GESTURE, REPLIES, SERVICE, TOUCH, WRITE
from lapel_bridge.sim.displays.panel import ASCII, Panel, by_glyph, rows_to_page
from lapel_bridge.sim.peripheral import NOTIFY

# The maker names the typeface, Computer Modern Sans, but gives no widths. These are that
# typeface's at 24 px, rounded up in groups; anything else takes 13.
_WIDTHS = by_glyph({8: " !',.:;I[]fijl|-", 17: "ABCDEFGHKNPRSTUVXYZw", 19: "&+<=>OQ@", 23: "#%MWm"})


class ActiveLook(Panel):
    services: Mapping[str, Mapping[str, list[str]]] = {
        SERVICE: {WRITE: ["write"], REPLIES: NOTIFY, FLOW: NOTIFY, GESTURE: NOTIFY, TOUCH: NOTIFY}
    }
    advertised = ()
    maker_data: Mapping[int, bytes] = {0xDAFA: b"\x08\xf2"}
    _gestures = False

    def on_connect(self) -> None:
        self._buffer = b""
        self._holds = 0
        self._paused = False
        self._rows: dict[int, str] = {}

    @property
    def overflows(self) -> bool:
        widths = (sum(_WIDTHS.get(char, 13) for char in row) for row in self._rows.values())
        return max(widths, default=0) > 274 or max(self._rows, default=0) + 24 > 256

    def tap(self) -> None:
        if self._gestures:
            self.notify(GESTURE, b"\x01")

    def press(self) -> None:
        self.notify(TOUCH, b"\x01")

    def flow(self, value: int) -> None:
        """1 is go, 2 stop, 3 a corrupt frame and 4 an overflow."""
        self._paused = value == 2
        self.notify(FLOW, bytes([value]))

    def on_write(self, uuid: str, data: bytes) -> None:
        self.expect(not self._paused, "a write after being told to stop")
        self._buffer += data
        while len(self._buffer) > 4 and len(self._buffer) >= (length := max(5, self._buffer[3])):
            frame, self._buffer = self._buffer[:length], self._buffer[length:]
            if self.expect(frame[0] == 0xFF and frame[2] < 16 and frame[-1] == 0xAA, "a bad frame"):
                start = 4 + frame[2]
                self._execute(frame[1], frame[4:start], frame[start:-1])

    def _execute(self, code: int, query: bytes, data: bytes) -> None:
        match code, list(data):
            case 0x01, []:
                self._rows = {}
            case 0x05, []:
                head = [0xFF, code, len(query), 6 + len(query)]
                self.notify(REPLIES, bytes([*head, *query, self.battery, 0xAA]))
                return
            case 0x21, [on]:
                self._gestures = bool(on)
                return
            case 0x37, [_, _, _, _, 4, 1, 15, *text, 0]:
                # The origin is at the bottom right.
                x, y = struct.unpack_from(">hh", data)
                self.expect(0 <= x < 304 and 0 <= y < 256, "text off the panel")
                self._rows[255 - y] = self.decode_glyphs(bytes(text), ASCII)
            case 0x39, [0 | 1 as flush]:
                self._holds += -1 if flush else 1
            case other:
                self.expect(other == (0x00, [1]), f"an unknown command {other}")
                return
        if not self._holds:
            self.screen = rows_to_page(self._rows, top=25, pitch=25)
