"""The host of recorded sessions. It keeps all in memory, and starts no process."""

from collections import Counter
from collections.abc import Mapping

from acquis.model import Place
from acquis.session import local
from acquis.session.core.events import Site, Visit
from acquis.session.core.state import Note
from acquis.stops import Stop


class Replay:
    """Sessions of one project, whose folders need not exist on this machine.

    They share the day's requests as live ones do. Give each a `Runner` and a `State` of its own.
    """

    def __init__(self, project: str) -> None:
        self._site = Site(root=project, folder=project, project=project, draws=True)
        self._turns: Counter[str] = Counter()

    def locate(self, cwd: str, visit: Visit, known: Mapping[str, Site]) -> Site | None:
        return self._site

    def claim_turn(self, at: float, per_day: int) -> bool:
        self._turns[local.day(at)] += 1
        return self._turns[local.day(at)] <= per_day

    def notices(self, at: float) -> list[str]:
        return []

    def around(self, path: str, known: Mapping[str, Site]) -> tuple[Site, str] | None:
        return None  # so a path counts from the project's folder

    def keep(self, note: Note) -> bool:
        return True  # its runner's state is all that there is

    # The rest is for other processes, and a replay has none.

    def keep_typed(self, text: str) -> None:
        pass

    def count(self, stop: Stop) -> None:
        pass

    def silence(self) -> None:
        pass

    def enter_in_ledger(self, agent: str, site: Site, at: float) -> None:
        pass

    def announce(self, call: str, thread: str) -> None:
        pass

    def do_chores(self, place: Place, at: float, *, starting: bool) -> None:
        pass
