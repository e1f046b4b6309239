"""A D-Bus of the test's own, so that nothing touches the machine's."""

import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from threading import Timer

from tests.support import program

CONFIG = """<busconfig>
  <type>session</type>
  <listen>unix:path={socket}</listen>
  <auth>EXTERNAL</auth>
  <policy context="default">
    <allow send_destination="*" eavesdrop="true"/>
    <allow eavesdrop="true"/>
    <allow own="*"/>
  </policy>
</busconfig>
"""

_daemons = {}


@contextmanager
def private_bus():
    """Run a dbus-daemon that can start no services, and give its address."""
    with tempfile.TemporaryDirectory(prefix="bus-") as folder:
        config = Path(folder, "bus.conf")
        config.write_text(CONFIG.format(socket=Path(folder, "socket")))
        command = [program("dbus-daemon"), f"--config-file={config}", "--nofork", "--print-address"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, text=True, **pipes) as daemon:
            try:
                address = daemon.stdout.readline().strip()
                assert address, "dbus-daemon did not start"
                _daemons[address] = daemon
                yield address
            finally:
                daemon.terminate()


@contextmanager
def held_up(address, seconds):
    """Pause a private bus's daemon, as a loaded machine may."""
    daemon = _daemons[address]
    daemon.send_signal(signal.SIGSTOP)
    waking = Timer(seconds, daemon.send_signal, [signal.SIGCONT])
    waking.start()
    try:
        yield
    finally:
        waking.join()
