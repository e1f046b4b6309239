"""Handles SIGTERM and SIGINT. It is imported first, so it must stay quick to import."""

import os
import signal
import sys
import threading
from collections.abc import Callable

STOP_SECONDS = 20
"""For closing everything in good order. The systemd unit waits longer."""
_GRACE_SECONDS = 1

_SIGNALS = (signal.SIGTERM, signal.SIGINT)


def exit_on_signal() -> None:
    """For the time in which nothing is open yet."""
    for each in _SIGNALS:
        signal.signal(each, lambda *_: os._exit(0))


def stop_on_signal(stop: Callable[[], object]) -> None:
    """Call `stop` once. If stopping hangs, exit anyway: the journal is already written."""

    def handle(*_: object) -> None:
        _ignore_signals()
        _exit_after(STOP_SECONDS, 1, "Lapel did not stop in time; see 'lapel history'.\n")
        stop()

    for each in _SIGNALS:
        signal.signal(each, handle)


def exit_soon() -> None:
    """All is closed, but Python would still wait for a thread that is loading or downloading."""
    _exit_after(_GRACE_SECONDS, 0)


def _ignore_signals() -> None:
    for each in _SIGNALS:
        signal.signal(each, signal.SIG_IGN)


def _exit_after(seconds: float, status: int, message: str = "") -> None:
    def leave() -> None:
        try:
            os.write(sys.stderr.fileno(), message.encode())
        finally:
            os._exit(status)

    timer = threading.Timer(seconds, leave)
    timer.daemon = True
    timer.start()
