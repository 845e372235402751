"""The metabolism scribe: keeps each folder's trail and counters, and the ledger of sessions."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from acquis.formats.kpi import KpiFile
from acquis.formats.ledger import parse_ledger, with_session
from acquis.formats.report import Accepted, Heard
from acquis.formats.trail import Trail, TrailEntry
from acquis.layout import ledger_path
from acquis.model import DEFAULT_STACK, Decided, Edit, Entry, Holding, Kpi, Pattern, Role, Session
from acquis.names import canonical
from acquis.place import Place
from acquis.results import Event
from acquis.rules import advice, corrected, is_failing, review, score
from acquis.rules.merging import Heirs, Patterns, with_merges
from acquis.rules.tally import Tally, heir_of, latest, recount, tallies, tally
from acquis.scribes import Step, ballot, event
from acquis.scribes.matching import Matcher, blank_pattern
from acquis.scribes.progress import progress
from acquis.settings import Settings


class Folder(NamedTuple):
    place: Place
    file: KpiFile
    trail: Trail


class MetabolismScribe(NamedTuple):
    decided: Decided
    settings: Settings
    heirs: Heirs
    toolkit: Mapping[str, Entry]  # the entries that the patterns in question may follow

    def record(
        self, report: Accepted, folder: Folder, ledger: bytes | None
    ) -> tuple[Step, list[Holding]]:
        """Close a session: the trail first, then the ledger, then the counters.

        The patterns that it touched may now be ready, or failing, and are returned too.
        """
        place, file, trail = folder
        entered, sessions = self._enter(report, place, ledger)
        if file.data is None and not report.observations:
            return Step(entered), []
        edits: list[Edit] = []
        kept = _keeping_lost_votes(file.kpi, trail)
        if kept != file.kpi and (report.observations or not trail.is_blank):
            edits += rewrite(place, file, kept).edits  # before new vote lines can be taken for all
            file = KpiFile(edits[0].after, file.path, self.settings)
        kpi = _with_heading(file.kpi, report, place)
        before = {pattern.key: pattern for pattern in kpi.patterns}
        patterns, votes = self._merged(place, kpi.patterns, trail)

        blank = blank_pattern(kpi.stack, self.settings.threshold_for(kpi.stack))
        matcher = Matcher(
            report, place, patterns, votes, self.toolkit, self.decided, self.heirs, blank
        )
        heard_of, notes = matcher.match_all()
        sequence = max((vote.sequence for vote in trail.votes), default=0) + 1
        entries: dict[str, TrailEntry] = {}
        for key, heard in heard_of.items():
            earlier = votes[key].by_session.get(report.session)
            void = (ballot.is_overruled, ballot.is_refuted, ballot.is_repeated)
            if not any(is_void(heard, earlier) for is_void in void):
                entries[key] = ballot.cast(
                    report,
                    heard,
                    before=before.get(key),
                    pattern=patterns[key],
                    entry=matcher.entry_of(patterns[key]),
                    votes=votes[key],
                    sequence=sequence,
                    settings=self.settings,
                )
                votes[key] = tally((*votes[key].lines, entries[key].vote))
        if entries:
            appended = trail.appended(place, list(entries.values()), self.settings.language)
            edits.append(Edit("metabolism-scribe", trail.path, trail.data, appended))
        if entries or not trail.is_blank:
            patterns.update(self._recounted(patterns, votes))
        for key in heard_of:
            patterns[key] = self._with_failed_wording(
                patterns[key], matcher.entry_of(patterns[key])
            )

        kpi = _with_sessions(kpi._replace(patterns=tuple(patterns.values())), sessions)
        if entries or kpi != file.kpi:
            kpi = kpi._replace(updated_at=latest([kpi.updated_at, report.at[:10]]))
        events: list[Event] = []
        for key, heard in heard_of.items():
            told = self._receipt(matcher, heard, before.get(key), patterns[key], entries.get(key))
            events += told.events
            notes += told.notes
        counters = rewrite(place, file, kpi)
        touched = (p for key, p in patterns.items() if key in heard_of or p != before.get(key))
        return (
            Step(
                [*edits, *entered, *counters.edits],
                events,
                notes,
                counters.folders,
            ),
            [Holding(place, pattern, kpi.stack) for pattern in touched],
        )

    def settle(self, folder: Folder) -> Step:
        """Bring a folder's counters in line with its vote lines, its hand edits and the merges."""
        place, file, trail = folder
        kpi = file.kpi if trail.is_blank else _keeping_lost_votes(file.kpi, trail)
        merged, votes = self._merged(place, kpi.patterns, trail)
        patterns = merged if trail.is_blank else self._recounted(merged, votes)
        notes = [
            f"{p.pattern_id} in {place.label} was counted again: "
            f"validations {p.validations}, rejections {p.rejections}."
            for key, p in patterns.items()
            if p.counted != merged[key].counted
        ]
        scored = tuple(
            p if p.kpi_score is None else p._replace(kpi_score=score(p, self.settings))
            for p in patterns.values()
        )
        flagged = {pattern.key for pattern in kpi.patterns if pattern.graduated}
        events = [
            event("graduated", place, p.pattern_id, "a graduation follows its votes")
            for p in scored
            if p.graduated and p.key not in flagged
        ]
        step = rewrite(place, file, file.kpi._replace(patterns=scored))
        return step._replace(events=events, notes=notes)

    def _merged(
        self, place: Place, listed: Iterable[Pattern], trail: Trail
    ) -> tuple[Patterns, dict[str, Tally]]:
        """A folder's patterns as people's merges and corrections leave them, and the votes of each."""
        before = {pattern.key: pattern for pattern in listed}
        patterns = with_merges(place, before.values(), self.decided, self.heirs)
        for key, pattern in patterns.items():
            if pattern.failed_as:
                entry = advice.entry_of(Holding(place, pattern), self.toolkit)
                patterns[key] = corrected(pattern, advice.text_in_force(pattern, entry).wording)
        votes = tallies(trail.votes, patterns.values())
        for key in _heirs_among(before) - _heirs_among(patterns):
            heir = recount(patterns[key], votes[key], self.settings)
            is_unused = not (votes[key].lines or heir.validations or heir.rejections)
            if is_unused and heir.source in ("merge", "toolkit") and not heir.merged_into:
                del patterns[key]  # only the merge that is now undone had put it here
        return patterns, votes

    def _enter(
        self, report: Accepted, place: Place, ledger: bytes | None
    ) -> tuple[list[Edit], int]:
        """The ledger's edit, if the session is new to it, and how many this folder then has."""
        path, agent = ledger_path(place.project), canonical(place.agent)
        closed = {s.session for s in parse_ledger(ledger, path) if canonical(s.agent) == agent}
        if report.session in closed:
            return [], len(closed)
        after = with_session(ledger, path, Session(report.at, report.session, *place.key))
        return [Edit("metabolism-scribe", path, ledger, after)], len(closed) + 1

    def _with_failed_wording(self, pattern: Pattern, entry: Entry | None) -> Pattern:
        """It is noted so that a person's correction, even by hand, is not taken for what failed."""
        if not is_failing(pattern, self.settings):
            return pattern._replace(failed_as="")
        return pattern._replace(failed_as=advice.text_in_force(pattern, entry).wording)

    def _recounted(self, patterns: Patterns, votes: Mapping[str, Tally]) -> Patterns:
        return {key: recount(p, votes[key], self.settings) for key, p in patterns.items()}

    def _receipt(
        self,
        matcher: Matcher,
        heard: Heard,
        was: Pattern | None,
        now: Pattern,
        entry: TrailEntry | None,
    ) -> Step:
        """What the reporter is told of one observation."""
        place, session, name = matcher.place, matcher.report.session, now.pattern_id
        if not entry and ballot.is_refuted(heard, matcher.votes[now.key].by_session[session]):
            note = f"{name} stays partial until its check is seen passing: it failed here."
            return Step(notes=[note])
        if not entry and now == was and heard.is_observed:
            return Step()
        if not entry and now == was:
            return Step(notes=[f"{name}: session {session} has said this already."])

        detail = progress(Holding(place, now), self.settings)
        if entry:
            outcome = "validated and checked" if entry.vote.is_confirmed else entry.vote.outcome
            detail = f"{outcome} ({detail})"
        failing = is_failing(now, self.settings) and not (was and is_failing(was, self.settings))
        events = [replace(event("recorded", place, name, detail, new=not was), failing=failing)]
        if now.obsolete and not (was and was.obsolete):
            events.append(event("obsolete", place, name, heard.note or "it has stopped being true"))
        notes = []
        if not was and not now.text.wording and not matcher.entry_of(now):
            notes.append(
                f"{name} is new here and has no text. If a known lesson was meant, check its id; "
                "if not, report it again with a title and a lesson."
            )
        if was and now.scope != was.scope:
            notes.append(f"{name} is now a fact about {place.project}, and will not graduate.")
        if entry and entry.paraphrase:
            notes.append(
                f"{name} keeps its text: a report cannot reword a lesson. "
                "Yours is kept as a note in the trail; a person can use `acquis edit`."
            )
        in_force = advice.triggers_in_force(now, matcher.entry_of(now))
        if not heard.is_observed and any(
            new and new != kept for new, kept in zip(heard.triggers, in_force, strict=True)
        ):
            notes.append(
                f"{name} keeps its triggers: a report cannot change those of a lesson that has "
                "been tried. A person can, with `acquis edit`."
            )
        if self.decided.find("veto", advice.marks(Holding(place, now), matcher.entry_of(now))):
            notes.append(f"{name} was withdrawn by a person, and is not offered to anyone.")
        elif review.is_quarantined(now, self.decided, self.settings):
            events.append(event("held", place, name, review.ORDERS))
        return Step(events=events, notes=notes)


