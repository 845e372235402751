"""Run a person's SQL, which may read and nothing else."""

import sqlite3
from typing import Any

from acquis.errors import InvalidInput, did_you_mean
from acquis.index.database import error_code

_READING = {
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
}
_DESCRIBING_PRAGMAS = {"table_info", "table_xinfo", "table_list", "index_list", "index_info"}
_CHECKING_PRAGMAS = {"integrity_check", "quick_check"}
_ASKED_PRAGMAS = {"data_version", "user_version", "page_count", "page_size", "journal_mode"}
_NOT_THE_QUERYS_FAULT = {
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_IOERR,
}
_READ_ONLY = "The index is read-only. Use SELECT; to change memory, edit its files."


def run_query(db: sqlite3.Connection, sql: str) -> list[dict[str, Any]]:
    db.execute("PRAGMA query_only = ON")
    db.set_authorizer(_authorize)
    db.set_progress_handler(lambda: None, 100_000)  # lets Ctrl-C stop a query that never ends
    try:
        cursor = db.execute(sql)
        found = cursor.fetchall()
    except (sqlite3.Error, ValueError) as error:
        if error_code(error) == sqlite3.SQLITE_INTERRUPT:
            raise KeyboardInterrupt from None
        if error_code(error) in _NOT_THE_QUERYS_FAULT:
            raise
        raise InvalidInput(f"query: {_explained(db, error)}") from None
    finally:
        db.set_progress_handler(None, 0)
        db.set_authorizer(None)
        db.execute("PRAGMA query_only = OFF")
    if cursor.description is None:
        raise InvalidInput("query: there is nothing to read. Try: SELECT * FROM agent_memory")
    names = _distinct([column[0] for column in cursor.description])
    return [dict(zip(names, map(_plain, row), strict=True)) for row in found]


def _authorize(action: int, first: str | None, second: str | None, *_: str | None) -> int:
    if action == sqlite3.SQLITE_PRAGMA:
        name = (first or "").lower()
        allowed = name in _DESCRIBING_PRAGMAS | _CHECKING_PRAGMAS or (
            name in _ASKED_PRAGMAS and second is None
        )
    else:
        # Opening a table-valued function asks to update the schema; `query_only` stops a real one.
        allowed = action in _READING or (action, first) == (sqlite3.SQLITE_UPDATE, "sqlite_master")
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def _explained(db: sqlite3.Connection, error: Exception) -> str:
    if error_code(error) in (sqlite3.SQLITE_AUTH, sqlite3.SQLITE_READONLY):
        return _READ_ONLY
    cause, _, name = str(error).partition(": ")
    known = {
        "no such table": "SELECT name FROM sqlite_master WHERE type IN ('table', 'view')",
        "no such column": "SELECT name FROM pragma_table_info('agent_memory')",
    }
    hint = did_you_mean(name, (n for (n,) in db.execute(known[cause]))) if cause in known else ""
    advice = hint or " Write one SELECT, such as: SELECT * FROM agent_memory"
    return f"{str(error).rstrip('.')}.{advice}"


def _distinct(names: list[str]) -> list[str]:
    """Column names that can be the keys of an object: a join may repeat one."""
    return [
        f"{name}:{repeats}" if (repeats := names[:position].count(name)) else name
        for position, name in enumerate(names)
    ]


def _plain(value: object) -> object:
    """A value that JSON can hold."""
    if isinstance(value, bytes):
        return value.hex()
    return str(value) if value in (float("inf"), float("-inf")) else value
