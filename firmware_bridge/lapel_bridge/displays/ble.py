"""The base of the Bluetooth displays: one writer, heartbeats, and a redraw after each drop."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import ClassVar, NoReturn

from lapel_bridge.displays.text import Limits, truncation_error
from lapel_bridge.errors import LinkError
from lapel_bridge.links.ble import BleLink, Connection, DeviceFilter, DeviceKind, Timing
from lapel_bridge.reports import Battery, Button, Event, Linked, Listener, Sound
from lapel_bridge.waiting import wait
from lapel_bridge.wearable import Wearable

log = logging.getLogger(__name__)

Defer = Callable[[Callable[[], Awaitable[None]]], None]
"""Queues one of a driver's methods, for a notification that calls for a write."""


class Driver(ABC):
    """One model's protocol, for the life of one connection. Its methods never overlap."""

    kind: ClassVar[DeviceKind]
    limits: ClassVar[Limits]
    has_microphone: ClassVar[bool] = False

    def __init__(self, connections: Sequence[Connection], emit: Listener, defer: Defer) -> None:
        self.connections = connections
        self.connection = connections[-1]
        """The only connection, or the right arm's."""
        self.emit = emit
        self.defer = defer

    @classmethod  # noqa: B027
    def check_microphone(cls) -> None:
        """Raise `LapelError` if the board lacks what it takes to decode the sound."""

    @abstractmethod
    async def start(self) -> None:
        """Called first: set up the driver's state, subscribe, and initialise the device."""

    @abstractmethod
    async def draw(self, page: str) -> None:
        """`page` is within `limits`, may be empty, and has no controls but line breaks."""

    async def heartbeat(self) -> None: ...  # noqa: B027

    async def set_microphone(self, on: bool) -> None: ...  # noqa: B027

    async def ring(self, caller: str) -> None: ...  # noqa: B027

    def click(self) -> None:
        self.emit(Button(True))
        self.emit(Button(False))

    async def settle(self) -> None:
        await asyncio.sleep(self.connection.timing.settle)


_Step = Callable[[Driver], Awaitable[None]]


class BleDisplay(Wearable):
    """One task does all the writing, so a cancelled caller never leaves half a page."""

    def __init__(
        self, driver: type[Driver], target: DeviceFilter, timing: Timing | None = None
    ) -> None:
        self.has_microphone = driver.has_microphone
        self._driver = driver
        self._link = BleLink(driver.kind, target, timing)
        self._listener: Listener | None = None
        self._steps: deque[tuple[_Step, asyncio.Future[LinkError | None]]] = deque()
        self._work = asyncio.Event()
        self._page = ""
        self._caller = ""
        self._listening = False
        self._held = False
        self._battery: Battery | None = None

    async def open(self, listener: Listener) -> None:
        await self._link.start(self._session, self._linked)
        self._listener = listener

    async def close(self) -> None:
        if self._link.state == Linked(True):
            with suppress(LinkError, TimeoutError):
                async with asyncio.timeout(self._link.timing.answer):
                    await self._switch_all_off()
        self._listener = None
        await self._link.stop()
        self._fail_pending(self._closed())

    async def show(self, page: str) -> None:
        page, whole = self._driver.limits.fit(page)
        self._page = page
        await self._run(lambda driver: driver.draw(page))
        if not whole:
            raise truncation_error(self._link.kind.title)

    async def ring(self, caller: str) -> None:
        self._caller = caller = self._driver.limits.fit(caller)[0]
        await self._run(lambda driver: driver.ring(caller))

    async def set_microphone(self, on: bool) -> None:
        if not self.has_microphone:
            await super().set_microphone(on)
        if on:
            self._driver.check_microphone()
        self._listening = on
        if self._link.state == Linked(True):
            with suppress(LinkError):  # applied on the next connection
                await self._run(lambda driver: driver.set_microphone(on))

    async def _switch_all_off(self) -> None:
        if self._listening:
            await self.set_microphone(False)
        if self._caller:
            await self.ring("")
        if self._page:
            await self.show("")

    async def _run(self, step: _Step) -> None:
        """Wait for the first attempt to connect, but never for a device known to be away."""
        state = self._link.state
        if self._listener is None:
            raise self._closed()
        if state and not state.up:
            raise LinkError(state.problem)
        try:
            async with asyncio.timeout(self._link.timing.show):
                error = await self._queue(step)
        except TimeoutError:
            error = LinkError(f"The {self._link.kind.title} is slow to answer; move it closer.")
        if error:
            raise error

    def _queue(self, step: _Step) -> asyncio.Future[LinkError | None]:
        done: asyncio.Future[LinkError | None] = asyncio.get_running_loop().create_future()
        self._steps.append((step, done))
        self._work.set()
        return done

    def _defer(self, method: Callable[[], Awaitable[None]]) -> None:
        if self._link.state == Linked(True):
            self._queue(lambda driver: method())

    async def _session(self, connections: Sequence[Connection]) -> NoReturn:
        driver = self._driver(connections, self._emit, self._defer)
        await driver.start()
        await self._restore_state(driver)
        self._link.ready()
        clock, interval = asyncio.get_running_loop().time, self._link.timing.heartbeat
        next_beat = clock() + interval
        while True:
            if clock() >= next_beat:
                await driver.heartbeat()
                next_beat = clock() + interval
            if self._steps:
                step, done = self._steps[0]
                await step(driver)
                self._steps.popleft()
                if not done.done():
                    done.set_result(None)
            else:
                self._work.clear()
                await wait(self._work, next_beat - clock())

    async def _restore_state(self, driver: Driver) -> None:
        """Bring a new connection up to date, with whatever changes meanwhile too."""
        page: str | None = None
        caller, listening = "", False
        while True:
            # Steps wait only on the first connection, and then bring the page themselves.
            if page != self._page and not self._steps:
                await driver.draw(page := self._page)
            elif caller != self._caller and not self._steps:
                await driver.ring(caller := self._caller)
            elif listening != self._listening:
                await driver.set_microphone(listening := self._listening)
            else:
                return

    def _linked(self, state: Linked) -> None:
        if not state.up:
            self._fail_pending(LinkError(state.problem))
            if self._held:
                self._emit(Button(False))
        self._emit(state)

    def _emit(self, event: Event) -> None:
        match event:
            case Sound() if not self._listening:
                return
            case Battery(percent) if event == self._battery or not 0 <= percent <= 100:
                return
            case Battery():
                self._battery = event
            case Button(pressed):
                if pressed == self._held:
                    return
                self._held = pressed
        try:
            if self._listener:
                self._listener(event)
        except Exception:
            log.exception("A listener failed")

    def _fail_pending(self, error: LinkError) -> None:
        while self._steps:
            _, done = self._steps.popleft()
            if not done.done():
                done.set_result(LinkError(*error.args))

    def _closed(self) -> LinkError:
        return LinkError(f"The {self._link.kind.title} is not open; open it first.")