def linked(pattern: Pattern, entry: Entry) -> Pattern:
    """A pattern that names the entry which it follows, if that has another id."""
    if pattern.shared_key == entry.key:
        return pattern
    return pattern._replace(shared_as="" if entry.key == pattern.key else entry.key)


def update(
    place: Place, file: KpiFile, changed: Iterable[Pattern], role: Role = "metabolism-scribe"
) -> Step:
    """Put these patterns in the place of those with their ids."""
    by_key = {pattern.key: pattern for pattern in changed}
    patterns = tuple(by_key.get(pattern.key, pattern) for pattern in file.kpi.patterns)
    return rewrite(place, file, file.kpi._replace(patterns=patterns), role)


def rewrite(place: Place, file: KpiFile, kpi: Kpi, role: Role = "metabolism-scribe") -> Step:
    graduated = sum(pattern.graduated for pattern in kpi.patterns)
    if kpi.graduated_patterns or graduated != sum(p.graduated for p in file.kpi.patterns):
        kpi = kpi._replace(graduated_patterns=graduated)
    after = file.data if kpi == file.kpi and file.data is not None else file.updated(kpi)
    held = [Holding(place, pattern, kpi.stack) for pattern in kpi.patterns]
    return Step([Edit(role, file.path, file.data, after)], folders={place: held})


