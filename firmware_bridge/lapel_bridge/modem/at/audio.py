"""A call's sound as raw samples on a USB serial port."""

import asyncio
import logging
from contextlib import suppress

from lapel_bridge.errors import LinkError
from lapel_bridge.links.serial import SerialLink
from lapel_bridge.modem.at import ports
from lapel_bridge.modem.at.channel import Channel
from lapel_bridge.modem.at.quirks import Pcm
from lapel_bridge.modem.base import CallAudio

log = logging.getLogger(__name__)


class SerialAudio(CallAudio):
    """Each direction keeps at most a second, and drops the oldest: late sound is worthless."""

    def __init__(self, rate: int) -> None:
        self.rate = rate
        self._link: SerialLink | None = None
        self._incoming = bytearray()
        self._outgoing = bytearray()
        self._arrived = asyncio.Event()
        self._sender: asyncio.Task[None] | None = None

    async def open(self, path: str) -> None:
        self._link = await SerialLink.open(path, 115_200, self._received, lambda _: self.end())

    @property
    def is_open(self) -> bool:
        return self._link is not None

    async def read(self) -> bytes:
        while self._link and len(self._incoming) < 2:
            self._arrived.clear()
            await self._arrived.wait()
        pcm = bytes(self._incoming[: len(self._incoming) & ~1])
        del self._incoming[: len(pcm)]
        return pcm

    def write(self, pcm: bytes) -> None:
        if self._link:
            self._append(self._outgoing, pcm)
            if not self._sender or self._sender.done():
                self._sender = asyncio.create_task(self._send(self._link))

    async def close(self) -> None:
        self.end()

    def end(self) -> None:
        if self._sender:
            self._sender.cancel()
        if self._link:
            self._link.close()
        self._link = None
        self._arrived.set()

    async def _send(self, link: SerialLink) -> None:
        frame = self.rate // 50 * 2  # the modules work in steps of 20 ms
        with suppress(LinkError):
            while len(self._outgoing) >= frame:
                pcm = bytes(self._outgoing[:frame])
                del self._outgoing[:frame]
                await link.write(pcm)

    def _received(self, pcm: bytes) -> None:
        self._append(self._incoming, pcm)
        self._arrived.set()

    def _append(self, buffer: bytearray, pcm: bytes) -> None:
        buffer += pcm
        del buffer[: max(0, len(buffer) - 2 * self.rate) & ~1]


class UsbAudio:
    """Switches the module's stream on for a call, and off after it."""

    def __init__(self, channel: Channel, setting: str) -> None:
        self._channel = channel
        self.setting = setting
        self._stream: SerialAudio | None = None
        self._stop = ""
        self._switching = asyncio.Lock()

    async def start(self, pcm: Pcm | None) -> SerialAudio | None:
        if self.setting != "usb" and not self.setting.startswith("/"):
            return None
        async with self._switching:
            self.end()
            try:
                return await self._start(pcm)
            except LinkError as error:
                self.end()
                log.warning("The call has no sound. %s", error)
                return None

    def end(self) -> None:
        if self._stream:
            self._stream.end()

    async def switch_off(self) -> None:
        async with self._switching:
            if self._stop and not (self._stream and self._stream.is_open):
                stop, self._stop = self._stop, ""
                await self._channel.command(stop)

    async def _start(self, pcm: Pcm | None) -> SerialAudio:
        if pcm is None:
            raise LinkError("This module has no audio over USB; use its analogue pins.")
        path: str | None = self.setting
        if path == "usb":
            path = await asyncio.to_thread(ports.sibling, self._channel.path, pcm.interface)
        if path is None:
            raise LinkError(
                "The modem's audio port was not found; name it, as in audio=/dev/ttyUSB4."
            )
        self._stream = stream = SerialAudio(pcm.rate)
        await stream.open(path)
        self._stop = pcm.stop
        replies = [await self._channel.command(command) for command in pcm.start]
        if not replies[-1].ok:
            raise LinkError("The modem refused audio over USB; its firmware may lack it.")
        return stream
