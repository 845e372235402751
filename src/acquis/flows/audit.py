"""The audit: everything that needs a person's attention. It changes nothing."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from acquis.flows.climb import proven_for
from acquis.flows.pending import backlog, pending
from acquis.flows.workspace import Workspace, agent_of
from acquis.formats.dates import readings
from acquis.formats.ledger import parse_ledger
from acquis.formats.markdown import inline
from acquis.layout import KPI, SESSIONS, folder_path
from acquis.model import Place
from acquis.recall.similar import duplicates
from acquis.results import Audit, Pending, Problem
from acquis.scribes.review import Sighting, stale_folders
from acquis.scribes.spec import SpecScribe

_DATES = "SELECT path, coalesce(updated_at, created_at) AS date FROM agent_memory GROUP BY path"


def audit(work: Workspace) -> Audit:
    skipped: list[Problem] = []
    warn, work = work.warn, Workspace(work.layout, work.index, work.settings, skipped.append)
    stale, doubts = stale_folders(work.layout.places(), _sightings(work), horizon(), work.settings)
    found, crowded_out = backlog(work, work.index.holdings()), tuple(_crowded_out(work))
    for problem in (*skipped, *doubts):
        warn(problem)
    return Audit(
        stale=tuple(stale),
        overdue=tuple(found.overdue),
        waiting=tuple(found.waiting),
        duplicates=tuple(duplicates(work.index)),
        crowded_out=crowded_out,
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
    for place in work.places():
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


def _crowded_out(work: Workspace) -> Iterator[Pending]:
    agents = {place.key[0] for place in work.places()} | set(
        map(agent_of, work.layout.spec_paths())
    )
    for agent in sorted(agents):
        proven = proven_for(work, agent, {}, {})
        left = proven.keys() - set(SpecScribe(work.settings).fitting(proven))
        entries, reason = work.entries(left), f"{work.layout.spec_path(agent)} is full"
        for key, holdings in sorted(work.holdings(left).items()):
            yield from (
                pending(holding, reason, entries[key].text)
                for holding in holdings
                if holding.place == proven[key].place
            )
