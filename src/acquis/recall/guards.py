"""The instructions and lessons that have triggers, for the hook that runs before every call.

That hook can afford neither SQLite nor a parser. So the answer is kept, with a `stat` of each file
and folder that it was made from, until one of those differs.
"""

import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress

from acquis import __version__
from acquis.layout import CACHE, Layout
from acquis.model import Place, Triggers
from acquis.names import digest
from acquis.rules.triggers import Guard

_SECOND = 10**9
# How long two writes may share one timestamp: a few clock ticks, or FAT's two seconds.
_FINE_TICK, _COARSE_TICK = _SECOND // 10, 3 * _SECOND


def guards(layout: Layout, place: Place) -> tuple[Guard, ...]:
    """Those of an agent in a project, the instructions first."""
    name = digest(place.label)
    with suppress(OSError, ValueError, TypeError):
        with open(layout.absolute(f"{CACHE}/hooks/guards/{name}"), "rb") as file:
            version, paths, stamps, rows = json.load(file)
        if version == __version__ and stamps == [*_stamps(layout, paths)]:
            return tuple(
                Guard(id, kind, text, Triggers(*map(tuple, triggers)), observed, sessions_seen)
                for id, kind, text, triggers, observed, sessions_seen in rows
            )

    from acquis.recall import guard_sources

    began = time.time_ns()
    found, paths = guard_sources.read(layout, place)
    stamps = [*_stamps(layout, paths)]
    if all(_was_at_rest(stamp, began) for stamp in stamps):
        with suppress(OSError):
            path = layout.cache("hooks", "guards", name)
            with open(draft := f"{path}.{os.urandom(4).hex()}", "x") as kept:
                kept.write(json.dumps([__version__, paths, stamps, found]))
            os.replace(draft, path)
    return found


def _stamps(layout: Layout, paths: list[str]) -> Iterator[list[int]]:
    for path in paths:
        try:
            status = os.stat(layout.absolute(path))
        except OSError:
            yield []
        else:
            yield [status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino]


def _was_at_rest(stamp: list[int], since: int) -> bool:
    """A file written while it was read, or just before, can differ under the same timestamp."""
    times = stamp[:2]
    tick = _FINE_TICK if all(at % _SECOND for at in times) else _COARSE_TICK
    return not any(since - tick < at < time.time_ns() + tick for at in times)
