"""Replays past sessions in the order of time, and tells what came of it."""

import os
import shlex
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from tempfile import TemporaryDirectory

from acquis.brain import Brain
from acquis.errors import AcquisError, BrokenFile, InvalidInput
from acquis.formats.given import Given, parse_given
from acquis.formats.kpi import KpiFile
from acquis.formats.settings import load_settings
from acquis.formats.trail import Trail
from acquis.layout import (
    AGENTS,
    CACHE,
    GIVEN,
    KPI,
    LOCAL_SETTINGS,
    MEMORY,
    SETTINGS,
    TOOLKIT,
    TRAIL,
    Layout,
    folder_path,
)
from acquis.model import Progress
from acquis.place import DEFAULT_AGENT, Place
from acquis.recall import offer
from acquis.recall.guards import guards
from acquis.session.backing import says_everywhere
from acquis.session.core import events
from acquis.session.core.state import State
from acquis.session.live import Live
from acquis.session.past import PastSession
from acquis.session.past.bookmarks import Bookmarks, mark
from acquis.session.past.homes import Home
from acquis.session.past.host import Past, is_synced
from acquis.session.past.lasting import Kept, Sentence, Wishes
from acquis.session.past.results import Learned, Mistake, Wish
from acquis.session.past.sieve import if_it_may_teach
from acquis.session.runner import Runner
from acquis.triggers import Guard

_COPIED = (MEMORY, TOOLKIT, AGENTS, SETTINGS, LOCAL_SETTINGS)
_COPIED_CACHE = ("hooks", "checkouts.json", "learned.json")
_ALREADY, _LIVE = "learned already", "observed by the hooks"
_OFF, _NOWHERE = "switched off", "its folder is not known, so it needs a PATH and --project"


def learn(
    brain: Brain,
    sessions: Sequence[PastSession],
    *,
    under: str | None = None,
    chosen: str | None = None,
    dry_run: bool = False,
    progress: Progress | None = None,
) -> Learned:
    """`under` is a project for all the sessions. Any but `chosen` is private in a synced brain.

    What a session teaches depends on what the earlier ones did, so a dry run works on a copy.
    """
    layout = Layout(brain.path)
    if not load_settings(layout).observe:
        raise AcquisError(
            "nothing is learned from commands, as the settings say `observe = false`."
        )
    synced = is_synced(layout)
    with TemporaryDirectory(prefix="acquis-learn-") as scratch:
        if dry_run or not (sessions or layout.exists()):
            brain = _copy(layout, scratch)
        elif not layout.exists():
            brain.close([])  # which starts the default brain, and refuses a mistyped path
        host = Past(brain, chosen, {session.folder for session in sessions}, synced=synced)
        learning = _Learning(Layout(brain.path), host, under)
        learning.read(sessions, progress)
        return learning.result(dry_run)


def unread(layout: Layout, sessions: Sequence[PastSession]) -> list[PastSession]:
    """Without those that the hooks observed or silenced, or that were learned from already."""
    bookmarks = Bookmarks(layout)
    return [session for session in sessions if not _met_before(layout, bookmarks, session)]


def _met_before(layout: Layout, bookmarks: Bookmarks, session: PastSession) -> str:
    live = Live(layout, session.session, hooked=False)
    if live.runner.silenced:
        return _OFF
    if (survey := live.state.survey(events.MAIN)) and survey["observe"]:
        return _LIVE
    size = bookmarks.sizes.get(session.session)
    return _ALREADY if size and session.size <= size else ""


