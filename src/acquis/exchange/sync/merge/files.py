"""A whole brain merged: which files need it, by which method, and in which order."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from acquis.errors import BrokenFile
from acquis.exchange.sync.merge import logs, prose
from acquis.exchange.sync.merge.counters import Evidence, merge_kpi
from acquis.exchange.sync.merge.instructions import merge_instruction
from acquis.exchange.sync.merge.kpi_text import write_kpi
from acquis.exchange.sync.merge.moves import Files, align
from acquis.exchange.sync.merge.sides import Keep, Referee, Sides, Versions, texts
from acquis.exchange.sync.paths import Kind, flaw, kind_of, on_the_remote, place_of
from acquis.formats.decisions import parse_decision
from acquis.formats.kpi import KpiFile
from acquis.formats.ledger import parse_ledger
from acquis.formats.toolkit import parse_entry
from acquis.formats.trail import Trail
from acquis.layout import KPI, TRAIL, folder_path, ledger_path
from acquis.model import Decided
from acquis.names import canonical
from acquis.place import Place
from acquis.results import Conflict
from acquis.rules import decide
from acquis.settings import Settings

_METHODS: dict[Kind, Callable[[Versions, Referee], bytes]] = {
    Kind.TRAIL: logs.merge_trail,
    Kind.LEDGER: logs.merge_ledger,
    Kind.CLAIMS: logs.merge_claims,
    Kind.INSTRUCTION: merge_instruction,
    Kind.ENTRY: prose.merge_entry,
    Kind.BLOCK: prose.merge_around_block,
    Kind.GIT: prose.merge_adding,
}


class Merged(NamedTuple):
    """What turns my files into the merged ones: first the moves, then the changes in order."""

    moves: dict[str, str]
    changes: dict[str, tuple[bytes | None, bytes | None]]  # before and after
    conflicts: list[Conflict]


def merge_files(sides: Sides[Files], settings: Settings, keep: Keep | None) -> Merged:
    aligned, moves = align(sides)
    referee = Referee(keep, [])
    merged = _Merger(aligned, settings, referee).run()
    changes = {
        path: (aligned.mine.get(path), data)
        for path, data in merged.items()
        if data != aligned.mine.get(path)
    }
    return Merged(moves, changes, referee.conflicts)


class _Merger:
    def __init__(self, sides: Sides[Files], settings: Settings, referee: Referee) -> None:
        self._sides, self._settings, self._referee = sides, settings, referee
        self._merged: dict[str, bytes | None] = {}
        # The ids that had two entries in two wordings, and the wording that was not kept, and whose.
        self._outworded: dict[str, tuple[str, Keep]] = {}

    def run(self) -> dict[str, bytes | None]:
        paths = {path for side in self._sides for path in side}
        for kind, path in sorted((kind_of(path), path) for path in paths):
            place = place_of(path) if kind is Kind.KPI else None
            versions, referee = self._versions(path), self._referee._replace(path=path)
            if place and self._needs_counting(place, versions):
                self._merged[path] = self._kpi(place, versions, referee)
            elif not versions.disagree:
                self._merged[path] = versions.changed
            elif versions.mine is None or versions.theirs is None:
                self._merged[path] = versions.mine or versions.theirs  # a change beats a removal
            else:
                self._merged[path] = self._file(kind, versions, referee)
            if place and self._outworded:
                self._reopen_graduations(path, versions)
        return self._merged

    def _versions(self, path: str) -> Versions:
        return self._sides.each(lambda files: files.get(path))

    def _readable(self, versions: Versions, path: str) -> Versions:
        """Both sides must be readable. A broken base is as good as none."""
        if error := flaw(versions.mine, path, self._settings):
            raise error
        if error := flaw(versions.theirs, path, self._settings):
            raise on_the_remote(error)
        return (
            versions._replace(base=None) if flaw(versions.base, path, self._settings) else versions
        )

    def _file(self, kind: Kind, versions: Versions, referee: Referee) -> bytes | None:
        path = referee.path
        versions = self._readable(versions, path)
        try:
            sides = texts(versions, path)
        except BrokenFile:
            return referee.settle(versions, "content", lambda data: f"{len(data or b''):,} bytes")
        merged = _METHODS.get(kind, prose.merge_plain)(versions, referee)
        if flaw(merged, path, self._settings):  # such as one setting, added twice
            return versions.mine if referee.settle(sides, "text") is sides.mine else versions.theirs
        if kind is Kind.ENTRY and versions.base is None:
            kept, mine, theirs = (parse_entry(data, path) for data in (merged, *versions[1:]))
            if mine.text.wording != theirs.text.wording:
                if kept.text.wording == mine.text.wording:
                    self._outworded[kept.key] = theirs.text.wording, "theirs"
                else:
                    self._outworded[kept.key] = mine.text.wording, "mine"
        return merged

    def _needs_counting(self, place: Place, kpi: Versions) -> bool:
        """Even two identical files do: both machines turned 1 into 2."""
        if kpi.disagree:
            return kpi.mine is not None and kpi.theirs is not None
        trail, ledger = map(self._versions, (folder_path(place, TRAIL), ledger_path(place.project)))
        if not (trail.disagree or ledger.disagree) or kpi.changed is None:
            return False
        paths = (folder_path(place, name) for name in (KPI, TRAIL))
        return not any(
            flaw(data, path, self._settings) for path in paths for data in self._versions(path)
        )

    def _kpi(self, place: Place, versions: Versions, referee: Referee) -> bytes | None:
        path, trail = referee.path, folder_path(place, TRAIL)
        if versions.mine is None or versions.theirs is None:
            versions = Sides(versions.changed, versions.changed, versions.changed)
        files = self._readable(versions, path).each(
            lambda data: KpiFile(data, path, self._settings)
        )
        merged = Trail(self._merged.get(trail), trail)
        evidence = Evidence(
            votes=self._readable(self._versions(trail), trail).each(
                lambda it: Trail(it, trail).votes
            ),
            merged=None if merged.is_blank else merged.votes,
            sessions=self._sessions(place),
            decided=self._decided,
            settings=self._settings,
        )
        kpi = merge_kpi(place, files.each(lambda file: file.kpi), evidence, referee)
        return write_kpi(files, kpi, self._settings, referee)

    def _reopen_graduations(self, path: str, versions: Versions) -> None:
        """What graduated into a wording that was not kept is judged again, as other advice."""
        with suppress(BrokenFile):
            file = KpiFile(self._merged[path], path, self._settings)
            kpis = versions.each(lambda data: KpiFile(data, path, self._settings).kpi)
            lost = {(key, side) for key, (_, side) in self._outworded.items()}
            stands = {
                pattern.key
                for side, kpi in (("mine", kpis.mine), ("theirs", kpis.theirs))
                for pattern in kpi.patterns
                if pattern.graduated and (pattern.shared_key, side) not in lost
            }
            stands -= {
                pattern.key
                for pattern in file.kpi.patterns
                if pattern.text.wording in self._outworded.get(pattern.shared_key, ())
            }
            patterns = tuple(
                it._replace(graduated=it.graduated and it.key in stands) for it in file.kpi.patterns
            )
            if patterns != file.kpi.patterns:
                self._merged[path] = file.updated(file.kpi._replace(patterns=patterns))

    def _sessions(self, place: Place) -> int | None:
        with suppress(BrokenFile):
            if ledger := self._merged.get(path := ledger_path(place.project)):
                closed = parse_ledger(ledger, path)
                return len({it.session for it in closed if canonical(it.agent) == place.key[0]})
        return None

    @cached_property
    def _decided(self) -> Decided:
        decisions = []
        for path, data in self._merged.items():
            if data and kind_of(path) is Kind.DECISION:
                with suppress(BrokenFile):
                    decisions.append(parse_decision(data, path))
        return decide(decisions)
