"""asyncio helpers."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any


async def wait(event: asyncio.Event, seconds: float | None) -> bool:
    """Whether the event was set in time."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()


async def run_together(*jobs: Coroutine[Any, Any, None]) -> None:
    """Run endless jobs concurrently. The first error cancels the rest, and is raised."""
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        # Not gather, which drops a cancellation that arrives together with a job's error.
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_EXCEPTION)
        for task in sorted(done, key=tasks.index):
            task.result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
