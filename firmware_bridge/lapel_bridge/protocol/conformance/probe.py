"""A host with no manners: it sends what a check tells it to, and notes all that comes back."""

import asyncio
import secrets
from collections.abc import Callable

from lapel_bridge.errors import LinkError
from lapel_bridge.protocol import frames
from lapel_bridge.protocol.frames import Decoder, Frame
from lapel_bridge.protocol.transport import Transport
from lapel_bridge.waiting import wait

_ANSWERS = (frames.ACK, frames.REFUSE, frames.RESET)
_MOST_HEARD = 50_000


class Fault(Exception):
    """What the device did wrong, as a clause."""


class Probe:
    def __init__(self, wire: Transport, patience: float, watch: float) -> None:
        self.patience = patience
        """Seconds to wait for what must happen."""
        self.watch = watch
        """Seconds to look out for what must not."""
        self.session = 0
        self.heard: list[Frame] = []
        """Every frame since the last hello, repeats included."""
        self.polite = True
        """Whether the device's messages are acknowledged."""
        self.problem = ""
        """Why the wire last went down."""
        self._wire = wire
        self._decoder = Decoder()
        self._number = 0
        self._owed: list[Frame] = []
        self._news = asyncio.Event()
        wire.on_data = self._receive
        wire.on_down = self._dropped

    def frame(self, kind: int, payload: bytes = b"") -> Frame:
        """The next frame of this session."""
        self._number += 1
        return Frame(kind, self.session, self._number, payload)

    def messages(self, kind: int) -> list[Frame]:
        """The device's messages of one kind, without repeats."""
        found = (
            frame for frame in self.heard if (frame.kind, frame.session) == (kind, self.session)
        )
        return list({frame.number: frame for frame in found}.values())

    def answers(self, request: Frame) -> list[int]:
        return [
            frame.kind
            for frame in self.heard
            if frame.kind in _ANSWERS
            and (frame.session, frame.number) == (request.session, request.number)
        ]

    async def connect(self, seconds: float) -> None:
        await self._wire.open()
        if not await self.wait(lambda: self._wire.up.is_set() or self.problem, seconds):
            raise LinkError(f"Nothing connects on {self._wire.name}; switch the wearable on.")
        if self.problem:
            raise LinkError(self.problem)

    async def write(self, data: bytes) -> None:
        await self._wire.write(data)

    async def ask(self, request: Frame, before: bytes = b"") -> int | None:
        """Send a frame once, and give the kind of its answer."""
        known = len(self.answers(request))
        await self.write(before + request.encode())
        on_the_wire = self.patience * (len(before) + len(request.payload)) / 2000
        await self.wait(lambda: self.answers(request)[known:], self.patience + on_the_wire)
        return next(iter(self.answers(request)[known:]), None)

    async def expect(self, request: Frame, kind: int, fault: str, before: bytes = b"") -> None:
        if await self.ask(request, before) != kind:
            raise Fault(fault)

    async def greet(self) -> Frame:
        """Start a new session, and give the device's description."""
        for _ in range(3):  # some boards restart when their port is opened
            self.session, self._number = 1 + secrets.randbelow(2**32 - 1), 0
            self.heard, self._owed = [], []
            if await self.ask(self.frame(frames.HELLO, bytes([frames.VERSION]))) == frames.ACK:
                break
        else:
            raise Fault("HELLO got no ACK; check the baud rate, the framing and the checksum")
        if not await self.wait(lambda: self.messages(frames.DESCRIPTION), 10 * self.patience):
            raise Fault("no DESCRIPTION followed the ACK of HELLO")
        return self.messages(frames.DESCRIPTION)[0]

    async def wait(self, condition: Callable[[], object], seconds: float | None = None) -> bool:
        """Keep the session going until the condition holds, or for so many seconds."""
        loop = asyncio.get_running_loop()
        deadline = loop.time() + (self.patience if seconds is None else seconds)
        ping_at = loop.time() + 2 * self.patience
        while True:
            self._news.clear()
            while self._owed:
                await self.write(self._owed.pop(0).encode())
            if (met := bool(condition())) or loop.time() >= deadline:
                return met
            if self.session and loop.time() >= ping_at:
                ping_at = loop.time() + self.patience
                await self.write(self.frame(frames.PING).encode())
            await wait(self._news, self.watch / 10)

    async def listen(self, seconds: float) -> None:
        await self.wait(lambda: False, seconds)

    def _receive(self, data: bytes) -> None:
        for frame in self._decoder.feed(data):
            if len(self.heard) < _MOST_HEARD:
                self.heard.append(frame)
            is_message = frame.kind not in (*_ANSWERS, frames.SOUND)
            if self.polite and is_message and frame.session == self.session:
                # A refused text stays on the device, for the host that will really show it.
                kind = frames.REFUSE if frame.kind == frames.TEXT else frames.ACK
                self._owed.append(frame.answer(kind))
            self._news.set()

    def _dropped(self, problem: str) -> None:
        self.problem = problem
