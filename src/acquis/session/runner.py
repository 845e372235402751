"""Feeds events to the core, and does what it asks."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial

from acquis.errors import BrokenFile
from acquis.layout import AGENTS, Layout, agent_of
from acquis.light_typing import TYPE_CHECKING, Any, Protocol
from acquis.place import Place
from acquis.recall import MAX_CONTEXT_BYTES
from acquis.session.core import effects, events
from acquis.session.core.effects import Effect
from acquis.session.core.events import Event, Hit, Site, Visit
from acquis.session.core.state import Briefed, Note, State
from acquis.session.core.step import step

if TYPE_CHECKING:
    from acquis.recall.briefing import Offer
    from acquis.results import Receipt
    from acquis.session.filing import Filing
    from acquis.session.sightings import Sighting
    from acquis.settings import Settings
    from acquis.stops import Outcome, Stop
    from acquis.triggers import Guard

_FOR_THE_AGENT = (
    effects.Brief,
    effects.Recall,
    effects.FindLessons,
    effects.Remind,
    effects.FindLikelyGuards,
    effects.FindGuards,
    effects.Hint,
    effects.ClaimTurn,
)


class Host(Protocol):
    """All that differs between a session that is going on and one that is replayed."""

    is_heard: bool
    """Whether an agent reads what the session is told. If not, nothing is shown, denied or asked."""

    def keep(self, note: Note) -> bool:
        """Whether the session's next event will know of it."""

    def keep_typed(self, text: str, wishes: Iterable[str]) -> None: ...

    def count(self, stop: "Stop") -> None: ...

    def around(self, path: str, known: Mapping[str, Site]) -> tuple[Site, str] | None:
        """The checkout around a path, which need not exist, and the path from its root."""

    def locate(self, cwd: str, visit: Visit, known: Mapping[str, Site]) -> Site | None: ...

    def silence(self) -> None: ...

    def enter_in_ledger(self, agent: str, site: Site, at: float) -> None: ...

    def announce(self, call: str, thread: str) -> None: ...

    def claim_turn(self, at: float, per_day: int) -> bool: ...

    def sightings(self, key: str) -> "list[Sighting]":
        """The sessions in which a refusal was seen, as `keep_sightings` left them."""

    def keep_sightings(self, key: str, sightings: "list[Sighting]") -> None: ...

    def file(self, layout: Layout, filing: "Filing") -> "Receipt":
        """Hand the scribes what a session has observed."""

    def file_leftovers(self) -> None: ...

    def notices(self, at: float) -> list[str]: ...

    def do_chores(self, place: Place, at: float, *, starting: bool) -> None: ...


class Answer:
    """What a client is to be told. Each part is empty when there is nothing to say."""

    def __init__(self) -> None:
        self.context = ""  # for the model
        self.shown: tuple[str, ...] = ()  # the lessons in that
        self.denial = ""  # why the call must not run
        self.request = ""  # what the model is given one more turn for
        self.notice = ""  # for the person


