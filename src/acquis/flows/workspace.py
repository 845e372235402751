"""One operation's view of a brain: its files, parsed, as they will be once the draft is committed."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from acquis.errors import BrokenFile
from acquis.formats.kpi import KpiFile
from acquis.formats.spec import block_lines
from acquis.formats.toolkit import parse_entry
from acquis.formats.trail import Trail
from acquis.formats.validated import ValidatedFile
from acquis.formats.votes import check_not_emptied
from acquis.index import Index
from acquis.layout import KPI, TRAIL, VALIDATED, Layout, agent_of, folder_path
from acquis.model import Decided, Entry, Holding
from acquis.names import canonical, shorter_id
from acquis.place import Place
from acquis.results import Event, Problem, Receipt
from acquis.rules.advice import Lesson, entry_keys, sort_out
from acquis.scribes import Step
from acquis.scribes.metabolism import Folder
from acquis.settings import Settings
from acquis.store.commit import check_inside
from acquis.store.draft import Draft

Warn = Callable[[Problem], None]


class Workspace:
    def __init__(self, layout: Layout, index: Index, settings: Settings, warn: Warn) -> None:
        self.layout, self.index, self.settings, self.warn = layout, index, settings, warn
        self.draft = Draft(layout)
        self.conditions: Sequence[Callable[[], None]] = ()  # each may refuse a write
        self.broken_entries: set[str] = set()  # keys, among those asked for so far
        self._events: list[Event] = []
        self._notes: list[str] = []
        self._planned: dict[Place, Sequence[Holding]] = {}
        self._trails: dict[Place, Trail] = {}
        self._has_seen_toolkit = self._has_seen_folders = False

    def afresh(self) -> "Workspace":
        """The same brain as it is on disk now, with nothing planned."""
        return Workspace(self.layout, self.index, self.settings, self.warn)

    @cached_property
    def decided(self) -> Decided:
        return self.index.decided()

    def take(self, step: Step) -> None:
        """Add a scribe's work, or a person's, to the plan."""
        self.draft.add(step.edits)
        self._events += step.events
        self._notes += step.notes
        self._planned.update(step.folders)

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
        """A folder that is about to be written to, so all of it must be readable."""
        for name in (KPI, TRAIL, VALIDATED):
            check_inside(self.layout, folder_path(place, name))
        self.validated(place)
        file, trail = self.kpi(place), self.trail(place)
        check_not_emptied(
            file.data, file.path, has_votes=bool(not file.kpi.patterns and trail.votes)
        )
        return Folder(place, file, trail)

    def find_place(self, agent: str, project: str) -> Place | None:
        find = self.layout.find_place
        return find(agent, project) or find(agent, project, archived=True)

    def specs(self) -> dict[str, set[str]]:
        """The agents whose spec holds each lesson, by key."""
        agents: dict[str, set[str]] = {}
        for path in self.layout.spec_paths():
            with self.skipping_broken_files():
                for pattern_id in block_lines(self.draft.read(path), path):
                    agents.setdefault(canonical(pattern_id), set()).add(agent_of(path))
        return agents

    def entries(self, keys: Collection[str] | None = None) -> dict[str, Entry]:
        """The toolkit's entries, or those for these keys, as far as they can be read."""
        if keys is not None and not keys:
            return {}
        found = self.index.toolkit(keys, look=not self._has_seen_toolkit)
        self._has_seen_toolkit = True
        self.broken_entries |= {key for key, entry in found.items() if not entry}
        return {key: self._as_planned(entry) for key, entry in found.items() if entry}

    def all_lessons(self) -> list[Lesson]:
        holdings = self._with_plans(self.index.holdings(), None)
        self._has_seen_folders = True
        return sort_out(holdings, self.entries(), self.settings)

    def lessons(self, keys: Collection[str], *, everywhere: bool = True) -> list[Lesson]:
        """The lessons that have these ids anywhere, with their namesakes.

        Unless `everywhere`, only the folders that are known to hold them are looked at.
        """
        entries: dict[str, Entry] = {}
        holdings: dict[tuple[Place, str], Holding] = {}
        wanted, asked = {*keys, *map(shorter_id, keys)}, set[str]()
        while new := wanted - asked:
            asked |= new
            entries |= (found := self.entries(new))
            for holding in self._holdings(new, found.values(), everywhere=everywhere):
                holdings[holding.place, holding.pattern.key] = holding
                wanted.update(entry_keys(holding.pattern), [shorter_id(holding.pattern.shared_key)])
        return sort_out((holdings[name] for name in sorted(holdings)), entries, self.settings)

    def _holdings(
        self, keys: set[str], entries: Collection[Entry], *, everywhere: bool
    ) -> list[Holding]:
        # A hand-written entry does not name the folders that weigh on it.
        everywhere = everywhere or not all(entry.managed for entry in entries)
        if everywhere and not self._has_seen_folders:
            self._has_seen_folders = True
            return self._with_plans(self.index.holdings(keys), keys)
        known = self.index.holdings(keys, looking_at=())
        if not self._has_seen_folders:
            # The others do, and the index may never have read those.
            names = {(it.place.agent, it.place.project) for it in known}
            for label in (
                label
                for entry in entries
                for label in entry.proven_in + entry.failed_in + entry.obsolete_in
            ):
                names.add(label.partition("/")[::2])
            places = {Place(*name, archived) for name in names for archived in (False, True)}
            if unplanned := [place for place in places - self._planned.keys() if _is_folder(place)]:
                known = self.index.holdings(keys, looking_at=unplanned)
        return self._with_plans(known, keys)

    def _with_plans(self, indexed: Iterable[Holding], keys: set[str] | None) -> list[Holding]:
        """The index has the folders as they are on disk, and the plan as they will be."""
        holdings = [holding for holding in indexed if holding.place not in self._planned]
        for planned in self._planned.values():
            for holding in planned:
                pattern = holding.pattern
                is_wanted = keys is None or pattern.key in keys or pattern.shared_key in keys
                if is_wanted and not pattern.merged_into:
                    holdings.append(holding)
        return holdings

    def _as_planned(self, entry: Entry) -> Entry:
        if self.draft.changes_file(entry.path):
            return parse_entry(self.draft.read(entry.path), entry.path)
        return entry


def _is_folder(place: Place) -> bool:
    """Whether a label, which a person may have typed, could be that of a folder of memory."""
    return all(name and name[0] not in "._" and "/" not in name for name in place[:2])
