"""The four roles. Each takes what it must know, and returns the edits for its own zone.

    report ─▶ metabolism: counters ─▶ toolkit: entries ─▶ metabolism: `graduated` ─▶ spec

No scribe reads or writes a file. Each brings its files to the state that the rules ask for rather
than applying a difference, so running one twice, as happens after a crash, does no harm.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from acquis.model import Edit, Holding
from acquis.place import Place
from acquis.results import Event, EventKind


class Step(NamedTuple):
    """What a scribe has done."""

    edits: Sequence[Edit] = ()
    events: Sequence[Event] = ()
    notes: Sequence[str] = ()
    folders: Mapping[Place, Sequence[Holding]] = {}  # all that they hold once the edits are made


def event(kind: EventKind, place: Place, pattern_id: str, detail: str, new: bool = False) -> Event:
    return Event(
        kind=kind,
        agent=place.agent,
        project=place.project,
        pattern_id=pattern_id,
        detail=detail,
        new=new,
    )
