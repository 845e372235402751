"""Replace the rows of one file with what it says now."""

import json
import sqlite3

from acquis.errors import BrokenFile
from acquis.formats.decisions import parse_decision, unreadable_decision
from acquis.formats.instruction import parse_instruction
from acquis.formats.kpi import KpiFile
from acquis.formats.settings import load_settings
from acquis.formats.spec import block_ids
from acquis.formats.toolkit import parse_entry
from acquis.formats.trail import Trail
from acquis.index import rows
from acquis.index.shelving import shelve
from acquis.index.view import View
from acquis.layout import KPI, TOOLKIT, TRAIL, Layout
from acquis.model import Decision, Kpi, Text
from acquis.names import canonical
from acquis.settings import Settings


def load(
    db: sqlite3.Connection, layout: Layout, kind: str, path: str, data: bytes | BrokenFile | None
) -> BrokenFile | None:
    """Index a file; None stands for one that is gone. Returns why it was skipped, if it was."""
    if kind == "settings":
        _settings(db, layout)
        return None
    loader = _LOADERS[kind]
    try:
        if isinstance(data, BrokenFile):
            raise data
        loader(db, path, data)
    except BrokenFile as problem:
        loader(db, path, None)
        if kind == "toolkit":  # still listed, so that no graduation overwrites it
            stem = canonical(path.rpartition("/")[2][:-3])
            db.execute("INSERT INTO toolkit VALUES (?, ?, 0, NULL)", (path, stem))
        if kind == "decision":
            _store_decision(
                db, path, unreadable_decision(data if isinstance(data, bytes) else None, path)
            )
        return problem
    return None


def _settings(db: sqlite3.Connection, layout: Layout) -> None:
    """The two files make one record, so a change to either loads both."""
    db.execute("DELETE FROM meta WHERE name = 'broken settings'")
    try:
        settings = load_settings(layout)
    except BrokenFile as problem:
        settings = Settings()
        db.execute("INSERT INTO meta VALUES ('broken settings', ?)", (json.dumps(problem.args),))
    if settings != View(db).settings:
        db.execute("REPLACE INTO meta VALUES ('settings', ?)", (rows.write_settings(settings),))
        # Default thresholds, `ready` and `failing` follow the settings.
        db.execute("UPDATE files SET stamp = NULL, digest = 'outdated' WHERE kind = 'kpi'")


def _decision(db: sqlite3.Connection, path: str, data: bytes | None) -> None:
    db.execute("DELETE FROM decisions WHERE path = ?", (path,))
    if data is not None:
        _store_decision(db, path, parse_decision(data, path))


def _store_decision(db: sqlite3.Connection, path: str, decision: Decision) -> None:
    db.execute("INSERT INTO decisions VALUES (?, ?)", (path, rows.write_record(decision)))


def _instruction(db: sqlite3.Connection, path: str, data: bytes | None) -> None:
    db.execute("DELETE FROM instructions WHERE path = ?", (path,))
    if data is not None:
        instruction = parse_instruction(data, path)
        row = (path, instruction.project, json.dumps(instruction))
        db.execute("INSERT INTO instructions VALUES (?, ?, ?)", row)


def _spec(db: sqlite3.Connection, path: str, data: bytes | None) -> None:
    db.execute("DELETE FROM specs WHERE path = ?", (path,))
    keys = {canonical(pattern_id) for pattern_id in block_ids(data, path)}
    db.executemany("INSERT INTO specs VALUES (?, ?)", [(path, key) for key in keys])


def _entry(db: sqlite3.Connection, path: str, data: bytes | None) -> None:
    db.execute("DELETE FROM toolkit WHERE path = ?", (path,))
    documents = {}
    if data is not None:
        entry = parse_entry(data, path)
        row = (path, entry.key, entry.managed, rows.write_record(entry))
        db.execute("INSERT INTO toolkit VALUES (?, ?, ?, ?)", row)
        documents[entry.key] = (entry.pattern_id, entry.text, entry.caveats)
    shelve(db, TOOLKIT, path, documents)


def _kpi(db: sqlite3.Connection, path: str, data: bytes | None) -> None:
    settings = View(db).settings
    kpi = Kpi() if data is None else KpiFile(data, path, settings).kpi
    store_patterns(db, path, rows.pattern_rows(path, kpi, settings))


def store_patterns(db: sqlite3.Connection, path: str, patterns: list[rows.PatternRow]) -> None:
    archived = rows.place_of(path).archived
    table = "archived_memory" if archived else "agent_memory"
    db.execute(f"DELETE FROM {table} WHERE path = ?", (path,))
    if patterns:
        db.executemany(
            f"INSERT INTO {table} VALUES ({', '.join('?' * len(patterns[0]))})", patterns
        )
    if not archived:
        _shelve_folder(db, path)


def _trail(db: sqlite3.Connection, path: str, data: bytes | None) -> None:
    kpi_path = path.removesuffix(TRAIL) + KPI
    db.execute("DELETE FROM prose WHERE path = ?", (kpi_path,))
    prose = Trail(data, path).prose().items()
    written = [(kpi_path, key, text.title, text.context) for key, text in prose]
    db.executemany("INSERT INTO prose VALUES (?, ?, ?, ?)", written)
    _shelve_folder(db, kpi_path)


def _shelve_folder(db: sqlite3.Connection, path: str) -> None:
    query = "SELECT key, pattern_id, title, lesson, context, notes FROM folder_texts WHERE path = ?"
    documents = {
        key: (pattern_id, Text(title, lesson or notes, context), notes if lesson else "")
        for key, pattern_id, title, lesson, context, notes in db.execute(query, (path,))
    }
    shelve(db, path, path, documents)


_LOADERS = {
    "decision": _decision,
    "instruction": _instruction,
    "spec": _spec,
    "toolkit": _entry,
    "kpi": _kpi,
    "trail": _trail,
}
