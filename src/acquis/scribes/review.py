"""Agent review: the role with no zone. It reads the whole brain's calendar, and only reports."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from acquis.formats.dates import readings
from acquis.place import Place
from acquis.results import Problem, Stale
from acquis.rules.staleness import Calendar, last_day
from acquis.settings import Settings


class Sighting(NamedTuple):
    """A date at which a folder was in use, as typed, and where that is written."""

    date: str
    session: str = ""
    path: str = ""
    line: int | None = None


def stale_folders(
    live: Sequence[Place],
    sightings: Mapping[tuple[str, str], Sequence[Sighting]],
    horizon: str,
    settings: Settings,
) -> tuple[list[Stale], list[Problem]]:
    """The stale folders, longest idle first, and the ambiguous dates that leave one in doubt."""
    everything = [sighting for seen in sightings.values() for sighting in seen]
    days = {date: readings(date) for date in {sighting.date for sighting in everything}}
    sessions = defaultdict(list)
    for sighting in everything:
        if sighting.session:
            sessions[sighting.session].append(days[sighting.date])
    calendar = Calendar(last_day(dates, horizon) for dates in sessions.values())

    stale, doubts = [], []
    for place in live:
        own = sightings.get(place.key, ())
        active = last_day((days[sighting.date] for sighting in own), horizon)
        fewest, most = calendar.sessions_after(active)
        if fewest > settings.stale_sessions:
            agent, project, _ = place
            stale.append(
                Stale(agent=agent, project=project, idle_sessions=fewest, last_active=active.latest)
            )
        elif most > settings.stale_sessions:
            culprit = next(s for s in (*own, *everything) if len(days[s.date]) == 2)
            message = (
                f"{culprit.date} could be {' or '.join(days[culprit.date])}, which decides "
                f"whether {place.label} is stale. Write it as YYYY-MM-DD."
            )
            doubts.append(
                Problem(path=culprit.path, line=culprit.line, message=message, severity="warning")
            )
    return sorted(stale, key=lambda folder: -folder.idle_sessions), doubts
