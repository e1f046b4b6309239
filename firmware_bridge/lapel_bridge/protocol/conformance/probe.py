"""A raw host that sends what a check tells it to, and records every frame that it receives."""

import asyncio
import secrets
from collections.abc import Callable

from lapel_bridge.errors import LinkError
from lapel_bridge.protocol import frames
from lapel_bridge.protocol.frames import Decoder, Frame
from lapel_bridge.protocol.transport import Transport
from lapel_bridge.waiting import wait

_ANSWERS = (frames.ACK, frames.REFUSE, frames.RESET)
_MAX_RECEIVED = 50_000


class Fault(Exception):
    """What the device did wrong, as a clause."""


class Probe:
    def __init__(self, transport: Transport, timeout: float, watch: float) -> None:
        self.timeout = timeout
        """Seconds to wait for what must happen."""
        self.watch = watch
        """Seconds to watch for what must not."""
        self.session = 0
        self.received: list[Frame] = []
        """Every frame since the last hello, repeats included."""
        self.acknowledging = True
        """Whether the device's messages are acknowledged."""
        self.problem = ""
        """Why the transport last went down."""
        self.write = transport.write
        self._transport = transport
        self._decoder = Decoder()
        self._number = 0
        self._pending_answers: list[Frame] = []
        self._activity = asyncio.Event()
        transport.on_data = self._receive
        transport.on_down = self._dropped

    def frame(self, kind: int, payload: bytes = b"") -> Frame:
        """The next frame of this session."""
        self._number += 1
        return Frame(kind, self.session, self._number, payload)

    def messages(self, kind: int) -> list[Frame]:
        """The device's messages of one kind, without repeats."""
        ours = (frame for frame in self.received if frame.session == self.session)
        return list({frame.number: frame for frame in ours if frame.kind == kind}.values())

    def answers(self, request: Frame) -> list[int]:
        return [
            frame.kind
            for frame in self.received
            if frame.kind in _ANSWERS
            and (frame.session, frame.number) == (request.session, request.number)
        ]

    async def connect(self, seconds: float) -> None:
        await self._transport.open()
        if not await self.wait(lambda: self._transport.up.is_set() or self.problem, seconds):
            raise LinkError(f"Nothing connects on {self._transport.name}; switch the wearable on.")
        if self.problem:
            raise LinkError(self.problem)

    async def ask(self, request: Frame, before: bytes = b"") -> int | None:
        """Send a frame once, and give the kind of its answer."""
        known = len(self.answers(request))
        await self.write(before + request.encode())
        transfer_time = self.timeout * (len(before) + len(request.payload)) / 2000
        await self.wait(lambda: self.answers(request)[known:], self.timeout + transfer_time)
        return next(iter(self.answers(request)[known:]), None)

    async def expect(self, request: Frame, kind: int, fault: str) -> None:
        if await self.ask(request) != kind:
            raise Fault(fault)

    async def greet(self) -> Frame:
        """Start a new session, and give the device's description."""
        for _ in range(3):  # some boards restart when their port is opened
            self.session, self._number = 1 + secrets.randbelow(2**32 - 1), 0
            self.received, self._pending_answers = [], []
            if await self.ask(self.frame(frames.HELLO, bytes([frames.VERSION]))) == frames.ACK:
                break
        else:
            raise Fault("HELLO got no ACK; check the baud rate, the framing and the checksum")
        if not await self.wait(lambda: self.messages(frames.DESCRIPTION), 10 * self.timeout):
            raise Fault("no DESCRIPTION followed the ACK of HELLO")
        return self.messages(frames.DESCRIPTION)[0]

    async def wait(self, condition: Callable[[], object], seconds: float | None = None) -> bool:
        """Keep the session going until the condition holds, or for so many seconds."""
        loop = asyncio.get_running_loop()
        deadline = loop.time() + (self.timeout if seconds is None else seconds)
        ping_at = loop.time() + 2 * self.timeout
        while True:
            self._activity.clear()
            while self._pending_answers:
                await self.write(self._pending_answers.pop(0).encode())
            if (met := bool(condition())) or loop.time() >= deadline:
                return met
            if self.session and loop.time() >= ping_at:
                ping_at = loop.time() + self.timeout
                await self.write(self.frame(frames.PING).encode())
            await wait(self._activity, self.watch / 10)

    async def listen(self, seconds: float) -> None:
        await self.wait(lambda: False, seconds)

    def _receive(self, data: bytes) -> None:
        for frame in self._decoder.feed(data):
            if len(self.received) < _MAX_RECEIVED:
                self.received.append(frame)
            is_message = frame.kind not in (*_ANSWERS, frames.SOUND)
            if self.acknowledging and is_message and frame.session == self.session:
                # A refused text stays on the device, for the host that will really show it.
                kind = frames.REFUSE if frame.kind == frames.TEXT else frames.ACK
                self._pending_answers.append(frame.answer(kind))
            self._activity.set()

    def _dropped(self, problem: str) -> None:
        self.problem = problem