class _Learning:
    def __init__(self, layout: Layout, host: Past, under: str | None) -> None:
        self._layout, self._host, self._under = layout, host, under
        self._bookmarks, self._wishes = Bookmarks(layout), Wishes()
        self._voters: dict[str, set[str]] = {}  # by project
        self._known: dict[Place, Sequence[Guard]] = {}  # until the next report
        self._projects: set[str] = set()
        self._skipped: Counter[str] = Counter()
        self._sessions = self._commands = 0

    def read(self, sessions: Sequence[PastSession], progress: Progress | None) -> None:
        done, total = 0, sum(session.size for session in sessions)
        try:
            for session in sessions:
                try:
                    self._read(session)
                except InvalidInput as error:  # such as a time in the future
                    self._skipped[f"damaged ({str(error).rstrip('.')})"] += 1
                done += session.size
                if progress:
                    progress(done, total)
        finally:
            self._bookmarks.save()

    def result(self, dry_run: bool) -> Learned:
        projects = sorted(self._projects)
        lessons = [mistake for project in projects for mistake in self._mistakes(project)]
        wishes = self._wishes.lasting(self._instructions)
        return Learned(
            sessions=self._sessions,
            commands=self._commands,
            skipped=dict(self._skipped),
            lessons=tuple(sorted(lessons, key=lambda it: (it.project, -it.failed_calls))),
            wishes=tuple(map(self._offered, wishes)),
            private=tuple(self._host.made_private),
            notes=tuple(
                f"{folder} was left out: it would be private, and so would the projects in it. "
                f"To share what it taught, run `acquis learn --project {shlex.quote(project)}`."
                for project, folder in self._host.refused.items()
            ),
            dry_run=dry_run,
        )

    def _instructions(self, project: str) -> Iterator[Kept]:
        given: dict[str, Given] = {}
        with suppress(BrokenFile):  # the texts alone tell most of them
            given = parse_given(self._layout.read(GIVEN))
        for instruction in offer.instructions(self._layout, project):
            yield Kept(instruction.text, given.get(instruction.id, Given()).quote)

    def _offered(self, wish: Sentence) -> Wish:
        is_private = self._host.homes.settings.is_private(wish.project)
        return Wish(
            text=wish.text,
            project=wish.project,
            sessions=len(wish.sessions),
            everywhere=says_everywhere(wish.text) and not is_private,
        )

    def _read(self, session: PastSession) -> None:
        """One that is not replayed may still hold a wish, and calls that another has copied."""
        homes = self._host.homes
        home = homes.of(session.folder, session.remote)
        if self._under:
            home = homes.under(self._under, home)
        if not home:
            self._skipped[_NOWHERE] += 1
            return
        reason = self._why_not(session, home)
        happened = self._own_events(session, None if reason == _OFF else home)
        if reason:
            self._skipped[reason] += 1
            for _ in happened:
                pass
        else:
            self._replay(session, home, happened)

    def _why_not(self, session: PastSession, home: Home) -> str:
        if not home.site.recorded:
            return _OFF
        reason = _met_before(self._layout, self._bookmarks, session)
        if reason or self._bookmarks.sizes.get(session.session):
            return reason
        # Its journal, or the bookmarks, may be gone.
        return _ALREADY if session.session in self._observed_in(home.site.project) else ""

    def _replay(self, session: PastSession, home: Home, happened: Iterator[events.Event]) -> None:
        """One that has grown is replayed whole: its report takes the place of the earlier one."""
        self._host.begin(home)
        runner = Runner(self._layout, self._host, State(), session=session.session)
        guards_of = partial(self._guards, home.site.project)
        for event in if_it_may_teach(self._counted(happened), guards_of):
            runner.run([event if event.cwd else event.replace(cwd=home.site.folder)])
        if runner.state.unfiled and not runner.silenced:
            runner.file()
            self._known.clear()
        self._sessions += 1
        self._projects |= runner.state.projects
        if runner.state.projects.isdisjoint(self._host.refused):
            self._bookmarks.sizes[session.session] = session.size

    def _guards(self, project: str, agent: str) -> Sequence[Guard]:
        if (place := Place(agent or DEFAULT_AGENT, project)) not in self._known:
            self._known[place] = guards(self._layout, place)
        return self._known[place]

    def _counted(self, happened: Iterator[events.Event]) -> Iterator[events.Event]:
        for event in happened:
            self._commands += isinstance(event, events.CommandEnded)
            yield event

    def _own_events(self, session: PastSession, home: Home | None) -> Iterator[events.Event]:
        """Without the calls that it shares with another session or file. Prompts go to the wishes."""
        met: set[str] = set()
        for event in session.events():
            if isinstance(event, events.Prompted):
                if home:
                    self._wishes.hear(event.text, event.at, home.site.project, session.session)
            elif not isinstance(event, events.CommandEnded):
                yield event
            elif (call := mark(event)) not in met and self._bookmarks.claim(call, session.session):
                met.add(call)
                yield event

    def _observed_in(self, project: str) -> set[str]:
        if project not in self._voters:
            paths = [
                folder_path(it, TRAIL) for it in self._layout.all_places() if it.key[1] == project
            ]
            votes = (vote for path in paths for vote in Trail(self._layout.read(path), path).votes)
            self._voters[project] = {vote.session for vote in votes if vote.observed}
        return self._voters[project]

    def _mistakes(self, project: str) -> Iterator[Mistake]:
        settings = self._host.homes.settings
        paths = [folder_path(it, KPI) for it in self._layout.places() if it.key[1] == project]
        files = (KpiFile(self._layout.read(path), path, settings) for path in paths)
        patterns = {pattern.key: pattern for file in files for pattern in file.kpi.patterns}
        for key, pattern in patterns.items():
            if (cost := self._host.cost(project, key)).failed_calls:
                yield Mistake(
                    pattern_id=key,
                    project=project,
                    title=pattern.text.title,
                    lesson=pattern.text.lesson,
                    failed_calls=cost.failed_calls,
                    sessions=cost.sessions,
                    obsolete=bool(pattern.obsolete),
                )


def _copy(layout: Layout, folder: str) -> Brain:
    """Links are followed, so that nothing written to the copy can reach the brain."""
    for path in (*_COPIED, *(f"{CACHE}/{name}" for name in _COPIED_CACHE)):
        source, target = layout.absolute(path), os.path.join(folder, path)
        os.makedirs(os.path.dirname(target), exist_ok=True)
        if os.path.isdir(source):
            unwanted = shutil.ignore_patterns(".git")
            shutil.copytree(source, target, ignore=unwanted, ignore_dangling_symlinks=True)
        elif os.path.isfile(source):
            shutil.copyfile(source, target)
    return Brain.init(folder)
