"""Opens Lapel's SQLite files, which are private and carry their schema version."""

import sqlite3
from pathlib import Path

from lapel.core.errors import LapelError
from lapel.core.files import private_file


class NewerVersionError(LapelError):
    """The database has a later schema than this release knows."""


def open_database(
    path: Path,
    version: int,
    schema: str,
    *,
    timeout: float = 5,
    wal: bool = False,
    pragmas: str = "",
) -> sqlite3.Connection:
    """Connect, and create `schema` in one transaction if the file is new.

    Any thread may use the connection, so the caller serialises access.
    """
    database = sqlite3.connect(private_file(path), timeout=timeout, check_same_thread=False)
    try:
        (found,) = database.execute("PRAGMA user_version").fetchone()
        if found > version:
            raise NewerVersionError(f"{path} was written by a newer Lapel; upgrade this one.")
        if wal:
            _enable_wal(database)
        database.executescript(pragmas)
        if found < version:
            database.executescript(
                f"BEGIN IMMEDIATE; {schema} PRAGMA user_version = {version}; COMMIT"
            )
    except BaseException:
        database.close()
        raise
    return database


def _enable_wal(database: sqlite3.Connection) -> None:
    # This pragma does not wait for a lock, but whoever holds the lock is making the same change.
    try:
        database.execute("PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
