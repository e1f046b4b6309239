"""Clients send a request again when its answer is late or lost. It is carried out only once."""

import hashlib
import logging
import sqlite3
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from lapel.core.sqlite import open_database
from lapel.devices.registry import MAX_KEY_LENGTH
from lapel.gateway.refusal import Refusal, invalid

VERSION = 1
KEY_SECONDS = 24 * 3600
RETRY_SECONDS = 30 * 60
"""OpenAI's client waits ten minutes before each of its two retries."""
MOST_ON_DISK = 20_000

_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS requests (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    mark TEXT NOT NULL UNIQUE,
    body TEXT NOT NULL,
    expires REAL NOT NULL
);
PRAGMA user_version = {VERSION};
"""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Mark:
    """What a request is known by if it comes again. It holds none of the user's words."""

    name: str
    body: str
    keyed: bool
    may_be_a_retry: bool

    @property
    def seconds(self) -> float:
        return KEY_SECONDS if self.keyed else RETRY_SECONDS

    def check_body(self, first: str) -> None:
        if first != self.body:
            raise Refusal(
                409,
                "idempotency_key_reused",
                "That Idempotency-Key belongs to another request; use a new key.",
            )


def mark_of(device: str, headers: Mapping[str, str], body: bytes) -> Mark | None:
    """None for a client that gives no way to tell a retry from the same words said again."""
    key, count = headers.get("Idempotency-Key"), headers.get("X-Stainless-Retry-Count")
    if key is None and count is None:
        return None
    if key is not None and not (0 < len(key) <= MAX_KEY_LENGTH and key.isprintable()):
        raise invalid(f"An Idempotency-Key is 1 to {MAX_KEY_LENGTH} printable characters.")
    content = hashlib.sha256(body).hexdigest()
    name = f"{device} key {key}" if key else f"{device} body {content}"
    return Mark(
        hashlib.sha256(name.encode()).hexdigest(), content, bool(key), bool(key) or count != "0"
    )


class Record:
    """The marks of recent requests, on disk, so that a retry is known after a crash too."""

    def __init__(self, home: Path) -> None:
        self._path = home / "requests.db"
        self._lock = threading.Lock()
        self._db: sqlite3.Connection | None = None

    def enter(self, mark: Mark) -> bool:
        """Write the request down before it is carried out. False if it was there already."""
        with self._lock:
            try:
                return self._enter(mark)
            except (sqlite3.Error, OSError) as error:
                # A call may be an emergency, so it goes ahead on what memory knows.
                log.warning("%s cannot be used (%s); delete it if this lasts.", self._path, error)
                self._disconnect()
                return True

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _enter(self, mark: Mark) -> bool:
        now = time.time()
        self._db = self._db or open_database(self._path, VERSION, _SCHEMA, wal=True)
        with self._db as db:
            query = "SELECT body FROM requests WHERE mark = ? AND expires > ?"
            if mark.may_be_a_retry and (first := db.execute(query, (mark.name, now)).fetchone()):
                mark.check_body(first[0])
                return False
            row = db.execute(
                "REPLACE INTO requests (mark, body, expires) VALUES (?, ?, ?)",
                (mark.name, mark.body, now + mark.seconds),
            ).lastrowid
            db.execute("DELETE FROM requests WHERE id <= ? - ?", (row, MOST_ON_DISK))
        return True

    def _disconnect(self) -> None:
        if self._db:
            self._db.close()
            self._db = None
