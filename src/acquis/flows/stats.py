"""`acquis stats`: what the memory did and what it cost, on this machine."""

from collections import Counter, defaultdict
from datetime import date, datetime

from acquis import stops
from acquis.errors import InvalidInput, did_you_mean
from acquis.flows.workspace import Workspace
from acquis.names import safe_name
from acquis.results import Stats, Usage
from acquis.store import counts
from acquis.store.projects import open_register


class _Sums:
    """Those of one project."""

    def __init__(self) -> None:
        self.sessions: set[str] = set()
        self.shown: set[tuple[str, str]] = set()  # by session and lesson
        self.repeated: set[tuple[str, str]] = set()
        self.amounts: Counter[str] = Counter()

    def add(self, count: counts.Count) -> None:
        self.sessions.add(count.session)
        self.amounts[count.kind] += count.amount
        if count.kind == "shown":
            self.shown.update((count.session, lesson) for lesson in count.ids)
        elif count.kind == "repeated":
            self.repeated.update((count.session, lesson) for lesson in count.ids)


def stats(work: Workspace, *, project: str | None, since: date | None) -> Stats:
    register = open_register(work.layout, work.settings)
    start = datetime(since.year, since.month, since.day).timestamp() if since else 0
    sums: defaultdict[str, _Sums] = defaultdict(_Sums)
    for count in counts.read(work.layout, start):
        sums[register.follow(count.project)].add(count)
    # A call that several instructions stop is one call.
    for outcome, name, at in {stop[1:] for stop in stops.read(work.layout)}:
        if at >= start:
            sums[register.follow(name)].amounts[outcome] += 1

    names = sorted(sums)
    if project:
        names = [name := register.follow(safe_name(project, "project"))]
        known = {*register.folders, *(claim.project for claim in register.claims)}
        known.update(register.follow(count.project) for count in counts.read(work.layout))
        if name not in known and name not in sums:
            raise InvalidInput(f"there is no project {name}.{did_you_mean(name, known)}")
    validated = _validated(work, {name for name in names if sums[name].shown})
    rows = tuple(_usage(name, sums[name], validated[name]) for name in names)
    numbers = [field for field in Usage.__annotations__ if field != "project"]
    total = {field: sum(getattr(row, field) for row in rows) for field in numbers}
    # A session that worked in two projects is one session.
    total["sessions"] = len({session for name in names for session in sums[name].sessions})
    return Stats(
        since=since.isoformat() if since else "", projects=rows, total=Usage(project="", **total)
    )


def _usage(project: str, sums: _Sums, validated: set[tuple[str, str]]) -> Usage:
    return Usage(
        project=project,
        sessions=len(sums.sessions),
        lessons_shown=len(sums.shown),
        lessons_followed=len(sums.shown & validated),
        calls_stopped=sums.amounts["stopped"],
        calls_made_anyway=sums.amounts["made anyway"],
        mistakes_repeated=len(sums.repeated),
        characters_injected=sums.amounts["characters"],
        turns_asked=sums.amounts["asked"],
    )


def _validated(work: Workspace, projects: set[str]) -> defaultdict[str, set[tuple[str, str]]]:
    """By project, each session and lesson whose last vote is a validation, reported or observed."""
    found: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
    for place in work.layout.all_places():
        if (project := place.key[1]) in projects:
            with work.skipping_broken_files():
                votes = sorted(work.trail(place).votes, key=lambda vote: vote.revision)
                last = {(vote.session, vote.pattern): vote.outcome for vote in votes}
                found[project].update(
                    key for key, outcome in last.items() if outcome == "validated"
                )
    return found
