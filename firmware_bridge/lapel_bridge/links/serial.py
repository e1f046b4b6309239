"""A non-blocking serial port on the event loop."""

import asyncio
import errno
import fcntl
import os
import termios
from collections.abc import Callable
from contextlib import suppress
from typing import Self

import serial

from lapel_bridge.errors import LinkError
from lapel_bridge.links.trace import trace
from lapel_bridge.waiting import wait

_TIOCGEXCL = 0x80045440  # the termios module lacks it
_READ_SIZE = 4096

OnData = Callable[[bytes], None]
OnLost = Callable[[LinkError], None]
"""Called once, and not by `close`."""


class PortLocked(LinkError):
    """Another loop, or another device of this one, has the port."""


class SerialLink:
    def __init__(self, port: serial.Serial, on_data: OnData, on_lost: OnLost) -> None:
        self.path = str(port.port)
        self._port = port
        self._fd = port.fileno()
        self._on_data = on_data
        self._on_lost = on_lost
        self._loop = asyncio.get_running_loop()
        self._writing = asyncio.Lock()
        self._writable = asyncio.Event()
        self._stalled = False
        self._loop.add_reader(self._fd, self._read)

    @classmethod
    async def open(cls, path: str, baud: int, on_data: OnData, on_lost: OnLost) -> Self:
        """Take the port for this process alone."""
        opening = asyncio.get_running_loop().run_in_executor(None, _open, str(path), baud)
        try:
            return cls(await asyncio.shield(opening), on_data, on_lost)
        except asyncio.CancelledError:
            # The thread cannot be stopped, and would leave the port locked.
            opening.add_done_callback(_discard)
            raise

    @property
    def is_open(self) -> bool:
        return self._port.is_open

    async def write(self, data: bytes, timeout: float = 5.0) -> None:
        """Raises `LinkError` if the port is gone, or takes nothing for `timeout` seconds."""
        async with self._writing:
            rest = memoryview(data)
            while rest:
                if not self.is_open:
                    raise self._disconnected()
                try:
                    count = os.write(self._fd, rest)
                except BlockingIOError:
                    await self._wait_writable(timeout)
                except OSError as error:
                    raise self._fail(self._disconnected()) from error
                else:
                    self._stalled = False
                    trace(self.path, "out", bytes(rest[:count]))
                    rest = rest[count:]

    def close(self) -> None:
        if not self.is_open:
            return
        self._loop.remove_reader(self._fd)
        self._loop.remove_writer(self._fd)
        self._writable.set()
        if self._stalled:  # or the kernel would wait half a minute for it to drain
            with suppress(termios.error):  # already unplugged
                self._port.reset_output_buffer()
        self._port.close()

    async def _wait_writable(self, timeout: float) -> None:
        self._stalled = True
        self._writable.clear()
        self._loop.add_writer(self._fd, self._writable.set)
        try:
            if not await wait(self._writable, timeout):
                stuck = LinkError(f"The device on {self.path} has stopped reading; restart it.")
                raise self._fail(stuck)
        finally:
            if self.is_open:
                self._loop.remove_writer(self._fd)

    def _read(self) -> None:
        try:
            data = os.read(self._fd, _READ_SIZE)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if data:
            trace(self.path, "in", data)
            self._on_data(data)
        else:
            self._fail(self._disconnected())

    def _disconnected(self) -> LinkError:
        return LinkError(f"The device on {self.path} was disconnected; check its cable and power.")

    def _fail(self, error: LinkError) -> LinkError:
        if self.is_open:
            self.close()
            self._on_lost(error)
        return error


def _open(path: str, baud: int) -> serial.Serial:
    try:
        port = serial.Serial(path, baud, timeout=0, exclusive=True)
    except (OSError, termios.error) as error:
        cause = getattr(error, "errno", None)
        raise (PortLocked if cause == errno.EAGAIN else LinkError)(_explain(path, cause)) from error
    except (ValueError, OverflowError) as error:
        raise LinkError(f"The port {path!r} cannot run at {baud} baud; try 115200.") from error
    if _claimed(port):
        port.close()
        raise LinkError(_explain(path, errno.EBUSY))
    return port


def _discard(opening: asyncio.Future[serial.Serial]) -> None:
    if not opening.cancelled() and not opening.exception():
        opening.result().close()


def _claimed(port: serial.Serial) -> bool:
    """Whether another program has set TIOCEXCL, which does not keep root out."""
    try:
        return any(fcntl.ioctl(port.fileno(), _TIOCGEXCL, bytes(4)))
    except OSError:
        return False


def _explain(path: str, cause: int | None) -> str:
    match cause:
        case errno.ENOENT | errno.ENODEV | errno.ENXIO:
            return (
                f"The serial port {path} does not exist; "
                "plug the device in, or look for its name in /dev/serial/by-id."
            )
        case errno.EACCES | errno.EPERM:
            return (
                f"You have no permission to open {path}; "
                "run 'sudo usermod -aG dialout $USER' and log in again."
            )
        case errno.EBUSY:
            return (
                f"The serial port {path} is held by another program, most likely ModemManager; "
                "stop it with 'sudo systemctl disable --now ModemManager', "
                'or set modem = "modemmanager" to go through it.'
            )
        case errno.EAGAIN:
            return (
                f"The serial port {path} is already in use, probably by another 'lapel run'; "
                "stop that first."
            )
    return f"{path} does not work as a serial port; look for the right name in /dev/serial/by-id."
