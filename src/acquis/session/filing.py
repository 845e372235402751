"""Turns what a session has observed into ordinary reports."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from acquis import rules
from acquis.brain import Brain
from acquis.errors import InvalidInput
from acquis.index import Index
from acquis.layout import Layout
from acquis.model import OBSERVED, OWN_FILES, Pattern
from acquis.names import digest, shorter_id
from acquis.place import Place
from acquis.report import Observation, Report
from acquis.results import Receipt
from acquis.session import local, sightings
from acquis.session.confinement import confined_to
from acquis.session.core.state import State
from acquis.session.sightings import Sighting
from acquis.session.watching import lessons
from acquis.session.watching.findings import Finding, from_facts
from acquis.triggers import Triggers, checking

if TYPE_CHECKING:
    from acquis.session.runner import Host

_SESSIONS_TO_OUTDATE = 2  # before this one, in a row, that all found the same other fix


class Filing(NamedTuple):
    """What one agent has observed in one project. It may hold no report yet."""

    session: str
    place: Place
    folder: str
    findings: list[Finding]
    reports: list[Report]

    @property
    def gists(self) -> dict[str, str]:
        """What each lesson says, by its `shorter_id`."""
        found = self.findings
        return {shorter_id(it.id): lessons.gist(it.refusal, it.use) for it in found if it.refusal}

    def close(self, brain: Brain, *, wait: bool = True) -> Receipt:
        if not self.reports:
            return Receipt()
        checked = [finding for finding in self.findings if finding.check]
        return brain.close(
            self.reports,
            cwd=self.folder,
            checks={finding.check: True for finding in checked},
            read_from_output=[finding.check for finding in checked if finding.read],
            wait=wait,
        )


def filings(layout: Layout, session: str, state: State, host: "Host") -> Iterator[Filing]:
    """For the findings that have changed since the session's last report."""
    with Index(layout, wait=False) as index:
        settings = index.settings()
        holdings = index.holdings({pattern_id for _, _, pattern_id in state.unfiled})
    confined = confined_to(layout, settings, state)
    groups: dict[Place, list[tuple[Finding, float]]] = defaultdict(list)
    for key in sorted(state.unfiled):
        agent, project, _ = key
        finding = from_facts(state.findings[key]["finding"])
        if confined and confined.project != project:
            if not finding.refusal:
                continue  # a vote for a lesson of another project
            project = confined.project
        if settings.records(project) and not (confined and confined.off):
            groups[Place(agent, project)].append((finding, state.findings[key]["at"]))

    for place, found in groups.items():
        held = {
            holding.pattern.key: holding.pattern
            for holding in holdings
            if holding.place.key == place.key and not holding.place.archived
        }
        reports = [*_reports(session, place, found, held, host)]
        folder = _folder(state, place.project) or layout.root
        yield Filing(session, place, folder, [finding for finding, _ in found], reports)


def _reports(
    session: str,
    place: Place,
    found: list[tuple[Finding, float]],
    held: Mapping[str, Pattern],
    host: "Host",
) -> Iterator[Report]:
    def report(session: str, at: float, *observations: Observation) -> Report:
        where = {"agent": place.agent, "project": place.project}
        return Report(session=session, at=local.timestamp(at), observations=observations, **where)

    own = []
    for finding, at in found:
        earlier = _sighted(host, sightings.key(place, finding.id), session, finding, at)
        if not (said := _observation(finding, held.get(finding.id), earlier)):
            continue
        own.append(said)
        if earlier and (said.replaces or finding.id not in held):  # its error is no news
            first = replace(said, outcome="noted", check="", replaces="")
            yield report(earlier[-1].session, earlier[-1].at, first)
    if own:
        yield report(session, max(at for _, at in found), *own)


def _sighted(host: "Host", key: str, session: str, finding: Finding, at: float) -> list[Sighting]:
    """Note this session's refusal, and return those of others. One that did not hold voids them."""
    if not finding.refusal:
        return []
    if finding.outcome in ("", "obsolete"):
        host.keep_sightings(key, [])
        return []
    earlier = sightings.of_others(host.sightings(key), session, at)
    refusal, fix = finding.refusal, digest(finding.use) if finding.use else ""
    host.keep_sightings(key, [*earlier, Sighting(session, at, refusal.form, refusal.place, fix)])
    return earlier


def _outdates(finding: Finding, held: Pattern, earlier: list[Sighting]) -> bool:
    """Whether another fix has worked, where the lesson's own is refused or no longer taken."""
    if not (finding.use and held.use and held.source == OBSERVED) or finding.use in held.use:
        return False
    if finding.outcome not in ("noted", "rejected") or held.obsolete:
        return False
    if "rejected" in (finding.outcome, *rules.current(held).recent[-1:]):
        return True
    homes = {it.place for it in earlier if it.fix in map(digest, held.use)}
    if homes and finding.refusal and finding.refusal.place not in homes:
        return False  # each package may have its own
    fixes = [it.fix for it in earlier[-_SESSIONS_TO_OUTDATE:]]
    return fixes == [digest(finding.use)] * _SESSIONS_TO_OUTDATE


def _observation(
    finding: Finding, held: Pattern | None, earlier: list[Sighting]
) -> Observation | None:
    """None while it is no lesson."""
    if not finding.outcome:
        return None
    vote = Observation(
        outcome=finding.outcome, pattern_id=finding.id, check=finding.check, source=OBSERVED
    )
    if finding.outcome == "obsolete":
        vote = replace(vote, note="The command that was refused now passes.")
    refusal, use = finding.refusal, finding.use
    if not refusal:
        return vote
    if held and _outdates(finding, held, earlier):
        vote = replace(vote, outcome="noted", check="", replaces=finding.id)
    elif finding.outcome in ("obsolete", "rejected") or (
        held and (use is None or (held.use and not held.obsolete))
    ):
        return vote
    if use is None and (refusal.needs_fix or not earlier):
        return None
    try:
        checking.checked(Triggers(avoid=tuple(refusal.avoid), use=(use,) if use else ()))
    except InvalidInput:  # such as a word that reads like a regular expression
        return replace(vote, replaces="") if held else None
    text = lessons.text(refusal, use)
    return replace(
        vote,
        pattern_id=shorter_id(finding.id),
        title=text.title,
        lesson=text.lesson,
        domain=OWN_FILES if refusal.is_about_own_files(use) else "",
        avoid=refusal.avoid,
        use=[use] if use else [],
    )


def _folder(state: State, project: str) -> str:
    """Where the project is, if it is on this machine."""
    folders = (site.folder for site in state.sites.values() if site.project == project)
    return next((it for it in folders if os.path.isabs(it) and os.path.isdir(it)), "")