def _heirs_among(patterns: Patterns) -> set[str]:
    return {heir_of(key, patterns) for key, pattern in patterns.items() if pattern.merged_into}


def _keeping_lost_votes(kpi: Kpi, trail: Trail) -> Kpi:
    """Votes become the person's share when their trail is gone, or their id was retyped."""
    listed = {pattern.key for pattern in kpi.patterns}
    if not trail.is_blank and {vote.pattern for vote in trail.votes} <= listed:
        return kpi
    votes = tallies(trail.votes, kpi.patterns)
    patterns = (p if p.key in votes else p._replace(counted=(0, 0)) for p in kpi.patterns)
    return kpi._replace(patterns=tuple(patterns))


def _with_heading(kpi: Kpi, report: Accepted, place: Place) -> Kpi:
    """A folder's first report says whose it is, and for which stack."""
    if not (kpi.agent or kpi.patterns or kpi.created_at):
        kpi = kpi._replace(agent=place.agent, project=place.project, created_at=report.at[:10])
    return kpi if kpi.patterns or kpi.stack else kpi._replace(stack=report.stack or DEFAULT_STACK)


def _with_sessions(kpi: Kpi, in_ledger: int) -> Kpi:
    """Like a vote counter, this is the person's share plus the ledger; it never goes down."""
    count = kpi.sessions_count + max(0, in_ledger - kpi.sessions_counted)
    return kpi._replace(sessions_count=count, sessions_counted=in_ledger)
