"""The host's side of one session: from a hello until either end loses track of the other."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from lapel_bridge.errors import LinkError
from lapel_bridge.protocol import frames
from lapel_bridge.protocol.frames import Decoder, Frame

_TRIES = 5
_BYTES_PER_WAIT = 400  # what a 9,600 baud line carries between two tries


@dataclass(frozen=True)
class Timing:
    """In seconds."""

    answer: float = 2.0
    """How long a device may leave a frame unanswered, besides the time on the wire."""
    heartbeat: float = 2.0
    retry: float = 0.25
    """The pause before a new session."""


class NotSent(LinkError):
    """The session was over before any of the frame was written."""


@dataclass
class Session:
    """Frames never outlive their session, so a device that has reset is never asked again."""

    _name: str
    _write: Callable[[bytes], Awaitable[None]]
    _on_message: Callable[[Frame], bool]
    """Gets each of the device's messages once, and says whether to accept it."""
    _timing: Timing

    def __post_init__(self) -> None:
        self._id = 1 + secrets.randbelow(2**32 - 1)
        self._decoder = Decoder()
        self._lock = asyncio.Lock()
        self._sent = 0
        self._greeted = False
        self._answer: asyncio.Future[bool] | None = None
        self._last_answer = Frame(frames.ACK, self._id, 0)
        self._answer_due = asyncio.Event()
        self.ended: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        """Why it ended, as a sentence for the user."""

    def end(self, problem: str) -> None:
        if not self.ended.done():
            self.ended.set_result(problem)

    def reset_frame(self) -> bytes:
        return Frame(frames.RESET, self._id, 0).encode()

    async def request(
        self, kind: int, payload: bytes = b"", numbered: Callable[[int], None] | None = None
    ) -> bool:
        """Send a frame until it is answered, and say whether it was accepted.

        `numbered` is told the frame's number just before it first goes out.
        """
        async with self._lock:
            if self.ended.done():
                raise NotSent(self.ended.result())
            self._sent += 1
            answer: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
            self._answer = answer
            if numbered:
                numbered(self._sent)
            data = Frame(kind, self._id, self._sent, payload).encode()
            # A second hello could reopen this session on a device that reset after the first.
            tries = 1 if kind == frames.HELLO else _TRIES
            for _ in range(tries):
                await self._send(data)
                await self._wait(answer, self._timing.answer / max(tries, 2), len(data))
                if answer.done():
                    return answer.result()
                if self.ended.done():
                    break
            self.end(
                f"The wearable on {self._name} does not answer; check that it runs the bridge "
                "firmware and, on a serial line, that both ends use the same baud rate."
            )
            raise LinkError(self.ended.result())

    async def send_answers(self) -> None:
        """Runs for as long as the session does."""
        while True:
            await self._answer_due.wait()
            self._answer_due.clear()
            await self._send(self._last_answer.encode())

    def receive(self, data: bytes) -> None:
        for frame in self._decoder.feed(data):
            if self.ended.done():
                return
            if frame.kind == frames.RESET and frame.session in (0, self._id):
                self.end(f"The wearable on {self._name} has restarted; wait for it to reconnect.")
            elif frame.session != self._id:
                continue
            elif frame.kind in (frames.ACK, frames.REFUSE):
                self._answered(frame)
            elif self._greeted:
                self._message(frame)

    def _answered(self, frame: Frame) -> None:
        if self._answer and not self._answer.done() and frame.number == self._sent:
            self._greeted = True
            self._answer.set_result(frame.kind == frames.ACK)

    def _message(self, frame: Frame) -> None:
        if frame.kind == frames.SOUND:
            self._on_message(frame)
            return
        if frame.number > self._last_answer.number:
            accepted = self._on_message(frame)
            self._last_answer = frame.answer(frames.ACK if accepted else frames.REFUSE)
        self._answer_due.set()

    async def _send(self, data: bytes) -> None:
        try:
            await self._write(data)
        except LinkError as error:
            self.end(str(error))
            raise

    async def _wait(self, answer: asyncio.Future[bool], seconds: float, size: int) -> None:
        """Wait longer for a large frame, and while the answer may be queued behind one."""
        per_byte = seconds / _BYTES_PER_WAIT
        wait = seconds + size * per_byte
        while wait > 0:
            before = self._decoder.waiting
            either: list[asyncio.Future[bool] | asyncio.Future[str]] = [answer, self.ended]
            done, _ = await asyncio.wait(either, timeout=wait, return_when="FIRST_COMPLETED")
            if done:
                return
            wait = min(seconds, (self._decoder.waiting - before) * per_byte)
