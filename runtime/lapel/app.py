"""The loop, as a program embeds it."""

from __future__ import annotations

import asyncio
import fcntl
import importlib
import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from lapel.config.settings import Config
from lapel.core.errors import LapelError
from lapel.core.files import default_home, private_file, private_folder
from lapel.core.replies import Reply
from lapel.core.response import Response
from lapel.core.turn import Turn
from lapel.dialogue.context import DialogueContext
from lapel.dialogue.conversation import Conversation
from lapel.gateway import running as gateway
from lapel.ipc.local_socket import serving
from lapel.loop import wiring
from lapel.loop.device_session import DeviceSession
from lapel.loop.services import Services, Subscriber
from lapel.output.delivery import Delivery
from lapel_bridge.outcome import Outcome

if TYPE_CHECKING:
    from lapel.speech.tts.voice import Voice
    from lapel.speech.wav import Samples

FINISH_SECONDS = 3
"""How long a stopping loop waits for an action in flight."""

log = logging.getLogger(__name__)


class Lapel:
    """The whole runtime, as an async context manager that owns the configured hardware.

    Where a method takes `device`, it may be left out when only one is configured.
    """

    def __init__(
        self,
        config: Config,
        *,
        home: Path | None = None,
        may_reach: Callable[[str], bool] | None = None,
    ) -> None:
        """`may_reach` is asked before any number is called or texted, emergency ones too."""
        self._board = Services(config, private_folder(home or default_home()), may_reach)
        self._closing = AsyncExitStack()

    async def __aenter__(self) -> Self:
        board = self._board
        async with AsyncExitStack() as closing:
            closing.enter_context(_alone_in(board.home))
            closing.push_async_callback(board.close)
            await board.skills.open()
            stations = [wiring.plan(board, *each) for each in board.config.devices.items()]
            # First, so that it does not share a small board with the voice while they load.
            for stt in {each.config.stt for each in stations if each.config.microphone}:
                await board.recogniser(stt)
            voices: dict[str, Voice] = {}
            for station in stations:
                await wiring.wire(station, closing, voices)
            closing.push_async_callback(self._wind_down)
            await closing.enter_async_context(serving(self, board.home))
            await gateway.start(board, closing)
            for station in stations:
                for note in wiring.advice(station):
                    log.warning("%s", note)
                    board.emit("notice", station.device.id, text=note)
            self._closing = closing.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._closing.aclose()

    @property
    def board(self) -> Services:
        """The loop's inner parts, for the demo and the rig. They may change in any release."""
        return self._board

    async def warm_up(self) -> None:
        """Load now what the first request would otherwise wait for."""
        board = self._board
        for stt in {station.config.stt for station in board.stations.values()}:
            await board.recogniser(stt)
        for station in board.stations.values():
            board.spawn(self._prepare(station))
        board.spawn(asyncio.to_thread(importlib.import_module, "jsonschema"))

    def subscribe(self, subscriber: Subscriber) -> Callable[[], None]:
        """Have `subscriber` called with each event. Returns the function that ends this."""
        self._board.subscribers.append(subscriber)
        return lambda: self._board.subscribers.remove(subscriber)

    async def hear(self, text: str, device: str | None = None) -> Turn:
        """Take a request as text. Returns once its actions have an outcome."""
        if station := self._origin(device):
            return await station.turn(text)
        return Turn(None, **vars(_without_origin(text)))

    async def hear_audio(self, audio: Samples | Path, device: str | None = None) -> Turn:
        """Take one whole utterance: a WAV file, or mono float32 samples at 16 kHz."""
        from lapel.speech.wav import read_wav

        station = self._station(device)
        return await station.turn(
            await asyncio.to_thread(read_wav, audio) if isinstance(audio, Path) else audio
        )

    async def presented(self, device: str | None = None) -> bool:
        """Wait until the last turn's reply has been spoken or shown whole, or cannot be."""
        presentation = self._station(device).presentation
        return presentation is None or await presentation.reached()

    async def reply(self, reply: Reply, device: str | None = None) -> Delivery:
        """Present a reply of your own, and return what became of it."""
        return await self._station(device).tell(reply)

    def devices(self, origin: str | None = None) -> list[dict[str, Any]]:
        station = self._origin(origin)
        return self._board.registry.list(station.device.id if station else None)

    def describe(self, device: str | None = None) -> dict[str, Any]:
        return self._board.registry.describe(self._station(device).device.id)

    async def invoke(
        self,
        command: str,
        arguments: Mapping[str, Any],
        device: str | None = None,
        *,
        key: str | None = None,
    ) -> Outcome:
        """Run one of a device's commands. With an idempotency `key`, at most once ever."""
        device_id = self._station(device).device.id
        return await self._board.registry.invoke(device_id, command, arguments, key)

    def _origin(self, device: str | None) -> DeviceSession | None:
        configured = list(self._board.config.devices)
        if device is None and len(configured) != 1:
            return None
        return self._board.station(configured[0] if device is None else device)

    def _station(self, device: str | None) -> DeviceSession:
        if station := self._origin(device):
            return station
        choices = ", ".join(self._board.stations)
        raise LapelError(f"That is unavailable without a device; name one of: {choices}.")

    async def _prepare(self, station: DeviceSession) -> None:
        recogniser = await self._board.recogniser(station.config.stt)
        loop = asyncio.get_running_loop()
        book = station.names_to_hear
        await asyncio.to_thread(book.knows, "first search")  # loads the phonemiser
        await loop.run_in_executor(self._board.worker, recogniser.prepare, book)

    async def _wind_down(self) -> None:
        board = self._board
        await asyncio.gather(*(each.finish(FINISH_SECONDS) for each in board.stations.values()))
        await board.registry.close(FINISH_SECONDS / 3)
        await board.stop_tasks()


def _without_origin(text: str) -> Response:
    """With no device there is nothing to act on, so every effect goes unperformed."""
    turning = Conversation().read(text, DialogueContext(None))
    try:
        while True:
            next(turning)
    except StopIteration as stop:
        response: Response = stop.value
        return response


@contextmanager
def _alone_in(home: Path) -> Iterator[None]:
    """Two loops on one journal could each act on the same request."""
    with private_file(home / "loop.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise LapelError(
                f"Another Lapel loop is already running on the state folder {home}; "
                "stop it first, or give this one its own LAPEL_HOME."
            ) from error
        yield
