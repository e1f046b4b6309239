"""One command at a time on a serial port, each matched with its own result."""

import asyncio
import re
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from time import monotonic

from lapel_bridge.errors import LinkError
from lapel_bridge.links.serial import SerialLink
from lapel_bridge.modem.at.lines import CALL_RESULTS, PROMPT, Framer, Line
from lapel_bridge.modem.options import Timing
from lapel_bridge.waiting import wait

ESCAPE = "\x1b"
_MARKER = "+CMEE"  # a query that works without a SIM, and whose answer is never a URC
_MAX_REPLY = 1024  # lines


class Unreachable(LinkError):
    """The command was not written, so it had no effect."""


class Unanswered(LinkError):
    """The command was written, and its effect is unknown."""


@dataclass(frozen=True)
class Reply:
    result: Line
    lines: list[Line]
    echoed: bool

    @property
    def ok(self) -> bool:
        return self.result.text == "OK"


@dataclass
class Exchange:
    """The lines that belong to the command in flight."""

    wants: Callable[[Line], bool]
    lines: deque[Line] = field(default_factory=lambda: deque(maxlen=_MAX_REPLY))
    wakeup: asyncio.Event = field(default_factory=asyncio.Event)
    broken: LinkError | None = None

    async def has_more(self, deadline: float) -> bool:
        if not self.lines and not self.broken:
            self.wakeup.clear()
            await wait(self.wakeup, deadline - monotonic())
        return bool(self.lines)

    async def next(self, deadline: float) -> Line | None:
        """None at the deadline, or sooner if woken with nothing to read."""
        if await self.has_more(deadline):
            return self.lines.popleft()
        if self.broken:
            raise Unanswered(str(self.broken))
        return None


