"""One operation's view of a brain: its files, parsed, as they will be once the draft is committed."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cached_property

from acquis.errors import BrokenFile, InvalidInput, did_you_mean
from acquis.formats.kpi import KpiFile
from acquis.formats.spec import block_lines
from acquis.formats.toolkit import parse_entry
from acquis.formats.trail import Trail
from acquis.formats.validated import ValidatedFile
from acquis.index import Index
from acquis.layout import KPI, TRAIL, VALIDATED, Layout, agent_of, folder_path
from acquis.model import Decided, Entry, Holding, Place
from acquis.names import canonical
from acquis.results import Event, Problem, Receipt
from acquis.scribes import Counted, Signal, Step
from acquis.scribes.metabolism import Folder
from acquis.settings import Settings
from acquis.store.commit import check_inside
from acquis.store.draft import Draft

Warn = Callable[[Problem], None]


class Workspace:
    def __init__(self, layout: Layout, index: Index, settings: Settings, warn: Warn) -> None:
        self.layout, self.index, self.settings, self.warn = layout, index, settings, warn
        self.draft = Draft(layout)
        self._events: list[Event] = []
        self._notes: list[str] = []
        self._counted: dict[str, dict[Place, Holding]] = {}
        self._trails: dict[Place, Trail] = {}

    def afresh(self) -> "Workspace":
        """The same brain as it is on disk now, with nothing planned."""
        return Workspace(self.layout, self.index, self.settings, self.warn)

    @cached_property
    def decided(self) -> Decided:
        return self.index.decided()

    def take(self, step: Step) -> list[Signal]:
        """Add a scribe's work to the plan, and hand back its signals."""
        self.draft.add(step.edits)
        self._events += step.events
        self._notes += step.notes
        for signal in step.signals:
            if isinstance(signal, Counted):
                place, pattern, _ = signal.holding
                self._counted.setdefault(pattern.key, {})[place] = signal.holding
        return list(step.signals)

    def receipt(self) -> Receipt:
        events = {(e.kind, e.agent, e.project, e.pattern_id): e for e in self._events}
        return Receipt(events=tuple(events.values()), notes=tuple(self._notes))

    @contextmanager
    def skipping_broken_files(self) -> Iterator[None]:
        try:
            yield
        except BrokenFile as error:
            self.warn(Problem(path=error.path, line=error.line, message=error.cause))

    def kpi(self, place: Place) -> KpiFile:
        path = folder_path(place, KPI)
        return KpiFile(self.draft.read(path), path, self.settings)

    def trail(self, place: Place) -> Trail:
        data = self.draft.read(path := folder_path(place, TRAIL))
        if place not in self._trails or self._trails[place].data != data:
            self._trails = {place: Trail(data, path)}  # the last one only: trails can be long
        return self._trails[place]

    def validated(self, place: Place) -> ValidatedFile:
        path = folder_path(place, VALIDATED)
        return ValidatedFile(self.draft.read(path), path)

    def folder(self, place: Place) -> Folder:
        """A folder that is about to be written to, so all of it must be sound."""
        for name in (KPI, TRAIL, VALIDATED):
            check_inside(self.layout, folder_path(place, name))
        self.validated(place)
        return Folder(place, self.kpi(place), self.trail(place))

    def find_place(self, agent: str, project: str) -> Place | None:
        find = self.layout.find_place
        return find(agent, project) or find(agent, project, archived=True)

    def entry(self, path: str) -> Entry:
        return parse_entry(self.draft.read(path), path)

    def entries(self, keys: Collection[str]) -> dict[str, Entry]:
        """The toolkit's entries for these keys, as far as they exist and can be read."""
        entries = {}
        for key, path in self.index.entry_paths(keys).items() if keys else ():
            with self.skipping_broken_files():
                entries[key] = self.entry(path)
        return entries

    def specs(self) -> dict[str, set[str]]:
        """The agents whose spec holds each pattern, by key."""
        agents: dict[str, set[str]] = {}
        for path in self.layout.spec_paths():
            with self.skipping_broken_files():
                for pattern_id in block_lines(self.draft.read(path), path):
                    agents.setdefault(canonical(pattern_id), set()).add(agent_of(path))
        return agents

    def holdings(self, keys: Collection[str]) -> dict[str, list[Holding]]:
        """Each folder's copy of these patterns, with the counters that this plan gives them."""
        found: dict[str, dict[Place, Holding]] = {key: {} for key in keys}
        for holding in self.index.holdings(keys) if keys else ():
            found[holding.pattern.key][holding.place] = holding
        planned = {key: places | self._counted.get(key, {}) for key, places in found.items()}
        return {
            key: [
                places[place] for place in sorted(places) if not places[place].pattern.merged_into
            ]
            for key, places in planned.items()
        }

    def known(self, pattern_id: str) -> str:
        """The key for an id that a person typed."""
        key = self.decided.resolve(pattern_id)
        old_ids = [alias for alias, into in self.decided.aliases.items() if into == key]
        if self.index.holdings([key, *old_ids]) or self.index.entry_paths([key]):
            return key
        keys = {holding.pattern.key for holding in self.index.holdings()}
        keys |= {entry.key for entry in self.index.entries()}
        hint = did_you_mean(key, keys) or " `acquis status` lists them."
        raise InvalidInput(f"no pattern is called {pattern_id!r}.{hint}")
