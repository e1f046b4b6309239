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
from lapel.gateway.errors import HttpError, invalid

VERSION = 1
KEY_SECONDS = 24 * 3600
RETRY_SECONDS = 30 * 60
"""OpenAI's client waits ten minutes before each of its two retries."""
MAX_ON_DISK = 20_000

_SCHEMA = """
CREATE TABLE IF NOT EXISTS requests (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    mark TEXT NOT NULL UNIQUE,
    body TEXT NOT NULL,
    expires REAL NOT NULL
);
"""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RetryKey:
    """Identifies a request if it is sent again. It holds only hashes, not the user's words."""

    name: str
    body: str
    explicit: bool
    """Whether the client sent an Idempotency-Key."""
    may_be_a_retry: bool

    @property
    def seconds(self) -> float:
        return KEY_SECONDS if self.explicit else RETRY_SECONDS

    def check_body(self, first: str) -> None:
        if first != self.body:
            message = "That Idempotency-Key belongs to another request; use a new key."
            raise HttpError(409, "idempotency_key_reused", message)


def retry_key_of(device: str, headers: Mapping[str, str], body: bytes) -> RetryKey | None:
    """None for a client that gives no way to tell a retry from the same words said again."""
    key, count = headers.get("Idempotency-Key"), headers.get("X-Stainless-Retry-Count")
    if key is None and count is None:
        return None
    if key is not None and not (0 < len(key) <= MAX_KEY_LENGTH and key.isprintable()):
        raise invalid(f"An Idempotency-Key is 1 to {MAX_KEY_LENGTH} printable characters.")
    content = hashlib.sha256(body).hexdigest()
    name = f"{device} key {key}" if key else f"{device} body {content}"
    return RetryKey(
        hashlib.sha256(name.encode()).hexdigest(), content, bool(key), bool(key) or count != "0"
    )


class RequestLog:
    """The keys of recent requests, on disk, so that a retry is recognised after a crash too."""

    def __init__(self, home: Path) -> None:
        self._path = home / "requests.db"
        self._lock = threading.RLock()
        self._db: sqlite3.Connection | None = None

    def add(self, key: RetryKey) -> bool:
        """Record a request before it is carried out. False if it was recorded already."""
        with self._lock:
            try:
                return self._add(key)
            except (sqlite3.Error, OSError) as error:
                # A call may be an emergency, so it goes ahead with only the in-memory check.
                log.warning("%s cannot be used (%s); delete it if this lasts.", self._path, error)
                self.close()
                return True

    def close(self) -> None:
        with self._lock:
            if self._db:
                self._db.close()
                self._db = None

    def _add(self, key: RetryKey) -> bool:
        now = time.time()
        self._db = self._db or open_database(self._path, VERSION, _SCHEMA, wal=True)
        with self._db as db:
            query = "SELECT body FROM requests WHERE mark = ? AND expires > ?"
            if key.may_be_a_retry and (first := db.execute(query, (key.name, now)).fetchone()):
                key.check_body(first[0])
                return False
            row = db.execute(
                "REPLACE INTO requests (mark, body, expires) VALUES (?, ?, ?)",
                (key.name, key.body, now + key.seconds),
            ).lastrowid
            db.execute("DELETE FROM requests WHERE id <= ? - ?", (row, MAX_ON_DISK))
        return True
