"""`lapel run` as systemd sees it. The test plays systemd's end of the notification socket."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing

import psutil
import pytest

from lapel.devices.journal import Journal
from lapel.ipc.client import SOCKET, ask
from lapel.service import systemd
from lapel_bridge.sim.modem import SimulatedModem
from tests.loop.bench import stock
from tests.support import until


@pytest.fixture
async def notifications(monkeypatch):
    """The notifications so far."""
    states, name = [], f"lapel-test-{os.getpid()}"
    monkeypatch.setenv("NOTIFY_SOCKET", f"@{name}")
    monkeypatch.setenv("WATCHDOG_USEC", "40000")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(f"\0{name}")
        loop = asyncio.get_running_loop()
        loop.add_reader(manager, lambda: states.append(manager.recv(100).decode()))
        yield states
        loop.remove_reader(manager)


@asynccontextmanager
async def service(*flags):
    command = (sys.executable, "-m", "lapel", "run", *flags)
    process = await asyncio.create_subprocess_exec(*command, stderr=subprocess.PIPE)
    try:
        yield process
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()


async def stops_cleanly(process, home, by=signal.SIGTERM):
    process.send_signal(by)
    log = (await process.communicate())[1].decode()
    assert process.returncode == 0 and "Traceback" not in log and "Warning" not in log, log
    assert not (home / SOCKET).exists()


async def test_it_is_ready_then_watched_and_a_text_cut_off_stays_uncertain(notifications, home):
    stock("local")
    async with (
        SimulatedModem(faults=["silence on send"]) as modem,
        service("--modem", f"at:{modem.port}") as process,
    ):
        await until(lambda: notifications.count("WATCHDOG=1") > 1, 90)
        assert notifications[0] == "READY=1"
        asking = asyncio.to_thread(ask, "hear", text="text Omar saying hello")
        asked = asyncio.gather(asking, return_exceptions=True)
        await until(lambda: modem.sent)
        process.terminate()
        await until(lambda: "STOPPING=1" in notifications)
        await stops_cleanly(process, home)  # a second signal does not cut the closing short
        await asked
    with closing(Journal(home)) as journal:
        (entry,) = journal.entries()
    assert (entry.outcome, entry.unreported, len(modem.sent)) == ("uncertain", True, 1)


async def test_it_stops_cleanly_while_it_is_still_importing(notifications, home):
    async with service("--modem", "sim") as process:
        maps = psutil.Process(process.pid).memory_maps
        await until(lambda: any("rapidfuzz" in each.path for each in maps()), 90)
        await stops_cleanly(process, home)


async def test_it_stops_cleanly_while_it_waits_for_a_silent_modem(notifications, home):
    async with (
        SimulatedModem(faults=["ignore always"]) as modem,
        service("--modem", f"at:{modem.port}?patience=20") as process,
    ):
        await until(lambda: any(line.startswith(">") for line in modem.wire), 90)
        await stops_cleanly(process, home, signal.SIGINT)
    assert "READY=1" not in notifications


@pytest.mark.parametrize(("closing", "status"), [("signals.exit_soon", 0), ("object", 1)])
def test_a_thread_that_never_ends_does_not_keep_it_from_stopping(closing, status):
    script = f"""if True:
        import signal, threading
        from lapel.service import signals
        signals.STOP_SECONDS = {0.01 if status else 60}
        threading.Thread(target=threading.Event().wait).start()
        signals.stop_on_signal({closing})
        signal.raise_signal(signal.SIGTERM)
    """
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=50)
    assert result.returncode == status
    assert (b"did not stop in time" in result.stderr) == bool(status)


async def test_the_watchdog_is_not_fed_while_the_recogniser_is_stuck(notifications):
    freed = threading.Event()
    with ThreadPoolExecutor(1) as recogniser:
        recogniser.submit(freed.wait, 30)
        feeding = asyncio.create_task(systemd.feed_watchdog(recogniser))
        await asyncio.sleep(0.1)  # ten feeds' worth
        starved = not notifications
        freed.set()
        await until(lambda: notifications.count("WATCHDOG=1") > 1)
        feeding.cancel()
    assert starved


@pytest.mark.parametrize("setting", ["WATCHDOG_PID=1", "WATCHDOG_USEC=", "WATCHDOG_USEC=soon"])
async def test_a_watchdog_that_is_not_ours_is_not_fed(notifications, monkeypatch, setting):
    monkeypatch.setenv(*setting.split("="))
    await asyncio.wait_for(systemd.feed_watchdog(None), 15)
    assert not notifications
