"""What all the devices of one loop share."""

from __future__ import annotations

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lapel.config.settings import Config
from lapel.contacts.store import ContactStore
from lapel.core.errors import LapelError
from lapel.devices.journal import Journal
from lapel.devices.registry import Registry
from lapel.dialogue.context import DeviceView
from lapel.loop.display_preferences import DisplayPreferences
from lapel.skills.dispatcher import SkillDispatcher

if TYPE_CHECKING:
    from lapel.loop.device_session import DeviceSession
    from lapel.speech.recognition import Recogniser

Subscriber = Callable[[dict[str, Any]], None]

log = logging.getLogger(__name__)


class Services:
    def __init__(
        self, config: Config, home: Path, may_reach: Callable[[str], bool] | None = None
    ) -> None:
        self.config = config
        self.home = home
        self.journal = Journal(home)
        self.registry = Registry(self.journal, may_reach)
        self.habits = DisplayPreferences(home)
        self.skills = SkillDispatcher(self)
        self.stations: dict[str, DeviceSession] = {}
        self.departed: deque[tuple[str, DeviceView]] = deque(maxlen=64)
        """Devices that have left, each with its owner."""
        self.subscribers: list[Subscriber] = []
        self.worker = ThreadPoolExecutor(1, "recogniser")
        """Recognition gets one core, however many devices there are."""
        self._recognisers: dict[str, asyncio.Future[Recogniser]] = {}
        self._tasks: set[asyncio.Task[Any]] = set()

    @cached_property
    def empty_book(self) -> ContactStore:
        return ContactStore(self.home / "spare", "empty")

    def station(self, device_id: str) -> DeviceSession:
        return self.stations[self.registry.device(device_id).id]

    def emit(self, event: str, device: str, /, **fields: Any) -> None:
        for subscriber in list(self.subscribers):
            try:
                subscriber({"event": event, "device": device, **fields})
            except Exception as error:
                log.error("A subscriber failed with %s.", type(error).__name__)

    async def recogniser(self, stt: str) -> Recogniser:
        if stt not in self._recognisers:
            loop = asyncio.get_running_loop()
            self._recognisers[stt] = loop.run_in_executor(self.worker, _open_recogniser, stt)
        return await asyncio.shield(self._recognisers[stt])

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        """Run `work` in the background until it ends or the loop stops."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)
        return task

    async def stop_tasks(self) -> None:
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks)

    async def close(self) -> None:
        await self.stop_tasks()
        await self.skills.close()
        await asyncio.to_thread(self.worker.shutdown, cancel_futures=True)
        self.journal.close()

    def _reap(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            report(error)


def report(error: BaseException) -> str:
    """Log an error that the loop outlives, and return a sentence for whoever asked."""
    if isinstance(error, LapelError):
        log.warning("%s", error)
        return str(error)
    # Its message may quote the user, so it is logged only when debugging.
    sentence = f"Lapel hit a fault of its own ({type(error).__name__}); --verbose shows where."
    log.error("%s", sentence)
    log.debug("The fault:", exc_info=error)
    return sentence


def _open_recogniser(stt: str) -> Recogniser:
    from lapel.speech.recognition import open_recogniser

    return open_recogniser(stt)
