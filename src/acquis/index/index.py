"""The questions that the index answers. Each first refreshes the files that it depends on."""

import os
import sqlite3
from collections.abc import Callable, Iterable

from acquis.index import database
from acquis.index.freshness import Refresh
from acquis.index.view import ReaderView, View
from acquis.layout import KPI, TRAIL, Layout, folder_path
from acquis.light_typing import TYPE_CHECKING, Any, Self, TypeVar
from acquis.model import Decided, Decision, Entry, Holding, Progress
from acquis.names import canonical
from acquis.place import Place
from acquis.rules.instructions import Instruction
from acquis.settings import Settings

if TYPE_CHECKING:
    from acquis.results import Problem

_T = TypeVar("_T")

_SHORT_TRAIL_BYTES = 100_000


class Index:
    """A brain's index. It may stay open, and be used by one thread at a time.

    With `wait=False`, a locked index is not waited for: the files are read into memory instead.
    """

    def __init__(self, layout: Layout, *, wait: bool = True) -> None:
        self.layout = layout
        self._database = database.Database(layout, wait=wait)
        self._last_view: tuple[object, ReaderView] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def refresh(self, rebuild: bool = False, progress: Progress | None = None) -> dict[str, int]:
        """Index the whole brain. Counts `patterns`, `folders`, `toolkit` and `changed` files."""

        def job(db: sqlite3.Connection) -> dict[str, int]:
            if rebuild:
                database.empty(db)
            refresh = Refresh(self.layout, db, progress)
            refresh.everything()
            return View(db).counts() | {"changed": refresh.changed}

        return self._database.run(job)

    def settings(self) -> Settings:
        """The settings. Other questions go on with the defaults when they are broken."""
        settings, problem = self._ask(lambda view: (view.settings, view.settings_problem()))
        if problem:
            raise problem
        return settings

    def usable_settings(self) -> Settings:
        """The settings, or the defaults when they are broken."""
        return self._ask(lambda view: view.settings)

    def holdings(
        self, keys: Iterable[str] | None = None, *, looking_at: Iterable[Place] | None = None
    ) -> list[Holding]:
        """Every pattern of every folder, live or archived, or only those with these keys.

        With `looking_at`, other folders than those are taken to be as they were last seen.
        """
        wanted = None if keys is None else [*keys]
        paths = None if looking_at is None else [folder_path(place, KPI) for place in looking_at]
        return self._ask(lambda view: view.holdings(wanted), lambda files: files.folders(paths))

    def graduated_by(self, agent: str) -> set[str]:
        """The toolkit's keys for what an agent has proven, by the entries and the folders last seen."""
        return self._ask(lambda view: view.graduated_by(canonical(agent)), Refresh.toolkit)

    def toolkit(
        self, keys: Iterable[str] | None = None, *, look: bool = True
    ) -> dict[str, Entry | None]:
        """The entry of each key that has one. A broken file is None, under its stem."""
        wanted = None if keys is None else [*keys]
        return self._ask(lambda view: view.toolkit(wanted), Refresh.toolkit if look else None)

    def entries(self) -> list[Entry]:
        return self._ask(View.entries, Refresh.toolkit)

    def decided(self) -> Decided:
        return self._ask(lambda view: view.decided, Refresh.decisions)

    def decisions(self) -> list[Decision]:
        return self._ask(View.decisions, Refresh.decisions)

    def instructions(self, project: str | None = None) -> list[Instruction]:
        """All of them, or those of one project and those for everywhere, whatever their status."""
        key = project and canonical(project)
        return self._ask(lambda view: view.instructions(key), lambda files: files.instructions(key))

    def problems(self) -> "list[Problem]":
        """The files that are skipped, among those that some question has needed so far."""
        from acquis.results import Problem

        broken = self._ask(View.problems, Refresh.broken)
        return [Problem(path=file.path, line=file.line, message=file.cause) for file in broken]

    def query(self, sql: str) -> list[dict[str, Any]]:
        from acquis.index.sql import run_query

        def job(db: sqlite3.Connection) -> list[dict[str, Any]]:
            Refresh(self.layout, db).everything()
            db.commit()
            return run_query(db, sql)

        return self._database.run(job)

    def within(
        self, reader: Place, read: Callable[[ReaderView], _T], *, long_trail: bool = True
    ) -> _T:
        """Read what one agent may see in one project.

        Without `long_trail`, titles that people wrote in a long trail stay as they were last seen.
        """
        place = self.layout.find_place(reader.agent, reader.project)
        folders = [folder_path(place, KPI)] if place else []
        specs = [self.layout.spec_path(reader.agent)]

        def refresh(files: Refresh) -> None:
            files.decisions()
            files.specs(specs)
            files.toolkit()
            files.folders(folders)
            if place and (long_trail or self._is_short(folder_path(place, TRAIL))):
                files.trails(folders)

        return self._read(lambda db: read(self._view(db, folders, specs)), refresh)

    def everywhere(self, read: Callable[[ReaderView], _T]) -> _T:
        """Read what a person may see: every live folder."""
        folders = [folder_path(place, KPI) for place in self.layout.places()]
        specs = self.layout.spec_paths()
        return self._read(lambda db: read(self._view(db, folders, specs)), Refresh.everything)

    def _ask(
        self, read: Callable[[View], _T], refresh: Callable[[Refresh], None] | None = None
    ) -> _T:
        return self._read(lambda db: read(View(db)), refresh)

    def _read(
        self, read: Callable[[sqlite3.Connection], _T], refresh: Callable[[Refresh], None] | None
    ) -> _T:
        def job(db: sqlite3.Connection) -> _T:
            files = Refresh(self.layout, db)
            files.settings()
            if refresh:
                refresh(files)
            db.commit()
            db.execute("BEGIN")  # one snapshot, however many queries it takes
            return read(db)

        return self._database.run(job)

    def _view(self, db: sqlite3.Connection, folders: list[str], specs: list[str]) -> ReaderView:
        # The first counter moves with other connections' writes, the second with this one's.
        state = (db, db.execute("PRAGMA data_version").fetchall(), db.total_changes, folders, specs)
        if not self._last_view or self._last_view[0] != state:
            self._last_view = state, ReaderView(db, folders, specs)
        return self._last_view[1]

    def _is_short(self, trail: str) -> bool:
        try:
            return os.path.getsize(self.layout.absolute(trail)) < _SHORT_TRAIL_BYTES
        except OSError:
            return True
