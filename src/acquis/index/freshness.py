"""Bring part of the index up to date. When nothing changed, that costs one `stat` a file."""

import os
import sqlite3
import time
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext

from acquis.errors import BrokenFile
from acquis.index import database
from acquis.index.rows import PatternRow, digest_of
from acquis.index.view import View
from acquis.layout import (
    DECISIONS,
    KPI,
    LOCAL_SETTINGS,
    SETTINGS,
    TRAIL,
    Layout,
    folder_path,
    instruction_scope,
)
from acquis.light_typing import TYPE_CHECKING, Any, Literal
from acquis.model import Progress

if TYPE_CHECKING:
    from acquis.index.parallel import Parsed

Kind = Literal["settings", "decision", "instruction", "spec", "toolkit", "kpi", "trail"]
Stamps = dict[str, int | None]
"""By path, a number that changes when the file does; None when only its content can tell."""

_WORTH_A_PROCESS = 50  # new kpi.yml files
_SECOND = 10**9
# How long two writes may share one timestamp: a few clock ticks, or FAT's two seconds.
_FINE_TICK, _COARSE_TICK = _SECOND // 10, 3 * _SECOND


class Refresh:
    """One look at the files. Each method makes the index agree with some of them."""

    def __init__(
        self, layout: Layout, db: sqlite3.Connection, progress: Progress | None = None
    ) -> None:
        self._layout, self._db, self._progress = layout, db, progress
        self._now = time.time_ns()
        self.changed = 0

    def everything(self) -> None:
        self.settings()
        self.decisions()
        self.instructions()
        self.specs()
        self.toolkit()
        self.folders()
        self.trails()

    def settings(self) -> None:
        """Comes before `folders`, whose rows depend on the settings."""
        self.files("settings", self._stamps((SETTINGS, LOCAL_SETTINGS)))

    def decisions(self) -> None:
        self.files("decision", self._stamps(self._layout.files(DECISIONS, ".yml")))

    def instructions(self, project: str | None = None) -> None:
        """All of them, or those of one project and those for everywhere."""
        found = self._stamps(self._layout.instruction_files(project))
        if project is None:
            self.files("instruction", found)
            return
        known = self._db.execute("SELECT path FROM files WHERE kind = 'instruction'")
        scopes = {path: instruction_scope(path) for (path,) in known}
        near = (path for path, scope in scopes.items() if not scope or scope[0] in ("", project))
        self.files("instruction", found, [*{*found, *near}])

    def specs(self, paths: Sequence[str] | None = None) -> None:
        found = self._stamps(self._layout.spec_paths() if paths is None else paths)
        self.files("spec", found, paths)

    def toolkit(self) -> None:
        self.files("toolkit", self._stamps(path for path, _ in self._layout.toolkit_files()))

    def folders(self, paths: Sequence[str] | None = None) -> None:
        """These `kpi.yml` files, or all of them."""
        if paths is None:
            places = self._layout.all_places()
            self.files("kpi", self._stamps(folder_path(place, KPI) for place in places))
        else:
            self.files("kpi", self._stamps(paths), paths)

    def trails(self, beside: Sequence[str] | None = None) -> None:
        """The trails beside these `kpi.yml` files, read only where a pattern has no title."""
        untitled = "SELECT DISTINCT path FROM agent_memory WHERE title = '' AND source != 'toolkit'"
        needed = self._select(untitled, (), beside)
        found = self._stamps(_trail(path) for (path,) in needed)
        self.files("trail", found, None if beside is None else [*map(_trail, beside)])

    def broken(self) -> None:
        """The files that were skipped, in case they have been mended or removed since."""
        query = "SELECT kind, path FROM files WHERE problem IS NOT NULL"
        for kind, path in self._db.execute(query).fetchall():
            self.files(kind, self._stamps([path]), [path])

    def files(self, kind: Kind, found: Stamps, among: Sequence[str] | None = None) -> None:
        """Make the index hold what was `found`, and no other file of that kind `among` these."""
        stamped = "SELECT path, stamp FROM files WHERE kind = ?"
        if dict(self._select(stamped, (kind,), among)) == found:
            recent = [path for path, stamp in found.items() if stamp is None]
            if all(self._read(path)[1] == self._digest(kind, path) for path in recent):
                return
        database.begin_writing(self._db)
        known = dict(self._select(stamped, (kind,), among))  # again: another process may have been
        doubtful = sorted(p for p, stamp in found.items() if stamp is None or stamp != known.get(p))
        for path in known.keys() - found.keys():
            self._load(kind, path, None, None, "")
        with self._parsing_in_parallel(
            [p for p in doubtful if kind == "kpi" and p not in known]
        ) as parsed:
            for done, path in enumerate(doubtful, 1):
                data, digest = self._read(path)
                rows = parsed(path, digest) if parsed else None
                if data is not None and digest == self._digest(kind, path):
                    restamp = "UPDATE files SET stamp = ? WHERE kind = ? AND path = ?"
                    self._db.execute(restamp, (found[path], kind, path))
                else:
                    self._load(kind, path, found[path], data, digest, rows)
                if self._progress and kind == "kpi":
                    self._progress(done, len(doubtful))

    def _parsing_in_parallel(self, paths: list[str]) -> "AbstractContextManager[Parsed | None]":
        if len(paths) < _WORTH_A_PROCESS:
            return nullcontext()

        from acquis.index.parallel import parsing_in_parallel

        return parsing_in_parallel(self._layout, View(self._db).settings, paths)

    def _load(
        self,
        kind: Kind,
        path: str,
        stamp: int | None,
        data: bytes | BrokenFile | None,
        digest: str,
        parsed: list[PatternRow] | None = None,
    ) -> None:
        from acquis.index import loading  # the parsers, which a fresh index never needs

        problem = None
        if parsed is None:
            problem = loading.load(self._db, self._layout, kind, path, data)
        else:
            loading.store_patterns(self._db, path, parsed)
        self.changed += 1
        if data is None:
            self._db.execute("DELETE FROM files WHERE kind = ? AND path = ?", (kind, path))
        else:
            line, cause = (problem.line, problem.cause) if problem else (None, None)
            row = (kind, path, stamp, digest, line, cause)
            self._db.execute("REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?)", row)

    def _read(self, path: str) -> tuple[bytes | BrokenFile | None, str]:
        """A file's content, or why it has none, and a digest of that."""
        try:
            data = self._layout.read(path)
        except BrokenFile as error:
            return error, error.cause
        return data, digest_of(data)

    def _digest(self, kind: Kind, path: str) -> str:
        rows = self._select("SELECT digest FROM files WHERE kind = ?", (kind,), [path])
        return str(rows[0][0]) if rows else ""

    def _select(
        self, query: str, values: tuple[str, ...], paths: Sequence[str] | None
    ) -> list[Any]:
        if paths is None:
            return self._db.execute(query, values).fetchall()
        query += " AND path = ?"
        return [row for path in paths for row in self._db.execute(query, (*values, path))]

    def _stamps(self, paths: Iterable[str]) -> Stamps:
        root, now = self._layout.absolute(""), self._now
        stamps: Stamps = {}
        for path in paths:
            try:
                status = os.stat(root + path)
            except OSError as error:
                if isinstance(error, PermissionError) or os.path.islink(root + path):
                    stamps[path] = None  # reading it will say what is wrong
                continue
            modified, changed = status.st_mtime_ns, status.st_ctime_ns
            # A file written just now can change again, at the same size, under the same timestamp.
            tick = _FINE_TICK if changed % _SECOND and modified % _SECOND else _COARSE_TICK
            is_recent = abs(now - changed) < tick or abs(now - modified) < tick
            identity = (modified, changed, status.st_size, status.st_ino)
            stamps[path] = None if is_recent else hash(identity)
        return stamps


def _trail(kpi_path: str) -> str:
    return kpi_path.removesuffix(KPI) + TRAIL
