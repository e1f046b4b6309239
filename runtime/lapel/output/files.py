"""Outputs that are files: the push folder, and the task file for undelivered replies."""

import asyncio
import itertools
import json
import os
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import regex

from lapel.core.errors import LapelError, os_errors
from lapel.core.files import atomic_write, locked, private_file, private_folder
from lapel.core.turn import Attachment, Reply

TASK_VERSION = 1
_MEGABYTE = 2**20
_WRITE_FIX = "check its rights and free space"
_UNSAFE = regex.compile(r'[\p{C}<>:"|?*]')  # includes what FAT and Android refuse in a name


class FolderPush:
    """Saves files in a folder that a phone or a computer may sync. Never overwrites."""

    def __init__(self, path: Path, max_bytes: int = 1024 * _MEGABYTE) -> None:
        self._folder = path
        self._max_bytes = max_bytes

    async def push(self, attachment: Attachment) -> str:
        """Deliver one file and return its location. Raises `LapelError` on failure."""
        return str(await asyncio.to_thread(self.save, attachment))

    def save(self, attachment: Attachment) -> Path:
        with os_errors(f"The folder {self._folder} cannot be written", _WRITE_FIX):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with locked(self._folder):
                self._check_quota(len(attachment.content))
                target = self._free_path(safe_name(attachment.name))
                with atomic_write(target) as temporary:
                    temporary.write_bytes(attachment.content)
        return target

    def _check_quota(self, size: int) -> None:
        used = sum(path.lstat().st_size for path in self._folder.iterdir() if path.is_file())
        if used + size > self._max_bytes:
            raise LapelError(
                f"The folder {self._folder} would pass its limit of "
                f"{self._max_bytes / _MEGABYTE:g} MB; move some files out of it."
            )

    def _free_path(self, name: str) -> Path:
        first = self._folder / name
        numbered = (first.with_name(f"{first.stem}-{n}{first.suffix}") for n in itertools.count(2))
        return next(p for p in itertools.chain([first], numbered) if not os.path.lexists(p))


class TaskFile:
    """`tasks/tasks.jsonl` in the state folder: one line for each undelivered reply."""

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
            "attachments": [_save_attachment(attachment, store) for attachment in unsent],
        }
        with os_errors(f"The task file in {folder} cannot be written", _WRITE_FIX), locked(folder):
            self._append(folder / "tasks.jsonl", json.dumps(entry).encode() + b"\n")

    def _append(self, path: Path, line: bytes) -> None:
        size = private_file(path).stat().st_size
        if size and size + len(line) > self._max_bytes:
            path.replace(path.with_name("tasks.old.jsonl"))
            size = 0
        with private_file(path).open("a+b") as file:
            # A power cut may have left half a line, which must not run into this one.
            if size and os.pread(file.fileno(), 1, size - 1) != b"\n":
                file.write(b"\n")
            file.write(line)


def safe_name(name: str) -> str:
    """The last component of `name`, made into a portable file name that is not hidden."""
    last = regex.split(r"[/\\]", name)[-1]
    path = Path(_UNSAFE.sub("_", last).lstrip(". -").rstrip(". ") or "attachment")
    stem, suffix = (
        part.encode()[:limit].decode(errors="ignore")
        for part, limit in ((path.stem, 160), (path.suffix, 20))
    )
    return stem + suffix


def _save_attachment(attachment: Attachment, store: FolderPush) -> dict[str, Any]:
    entry = {"name": attachment.name, "media_type": attachment.media_type}
    try:
        return {**entry, "path": str(store.save(attachment))}
    except LapelError as error:
        return {**entry, "path": None, "problem": str(error)}
