"""The facade that every front end calls. Each method loads only what its operation needs."""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Callable, Collection, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from acquis import results
from acquis.errors import AcquisError, BrokenFile, InvalidInput
from acquis.index import Index
from acquis.layout import MEMORY, Layout, default_brain, find_brain
from acquis.model import Progress
from acquis.names import canonical, safe_name
from acquis.place import DEFAULT_AGENT
from acquis.report import Report
from acquis.settings import Settings
from acquis.triggers import Triggers

if TYPE_CHECKING:
    from acquis.flows.instructions.giving import Heard
    from acquis.flows.instructions.telling import Change
    from acquis.flows.workspace import Workspace
    from acquis.rules.instructions import Instruction

AnyReport = Report | Mapping[str, Any]
Path = str | os.PathLike[str]


class Brain:
    """A brain on disk. Every call sees the files as they are then; threads may share one.

    Without `path`, it is `ACQUIS_BRAIN`, else the nearest brain upward, else the default one.
    `warn` is told of each file that had to be skipped; by default that is logged.
    """

    def __init__(
        self, path: Path | None = None, *, warn: Callable[[str], None] | None = None
    ) -> None:
        self._layout = Layout(path or find_brain())
        self._warn = warn or _log
        self._turn = threading.RLock()
        self._conditions: list[Callable[[], None]] = []
        self._index = Index(self._layout)
        weakref.finalize(self, self._index.close)

    def __repr__(self) -> str:
        return f"Brain({self.path!r})"

    @property
    def path(self) -> str:
        return self._layout.root

    @classmethod
    def init(cls, path: Path | None = None, *, source: Path | None = None) -> Brain:
        """Create what a brain at this path lacks. Nothing is overwritten.

        With `source`, the address of a git repository, join the brain that is shared there.
        """
        from acquis.flows.init import init

        brain = cls(path)
        if source is not None:
            brain._join(os.fspath(source))
        if source is None or not brain._layout.exists():
            init(brain._layout)
        return brain

    # What agents do

    def close(
        self,
        report: AnyReport | Sequence[AnyReport],
        *,
        cwd: Path = ".",
        checks: Mapping[str, bool] | None = None,
        read_from_output: Container[str] = (),
        shown: Collection[str] = (),
        wait: bool = True,
        progress: Progress | None = None,
    ) -> results.Receipt:
        """Close a session with its report, or several; all are validated before any is saved.

        `cwd` gives the project when a report names none. `checks` says which commands you saw
        pass or fail, `read_from_output` for which of them a summary told you and no exit status, and
        `shown` which ids the session was offered. With `wait=False`, a report is
        left in the inbox if another process is writing.
        """
        from acquis.flows.close import close
        from acquis.flows.instructions.choosing import without_votes_on_instructions
        from acquis.formats.report import accept_all

        self._start()
        reports = accept_all(report, {} if checks is None else checks, shown, read_from_output)
        with self._workspace(writing=True, wait=wait) as work:
            reports = without_votes_on_instructions(work, reports)
            return close(work, reports, cwd=os.fspath(cwd), wait=wait, progress=progress)

    def remember(
        self,
        text: str,
        *,
        project: str | None = None,
        everywhere: bool = False,
        block: bool = False,
        avoid: Sequence[str] = (),
        avoid_paths: Sequence[str] = (),
        use: Sequence[str] = (),
        cwd: Path = ".",
        quote: str | None = None,
    ) -> results.Receipt:
        """Give an instruction, which holds at once: in the project of `cwd`, a named one, or all.

        `quote` says that an agent sent it, and that you have seen the person type those words. It
        then cannot `block`, and may wait for review.
        """
        from acquis.flows.instructions.giving import Heard
        from acquis.rules.instructions import Instruction

        lists = ((it,) if isinstance(it, str) else tuple(it) for it in (avoid, avoid_paths, use))
        said = Instruction("", text, Triggers(*lists), block)
        heard = None if quote is None else Heard(quote)
        return self._give(said, heard, project, everywhere, os.fspath(cwd))[0]

    def _give(
        self,
        said: Instruction,
        heard: Heard | None,
        project: str | None,
        everywhere: bool,
        cwd: str,
    ) -> tuple[results.Receipt, Change | None]:
        """A session needs the change too, to tell the person of it."""
        from acquis.flows.instructions.giving import give

        self._start()
        with self._workspace(writing=True) as work:
            return give(work, said, project=project, everywhere=everywhere, cwd=cwd, heard=heard)

    def _foresee(self, said: Instruction, project: str) -> Instruction:
        """The page tries an instruction before it is given. No `project` is everywhere."""
        from acquis.flows.instructions.giving import foreseen

        with self._workspace() as work:
            return foreseen(work, said, project, ".")

    def recall(
        self,
        query: str,
        *,
        agent: str | None = None,
        project: str | None = None,
        limit: int = 5,
        everyone: bool = False,
    ) -> list[results.Hit]:
        """The best matches among what this agent may see here, or with `everyone`, in the brain."""
        from acquis.recall.search import search

        with self._reading() as index:
            agent, project, root = ("", "", "") if everyone else self._reader(agent, project)
            return search(
                index,
                query,
                agent=agent,
                project=project,
                limit=limit,
                everyone=everyone,
                warn=self._warn,
                root=root,
            )

    def context(
        self,
        *,
        agent: str | None = None,
        project: str | None = None,
        task: str | None = None,
        budget: int | None = None,
    ) -> results.Briefing:
        """A briefing within `budget` tokens; with a `task`, only of what bears on it."""
        from acquis.recall.search import brief

        with self._reading() as index:
            agent, project, root = self._reader(agent, project)
            return brief(index, agent=agent, project=project, task=task, budget=budget, root=root)

    def project(self, cwd: Path = ".") -> str:
        """The project that a working directory belongs to."""
        from acquis.store.projects import resolve_project

        with self._turn:
            return resolve_project(self._layout, self._settings(), cwd)[0]

    def describe_project(self, cwd: Path = ".", *, project: str | None = None) -> results.Project:
        """Which project a directory is and why, and whether it is private or off."""
        from acquis.flows.project import describe

        with self._workspace(writing=True) as work:
            return describe(work, cwd=os.fspath(cwd), project=project)

    # Looking

    def status(
        self,
        *,
        agent: str = "",
        project: str = "",
        domain: str = "",
        search: str = "",
        limit: int | None = None,
        offset: int = 0,
    ) -> results.Status:
        """The ladder. `limit` and `offset` apply to each layer."""
        from acquis.flows.status import Filter, status

        page = slice(offset, None if limit is None else offset + limit)
        wanted = Filter(canonical(agent), canonical(project), canonical(domain), search)
        with self._workspace() as work:
            return status(work, wanted, page)

    def why(self, pattern_id: str, *, project: str | None = None) -> results.Explanation:
        """A lesson's evidence and needs, or an instruction. `project` chooses among namesakes."""
        from acquis.flows.explain import explain

        with self._workspace() as work:
            return explain(work, pattern_id, project)

    def stats(self, *, project: str | None = None, since: date | None = None) -> results.Stats:
        """What the memory did and cost in this machine's sessions, from the day `since` on."""
        from acquis.flows.stats import stats

        with self._workspace() as work:
            return stats(work, project=project, since=since)

    def review(self) -> list[results.Pending]:
        """What waits for `approve`."""
        from acquis.flows.audit import review

        with self._workspace() as work:
            return review(work)

    def audit(self) -> results.Audit:
        """Stale folders, overdue graduations, waiting reviews and likely duplicates."""
        from acquis.exchange.outdated import outdated_exports
        from acquis.flows.audit import audit

        with self._workspace() as work:
            return replace(audit(work), outdated_exports=tuple(outdated_exports(work.index)))

    def check(self, *, progress: Progress | None = None) -> list[results.Problem]:
        """Every problem in the files."""
        from acquis.flows.check import Inspection

        self._require()
        return Inspection(self._layout).run(progress)

    def index(self, *, rebuild: bool = False, progress: Progress | None = None) -> dict[str, int]:
        """Refresh the whole index and count what it holds. Only this call fetches the model."""
        from acquis.recall.semantic import prepare

        with self._reading() as index:
            counts = index.refresh(rebuild, progress) | {"vectors": 0}
            try:
                counts["vectors"] = prepare(index, progress)
            except AcquisError as error:  # keyword search does not need the model
                self._warn(str(error))
            return counts

    def sql(self, query: str) -> list[dict[str, Any]]:
        """The rows of a read-only query on the index."""
        with self._reading() as index:
            return index.query(query)

    # What people decide. Where an id stands for several pieces of advice, `project` says which.

    def promote(
        self, *, dry_run: bool = False, progress: Progress | None = None
    ) -> results.Receipt:
        """Apply the rules to the whole brain, as after hand edits."""
        from acquis.flows.promote import promote

        return self._write(partial(promote, progress=progress), dry_run)

    def approve(
        self,
        pattern_id: str,
        *,
        project: str | None = None,
        dry_run: bool = False,
        seen: results.Explanation | None = None,
    ) -> results.Receipt:
        """Let a waiting or withdrawn pattern go on, with the text that it has now.

        With `seen`, an earlier result of `why`, it is refused if any wording has changed since.
        """
        from acquis.flows.instructions.deciding import approve

        return self._write(lambda work: approve(work, pattern_id, project, seen), dry_run)

    def withdraw(
        self, *pattern_ids: str, project: str | None = None, reason: str = ""
    ) -> results.Receipt:
        """Silence patterns at every layer until they are approved."""
        from acquis.flows.instructions.deciding import withdraw

        return self._take_back(lambda work: withdraw(work, pattern_ids, project, reason))

    def edit(
        self,
        pattern_id: str,
        *,
        project: str | None = None,
        title: str | None = None,
        lesson: str | None = None,
        context: str | None = None,
        avoid: Sequence[str] | None = None,
        avoid_paths: Sequence[str] | None = None,
        use: Sequence[str] | None = None,
        block: bool | None = None,
    ) -> results.Receipt:
        """Reword a lesson, or set its triggers; an empty list removes those. Its votes stay.

        For an instruction, `lesson` is its text, and `block` says whether it always stops a call.
        """
        from acquis.flows.instructions.deciding import edit

        text = {"title": title, "lesson": lesson, "context": context}
        triggers = {"avoid": avoid, "avoid_paths": avoid_paths, "use": use}
        return self._take_back(lambda work: edit(work, pattern_id, project, text, triggers, block))

    def merge(
        self, pattern_id: str, into: str, *, project: str | None = None, dry_run: bool = False
    ) -> results.Receipt:
        """Join one lesson known under two ids. The first becomes an alias of the second."""
        from acquis.flows.merge import merge

        return self._write(lambda work: merge(work, pattern_id, into, project), dry_run)

    def unmerge(
        self, pattern_id: str, *, project: str | None = None, dry_run: bool = False
    ) -> results.Receipt:
        """Undo the merge of this id into another. It gets back the votes that were cast for it."""
        from acquis.flows.merge import unmerge

        return self._write(lambda work: unmerge(work, pattern_id, project), dry_run)

    def keep_apart(self, pattern_id: str, other_id: str) -> results.Receipt:
        """Say that two lessons only look alike, so that `audit` lists them as duplicates no more."""
        from acquis.flows.merge import keep_apart

        return self._write(lambda work: keep_apart(work, pattern_id, other_id))

    @contextmanager
    def only_if(self, require: Callable[[], None]) -> Iterator[None]:
        """Make the decisions in this block depend on `require`, which may read, and refuses by raising.

        It is called with the inbox applied and other writers kept out, so what it sees still holds.
        """
        with self._turn:
            self._conditions.append(require)
            try:
                yield
            finally:
                self._conditions.pop()

    def change_project(
        self,
        cwd: Path = ".",
        *,
        project: str | None = None,
        private: bool | None = None,
        off: bool | None = None,
        join: str | None = None,
    ) -> results.Project:
        """Make a directory's project private or shared, switch it off or on, or join it to another."""
        from acquis.flows.project import change

        with self._workspace(writing=True) as work:
            return change(
                work, cwd=os.fspath(cwd), project=project, private=private, off=off, join=join
            )

    def archive(self, agent: str, project: str) -> str:
        """Put a folder away, and return where it now is."""
        return self._move(agent, project, archived=False)

    def restore(self, agent: str, project: str) -> str:
        """Bring an archived folder back, and return where it now is."""
        return self._move(agent, project, archived=True)

    # Exchange

    def sync(
        self,
        *,
        remote: str | None = None,
        keep: Literal["mine", "theirs"] | None = None,
        lost: Literal["restore", "delete"] | None = None,
    ) -> results.Synced:
        """Exchange memory with the git remote, which `remote` first sets up.

        If two people changed one thing differently, nothing is merged until `keep` names a side.
        If lessons have gone from this machine's files, nothing is sent until `lost` says whether
        to restore them here or delete them everywhere.
        """
        from acquis.exchange.sync.run import sync

        # A brain of its own, so that other threads do not wait for the network.
        with Brain(self.path, warn=self._warn)._workspace(writing=True) as work:
            return sync(work, remote=remote, keep=keep, lost=lost)

    def import_files(
        self,
        *paths: Path,
        agent: str | None = None,
        project: str | None = None,
        dry_run: bool = False,
        instructions: bool = False,
        everywhere: bool = False,
    ) -> results.Imported:
        """Turn other tools' files into noted lessons, or into instructions.

        With `instructions` they hold in the project, and with `everywhere` in all of yours.
        """
        from acquis.exchange.import_instructions import import_instructions
        from acquis.exchange.importing import import_files

        if instructions or everywhere:
            if agent:
                raise InvalidInput("an instruction holds for every agent. Name none.")
            with self._workspace(writing=True) as work:
                return import_instructions(
                    work, paths, project=project, everywhere=everywhere, dry_run=dry_run
                )
        with self._reading() as index:
            return import_files(
                index, self.close, paths, agent=agent, project=project, dry_run=dry_run
            )

    def export(
        self,
        *,
        skills: Path | None = None,
        into: Path | None = None,
        agent: str | None = None,
        dry_run: bool = False,
    ) -> results.Exported:
        """Write the toolkit as Agent Skills, or a project's instructions and lessons into its file."""
        from acquis.exchange.exporting import export

        with self._reading() as index:
            return export(index, skills=skills, into=into, agent=agent, dry_run=dry_run)

    def _join(self, source: str) -> None:
        from acquis.exchange.sync.joining import clone
        from acquis.exchange.sync.run import sync

        if not self._layout.exists():
            clone(self._layout, source)
            return
        with self._workspace(writing=True) as work:
            sync(work, remote=source, keep=None, push=False)

    def _start(self) -> None:
        if not self._layout.exists() and _is_ours_to_start(self.path):
            Brain.init(self.path)

    def _require(self) -> None:
        if not self._layout.exists():
            raise InvalidInput(
                f"there is no brain at {self.path}: it has no {MEMORY}/ folder. "
                f"Create it with `acquis init {self.path}`, or name yours with --brain."
            )

    @contextmanager
    def _reading(
        self, skipped: Sequence[results.Problem] = (), wait: bool = True
    ) -> Iterator[Index]:
        self._require()
        opened = nullcontext(self._index) if wait else Index(self._layout, wait=False)
        with self._turn, opened as index:
            yield index
            for problem in dict.fromkeys([*index.problems(), *skipped]):
                self._warn(str(problem))

    @contextmanager
    def _workspace(self, *, writing: bool = False, wait: bool = True) -> Iterator[Workspace]:
        from acquis.flows.workspace import Workspace

        skipped: list[results.Problem] = []
        with self._reading(skipped, wait) as index:
            # Defaults are no basis for a write: the broken file may be keeping a project private.
            settings = index.settings() if writing else self._settings()
            work = Workspace(self._layout, index, settings, skipped.append)
            work.conditions = self._conditions
            yield work
            if writing and work.settings.private_projects:
                from acquis.exchange.sync.privacy import shield

                shield(work)

    def _write(self, plan: Callable[[Workspace], None], dry_run: bool = False) -> results.Receipt:
        from acquis.flows.writing import write

        with self._workspace(writing=True) as work:
            return write(work, plan, dry_run=dry_run)

    def _take_back(self, plan: Callable[[Workspace], None]) -> results.Receipt:
        """A write after which an export may say what no longer holds."""
        from acquis.exchange.outdated import outdated_exports

        receipt = self._write(plan)
        with self._turn:
            return replace(receipt, notes=(*receipt.notes, *outdated_exports(self._index)))

    def _move(self, agent: str, project: str, *, archived: bool) -> str:
        from acquis.flows.archive import move_folder

        with self._workspace(writing=True) as work:
            return move_folder(work, agent, project, archived=archived)

    def _settings(self) -> Settings:
        try:
            return self._index.settings() if self._layout.exists() else Settings()
        except BrokenFile:
            return Settings()

    def _reader(self, agent: str | None, project: str | None) -> tuple[str, str, str]:
        """The agent, the project, and its checkout on this machine if one is known."""
        from acquis.store.named_files import root_of
        from acquis.store.repository import checkout_root

        agent = safe_name(agent or DEFAULT_AGENT, "agent")
        if not project:
            return agent, self.project(), checkout_root(".") or os.getcwd()
        project = safe_name(project, "project")
        return agent, project, root_of(self._layout, project)


def _is_ours_to_start(path: str) -> bool:
    """A first report may start the default brain or an empty folder, but not a mistyped path."""
    return path == os.path.abspath(default_brain()) or (
        os.path.isdir(path) and not os.listdir(path)
    )


def _log(message: str) -> None:
    import logging

    logging.getLogger("acquis").warning(message)
