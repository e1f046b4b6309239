"""Readiness and watchdog notifications for systemd. They do nothing without it."""

import asyncio
import os
import socket
from concurrent.futures import Executor
from contextlib import suppress

_FEEDS_PER_LIMIT = 4


def notify(state: str) -> None:
    if not (address := os.environ.get("NOTIFY_SOCKET")):
        return
    if address.startswith("@"):  # the abstract namespace
        address = f"\0{address[1:]}"
    with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.sendto(state.encode(), socket.MSG_DONTWAIT, address)


async def feed_watchdog(recogniser: Executor) -> None:
    """Only while the event loop, its thread pool and the recogniser's thread all respond."""
    microseconds, own = os.environ.get("WATCHDOG_USEC", ""), str(os.getpid())
    limit = int(microseconds) / 1e6 if microseconds.isdecimal() else 0
    if not limit or os.environ.get("WATCHDOG_PID", own) != own:
        return
    while True:
        for executor in (None, recogniser):
            await asyncio.get_running_loop().run_in_executor(executor, lambda: None)
        notify("WATCHDOG=1")
        await asyncio.sleep(limit / _FEEDS_PER_LIMIT)
