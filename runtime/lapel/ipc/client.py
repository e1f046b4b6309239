"""The local socket's client: one JSON line out, one back."""

import json
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lapel.core.errors import LapelError
from lapel.core.files import default_home

VERSION = 1
MAX_BYTES = 48 * 2**20
"""Of one request, with its attachments in base64."""
SOCKET = "loop.sock"


class NotRunning(LapelError):
    """No loop is listening, so nothing was done."""


@contextmanager
def address(home: Path) -> Iterator[str]:
    """A name for the socket that fits the kernel's 107 bytes, however deep the folder is."""
    folder = os.open(home, os.O_PATH | os.O_DIRECTORY)
    try:
        yield f"/proc/self/fd/{folder}/{SOCKET}"
    finally:
        os.close(folder)


def ask(
    method: str, *, home: Path | None = None, seconds: float | None = None, **parameters: Any
) -> Any:
    """Blocks until the loop has the result, or for `seconds`. It is never sent twice."""
    home = home or default_home()
    request = json.dumps({"version": VERSION, "method": method, **parameters}).encode() + b"\n"
    if len(request) > MAX_BYTES:
        raise LapelError(f"That request is over {MAX_BYTES >> 20} MB; send less at a time.")
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            with address(home) as path:
                connection.connect(path)
        except OSError as error:
            raise NotRunning(
                f"No loop is running on the state folder {home}; start one with 'lapel run'."
            ) from error
        connection.settimeout(seconds)
        try:
            connection.sendall(request)
            with connection.makefile("rb") as lines:
                answer = json.loads(lines.readline())
        except TimeoutError as error:
            raise LapelError("The running loop does not answer; restart it.") from error
        except (OSError, ValueError) as error:
            raise LapelError(
                "The loop stopped before it answered, so this may have gone through; "
                "look at 'lapel history' before you try again."
            ) from error
    if "error" in answer:
        raise LapelError(answer["error"])
    return answer["result"]