@dataclass
class Channel:
    """Lines that answer no command go to `on_urc`, wherever they land.

    After a timeout the late result would answer the next command, so the channel is marked
    unsynced, and the next command first waits for a probe to be answered.
    """

    timing: Timing
    _on_urc: Callable[[Line], None]
    _on_lost: Callable[[LinkError], None]

    def __post_init__(self) -> None:
        self.path = ""
        self.busy_until = 0.0
        """Until then the modem may be busy sending a text, so missed probes do not count."""
        self._link: SerialLink | None = None
        self._framer = Framer()
        self._lock = asyncio.Lock()
        self._exchange: Exchange | None = None
        self._written = ""
        self._echoed = False
        self._synced = False
        self._probe_owed = False
        self._answers_marker = False
        self._stale_result_follows = False
        self._urgent = 0
        self.not_urgent = asyncio.Event()
        self.not_urgent.set()

    @property
    def is_open(self) -> bool:
        return self._link is not None

    async def open(self, path: str, baud: int) -> None:
        self._link = await SerialLink.open(path, baud, self._received, self._lost)
        self.path = path
        self._framer = Framer()
        self._synced = self._answers_marker = False

    def close(self) -> None:
        if self._link:
            self._link.close()
        self._link = None
        self.interrupt(LinkError("The modem's port is closed."))

    def interrupt(self, cause: LinkError) -> None:
        """Fail the command in flight, because no result will come."""
        self.mark_unsynced()
        self.busy_until = 0
        if self._exchange:
            self._exchange.broken = cause
            self._exchange.wakeup.set()

    def mark_unsynced(self) -> None:
        self._synced = False

    @contextmanager
    def urgent(self) -> Iterator[None]:
        """While this lasts no text starts, and one that awaits the network gives way."""
        self._urgent += 1
        self.not_urgent.clear()
        if self._exchange:
            self._exchange.wakeup.set()
        try:
            yield
        finally:
            self._urgent -= 1
            if not self._urgent:
                self.not_urgent.set()

    async def command(
        self, text: str, timeout: float | None = None, *, plain: bool = False
    ) -> Reply:
        """`plain` is for the few commands whose answer does not start with their name."""
        name = re.split(r"[=?]", text)[0].removeprefix("AT")
        places_call = text.startswith(("ATD", "ATA"))

        def ends(line: Line) -> bool:
            return line.final or (places_call and line.text in CALL_RESULTS)

        def wants(line: Line) -> bool:
            return ends(line) or line.name == name or (plain and ":" not in line.text)

        async with self.exclusive(wants) as exchange:
            await self.write(text + "\r")
            deadline = monotonic() + (timeout or self.timing.command)
            lines: list[Line] = []
            while monotonic() < deadline or exchange.lines:
                line = await exchange.next(deadline)
                if line and ends(line):
                    return Reply(line, lines, self._echoed)
                if line and len(lines) < _MAX_REPLY:
                    lines.append(line)
            raise Unanswered(self._silence())

    @asynccontextmanager
    async def exclusive(self, wants: Callable[[Line], bool]) -> AsyncIterator[Exchange]:
        """Take exclusive use of the port, after resynchronising. An exception marks it unsynced."""
        async with self._lock:
            try:
                await self._resync()
                self._exchange = Exchange(wants)
                yield self._exchange
            except BaseException:
                self.mark_unsynced()
                raise
            finally:
                left, self._exchange = self._exchange, None
                for line in left.lines if left else ():
                    self._handle_urc(line)

    async def write(self, text: str) -> None:
        if not self._link:
            raise Unreachable(f"The modem on {self.path} is disconnected.")
        self._written, self._echoed = text.strip(), False
        try:
            await self._link.write(text.encode("ascii"))
        except LinkError as error:
            raise Unanswered(str(error)) from error

    async def _resync(self) -> None:
        misses = 0
        while not self._synced:
            if misses == 3:
                raise Unreachable(self._silence())
            misses += monotonic() > self.busy_until
            try:
                self._synced = await self._probe(plain=misses == 3)
            except Unanswered as error:
                raise Unreachable(str(error)) from error
        self._probe_owed = False

    async def _probe(self, plain: bool) -> bool:
        """Leave any stale prompt, ask for the marker, and drain every result that is owed.

        The last try is a plain AT, for a modem that has no answer to the marker.
        """
        self._answers_marker &= not plain
        self._exchange = Exchange(lambda line: line.final or line.name == _MARKER)
        self._stale_result_follows = False
        first, self._probe_owed = not self._probe_owed, True
        await self.write(f"{ESCAPE}\rAT\r" if plain else f"{ESCAPE}\rAT{_MARKER}?\r")
        limit = deadline = monotonic() + self.timing.probe
        marked = answered = False
        while monotonic() < deadline:
            line = await self._exchange.next(deadline)
            if line and not line.final:
                marked = self._answers_marker = True
            elif line and marked and first:
                return True
            elif line and (marked or not self._answers_marker):
                answered = True
                deadline = min(monotonic(), limit) + self.timing.quiet
        return answered

    def _received(self, data: bytes) -> None:
        for line in self._framer.feed(data):
            if line.text == self._written:
                self._echoed = True
            elif line.final and self._stale_result_follows:
                self._stale_result_follows = False
            elif self._exchange and self._exchange.wants(line):
                self._exchange.lines.append(line)
                self._exchange.wakeup.set()
            else:
                # These only ever answer a command that we gave up on, and so does the next result.
                self._stale_result_follows |= line.name in (_MARKER, "+CMGS")
                self._handle_urc(line)

    def _handle_urc(self, line: Line) -> None:
        if line.text == PROMPT:  # whatever we wrote next would become the body of a text
            self.mark_unsynced()
        self._on_urc(line)

    def _lost(self, error: LinkError) -> None:
        self._link = None
        self.interrupt(error)
        self._on_lost(error)

    def _silence(self) -> str:
        return (
            f"The modem on {self.path} does not answer; "
            "check its power, the baud rate, and that this is its AT port."
        )
