"""Even Realities G2. Experimental: the maker publishes no protocol, so this follows MentraOS."""

import asyncio
import time
from functools import partial
from itertools import count

from lapel_bridge.displays import even_g2_codec as codec
from lapel_bridge.displays.ble import Driver
from lapel_bridge.displays.even_g2_codec import PAGES, SETTINGS, Fields, Reassembler
from lapel_bridge.displays.text import LATIN_1, Limits
from lapel_bridge.links.ble import Connection, DeviceKind
from lapel_bridge.reports import Tapped

SERVICE = "00002760-08c2-11e1-9073-0e8ac72e0000"
WRITE = "00002760-08c2-11e1-9073-0e8ac72e5401"
NOTIFY = "00002760-08c2-11e1-9073-0e8ac72e5402"

# Each command is its service, its number, and the field that holds its body.
_Command = tuple[int, int, int]
_AUTHENTICATE = SETTINGS, 4, 3
_CHOOSE_ARM = SETTINGS, 5, 4
_SET_TIME = SETTINGS, 128, 128
_LINK_BEAT = SETTINGS, 14, 13
_CREATE_PAGE = PAGES, 0, 3
_REBUILD_PAGE = PAGES, 7, 7
_REPLACE_TEXT = PAGES, 5, 9
_PAGE_BEAT = PAGES, 12, 14

_TEXT_RESULT, _TEXT_SHOWN = (10, 1), 8
_PAGE_CLOSED = 9, 10
_TAP_OR_SWIPE, _DOUBLE_TAP, _PAGE_KILLED = (0, 1, 2), 3, (6, 7)

_BOX = 1
# The lower right of the 576 x 288 panel, without a border, and taking the wearer's input.
_TEXT_BOX: Fields = {1: 144, 2: 68, 3: 432, 4: 220, 8: 4, 9: _BOX, 10: "lapel", 11: 1, 12: " "}
_PACKET_GAP = 0.008
_DEBOUNCE_SECONDS = 0.25  # one touch may be reported twice
_GLYPHS = "".join(char for char in LATIN_1 if char not in "¨¯´µ¸") + "…←↑→↓"


class EvenG2(Driver):
    kind = DeviceKind("Even G2", lambda advert: advert.name.startswith("Even G2_"), two_arms=True)
    limits = Limits(_GLYPHS, max_bytes=300)  # about what the box holds

    async def start(self) -> None:
        self._counter = count()
        self._next_page: _Command | None = _CREATE_PAGE
        """What must be sent before there is a page to write on."""
        self._touched_at = -_DEBOUNCE_SECONDS
        for arm in self.connections:
            await arm.subscribe(NOTIFY, partial(self._notified, Reassembler()))
            await self._send(_AUTHENTICATE, {1: True, 2: 4}, arm)
            await self.settle()
        await self._send(_CHOOSE_ARM, {1: 1})
        await self.settle()
        zone = int(time.localtime().tm_gmtoff / 3600)
        await self._send(_SET_TIME, {1: int(time.time()), 2: zone})
        await self.settle()

    async def draw(self, page: str) -> None:
        text = page or " "
        for repair in (_REBUILD_PAGE, _CREATE_PAGE, None):
            if self._next_page:
                command, self._next_page = self._next_page, None
                await self._send(command, {1: 1, 3: _TEXT_BOX})
                await self.settle()
            if await self._replace(text):
                return
            self._next_page = repair
        raise self.connection.fail(
            "will not show text; restart it, and report its firmware version if that fails"
        )

    async def heartbeat(self) -> None:
        await self._send(_PAGE_BEAT, {})
        await self._send(_LINK_BEAT, {})

    async def _replace(self, text: str) -> bool:
        replies = Reassembler()
        results = []

        def is_result(packet: bytes) -> bool:
            if (whole := replies.feed(packet)) and whole[0] == PAGES:
                results.append(codec.find(whole[1], *_TEXT_RESULT))
            return any(results)

        body: Fields = {1: _BOX, 3: 0, 4: len(text.encode()), 5: text}
        last = await self._send_all_but_last(_REPLACE_TEXT, body, self.connection)
        await self.connection.request(WRITE, last, is_result)
        return _TEXT_SHOWN in results

    async def _send(self, command: _Command, body: Fields, arm: Connection | None = None) -> None:
        arm = arm or self.connection
        await arm.write(WRITE, await self._send_all_but_last(command, body, arm))

    async def _send_all_but_last(self, command: _Command, body: Fields, arm: Connection) -> bytes:
        service, number, body_field = command
        counter = next(self._counter) % 256
        message = codec.encode({1: number, 2: counter, body_field: body})
        size = arm.write_size(WRITE)
        *early, last = codec.packets(codec.TO_GLASSES, service, counter, message, size)
        for packet in early:
            await arm.write(WRITE, packet)
            await asyncio.sleep(_PACKET_GAP)
        return last

    def _notified(self, reassembler: Reassembler, packet: bytes) -> None:
        service, message = reassembler.feed(packet) or (None, b"")
        if service != PAGES:
            return
        gesture = _gesture(message)
        if gesture in _PAGE_KILLED or codec.find(message, 1) in _PAGE_CLOSED:
            self._next_page = _CREATE_PAGE
        elif gesture is not None and time.monotonic() - self._touched_at >= _DEBOUNCE_SECONDS:
            self._touched_at = time.monotonic()
            if gesture in _TAP_OR_SWIPE:
                self.emit(Tapped())
            elif gesture == _DOUBLE_TAP:
                self.click()


def _gesture(message: bytes) -> int | bytes | None:
    """From the system or from the text box. A tap is 0, which Protocol Buffers leave out."""
    for source, kind in ((3, 1), (2, 3)):
        if codec.find(message, 13, source) is not None:
            return codec.find(message, 13, source, kind) or 0
    return None
