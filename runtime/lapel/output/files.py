"""The surfaces that are files: the push folder, and the task file that catches the rest."""

import asyncio
import fcntl
import itertools
import json
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Protocol

import regex

from lapel.core.errors import LapelError
from lapel.core.files import private_file, private_folder
from lapel.core.replies import Attachment, Reply

TASK_VERSION = 1
_MEGABYTE = 2**20
_UNSAFE = regex.compile(r'[\p{C}<>:"|?*]')  # also what a phone's or a FAT card's folder refuses


class Push(Protocol):
    async def push(self, attachment: Attachment) -> str:
        """Hand over one file and say where it went. Raises `LapelError` if it did not."""


class FolderPush:
    """Files put in a folder, which a phone or a computer may sync. Nothing there is replaced."""

    def __init__(self, path: Path, max_bytes: int = 1024 * _MEGABYTE) -> None:
        self._folder = path
        self._max_bytes = max_bytes

    async def push(self, attachment: Attachment) -> str:
        return str(await asyncio.to_thread(self.save, attachment))

    def save(self, attachment: Attachment) -> Path:
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with _locked(self._folder):
                self._check_room(len(attachment.content))
                target = self._free_path(safe_name(attachment.name))
                _write_whole(target, attachment.content)
        except OSError as error:
            raise LapelError(
                f"The folder {self._folder} cannot be written ({error.strerror}); "
                "check its rights and free space."
            ) from error
        return target

    def _check_room(self, size: int) -> None:
        held = sum(path.lstat().st_size for path in self._folder.iterdir() if path.is_file())
        if held + size > self._max_bytes:
            raise LapelError(
                f"The folder {self._folder} would pass its limit of "
                f"{self._max_bytes / _MEGABYTE:g} MB; move some files out of it."
            )

    def _free_path(self, name: str) -> Path:
        first = self._folder / name
        numbered = (first.with_name(f"{first.stem}-{n}{first.suffix}") for n in itertools.count(2))
        return next(p for p in itertools.chain([first], numbered) if not os.path.lexists(p))


class TaskFile:
    """`tasks/tasks.jsonl` in the state folder: a line for each reply that did not get through."""

    def __init__(self, home: Path, max_bytes: int = 4 * _MEGABYTE) -> None:
        self._home = home
        self._max_bytes = max_bytes

    def add(self, device_id: str, reply: Reply, unsent: Sequence[Attachment], why: str) -> None:
        folder = private_folder(self._home, "tasks")
        store = FolderPush(folder / "attachments", 64 * self._max_bytes)
        entry = {
            "version": TASK_VERSION,
            "time": datetime.now(UTC).isoformat(timespec="seconds"),
            "device": device_id,
            "kind": reply.kind.value,
            "text": reply.text or "\n".join(reply.screen),
            "reason": why,
            "attachments": [_keep(attachment, store) for attachment in unsent],
        }
        try:
            with _locked(folder):
                self._append(folder / "tasks.jsonl", json.dumps(entry).encode() + b"\n")
        except OSError as error:
            raise LapelError(
                f"The task file in {folder} cannot be written ({error.strerror}); "
                "check its rights and free space."
            ) from error

    def _append(self, path: Path, line: bytes) -> None:
        size = private_file(path).stat().st_size
        if size and size + len(line) > self._max_bytes:
            path.replace(path.with_name("tasks.old.jsonl"))
            size = 0
        with private_file(path).open("a+b") as file:
            # A power cut may have left half a line, which must not spoil this one.
            if size and os.pread(file.fileno(), 1, size - 1) != b"\n":
                file.write(b"\n")
            file.write(line)


def safe_name(name: str) -> str:
    """The last part of `name`, fit to be a visible file in any folder."""
    last = regex.split(r"[/\\]", name)[-1]
    path = Path(_UNSAFE.sub("_", last).lstrip(". -").rstrip(". ") or "attachment")
    stem, suffix = (
        part.encode()[:most].decode(errors="ignore")
        for part, most in ((path.stem, 160), (path.suffix, 20))
    )
    return stem + suffix


def _keep(attachment: Attachment, store: FolderPush) -> dict[str, Any]:
    entry = {"name": attachment.name, "media_type": attachment.media_type}
    try:
        return {**entry, "path": str(store.save(attachment))}
    except LapelError as error:
        return {**entry, "path": None, "problem": str(error)}


def _write_whole(target: Path, content: bytes) -> None:
    """A program that watches the folder never sees half a file."""
    handle, draft = tempfile.mkstemp(dir=target.parent, prefix=".lapel-")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(handle)
        Path(draft).rename(target)
    finally:
        Path(draft).unlink(missing_ok=True)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Several devices, or several loops, may share a folder."""
    handle = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)
