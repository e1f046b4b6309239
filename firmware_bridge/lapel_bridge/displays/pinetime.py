"""PineTime with InfiniTime. Each page is an alert, which cannot be changed or taken back."""

from lapel_bridge.displays.ble import Driver
from lapel_bridge.displays.text import Limits
from lapel_bridge.links.ble import DeviceKind
from lapel_bridge.reports import Battery, CallKey

NEW_ALERT = "00002a46-0000-1000-8000-00805f9b34fb"
BATTERY = "00002a19-0000-1000-8000-00805f9b34fb"
CALL_KEYS = "00020001-78fc-48fe-8e23-433b3a1942d0"

_PLAIN, _CALL = 0, 3
_REJECT, _ANSWER = b"\0", b"\1"
_CYRILLIC = "".join(map(chr, range(0x410, 0x450)))


class PineTime(Driver):
    kind = DeviceKind("PineTime", lambda advert: advert.name == "InfiniTime")
    limits = Limits(_CYRILLIC + "°", max_bytes=99)
    _ringing = False

    async def start(self) -> None:
        await self.connection.subscribe(CALL_KEYS, self._key)
        await self.heartbeat()

    async def draw(self, page: str) -> None:
        if page:
            # A plain alert would hide the keys that answer the call.
            category = _CALL if self._ringing else _PLAIN
            # It has no title, which would share the 99 bytes with the page.
            alert = bytes([category, 1, 0]) + page.encode()
            await self.connection.write(NEW_ALERT, alert, response=True)

    async def ring(self, caller: str) -> None:
        self._ringing = bool(caller)
        await self.draw(caller)

    async def heartbeat(self) -> None:
        if self.connection.has(BATTERY) and (level := await self.connection.read(BATTERY)):
            self.emit(Battery(level[0]))

    def _key(self, key: bytes) -> None:
        if key in (_REJECT, _ANSWER):
            self.emit(CallKey(answer=key == _ANSWER))
