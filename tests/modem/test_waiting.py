import asyncio

import pytest

from lapel_bridge.errors import LinkError
from lapel_bridge.waiting import run_together


@pytest.mark.parametrize("steps", range(10))
async def test_a_stop_is_not_lost_when_a_job_fails_at_the_same_moment(steps):
    """Or closing a modem that has just been unplugged would never end."""
    unplugged = asyncio.Event()

    async def watch():
        await unplugged.wait()
        raise LinkError("unplugged")

    running = asyncio.create_task(run_together(watch(), asyncio.Event().wait()))
    await asyncio.sleep(0.001)
    unplugged.set()
    for _ in range(steps):
        await asyncio.sleep(0)
    stopped_in_time = running.cancel()
    with pytest.raises(asyncio.CancelledError if stopped_in_time else LinkError):
        await running
