"""The instructions and lessons that have triggers, for the hook that runs before every call.

That hook can afford neither SQLite nor a parser. So the answer is kept, with a `stat` of each file
and folder that it was made from, until one of those differs.
"""

import json
import os
import time
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress

from acquis import __version__, filesystem
from acquis.layout import CACHE, Layout
from acquis.place import Place
from acquis.triggers import Guard, Triggers

_ANY_PROGRAM, _FILES, _NO_CALL = "", "/", "\0"
_SECOND = 10**9
# How long two writes may share one timestamp: a few clock ticks, or FAT's two seconds.
_FINE_TICK, _COARSE_TICK = _SECOND // 10, 3 * _SECOND


def guards(
    layout: Layout, place: Place, programs: Container[str] | None = None, *, edits: bool = False
) -> tuple[Guard, ...]:
    """Those of an agent in a project, the instructions first. Given a call's `programs`, or a text
    that names them, only those about them, and about files if it `edits` any."""
    name, made_by = "@".join(place.key), [__version__, layout.root, len(Guard._fields)]
    with suppress(OSError, ValueError, TypeError, LookupError):
        with open(layout.absolute(f"{CACHE}/hooks/guards/{name}"), "rb") as file:
            heading, *rows = file.read().splitlines()
        maker, paths, stamps, subjects = json.loads(heading)
        if maker == made_by and stamps == [*_stamps(paths)]:
            return tuple(_guard(rows[number]) for number in _numbers(subjects, programs, edits))

    from acquis.recall import guard_sources

    began = time.time_ns()
    found, paths = guard_sources.read(layout, place)
    stamps, subjects = [*_stamps(paths)], _subjects(found)
    if all(_was_at_rest(stamp, began) for stamp in stamps):
        with suppress(OSError):
            path = layout.cache("hooks", "guards", name)
            with open(draft := f"{path}.{os.urandom(4).hex()}", "x") as kept:
                lines = map(json.dumps, [[made_by, paths, stamps, subjects], *found])
                kept.write("\n".join(lines))
            filesystem.replace(draft, path)
    return tuple(found[number] for number in _numbers(subjects, programs, edits))


def _subjects(found: Sequence[Guard]) -> dict[str, list[int]]:
    """The numbers of the guards for each program, so that a call reads only its own."""
    from acquis.triggers.command_patterns import usable

    subjects: dict[str, list[int]] = {}
    for number, guard in enumerate(found):
        for program in {pattern.program for pattern in usable(guard.triggers.avoid)}:
            subjects.setdefault(program, []).append(number)
        if guard.triggers.avoid_paths:
            subjects.setdefault(_FILES, []).append(number)
        if guard.files:
            subjects.setdefault(_NO_CALL, []).append(number)
    return subjects


def _numbers(
    subjects: dict[str, list[int]], programs: Container[str] | None, edits: bool
) -> list[int]:
    def is_wanted(subject: str) -> bool:
        if programs is None or subject == _ANY_PROGRAM:
            return True
        return edits if subject == _FILES else subject in programs

    return sorted({number for it in filter(is_wanted, subjects) for number in subjects[it]})


def _guard(row: bytes) -> Guard:
    name, kind, text, triggers, *rest, files = json.loads(row)
    return Guard(name, kind, text, Triggers(*map(tuple, triggers)), *rest)._replace(
        files=tuple(files)
    )


def _stamps(paths: list[str]) -> Iterator[list[int]]:
    for path in paths:
        try:
            status = os.stat(path)
        except OSError:
            yield []
        else:
            yield [status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino]


def _was_at_rest(stamp: list[int], since: int) -> bool:
    """A file written while it was read, or just before, can differ under the same timestamp."""
    times = stamp[:2]
    tick = _FINE_TICK if all(at % _SECOND for at in times) else _COARSE_TICK
    return not any(since - tick < at < time.time_ns() + tick for at in times)
