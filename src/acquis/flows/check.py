"""`check`: every problem in a brain's files, read afresh and without the index."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from acquis import layout as paths
from acquis.errors import BrokenFile
from acquis.flows.audit import horizon
from acquis.flows.instructions.telling import rivals
from acquis.formats.dates import readings
from acquis.formats.decisions import parse_decision
from acquis.formats.given import parse_given
from acquis.formats.instruction import parse_instruction
from acquis.formats.kpi import KpiFile
from acquis.formats.ledger import parse_ledger
from acquis.formats.projects import parse_claims
from acquis.formats.saved import decode
from acquis.formats.secrets import secrets_in
from acquis.formats.settings import SettingsFile
from acquis.formats.spec import block_ids
from acquis.formats.toolkit import parse_entry
from acquis.formats.trail import Trail
from acquis.formats.validated import ValidatedFile
from acquis.layout import Layout, folder_path
from acquis.model import Decided, Progress
from acquis.names import canonical
from acquis.place import Place
from acquis.results import Problem
from acquis.rules import decide
from acquis.rules.instructions import Instruction
from acquis.rules.merging import merge_of
from acquis.rules.tally import recount, tallies
from acquis.settings import Settings
from acquis.store.inbox import Inbox, parse_saved
from acquis.store.projects import unmatched_tables

_T = TypeVar("_T")


class Inspection:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._problems: list[Problem] = []
        self._settings, self._decided = Settings(), Decided()
        self._lesson_ids: set[str] = set()

    def run(self, progress: Progress | None = None) -> list[Problem]:
        layout = self._layout
        self._check_settings()
        decisions = (
            self._read(path, parse_decision) for path in layout.files(paths.DECISIONS, ".yml")
        )
        self._decided = decide(decision for decision in decisions if decision)
        self._problems += unmatched_tables(layout, self._settings)
        places = layout.all_places()
        self._check_names(places)
        for done, place in enumerate(places, 1):
            self._check_folder(place)
            if progress:
                progress(done, len(places))
        self._check_toolkit()
        self._check_instructions()
        for path in layout.spec_paths():
            self._read(path, block_ids)
        for path in layout.files(paths.SESSIONS, ".jsonl"):
            self._check_ledger(path)
        for path in (paths.PROJECTS, paths.LOCAL_PROJECTS):
            self._read(path, parse_claims)
        for path in Inbox(layout).waiting():
            if self._read(path, parse_saved):
                self._warn(
                    path, None, "this report waits. Mend any errors, then run `acquis promote`."
                )
        return sorted(
            dict.fromkeys(self._problems), key=lambda problem: (problem.path, problem.line or 0)
        )

    def _read(self, path: str, parse: Callable[[bytes | None, str], _T]) -> _T | None:
        """A file parsed and searched for secrets; None if it is missing or broken."""
        try:
            if (data := self._layout.read(path)) is None:
                return None
            for line, kind, _ in secrets_in(decode(data, path).text, path):
                self._error(path, line, f"this looks like a secret ({kind}). Remove and revoke it.")
            parsed = parse(data, path)
        except BrokenFile as error:
            self._error(error.path, error.line, error.cause)
            return None
        if not self._layout.holds(path):
            self._warn(
                path, None, "a link leads out of the brain: Acquis reads this, but never writes it."
            )
        return parsed

    def _error(self, path: str, line: int | None, message: str) -> None:
        self._problems.append(Problem(path=path, line=line, message=message))

    def _warn(self, path: str, line: int | None, message: str) -> None:
        self._problems.append(Problem(path=path, line=line, message=message, severity="warning"))

    def _check_settings(self) -> None:
        def parse(data: bytes | None, path: str) -> Settings:
            file = SettingsFile(data, path)
            for unknown in file.unknown_keys():
                self._warn(path, unknown.line, unknown.cause)
            return file.over(self._settings)

        for path in (paths.SETTINGS, paths.LOCAL_SETTINGS):
            self._settings = self._read(path, parse) or self._settings

    def _check_names(self, places: Sequence[Place]) -> None:
        first: dict[tuple[str, str], Place] = {}
        for place in places:
            if (other := first.setdefault(place.key, place)) != place:
                message = (
                    f"this has the same name as {folder_path(other)}. Join them, or rename one."
                )
                self._warn(folder_path(place), None, message)
        for error in self._layout.unreachable():
            self._error(error.path, error.line, error.cause)

    def _check_folder(self, place: Place) -> None:
        kpi_path = folder_path(place, paths.KPI)
        file = self._read(kpi_path, partial(KpiFile, settings=self._settings))
        trail = self._read(folder_path(place, paths.TRAIL), _whole_trail)
        self._read(folder_path(place, paths.VALIDATED), ValidatedFile)
        for heading in trail.sessions if trail else ():
            self._check_date(heading.date, folder_path(place, paths.TRAIL), heading.line)
        if file:
            self._check_kpi(place, file, trail)
        elif trail and trail.votes and not os.path.lexists(self._layout.absolute(kpi_path)):
            self._warn(kpi_path, None, "missing, though its trail has votes. Restore it from git.")

    def _check_kpi(self, place: Place, file: KpiFile, trail: Trail | None) -> None:
        kpi = file.kpi
        self._lesson_ids.update(pattern.key for pattern in kpi.patterns)
        for field, named, folder in zip(("agent", "project"), kpi[:2], place[:2], strict=True):
            if named and canonical(named) != canonical(folder):
                message = (
                    f"the {field} is {named!r} here, but the folder's name counts: {folder!r}."
                )
                self._warn(file.path, file.line(field), message)
        for field in ("created_at", "updated_at"):
            self._check_date(getattr(kpi, field), file.path, file.line(field))
        for cut in file.cut_short():
            self._warn(cut.path, cut.line, cut.cause)
        votes = tallies(trail.votes, kpi.patterns) if trail and not trail.is_blank else None
        unlisted = set(votes or ()) - {pattern.key for pattern in kpi.patterns}
        for pattern in kpi.patterns:
            key, line = pattern.key, file.line("validations", pattern.key)
            self._check_date(pattern.last_validated, file.path, file.line("last_validated", key))
            if line is None:
                line = file.line("pattern_id", key)
                self._warn(file.path, line, f"{key} has no 'validations' key, so it counts as 0.")
            if not pattern.merged_into and merge_of(place, pattern, self._decided):
                self._warn(
                    file.path, line, f"{key} was merged, but not here. Run `acquis promote`."
                )
            elif (
                votes is not None
                and (key in votes or not unlisted)  # an id that was retyped keeps its counters
                and (true := recount(pattern, votes[key], self._settings)) != pattern
            ):
                lag = f"counted is {list(pattern.counted)} and its vote lines make {list(true.counted)}"
                self._warn(
                    file.path, line, f"{key} lags behind the trail: {lag}. Run `acquis promote`."
                )
        for key in sorted(unlisted):
            remedy = (
                "Add it back to count them; if you renamed or removed it, they stay as history."
            )
            self._warn(
                file.path, None, f"{key} has votes in the trail, and is not listed. {remedy}"
            )

    def _check_date(self, date: str, path: str, line: int | None) -> None:
        days = readings(date)
        if date and not days:
            self._warn(path, line, f"{date!r} is not a date, and is ignored. Write YYYY-MM-DD.")
        elif len(days) == 2:
            self._warn(path, line, f"{date} could be {' or '.join(days)}. Write YYYY-MM-DD.")
        elif days and days[0] > horizon():
            self._warn(path, line, f"{date} is in the future, and is ignored.")

    def _check_ledger(self, path: str) -> None:
        last = horizon()
        for session in self._read(path, parse_ledger) or ():
            if session.at[:10] > last:
                self._warn(path, None, f"{session.at} is in the future, and is ignored.")

    def _check_toolkit(self) -> None:
        first: dict[str, str] = {}
        for path in sorted(path for path, _ in self._layout.toolkit_files()):
            entry = self._read(path, parse_entry)
            if entry and (other := first.setdefault(entry.key, path)) != path:
                self._error(path, 1, f"{entry.key} is also the id of {other}. Rename or join them.")
            elif entry and not entry.text.wording:
                self._warn(path, 1, f"this entry has no text. Use `acquis edit {entry.key}`.")
        self._lesson_ids.update(first)

    def _check_instructions(self) -> None:
        self._read(paths.GIVEN, lambda data, _: parse_given(data))
        earlier: list[Instruction] = []
        for path in self._layout.instruction_files():
            if not (instruction := self._read(path, parse_instruction)):
                continue
            if instruction.id in self._lesson_ids:
                self._warn(path, None, f"{instruction.id} is also a lesson's id. Rename this file.")
            triggers = instruction.triggers
            if instruction.block and not (triggers.avoid or triggers.avoid_paths):
                self._warn(path, None, "this blocks nothing. Give it `avoid` or `avoid_paths`.")
            if instruction.status == "active":
                self._check_rivals(instruction, earlier)
            earlier.append(instruction)

    def _check_rivals(self, one: Instruction, others: list[Instruction]) -> None:
        for other in rivals(one, others):
            cause = f"this contradicts {other.id}: one stops what the other advises."
            remedy = f"Run `acquis withdraw {one.sure_id}` or `acquis withdraw {other.sure_id}`."
            self._warn(one.path, None, f"{cause} {remedy}")


def _whole_trail(data: bytes | None, path: str) -> Trail:
    trail = Trail(data, path)
    _ = trail.votes  # read lazily, and damaged ones must be reported now
    return trail
