"""The metabolism scribe: keeps each folder's trail and counters, and the ledger of sessions."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from acquis.formats.kpi import KpiFile
from acquis.formats.ledger import parse_ledger, with_session
from acquis.formats.report import Accepted
from acquis.formats.trail import Trail
from acquis.layout import ledger_path
from acquis.model import (
    DEFAULT_STACK,
    Decided,
    Edit,
    Entry,
    Holding,
    Kpi,
    Pattern,
    Place,
    Session,
    Vote,
)
from acquis.names import canonical
from acquis.report import Observation
from acquis.rules import balance, review, score
from acquis.rules.tally import Tally, join_aliases, latest, recount, tallies, tally
from acquis.scribes import Counted, Shelved, Step, event
from acquis.scribes.ballot import Ballot, cast, takes_text
from acquis.settings import Settings


class Folder(NamedTuple):
    place: Place
    file: KpiFile
    trail: Trail


class MetabolismScribe(NamedTuple):
    decided: Decided
    settings: Settings

    def record(
        self, report: Accepted, folder: Folder, ledger: bytes | None, toolkit: Mapping[str, Entry]
    ) -> Step:
        """Close a session: the trail first, then the ledger, then the counters."""
        place, file, trail = folder
        entered, sessions = self._enter(report, place, ledger)
        if file.data is None and not report.observations:
            return Step(entered)

        edits, votes = [], tallies(trail.votes, self.decided)
        kept = self._keeping_lost_votes(file.kpi, trail, votes)
        if kept != file.kpi and (report.observations or not trail.is_blank):
            edits.append(_rewrite(file, kept))  # before new vote lines can be taken for all of them
            file = KpiFile(edits[0].after, file.path, self.settings)

        kpi = _headed(file.kpi, report, place)
        known = {pattern.key: pattern for pattern in kpi.patterns}
        patterns = join_aliases(known, self.decided)
        sequence = max((vote.sequence for vote in trail.votes), default=0) + 1
        ballots: dict[str, Ballot] = {}
        for key, seen in {
            self.decided.resolve(o.pattern_id): o for o in report.observations
        }.items():
            shared = toolkit.get(key)
            pattern = patterns.get(key) or self._new(key, seen, kpi.stack, shared)
            ballot = cast(report, seen, pattern, votes[key], shared, sequence, self.settings)
            ballots[key], patterns[key] = ballot, ballot.pattern
            if ballot.entry:
                votes[key] = tally((*votes[key].lines, ballot.entry.vote))
        if entries := [ballot.entry for ballot in ballots.values() if ballot.entry]:
            appended = trail.appended(place, entries, self.settings.language)
            edits.append(Edit("metabolism-scribe", trail.path, trail.data, appended))
        if entries or not trail.is_blank:
            patterns = self._recounted(patterns, votes)

        kpi = _with_sessions(kpi._replace(patterns=tuple(patterns.values())), sessions)
        if entries or kpi != file.kpi:
            kpi = kpi._replace(updated_at=latest([kpi.updated_at, report.at[:10]]))
        changed = [p for key, p in patterns.items() if key in ballots or p != known.get(key)]
        counted = [ballot._replace(pattern=patterns[key]) for key, ballot in ballots.items()]
        return self._receipt(report, place, known, counted)._replace(
            edits=[*edits, *entered, _rewrite(file, kpi)],
            signals=[Counted(Holding(place, pattern, kpi.stack)) for pattern in changed],
        )

    def settle(self, folder: Folder) -> Step:
        """Bring a folder's counters in line with its vote lines, its hand edits and the merges."""
        place, file, trail = folder
        votes = tallies(trail.votes, self.decided)
        kpi = file.kpi if trail.is_blank else self._keeping_lost_votes(file.kpi, trail, votes)
        joined = join_aliases({pattern.key: pattern for pattern in kpi.patterns}, self.decided)
        patterns = joined if trail.is_blank else self._recounted(joined, votes)
        notes = [
            f"{p.pattern_id} in {place.label} was counted again: "
            f"validations {p.validations}, rejections {p.rejections}."
            for key, p in patterns.items()
            if p.counted != joined[key].counted
        ]
        scored = tuple(
            p if p.kpi_score is None else p._replace(kpi_score=score(p, self.settings))
            for p in patterns.values()
        )
        signals = [Counted(Holding(place, pattern, file.kpi.stack)) for pattern in scored]
        return Step([_rewrite(file, file.kpi._replace(patterns=scored))], signals, notes=notes)

    def mark(self, file: KpiFile, shelved: Iterable[Shelved]) -> Step:
        """Set `graduated`, now that the toolkit has the pattern or has given it up."""
        flags = {signal.holding.pattern.key: signal.graduated for signal in shelved}
        patterns = (p._replace(graduated=flags.get(p.key, p.graduated)) for p in file.kpi.patterns)
        return Step([_rewrite(file, file.kpi._replace(patterns=tuple(patterns)))])

    def _keeping_lost_votes(self, kpi: Kpi, trail: Trail, votes: Mapping[str, Tally]) -> Kpi:
        """Votes become the person's share when their trail is gone, or their id was retyped."""
        resolve = self.decided.resolve
        listed = {resolve(pattern.pattern_id) for pattern in kpi.patterns}
        if not trail.is_blank and votes.keys() <= listed:
            return kpi
        patterns = (
            p if resolve(p.pattern_id) in votes else p._replace(counted=(0, 0))
            for p in kpi.patterns
        )
        return kpi._replace(patterns=tuple(patterns))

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

    def _new(self, key: str, observation: Observation, stack: str, shared: Entry | None) -> Pattern:
        pattern = Pattern(key, kpi_score=0.0, threshold=self.settings.threshold_for(stack))
        if shared and takes_text(observation, shared):
            return pattern._replace(title=shared.text.title, domain=shared.domain, source="toolkit")
        domain = observation.domain or canonical(stack) or DEFAULT_STACK
        return pattern._replace(domain=domain, source=observation.source)

    def _recounted(
        self, patterns: Mapping[str, Pattern], votes: Mapping[str, Tally]
    ) -> dict[str, Pattern]:
        return {key: recount(p, votes[key], self.settings) for key, p in patterns.items()}

    def _receipt(
        self,
        report: Accepted,
        place: Place,
        known: Mapping[str, Pattern],
        ballots: Sequence[Ballot],
    ) -> Step:
        events, notes = [], []
        for pattern, entry, is_refuted in ballots:
            name, was = pattern.pattern_id, known.get(pattern.key)
            if is_refuted:
                notes.append(
                    f"{name} stays partial until its check is seen passing: it failed here."
                )
                continue
            if not entry and pattern == was:
                notes.append(f"{name}: session {report.session} has said this already.")
                continue
            detail = self._progress(pattern, entry.vote if entry else None)
            events.append(event("recorded", place, name, detail, new=not was))
            if was and pattern.scope != was.scope:
                notes.append(f"{name} is now a fact about {place.project}, and will not graduate.")
            if entry and entry.other:
                notes.append(
                    f"{name} keeps its text: a report cannot reword a pattern. "
                    "Yours is kept as a note in the trail; a person can use `acquis edit`."
                )
            if pattern.key in self.decided.vetoes:
                notes.append(f"{name} was withdrawn by a person, and is not offered to anyone.")
            elif review.is_quarantined(pattern, self.decided, self.settings):
                events.append(event("held", place, name, review.ORDERS))
        return Step(events=events, notes=notes)

    def _progress(self, pattern: Pattern, vote: Vote | None) -> str:
        outcome = f"{vote.outcome}{' and checked' * vote.is_confirmed}, " if vote else ""
        return f"{outcome}balance {balance(pattern, self.settings)} of {pattern.threshold}"


def _headed(kpi: Kpi, report: Accepted, place: Place) -> Kpi:
    """A folder's first report says whose it is, and for which stack."""
    if not (kpi.agent or kpi.patterns or kpi.created_at):
        kpi = kpi._replace(agent=place.agent, project=place.project, created_at=report.at[:10])
    return kpi if kpi.patterns or kpi.stack else kpi._replace(stack=report.stack or DEFAULT_STACK)


def _with_sessions(kpi: Kpi, in_ledger: int) -> Kpi:
    """Like a vote counter, this is the person's share plus the ledger; it never goes down."""
    count = kpi.sessions_count + max(0, in_ledger - kpi.sessions_counted)
    return kpi._replace(sessions_count=count, sessions_counted=in_ledger)


def _rewrite(file: KpiFile, kpi: Kpi) -> Edit:
    graduated = sum(pattern.graduated for pattern in kpi.patterns)
    if kpi.graduated_patterns or graduated != sum(p.graduated for p in file.kpi.patterns):
        kpi = kpi._replace(graduated_patterns=graduated)
    after = file.data if kpi == file.kpi and file.data is not None else file.updated(kpi)
    return Edit("metabolism-scribe", file.path, file.data, after)
