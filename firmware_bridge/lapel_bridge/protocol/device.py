"""The wearable's end of the protocol. It does no I/O and reads no clock.

The reference firmware and the simulator both run this file, so it keeps to what MicroPython has.
"""

import json

from . import frames
from .frames import Decoder, Frame

TYPE_CHECKING = False  # MicroPython has no typing module
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Any

    Json = dict[str, Any]
    Finish = Callable[[Json], None]

_CALL_OVER = ("busy", "unanswered", "missed", "ended")
_BATCH_SIZE = 512  # bytes of cards in a frame: a button press never waits long behind one


class Device:
    """Subclass it with the hardware, then feed it bytes with `receive` and time with `tick`."""

    resend_ms = 500
    silence_ms = 10_000

    def __init__(self, write: "Callable[[bytes], object]", description: "Json") -> None:
        self._write = write
        self._description = description
        self._decoder = Decoder(description.get("max_payload", 1024))
        self._session = 0
        self._percent: int | None = None
        self._call: Json | None = None
        self._texts: list[bytes] = []
        self._clear_session()

    def _clear_session(self) -> None:
        """Reset the per-session state."""
        self._last_answer = Frame(frames.ACK, self._session, 0)
        self._outbox: list[tuple[int, bytes]] = []
        self._batches: Iterator[bytes] = iter(())
        self._unanswered: Frame | None = None
        self._sent = self._sounds = self._silent_ms = self._waited_ms = 0

    # What the hardware does. An exception tells the host that it was not done.

    def show(self, page: str) -> None:
        raise NotImplementedError

    def listen(self, on: bool) -> None:
        raise NotImplementedError

    def run(self, command: str, arguments: "Json", finish: "Finish") -> None:
        """Start an advertised command. Call `finish({"verdict": ...})` when it has an outcome."""
        raise NotImplementedError

    def connected(self) -> None:
        """A host has said hello: the time to push contacts."""

    def disconnected(self) -> None:
        """The host has gone: the time to blank the screen and stop the microphone."""

    # What the firmware reports

    def describe(self, description: "Json") -> None:
        """Tell the host that the commands, screen or microphone have changed."""
        self._description = description
        message: Json = {"version": frames.VERSION, "call": self._call}
        message.update(description)
        self._post(frames.DESCRIPTION, _pack(message))

    def button(self, pressed: bool) -> None:
        self._post(frames.BUTTON, bytes([pressed]))

    def tap(self) -> None:
        self._post(frames.TAP, b"")

    def battery(self, percent: int) -> None:
        self._percent = percent
        self._post(frames.BATTERY, bytes([percent]))

    def sound(self, samples: bytes) -> None:
        """Sound is never sent again: late, it would be of no use."""
        if self._session:
            self._sounds += 1
            self._send(Frame(frames.SOUND, self._session, self._sounds, samples))

    def call_changed(self, state: str, number: str = "", incoming: bool = False) -> None:
        call = {"state": state, "number": number, "incoming": incoming}
        self._call = None if state in _CALL_OVER else call
        self._post(frames.CALL, _pack(call))

    def text_received(self, sender: str, text: str, key: str) -> None:
        """The message is kept, and offered in each session, until a host has taken it."""
        payload = _pack({"sender": sender, "text": text, "key": key})
        self._texts.append(payload)
        self._post(frames.TEXT, payload)

    def push_contacts(self, cards: "Sequence[Json]") -> None:
        if self._session:
            self._batches = _batches(cards)
            self._send_next()

    # The link

    def start(self) -> None:
        """Call this at power-up, so that a host need not wait to find out about the reset."""
        self._send(Frame(frames.RESET, 0, 0))

    def end_session(self) -> None:
        if self._session:
            self._session = 0
            self._clear_session()
            self.disconnected()

    def receive(self, data: bytes) -> None:
        for frame in self._decoder.feed(data):
            if frame.kind == frames.HELLO and frame.session not in (0, self._session):
                self._begin_session(frame)
            elif self._session and frame.session == self._session:
                self._silent_ms = 0
                self._handle(frame)
            elif frame.kind != frames.RESET:
                # It may have been acted on before a reset, so it must not be acted on now.
                self._send(frame.answer(frames.RESET))

    def tick(self, elapsed_ms: int) -> None:
        if not self._session:
            return
        self._silent_ms += elapsed_ms
        self._waited_ms += elapsed_ms
        frame = self._unanswered
        transfer_ms = len(frame.payload) * self.resend_ms // 500 if frame else 0
        if self._silent_ms > self.silence_ms + transfer_ms:
            self.end_session()
        elif frame and self._waited_ms > self.resend_ms + transfer_ms:
            self._waited_ms = 0
            self._send(frame)

    def _begin_session(self, hello: Frame) -> None:
        self.end_session()
        self._session = hello.session
        self._answer(hello, frames.ACK)
        self.describe(self._description)
        if self._percent is not None:
            self.battery(self._percent)
        for text in self._texts:
            self._post(frames.TEXT, text)
        self.connected()

    def _handle(self, frame: Frame) -> None:
        if frame.kind == frames.RESET:
            self.end_session()
        elif frame.kind in (frames.ACK, frames.REFUSE):
            self._answered(frame)
        elif frame.number == self._last_answer.number:
            self._send(self._last_answer)
        elif frame.number > self._last_answer.number:
            try:
                invocation = self._execute(frame)
            except Exception:
                self._answer(frame, frames.REFUSE)
                return
            self._answer(frame, frames.ACK)
            if invocation:
                self._invoke(frame, *invocation)

    def _execute(self, request: Frame) -> "tuple[str, Json] | None":
        """Run a quick request. A command may be slow, so it is returned, to run after the ACK."""
        if request.kind == frames.INVOKE:
            invocation = json.loads(request.payload.decode())
            return invocation["command"], invocation["arguments"]
        if request.kind == frames.SHOW:
            self.show(request.payload.decode())
        elif request.kind == frames.LISTEN:
            self.listen(bool(request.payload[0]))
        elif request.kind != frames.PING:
            raise NotImplementedError
        return None

    def _invoke(self, request: Frame, command: str, arguments: "Json") -> None:
        def finish(result: "Json") -> None:
            if request.session == self._session:
                message = {"invocation": request.number}
                message.update(result)
                self._post(frames.RESULT, _pack(message))

        if all(known["name"] != command for known in self._description.get("commands", ())):
            finish({"verdict": "failed", "reason": "unsupported"})
            return
        try:
            self.run(command, arguments, finish)
        except Exception:
            finish({"verdict": "uncertain"})  # there is no telling how far it got

    def _answer(self, request: Frame, kind: int) -> None:
        self._last_answer = request.answer(kind)
        self._send(self._last_answer)

    def _answered(self, answer: Frame) -> None:
        sent = self._unanswered
        if sent is None or sent.number != answer.number:
            return
        if sent.kind == frames.TEXT and answer.kind == frames.ACK:
            self._texts.remove(sent.payload)
        self._unanswered = None
        self._send_next()

    def _post(self, kind: int, payload: bytes) -> None:
        if self._session:
            self._outbox.append((kind, payload))
            self._send_next()

    def _send_next(self) -> None:
        if self._unanswered:
            return
        if not self._outbox:
            for batch in self._batches:
                self._outbox.append((frames.CONTACTS, batch))
                break
        if self._outbox:
            kind, payload = self._outbox.pop(0)
            self._sent += 1
            self._waited_ms = 0
            self._unanswered = Frame(kind, self._session, self._sent, payload)
            self._send(self._unanswered)

    def _send(self, frame: Frame) -> None:
        self._write(frame.encode())


def _pack(message: "Json") -> bytes:
    payload = json.dumps(message, separators=(",", ":")).encode()
    if len(payload) > frames.MAX_PAYLOAD:
        raise ValueError("too large for a frame")
    return payload


def _batches(cards: "Sequence[Json]") -> "Iterator[bytes]":
    first = size = 0
    batch: list[Json] = []
    for card in cards:
        if size > _BATCH_SIZE:
            yield _pack({"first": first, "total": len(cards), "contacts": batch})
            first, size, batch = first + len(batch), 0, []
        batch.append(card)
        size += len(json.dumps(card))
    yield _pack({"first": first, "total": len(cards), "contacts": batch})
