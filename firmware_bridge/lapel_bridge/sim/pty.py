"""The device's end of a simulated serial port."""

import asyncio
import os
import shutil
import tempfile
import tty
from collections.abc import Callable
from pathlib import Path

from lapel_bridge.errors import LinkError

_MAX_BACKLOG = 256 * 1024


class Pty:
    """A pseudo-terminal behind a symlink, so that `path` survives being unplugged, as udev's do.

    It is plugged in from the start, and needs a running event loop.
    """

    def __init__(self, on_data: Callable[[bytes], None], path: str | Path | None = None) -> None:
        self._folder = None if path else tempfile.mkdtemp(prefix="lapel-")
        self.path = str(path or f"{self._folder}/tty")
        self._on_data = on_data
        self._loop = asyncio.get_running_loop()
        self._ends: tuple[int, int] | None = None
        self._backlog = bytearray()
        self.plug()

    def plug(self) -> None:
        if self._ends:
            return
        # Holding the near end open too keeps the far end readable while no program has the port.
        far, near = os.openpty()
        try:
            link, target = Path(self.path), Path(os.ttyname(near))
            if link.is_symlink() and link.readlink().parent == target.parent:
                link.unlink()  # an earlier simulator left it behind
            link.symlink_to(target)
        except OSError as error:
            os.close(far)
            os.close(near)
            raise LinkError(
                f"The port {self.path} cannot be made ({error.strerror}); choose another path."
            ) from error
        tty.setraw(near)
        os.set_blocking(far, False)
        self._ends = far, near
        self._loop.add_reader(far, self._read, far)

    def unplug(self) -> None:
        if not self._ends:
            return
        far, near = self._ends
        self._ends = None
        self._backlog.clear()
        self._loop.remove_reader(far)
        self._loop.remove_writer(far)
        Path(self.path).unlink(missing_ok=True)
        os.close(far)
        os.close(near)

    def close(self) -> None:
        self.unplug()
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)

    def write(self, data: bytes) -> None:
        """Never waits. As on a wire, what nobody reads is lost in the end."""
        if self._ends and len(self._backlog) < _MAX_BACKLOG:
            self._backlog += data
            self._flush(self._ends[0])

    def _flush(self, far: int) -> None:
        try:
            del self._backlog[: os.write(far, self._backlog)]
        except BlockingIOError:
            pass  # tried again below, when there is room
        except OSError:
            self._backlog.clear()
        if self._backlog:
            self._loop.add_writer(far, self._flush, far)
        else:
            self._loop.remove_writer(far)

    def _read(self, far: int) -> None:
        try:
            data = os.read(far, 4096)
        except BlockingIOError:
            return
        self._on_data(data)
