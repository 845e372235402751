"""How often a trigger stopped a call on this machine, and how often the call was made anyway.

The log is `.acquis/stops.jsonl`. It holds no command and no path, and can be deleted.
"""

import json
from contextlib import suppress

from acquis.layout import CACHE, Layout
from acquis.light_typing import Literal, NamedTuple

_LOG = "stops.jsonl"
Outcome = Literal["stopped", "made anyway"]


class Stop(NamedTuple):
    id: str  # of the instruction or the lesson
    outcome: Outcome
    project: str
    at: float  # seconds since 1970


class Counts(NamedTuple):
    stopped: int
    made_anyway: int


def add(layout: Layout, stop: Stop) -> None:
    """In a single write, so that parallel hooks never mix their lines. It never fails a call."""
    with suppress(OSError), open(layout.cache(_LOG), "ab", buffering=0) as file:
        file.write(json.dumps(stop._asdict()).encode() + b"\n")


def read(layout: Layout) -> list[Stop]:
    """Every stop, oldest first, without the lines that a crash has cut short."""
    found = []
    with suppress(OSError), open(layout.absolute(f"{CACHE}/{_LOG}"), "rb") as file:
        for line in file:
            with suppress(ValueError, TypeError):
                found.append(Stop(**json.loads(line)))
    return found


def counts(layout: Layout, id: str) -> Counts:
    outcomes = [stop.outcome for stop in read(layout) if stop.id == id]
    return Counts(outcomes.count("stopped"), outcomes.count("made anyway"))
