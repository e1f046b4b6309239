"""Stores each owner's preferred displays and their aliases."""

import asyncio
import json
import logging
import threading
from pathlib import Path
from typing import Any

from lapel.core.errors import LapelError
from lapel.core.files import write_whole

VERSION = 1
_MAX_ENTRIES = 100
_PAUSE_SECONDS = 3

log = logging.getLogger(__name__)


class DisplayPreferences:
    def __init__(self, home: Path) -> None:
        self._path = home / "displays.json"
        self._owners: dict[str, dict[str, Any]] = self._read()
        self._saved = self._owners
        self._saving = False
        self._writing = threading.Lock()

    def chosen(self, owner: str) -> tuple[str, ...]:
        return tuple(self._owners.get(owner, {}).get("chosen", ()))

    def own_words(self, owner: str) -> dict[str, str]:
        return dict(self._owners.get(owner, {}).get("words", {}))

    def learn(self, owner: str, device: str, own_word: str | None) -> None:
        chosen = list(dict.fromkeys([device, *self.chosen(owner)]))[:_MAX_ENTRIES]
        words = self.own_words(owner) | ({own_word: device} if own_word else {})
        learnt = {"chosen": chosen, "words": dict(list(words.items())[-_MAX_ENTRIES:])}
        self._owners = self._owners | {owner: learnt}

    async def save(self) -> None:
        """Pauses between writes, as a call needs the same threads and disk."""
        if self._saving:
            return
        self._saving = True
        try:
            while self._owners != self._saved:
                await asyncio.to_thread(self._write)
                await asyncio.sleep(_PAUSE_SECONDS)
        finally:
            self._saving = False
            if self._owners != self._saved:  # the loop is stopping
                self._write()

    def _write(self) -> None:
        try:
            with self._writing:
                owners = self._saved = self._owners
                write_whole(self._path, json.dumps({"version": VERSION, "owners": owners}))
        except OSError as error:
            log.warning("%s cannot be written (%s).", self._path, error.strerror)

    def _read(self) -> dict[str, dict[str, Any]]:
        try:
            stored = json.loads(self._path.read_text())
            if stored["version"] > VERSION:
                raise LapelError(f"{self._path} was written by a newer Lapel; upgrade this one.")
            return {
                owner: {
                    "chosen": [str(device) for device in learnt["chosen"]],
                    "words": {word: str(device) for word, device in learnt["words"].items()},
                }
                for owner, learnt in stored["owners"].items()
            }
        except FileNotFoundError:
            return {}
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            log.warning("%s cannot be read, so display choices are learnt afresh.", self._path)
            return {}
