"""The four roles. Each takes what it must know and a signal, and returns edits and further signals.

    report ─▶ metabolism ─Counted─▶ toolkit ─Shelved───▶ metabolism
                                            ─Consensus─▶ spec

No scribe reads or writes a file. Each brings its files to the state that the rules ask for rather
than applying a difference, so running one twice, as happens after a crash, does no harm.
"""

from collections.abc import Sequence
from typing import NamedTuple

from acquis.model import Edit, Holding, Place
from acquis.results import Event, EventKind


class Counted(NamedTuple):
    """A pattern's counters are up to date: it may now be ready, or failing."""

    holding: Holding


class Shelved(NamedTuple):
    """The toolkit has taken a folder's pattern, or given it up."""

    holding: Holding
    graduated: bool


class Consensus(NamedTuple):
    """What an agent's spec should say of a pattern: a line, or nothing."""

    place: Place
    key: str
    line: str


Signal = Counted | Shelved | Consensus


class Step(NamedTuple):
    """What a scribe has done."""

    edits: Sequence[Edit] = ()
    signals: Sequence[Signal] = ()
    events: Sequence[Event] = ()
    notes: Sequence[str] = ()


def event(kind: EventKind, place: Place, pattern_id: str, detail: str, new: bool = False) -> Event:
    return Event(
        kind=kind,
        agent=place.agent,
        project=place.project,
        pattern_id=pattern_id,
        detail=detail,
        new=new,
    )
