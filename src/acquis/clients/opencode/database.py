"""OpenCode's past sessions, which are rows of one SQLite database. It is only ever read.

A subagent has a session of its own there. A message is made of parts, each of them JSON.
"""

import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from functools import cached_property
from glob import escape, glob
from heapq import merge
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from acquis.clients.adapter import Payload
from acquis.clients.history import Warn, damage, inner, loaded
from acquis.clients.opencode import as_typed, calls, own_name
from acquis.clients.opencode.environment import data_folder
from acquis.session.core.events import MAIN, Event, Prompted, Started

_SESSIONS = "SELECT id, parent_id, directory, time_created FROM session"
_SIZE = "SELECT total(length(CAST(data AS BLOB))) FROM part WHERE session_id = ?"
_MESSAGES = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created"
_PARTS = "SELECT message_id, time_created, data FROM part WHERE session_id = ? ORDER BY id"


class _Row(NamedTuple):
    id: str
    parent: str
    folder: str
    started: float


class StoredSession:
    """A past session with its subagents, which follow it in `rows`."""

    remote = ""

    def __init__(self, path: str, rows: Sequence[_Row], warn: Warn) -> None:
        self._path, self._rows, self._warn = path, rows, warn
        self.session, _, self.folder, self.started = rows[0]
        self._damaged = 0

    @cached_property
    def size(self) -> int:
        with suppress(sqlite3.Error), _open(self._path) as db:
            return sum(int(db.execute(_SIZE, (row.id,)).fetchone()[0]) for row in self._rows)
        return 0  # `events` says why

    def events(self) -> Iterator[Event]:
        self._damaged = 0
        try:
            with _open(self._path) as db:
                threads = [[*self._of_thread(db, row)] for row in self._rows]
        except sqlite3.Error as error:
            self._warn(f"{self._path}: {self.session} cannot be read: {error}.")
            return iter(())
        if self._damaged:
            self._warn(f"{self._path}: in {self.session}, {damage(self._damaged)}")
        return merge(*threads, key=attrgetter("at"))

    def _of_thread(self, db: sqlite3.Connection, row: _Row) -> Iterator[Event]:
        thread = MAIN if row.id == self.session else row.id
        common: dict[str, Any] = {"at": row.started, "thread": thread, "cwd": row.folder}
        messages = {key: self._parse(data) for key, data in db.execute(_MESSAGES, (row.id,))}
        agents = (own_name(message.text("agent")) for message in messages.values())
        yield Started(agent=next(agents, ""), **common)
        for key, created, data in db.execute(_PARTS, (row.id,)):
            message, part = messages.get(key, Payload({})), self._parse(data)
            # A fork's copy of a call is created anew, but keeps the time at which the call ended.
            ended = inner(part, "state", "time").fields.get("end")
            common |= {"at": _seconds(ended or created), "agent": own_name(message.text("agent"))}
            if part.text("type") == "tool":
                yield from _of_call(part, common)
            elif thread == MAIN and message.text("role") == "user" and _is_typed(part):
                yield Prompted(text=as_typed(part.text("text")), **common)

    def _parse(self, data: object) -> Payload:
        fields = loaded(data) if isinstance(data, str) else {}
        self._damaged += not fields
        return Payload(fields)


class OpenCodeDatabase:
    def paths(self, environ: Mapping[str, str]) -> list[str]:
        """A build that is not a release has a database of its own."""
        folder = data_folder(environ)
        paths = glob(os.path.join(escape(folder), "opencode*.db"))
        paths.append(os.path.join(folder, environ.get("OPENCODE_DB", "")))
        return sorted({path for path in paths if os.path.isfile(path)})

    def sessions(self, path: str, warn: Warn) -> list[StoredSession]:
        try:
            with _open(path) as db:
                if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'part'").fetchone():
                    return []
                rows = [
                    _Row(str(key), str(parent or ""), str(folder or ""), _seconds(created))
                    for key, parent, folder, created in db.execute(_SESSIONS)
                ]
        except sqlite3.Error as error:
            warn(f"{path} cannot be read: {error}.")
            return []
        children: dict[str, list[_Row]] = {}
        for row in rows:
            children.setdefault(row.parent, []).append(row)
        families = [[row] for row in children.pop("", ())]
        for family in families:
            for member in family:  # which grows, down to the subagents of subagents
                family += children.pop(member.id, ())
        return [StoredSession(path, family, warn) for family in families]


def _open(path: str) -> closing[sqlite3.Connection]:
    """With no log beside it nobody is writing, and even a read-only SQLite would create one."""
    path = os.path.realpath(path)
    mode = "mode=ro" if os.path.exists(f"{path}-wal") else "immutable=1"
    db = sqlite3.connect(f"{Path(path).as_uri()}?{mode}", uri=True)
    db.text_factory = lambda text: text.decode(errors="replace")
    return closing(db)


def _of_call(part: Payload, common: dict[str, Any]) -> Iterator[Event]:
    """One that was refused is not completed, and a person's own `!command` has no `exit`."""
    state, metadata = inner(part, "state"), inner(part, "state", "metadata").fields
    if state.text("status") == "completed" and (part.text("tool") != "bash" or "exit" in metadata):
        call = {"tool": part.text("tool"), "args": state.fields.get("input")}
        call |= {"output": state.text("output"), "exit": metadata.get("exit")}
        yield from calls.ended(Payload(call), f"{part.text('callID')} {common['at']}", common)


def _is_typed(part: Payload) -> bool:
    return part.text("type") == "text" and not part.fields.get("synthetic")


def _seconds(milliseconds: object) -> float:
    return max(0, milliseconds / 1000) if isinstance(milliseconds, int) else 0


DATABASE = OpenCodeDatabase()
