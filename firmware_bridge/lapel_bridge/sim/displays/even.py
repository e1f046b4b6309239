"""The arms of the Even Realities G1 and G2."""

from collections.abc import Mapping

from lapel_bridge.displays import even_g2
from lapel_bridge.displays import even_g2_codec as codec
from lapel_bridge.links.ble import UART_NOTIFY
from lapel_bridge.sim.displays.panel import ASCII, LATIN_LETTERS, Panel, by_glyph
from lapel_bridge.sim.peripheral import NOTIFY

_OK, _REFUSED = 0xC9, 0xCA
_G1_GLYPHS = ASCII + LATIN_LETTERS + "€£¥\n"
_G2_GLYPHS = ASCII + "".join(set(map(chr, range(0xA0, 0x100))) - set("¨¯´µ¸")) + "…←↑→↓\n"
# In pixels, for all that differ from 12.
_G1_WIDTHS = by_glyph(
    {
        4: "!',.:;il|",
        6: ' "()I[]`j',
        8: "*/1J\\_rt{}",
        10: "+-<=>EFL^bcdefghknopqsz",
        14: "#%AVXY",
        16: "&@MWmw~",
    }
)


class G1Arm(Panel):
    needs_pairing = True
    listening = False
    heartbeats = 0
    refusals = 0
    """How many text packets it will turn down."""
    _text = b""

    def tap(self) -> None:
        self.notify(UART_NOTIFY, b"\xf5\x01")

    def hold(self) -> None:
        self.notify(UART_NOTIFY, b"\xf5\x17")

    def release(self) -> None:
        self.notify(UART_NOTIFY, b"\xf5\x18")

    def hear(self, lc3: bytes) -> None:
        """Frames of 20 bytes, which go out ten at a time."""
        for counter, start in enumerate(range(0, len(lc3) if self.listening else 0, 200)):
            self.notify(UART_NOTIFY, bytes([0xF1, counter % 256]) + lc3[start : start + 200])

    def on_disconnect(self) -> None:
        self.listening = False

    def on_write(self, uuid: str, data: bytes) -> None:
        status = _OK
        match list(data):
            case [0x4E, *_] if self.refusals:
                self.refusals -= 1
                status = _REFUSED
            case [0x4E, _, total, index, 0x71, 0, 0, 1, 1, *text] if index < total:
                self._add_text(bytes(text), index, total)
            case [0x25, 6, 0, beat, 4, again] if beat == again:
                self.heartbeats += 1
                self.notify(UART_NOTIFY, data)
                return
            case [0x18]:
                status, self.screen = _OK if self.screen else _REFUSED, ""
            case [0x0E, 0 | 1 as on] if "_R_" in self.name:
                self.listening = bool(on)
            case _:
                self.expect(data == b"\x4d\x01", f"an unknown packet {data.hex()}")
        self.notify(UART_NOTIFY, bytes([data[0], status]))

    def _add_text(self, text: bytes, index: int, total: int) -> None:
        self.expect(len(text) <= 191, "more than 191 bytes of text in a packet")
        # The firmware's handling of half a character is unknown, so each packet must be whole.
        self._text = (self._text if index else b"") + self.decode_glyphs(text, _G1_GLYPHS).encode()
        if index + 1 == total:
            self.screen = self._text.decode()

    @property
    def overflows(self) -> bool:
        lines = self.screen.split("\n")
        widths = (sum(_G1_WIDTHS.get(char, 12) for char in line) for line in lines)
        return len(lines) > 5 or max(widths) > 488


class G2Arm(Panel):
    services: Mapping[str, Mapping[str, list[str]]] = {
        even_g2.SERVICE: {even_g2.WRITE: ["write-without-response"], even_g2.NOTIFY: NOTIFY}
    }
    advertised = ()
    heartbeats = 0

    def on_connect(self) -> None:
        self.has_screen = "_R_" in self.name
        self._reassembler = codec.Reassembler()
        self._authenticated = False
        self._has_page = False

    def tap(self) -> None:
        self.gesture(0)

    def press(self) -> None:
        self.gesture(3)

    def gesture(self, kind: int) -> None:
        if kind in (6, 7):
            self.lose_page()
        self._reply({1: 2, 13: {3: {1: kind} if kind else {}}})

    def lose_page(self) -> None:
        """As when another feature takes the panel, and says nothing."""
        self._has_page, self.screen = False, ""

    def on_write(self, uuid: str, data: bytes) -> None:
        self.expect(data[:2] == b"\xaa\x21" and data[3] == len(data) - 8, "a malformed packet")
        if whole := self._reassembler.feed(data):
            self._execute(*whole)
        else:
            self.expect(data[5] < data[4], "a wrong checksum")

    def _execute(self, service: int, message: bytes) -> None:
        match service, codec.find(message, 1):
            case 0x80, 4:
                self._authenticated = codec.find(message, 3, 1) == 1
            case _ if not self.expect(self._authenticated, "a command before authentication"):
                pass
            case (0x80, 14) | (0xE0, 12):
                self.heartbeats += 1
            case 0xE0, 0 | 7 as command:
                self._has_page = codec.find(message, command or 3, 3, 9) == 1
                self.screen = ""
            case 0xE0, 5:
                self._replace(message)
            case other:
                self.expect(other in ((0x80, 5), (0x80, 128)), f"an unknown command {other}")

    def _replace(self, message: bytes) -> None:
        text = codec.find(message, 9, 5)
        if self._has_page and isinstance(text, bytes):
            self.expect(codec.find(message, 9, 4) == len(text) <= 2000, "a wrong text length")
            drawn = self.decode_glyphs(text, _G2_GLYPHS)
            self.screen = "" if drawn == " " else drawn
        self._reply({1: 6, 10: {1: 8 if self._has_page else 9}})

    def _reply(self, fields: codec.Fields) -> None:
        message = codec.encode(fields)
        for packet in codec.packets(codec.FROM_GLASSES, codec.PAGES, 0, message, self.mtu - 3):
            self.notify(even_g2.NOTIFY, packet)
