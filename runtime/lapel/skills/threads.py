"""Runs third-party code where it can neither stall the loop nor keep the process alive."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Crashed(Exception):
    """Wraps whatever was raised, even `SystemExit`, which would stop the loop itself."""


def run_in_thread(work: Callable[[], T]) -> Future[T]:
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, name="skill", daemon=True).start()
    return future


class _DaemonExecutor(ThreadPoolExecutor):
    """For a handler's `asyncio.to_thread`: the usual pool's threads are waited for at exit."""

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return run_in_thread(lambda: fn(*args, **kwargs))


class Job(Generic[T]):
    """A coroutine on a thread and an event loop of its own."""

    def __init__(self, work: Callable[[], Awaitable[T]]) -> None:
        self._cancelled: Future[None] = Future()
        self._outcome: Future[T] = Future()
        self._outcome.set_running_or_notify_cancel()
        self._thread = run_in_thread(lambda: asyncio.run(self._run(work)))

    @property
    def stuck(self) -> bool:
        """It was cancelled, but still holds its thread."""
        return self._cancelled.done() and self.running

    @property
    def running(self) -> bool:
        return not self._thread.done()

    async def result(self, time_limit: asyncio.Timeout) -> T:
        """Raises `TimeoutError` or `Crashed`."""
        try:
            async with time_limit:
                return await asyncio.wrap_future(self._outcome)
        finally:
            if not self._outcome.done():
                self._cancelled.set_result(None)

    async def _run(self, work: Callable[[], Awaitable[T]]) -> None:
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        assert task

        def cancel(_: object) -> None:
            with suppress(RuntimeError):  # it has just ended by itself
                loop.call_soon_threadsafe(task.cancel)

        loop.set_default_executor(_DaemonExecutor())
        self._cancelled.add_done_callback(cancel)
        try:
            self._outcome.set_result(await work())
        except BaseException as error:
            crashed = Crashed(type(error).__name__)
            crashed.__cause__ = error
            self._outcome.set_exception(crashed)
