"""Even Realities G1. Each arm is a UART of its own, and is written left first."""

from collections.abc import Sequence
from itertools import count

from lapel_bridge.displays import lc3
from lapel_bridge.displays.ble import Driver
from lapel_bridge.displays.text import LATIN_1_LETTERS, Limits, split_utf8
from lapel_bridge.links.ble import UART_NOTIFY, UART_WRITE, Connection, DeviceKind
from lapel_bridge.reports import Button, Sound, Tapped

_MICROPHONE, _EXIT, _HEARTBEAT, _TEXT, _AUDIO = 0x0E, 0x18, 0x25, 0x4E, 0xF1
_HELLO = b"\x4d\x01"
_TAP, _LONG_PRESS, _RELEASE = b"\xf5\x01", b"\xf5\x17", b"\xf5\x18"
_ACCEPTED = b"\xc9", b"\xcb"
_NEW_PLAIN_TEXT = 0x71

_HEADER = 9
_TEXT_PER_PACKET = 176  # the maker sends 191, but other apps have found this safer
_ATTEMPTS = 3
_LC3_FRAME = 20


def text_packets(page: str, sequence: int, write_size: int) -> list[bytes]:
    size = min(_TEXT_PER_PACKET, write_size - _HEADER)
    parts = list(split_utf8(page, size))
    return [
        # From character 0 of page 1 of 1.
        bytes([_TEXT, sequence, len(parts), index, _NEW_PLAIN_TEXT, 0, 0, 1, 1]) + part
        for index, part in enumerate(parts)
    ]


class EvenG1(Driver):
    kind = DeviceKind(
        "Even G1",
        lambda advert: advert.name.startswith("Even G1_"),
        two_arms=True,
        pairing="unpair it in the Even app, and unfold its arms",
    )
    limits = Limits(LATIN_1_LETTERS + "€£¥", max_bytes=390, grid=(5, 60))
    has_microphone = True

    @classmethod
    def check_microphone(cls) -> None:
        lc3.library()

    async def start(self) -> None:
        self._pages = count()
        self._beats = count()
        self._decoder: lc3.Decoder | None = None
        for arm in self.connections:
            await arm.subscribe(UART_NOTIFY, self._notified)
            await arm.write(UART_WRITE, _HELLO)

    async def draw(self, page: str) -> None:
        sequence = next(self._pages) % 256
        for arm in self.connections:
            if page:
                packets = text_packets(page, sequence, arm.write_size(UART_WRITE))
                await _send_with_retries(arm, packets)
            else:
                await _request(arm, bytes([_EXIT]))  # which may be refused if nothing is showing

    async def heartbeat(self) -> None:
        beat = next(self._beats) % 255
        for arm in self.connections:
            await _request(arm, bytes([_HEARTBEAT, 6, 0, beat, 4, beat]))

    async def set_microphone(self, on: bool) -> None:
        self._decoder = lc3.Decoder() if on else None
        await _send_with_retries(self.connection, [bytes([_MICROPHONE, on])])

    async def _reopen_microphone(self) -> None:
        if self._decoder:
            await self.set_microphone(True)

    def _notified(self, data: bytes) -> None:
        if data[:1] == bytes([_AUDIO]) and self._decoder:
            starts = range(2, len(data) - _LC3_FRAME + 1, _LC3_FRAME)
            frames = [data[start : start + _LC3_FRAME] for start in starts]
            if frames:
                self.emit(Sound(b"".join(map(self._decoder.decode, frames))))
        elif data.startswith(_TAP):
            self.emit(Tapped())
        elif data.startswith(_LONG_PRESS):
            self.emit(Button(True))
            self.defer(self._reopen_microphone)  # the glasses now wait to be asked
        elif data.startswith(_RELEASE):
            self.emit(Button(False))


async def _request(arm: Connection, packet: bytes) -> bytes:
    return await arm.request(UART_WRITE, packet, lambda reply: reply[:1] == packet[:1])


async def _send_with_retries(arm: Connection, packets: Sequence[bytes]) -> None:
    """Send all the packets again if the arm refuses one."""
    for _ in range(_ATTEMPTS):
        for packet in packets:
            if (await _request(arm, packet))[1:2] not in _ACCEPTED:
                break
        else:
            return
    raise arm.fail("keeps refusing commands; restart it by putting it in its case")