class Runner:
    """One session. `report_tool` is what its client calls the MCP tool `report`."""

    def __init__(
        self, layout: Layout, host: Host, state: State, report_tool: str = "", *, session: str
    ) -> None:
        self.layout, self.host, self.state, self.session = layout, host, state, session
        self.report_tool = report_tool
        self._remember_tool = report_tool.removesuffix("report") + "remember"
        self.silenced = False
        self.loaded: Callable[[], Iterable[str]] = tuple  # the texts that the client loads itself
        self._has_forgotten = False  # a note could not be kept
        self._triggered: dict[Place, tuple[Guard, ...]] = {}  # until the next report

    def run(self, happened: Iterable[Event]) -> Answer:
        answer = Answer()
        for event in happened:
            self._step(event, answer)
        return Answer() if self.silenced else answer

    def _step(self, event: Event, answer: Answer) -> None:
        if self.silenced:
            return
        self.state, asked = step(self.state, event)
        # The notes come first, so that the journal holds them in the order that they were made.
        for effect in asked:
            if isinstance(effect, effects.Keep) and not self.host.keep(effect.note):
                self._has_forgotten = True
        for effect in asked:
            if not self.silenced and (result := self._perform(effect, event, answer)):
                self._step(result, answer)

    def _perform(self, effect: Effect, event: Event, answer: Answer) -> Event | None:
        """Do one thing, and return what the core must know of it."""
        if isinstance(event, events.Located):
            event = event.then
        host, at, thread = self.host, event.at, event.thread
        cwd = event.cwd or self.state.cwds.get(thread) or self.state.site.folder
        place = Place(self.state.agent(thread), self.state.site.project)
        when: dict[str, Any] = {"at": at, "thread": thread}
        if not host.is_heard and isinstance(effect, _FOR_THE_AGENT):
            return None
        match effect:
            case effects.Locate():
                sites = ((visit, host.locate(cwd, visit, effect.known)) for visit in effect.visits)
                found = tuple((visit, site) for visit, site in sites if site)
                return events.Located(found=found, then=effect.then, **when)
            case effects.Silence():
                self._silence()
            case effects.EnterInLedger():
                host.enter_in_ledger(effect.agent, effect.site, at)
            case effects.Brief() | effects.Recall() if self._is_on(place):
                answer.context, answer.shown, marks, loaded = self._lessons(effect, place, thread)
                is_briefing = isinstance(effect, effects.Brief)
                return events.Shown(
                    ids=answer.shown, briefing=is_briefing, marks=marks, loaded=loaded, **when
                )
            case effects.FindLessons():
                from acquis.session.targets import lessons_naming

                around = partial(host.around, known=self.state.sites)
                where = (around, self.state.site, place.agent)
                lessons = lessons_naming(self.layout, effect.paths, cwd, *where)
                return events.LessonsFound(lessons=lessons, **when)
            case effects.FindSpec():
                agent = self._agent_of_spec(_paths(cwd, effect.paths))
                return events.SpecFound(agent=agent, otherwise=effect.otherwise, **when)
            case effects.KeepTyped():
                host.keep_typed(effect.text, effect.wishes)
            case effects.Hint():
                from acquis.session.wording import hint

                answer.context = f"{answer.context}\n{hint(self._remember_tool)}".lstrip()
            case effects.FindLikelyGuards() | effects.FindGuards():
                from acquis.session import targets

                around = partial(host.around, known=self.state.sites)
                where = (around, self.state.site, place.agent)
                if isinstance(effect, effects.FindGuards):
                    return targets.find(self.layout, effect, *where)
                return targets.find_likely(self.layout, effect, *where)
            case effects.Protect():
                from acquis.session.denials import protection

                answer.denial = protection(effect.what, self.report_tool, self._remember_tool)
            case effects.Deny() if self._is_on(place):
                self._deny(effect.hits, at, answer)
            case effects.TellMadeAnyway():
                from acquis.session.denials import made_anyway_notice

                answer.notice = made_anyway_notice(effect.hits)
                self._count(effect.hits, "made anyway", at)
            case effects.Remind() if self._is_on(place):
                _remind(effect.lessons, self.state.briefing(thread), answer)
                if isinstance(event, events.Watched | events.LessonsFound):
                    given = tuple(it.id for it in effect.lessons if it.id in answer.shown)
                    return events.Shown(ids=given, **when)
            case effects.Survey():
                from acquis.session import surveys

                (cues, names), observe = surveys.cues(self.layout, place), self._settings.observe
                return events.Surveyed(
                    observe=observe, cues=cues, names=names, then=effect.then, **when
                )
            case effects.Watch():
                from acquis.session import surveys

                # The setting may have changed since the survey, and a failure is about to be noted.
                observe = not effect.failed or self._settings.observe
                if place not in self._triggered:
                    self._triggered[place] = surveys.triggered(self.layout, place)
                return surveys.watched(self._triggered[place], host, place, effect, observe=observe)
            case effects.File():
                return events.Filed(news=self.file(), **when)
            case effects.FileLeftovers():
                host.file_leftovers()
            case effects.Announce():
                host.announce(effect.call, thread)
            case effects.ClaimTurn() if self._is_on(place):
                if host.claim_turn(at, self._turns_for(effect, place)):
                    return events.TurnGranted(**when)
            case effects.AskForReport():
                answer.request = self._request(effect, place, in_subagent=bool(thread))
            case effects.FetchNotices():
                return events.Noticed(lines=tuple(host.notices(at)), **when)
            case effects.Tell():
                from acquis.session.wording import notice

                answer.notice = notice(effect)
            case effects.DoChores():
                host.do_chores(place, at, starting=effect.starting)
        return None

    # These import what they need when they run: most events have no use for SQLite.

    def file(self) -> tuple[str, ...]:
        """Report what the session has observed since it last did, and return the news of it."""
        from acquis.session.filing import filings
        from acquis.session.wording import news

        if not self._settings.observe:
            return ()
        self._triggered.clear()
        each = filings(self.layout, self.session, self.state, self.host)
        told = (news(self.host.file(self.layout, one), one.gists) for one in each)
        return tuple(line for lines in told for line in lines)

    def _turns_for(self, claim: effects.ClaimTurn, place: Place) -> int:
        """How many of the day's requests may be spent by now. Half are kept for discoveries."""
        settings = self._settings
        if claim.headless and not settings.ask_when_headless:
            return 0
        if claim.reason == "lessons":
            from acquis.session.surveys import triggered

            observed = {lesson.id for lesson in triggered(self.layout, place) if lesson.observed}
            if settings.observe and observed.issuperset(claim.lessons):
                return 0
        if claim.reason == "discovery" or settings.asks_per_day == 1:
            return settings.asks_per_day
        return settings.asks_per_day // 2

    def _deny(self, hits: tuple[Hit, ...], at: float, answer: Answer) -> None:
        from acquis.session.denials import reason, stopped_notice

        if self._has_forgotten and hits[0].guard.kind != "block":
            return  # it would be denied every time
        answer.denial, answer.notice = reason(hits), stopped_notice(hits)
        answer.shown = tuple(hit.guard.id for hit in hits)
        self._count(hits, "stopped", at)

    def _count(self, hits: tuple[Hit, ...], outcome: "Outcome", at: float) -> None:
        from acquis.stops import Stop

        for hit in hits:
            if hit.site.recorded:
                self.host.count(Stop(hit.guard.id, outcome, hit.site.project, at))

    def _lessons(
        self, effect: effects.Brief | effects.Recall, place: Place, thread: str
    ) -> "Offer":
        from acquis.recall import offer

        root = self.state.site.root
        if isinstance(effect, effects.Brief):
            return offer.briefing(
                self.layout,
                agent=place.agent,
                project=place.project,
                max_bytes=MAX_CONTEXT_BYTES,
                root=root,
                folder=self.state.site.folder,
                loaded=self.loaded(),
                heard=effect.heard,
            )
        return offer.relevant(
            self.layout,
            agent=place.agent,
            project=place.project,
            text=effect.text,
            exclude=effect.exclude,
            briefed=self.state.briefing(thread).lessons,
            root=root,
            max_bytes=MAX_CONTEXT_BYTES,
        )

    def _request(self, ask: effects.AskForReport, place: Place, *, in_subagent: bool) -> str:
        from acquis.recall.offer import vocabulary
        from acquis.session.wording import request

        return request(ask, *vocabulary(self.layout, place), self.report_tool, in_subagent)

    @cached_property
    def _settings(self) -> "Settings":
        """Read once: a runner lasts for one hook, one call of a tool, or one past session."""
        from acquis.recall import offer
        from acquis.settings import Settings

        try:
            return offer.settings(self.layout)
        except BrokenFile:
            return Settings(asks_per_day=0, observe=False)  # a report would be refused

    def _is_on(self, place: Place) -> bool:
        """A project may be switched off in the middle of a session."""
        if self._settings.is_off(place.project):
            self._silence()
        return not self.silenced

    def _silence(self) -> None:
        self.silenced = True
        self.host.silence()

    def _agent_of_spec(self, paths: list[str]) -> str:
        """The agent whose spec, in this brain, is among these files. Reading several is browsing."""
        specs = os.path.realpath(self.layout.absolute(AGENTS))
        found = set()
        for folder, file in map(os.path.split, paths):
            if os.path.realpath(folder) == specs and f"{AGENTS}/{file}" in self.layout.spec_paths():
                found.add(agent_of(file))
        return found.pop() if len(found) == 1 else ""


def _remind(lessons: "tuple[Guard, ...]", briefed: Briefed, answer: Answer) -> None:
    from acquis.recall.frame import joined

    for lesson in lessons:
        is_known = lesson.id in briefed.lessons or lesson.id in briefed.loaded
        longer = joined(answer.context, (is_known and lesson.reminder) or lesson.text)
        if lesson.id not in answer.shown and len(longer.encode()) <= MAX_CONTEXT_BYTES:
            answer.context, answer.shown = longer, (*answer.shown, lesson.id)


def _paths(cwd: str, paths: Iterable[str]) -> list[str]:
    return [os.path.join(cwd, os.path.expanduser(path)) for path in paths if "\0" not in path]
