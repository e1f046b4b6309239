"""Work that may fail without stopping the loop: background tasks, and reporting their errors."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

from lapel.core.errors import LapelError

log = logging.getLogger(__name__)


def report(error: BaseException) -> str:
    """Log the error, and return a sentence for whoever asked."""
    if isinstance(error, LapelError):
        log.warning("%s", error)
        return str(error)
    # Its message may quote the user, so it is logged only when debugging.
    sentence = f"Lapel hit a fault of its own ({type(error).__name__}); --verbose shows where."
    log.error("%s", sentence)
    log.debug("The fault:", exc_info=error)
    return sentence


class BackgroundTasks:
    """Unlike in `asyncio.TaskGroup`, a task that fails does not cancel the rest."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    async def cancel_all(self) -> None:
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks)

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            report(error)
