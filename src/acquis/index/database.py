"""The SQLite file: opened, checked, and replaced when it is missing, outdated or damaged.

It uses a rollback journal, not WAL, so that it is one file that anyone can open, copy or delete.
"""

import json
import os
import sqlite3
from collections.abc import Callable
from contextlib import closing

from acquis import filesystem
from acquis.errors import AcquisError
from acquis.index import schema
from acquis.layout import Layout
from acquis.light_typing import TypeVar

_T = TypeVar("_T")

_LEAST_VERSION = (3, 32)  # for iif()
# What a build of SQLite may leave out, and a statement that fails without it.
_EXTENSIONS = {
    "FTS5": "CREATE VIRTUAL TABLE probe USING fts5(text)",
    "JSON": "SELECT value FROM json_each('[]')",
}
_PATIENCE_MS = 5000
_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
_UNWRITABLE = (
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
)
_DAMAGE = (sqlite3.DatabaseError, json.JSONDecodeError, UnicodeDecodeError)


def error_code(error: Exception) -> int:
    """SQLite's primary result code; 0 for an error raised by Python."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


class Database:
    """Runs jobs on the index file, or on a copy in memory while the file cannot be used."""

    def __init__(self, layout: Layout, *, wait: bool) -> None:
        self._layout, self._wait = layout, wait
        self._file: sqlite3.Connection | None = None
        self._memory: sqlite3.Connection | None = None
        self._path, self._inode = "", 0
        self._was_busy = False
        self._patience = 0  # of the open file, in milliseconds

    def run(self, job: Callable[[sqlite3.Connection], _T]) -> _T:
        """The job's result. It starts again after a failure, so it must be safe to repeat."""
        if sqlite3.sqlite_version_info < _LEAST_VERSION:
            raise _unfit("")
        for _ in range(3):
            try:
                result = _run(self._open(), self._inode, job)
                self._was_busy = False
                return result
            except OSError:
                break
            except _DAMAGE as error:
                _require_extensions()  # or a sound file would be taken for a damaged one
                self._was_busy = error_code(error) in _BUSY
                if self._is_replaced():
                    continue  # another process found the damage first
                if self._was_busy or error_code(error) in _UNWRITABLE or not self._discard():
                    break
        if not self._memory:
            _require_extensions()
            self._memory = _connect(":memory:")
        return _run(self._memory, 0, job)

    def close(self) -> None:
        for connection in filter(None, (self._file, self._memory)):
            connection.close()
        self._file = self._memory = None

    def _open(self) -> sqlite3.Connection:
        if self._file and self._is_replaced():
            self._file.close()
            self._file = None
        if not self._file:
            if not self._layout.exists():
                raise FileNotFoundError(self._layout.root)  # looking must not create a brain
            self._path = self._layout.cache("index.db")
            file = _connect(self._path)
            self._inode, self._file, self._patience = os.stat(self._path).st_ino, file, 0
        # One command makes several calls: a lock that outlasted the first is not awaited again.
        patience = _PATIENCE_MS if self._wait and not self._was_busy else 0
        if patience != self._patience:
            self._file.execute(f"PRAGMA busy_timeout = {patience}")
            self._patience = patience
        return self._file

    def _is_replaced(self) -> bool:
        try:
            return os.stat(self._path).st_ino != self._inode
        except OSError:
            return True

    def _discard(self) -> bool:
        try:
            filesystem.remove(self._path)
        except OSError as error:
            return isinstance(error, FileNotFoundError)
        return True


def begin_writing(db: sqlite3.Connection) -> None:
    """Take the write lock, if it is not held yet. It is released when the job commits or ends."""
    if not db.in_transaction:
        db.execute("PRAGMA cache_size = -32000")  # readers are shut out once the cache spills
        db.execute("BEGIN IMMEDIATE")


def empty(db: sqlite3.Connection) -> None:
    """Forget everything that was read from the files."""
    begin_writing(db)
    db.execute("INSERT INTO search (search) VALUES ('delete-all')")
    tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND sql LIKE 'CREATE TABLE%'"
    for (table,) in db.execute(f"{tables} AND name NOT GLOB 'search_*'").fetchall():
        db.execute(f"DELETE FROM {table}" + (" WHERE name != 'origin'" if table == "meta" else ""))


def _require_extensions() -> None:
    with closing(_connect(":memory:")) as db:
        for name, statement in _EXTENSIONS.items():
            try:
                db.execute(statement)
            except sqlite3.DatabaseError:
                raise _unfit(f" without {name}") from None


def _unfit(lack: str) -> AcquisError:
    return AcquisError(
        f"Acquis needs SQLite {'.'.join(map(str, _LEAST_VERSION))} or later, with FTS5 and JSON, "
        f"and this Python has {sqlite3.sqlite_version}{lack}. Install Acquis on another Python: "
        "`uv python install` fetches one that has them."
    )


def _connect(path: str) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)


def _run(db: sqlite3.Connection, inode: int, job: Callable[[sqlite3.Connection], _T]) -> _T:
    try:
        _prepare(db, inode)
        result = job(db)
        db.commit()
        return result
    finally:
        db.rollback()


def _prepare(db: sqlite3.Connection, inode: int) -> None:
    """Create the tables of a new file, and refuse one that is not exactly ours."""
    db.execute("BEGIN")  # each query would otherwise lock and unlock the file
    if not _pragma(db, "schema_version"):
        db.commit()
        begin_writing(db)
        if not _pragma(db, "schema_version"):
            for statement in schema.STATEMENTS:
                db.execute(statement)
            db.execute(f"PRAGMA user_version = {schema.VERSION}")
            db.execute("INSERT INTO meta VALUES ('origin', ?)", (_origin(db, inode),))
        db.commit()
    recorded = db.execute("SELECT value FROM meta WHERE name = 'origin'").fetchall()
    if recorded != [(_origin(db, inode),)] or _pragma(db, "user_version") != schema.VERSION:
        raise sqlite3.DatabaseError("an index of another release, or altered, or copied here")
    db.commit()


def _origin(db: sqlite3.Connection, inode: int) -> str:
    """Changes if a table is altered, or if the file came with a clone and could say anything."""
    return f"{_pragma(db, 'schema_version')} {inode}"


def _pragma(db: sqlite3.Connection, name: str) -> int:
    return int(db.execute(f"PRAGMA {name}").fetchall()[0][0])
