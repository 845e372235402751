"""The host of recorded sessions. It keeps all in memory, and starts no process."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from acquis.brain import Brain
from acquis.layout import Layout
from acquis.names import shorter_id
from acquis.place import Place
from acquis.results import Receipt
from acquis.session import local
from acquis.session.core.events import Site, Visit
from acquis.session.core.state import Note
from acquis.session.filing import Filing
from acquis.session.sightings import Sighting
from acquis.stops import Stop


class Cost(NamedTuple):
    """What a mistake cost."""

    failed_calls: int
    sessions: int


class Replay:
    """Sessions of one project, whose folders need not exist on this machine.

    They share the day's requests as live ones do. Give each a `Runner` and a `State` of its own.
    What they observe is reported to the runner's brain. With `is_heard=False` no lesson is shown.
    """

    def __init__(self, project: str, *, is_heard: bool = True) -> None:
        self.is_heard = is_heard
        self.receipts: list[Receipt] = []
        self._sightings: dict[str, list[Sighting]] = {}
        self._failures: defaultdict[tuple[str, str], dict[tuple[str, str], int]] = defaultdict(dict)
        self.site = Site(root=project, folder=project, project=project, draws=True)
        self._turns: Counter[str] = Counter()

    def locate(self, cwd: str, visit: Visit, known: Mapping[str, Site]) -> Site | None:
        return self.site

    def claim_turn(self, at: float, per_day: int) -> bool:
        self._turns[local.day(at)] += 1
        return self._turns[local.day(at)] <= per_day

    def sightings(self, key: str) -> list[Sighting]:
        return self._sightings.get(key, [])

    def keep_sightings(self, key: str, sightings: list[Sighting]) -> None:
        self._sightings[key] = sightings

    def file(self, layout: Layout, filing: Filing) -> Receipt:
        agent, project, _ = filing.place
        for finding in filing.findings:
            failures = finding.failures if finding.outcome else 0
            self._failures[project, shorter_id(finding.id)][filing.session, agent] = failures
        self.receipts.append(filing.close(Brain(layout.root)))
        return self.receipts[-1]

    def cost(self, project: str, pattern_id: str) -> Cost:
        """What a lesson's mistake cost in the sessions that were replayed."""
        failures = self._failures[project, shorter_id(pattern_id)]
        sessions = {session for (session, _), count in failures.items() if count}
        return Cost(sum(failures.values()), len(sessions))

    def notices(self, at: float) -> list[str]:
        return []

    def around(self, path: str, known: Mapping[str, Site]) -> tuple[Site, str] | None:
        return None  # so a path counts from the project's folder

    def keep(self, note: Note) -> bool:
        return True  # its runner's state is all that there is

    # The rest is for other processes, and a replay has none.

    def keep_typed(self, text: str, wishes: Iterable[str]) -> None:
        pass

    def count(self, stop: Stop) -> None:
        pass

    def file_leftovers(self) -> None:
        pass

    def silence(self) -> None:
        pass

    def enter_in_ledger(self, agent: str, site: Site, at: float) -> None:
        pass

    def announce(self, call: str, thread: str) -> None:
        pass

    def do_chores(self, place: Place, at: float, *, starting: bool) -> None:
        pass
