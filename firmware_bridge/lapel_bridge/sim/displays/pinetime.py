"""A PineTime with InfiniTime."""

from collections.abc import Mapping

from lapel_bridge.displays.pinetime import BATTERY, CALL_KEYS, NEW_ALERT
from lapel_bridge.sim.displays.panel import ASCII, Panel
from lapel_bridge.sim.peripheral import NOTIFY, READ

_GLYPHS = ASCII + "".join(map(chr, range(0x410, 0x450))) + "°\n"


class PineTime(Panel):
    """`screen` is the newest alert, which the host has no way to take back."""

    services: Mapping[str, Mapping[str, list[str]]] = {
        "00001811-0000-1000-8000-00805f9b34fb": {NEW_ALERT: ["write"], CALL_KEYS: NOTIFY},
        "0000180f-0000-1000-8000-00805f9b34fb": {BATTERY: READ},
    }
    advertised = ()
    takes_long_writes = True
    caller = ""

    @property
    def overflows(self) -> bool:
        return sum(max(1, -(-len(line) // 18)) for line in self.screen.split("\n")) > 7

    def call_key(self, answer: bool) -> None:
        if self.caller:
            self.notify(CALL_KEYS, bytes([answer]))

    def on_read(self, uuid: str) -> bytes:
        return bytes([self.battery])

    def on_write(self, uuid: str, data: bytes) -> None:
        if self.expect(len(data) > 3 and data[1:3] == b"\x01\x00", "an alert that is ignored"):
            self.expect(len(data) <= 3 + 99, "an alert whose end is lost")
            self.screen = self.decode_glyphs(data[3 : 3 + 99].split(b"\0", 1)[-1], _GLYPHS)
            self.caller = self.screen if data[0] == 3 else ""
