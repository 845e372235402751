"""The audit: everything that needs a person's attention. It changes nothing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta

from acquis.flows.climb import proven_for
from acquis.flows.pending import backlog, pending
from acquis.flows.workspace import Workspace
from acquis.formats.dates import readings
from acquis.formats.ledger import parse_ledger
from acquis.formats.markdown import inline
from acquis.formats.spec import block_lines
from acquis.layout import KPI, SESSIONS, folder_path
from acquis.model import Holding, Place
from acquis.recall.similar import duplicates
from acquis.results import Audit, Pending, Problem
from acquis.rules import is_failing
from acquis.rules.verdict import failing_places, is_offered, projects
from acquis.scribes.review import Sighting, stale_folders
from acquis.scribes.spec import SpecScribe

_DATES = "SELECT path, coalesce(updated_at, created_at) AS date FROM agent_memory GROUP BY path"


def audit(work: Workspace) -> Audit:
    skipped: list[Problem] = []
    warn, work = work.warn, Workspace(work.layout, work.index, work.settings, skipped.append)
    stale, doubts = stale_folders(work.layout.places(), _sightings(work), horizon(), work.settings)
    holdings = work.index.holdings()
    found, (unwritten, crowded_out) = backlog(work, holdings), _out_of_specs(work)
    doubts += _failing_by_hand(work, holdings)
    for problem in (*skipped, *doubts):
        warn(problem)
    return Audit(
        stale=tuple(stale),
        overdue=(*found.overdue, *unwritten),
        waiting=tuple(found.waiting),
        duplicates=tuple(duplicates(work.index)),
        crowded_out=tuple(crowded_out),
        archived=tuple(place.label for place in work.layout.places(archived=True)),
        problems=tuple(dict.fromkeys((*work.index.problems(), *skipped, *doubts))),
    )


def horizon() -> str:
    """The last day that is not the future anywhere on Earth."""
    return (datetime.now(UTC) + timedelta(days=1)).date().isoformat()


def _sightings(work: Workspace) -> dict[tuple[str, str], list[Sighting]]:
    seen = defaultdict(list)
    for path in work.layout.files(SESSIONS, ".jsonl"):
        with work.skipping_broken_files():
            for at, session, agent, project in parse_ledger(work.layout.read(path), path):
                seen[Place(agent, project).key].append(Sighting(at[:10], inline(session)))
    dates = {row["path"]: row["date"] for row in work.index.query(_DATES)}
    for place in work.layout.all_places():
        with work.skipping_broken_files():
            trail = work.trail(place)
            seen[place.key] += [Sighting(d, s, trail.path, line) for s, d, line in trail.sessions]
        if (date := dates.get(folder_path(place, KPI))) and len(readings(date)) == 1:
            seen[place.key].append(Sighting(date))
            continue  # parsing the file is slow, and only a date in doubt needs its line
        with work.skipping_broken_files():
            file = work.kpi(place)
            field = "updated_at" if file.kpi.updated_at else "created_at"
            seen[place.key].append(
                Sighting(getattr(file.kpi, field), "", file.path, file.line(field))
            )
    return seen


def _out_of_specs(work: Workspace) -> tuple[list[Pending], list[Pending]]:
    """The proven patterns that `promote` would write in a spec, and those that it has no room for."""
    agents = {place.key[0] for place in work.layout.all_places()}
    overdue, crowded_out = list[Pending](), list[Pending]()
    for agent in sorted(agents):
        with work.skipping_broken_files():
            lines = block_lines(work.layout.read(path := work.layout.spec_path(agent)), path)
            proven = proven_for(work, agent, {}, {})
            fitting = set(SpecScribe(work.settings).fitting(proven))
            missing = {k for k in proven if k not in fitting or lines.get(k) != proven[k].line}
            entries = work.entries(missing)
            for key, holdings in sorted(work.holdings(missing).items()):
                found = overdue if key in fitting else crowded_out
                reason = f"to write in {path}" if key in fitting else f"{path} is full"
                own = (holding for holding in holdings if holding.place == proven[key].place)
                found += [pending(holding, reason, entries[key].text) for holding in own]
    return overdue, crowded_out


def _failing_by_hand(work: Workspace, holdings: Sequence[Holding]) -> Iterator[Problem]:
    """Hand-written entries that a scribe would have withdrawn, were they a scribe's to touch."""
    failing = {
        holding.pattern.key for holding in holdings if is_failing(holding.pattern, work.settings)
    }
    entries = {key: entry for key, entry in work.entries(failing).items() if not entry.managed}
    for key, held in work.holdings(entries).items():
        proven = projects(holding.place for holding in held if holding.pattern.graduated)
        failed = projects(failing_places(held, work.settings))
        if len(failed) > len(proven) and is_offered(entries[key], work.decided):
            message = (
                f"this fails in {', '.join(sorted(failed))}. Mend it, or `acquis withdraw {key}`."
            )
            yield Problem(path=entries[key].path, line=None, message=message, severity="warning")
