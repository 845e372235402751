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
_FORMAT = 2
_SECOND = 10**9
# How long two writes may share one timestamp: a few clock ticks, or FAT's two seconds.
_FINE_TICK, _COARSE_TICK = _SECOND // 10, 3 * _SECOND


def guards(
    layout: Layout, place: Place, programs: Container[str] | None = None, *, edits: bool = False
) -> tuple[Guard, ...]:
    """Those of an agent in a project, the instructions first. Given a call's `programs`, or a text
    that names them, only those about them, and about files if it `edits` any."""
    subjects, rows = _kept(layout, place)
    return tuple(_guard(rows[number]) for number in _numbers(subjects, programs, edits))


def topics(layout: Layout, place: Place) -> tuple[list[str], list[str]]:
    """The command patterns of all the lessons that are about commands, and the files of any."""
    patterns, files = json.loads(_kept(layout, place)[1][-1])
    return patterns, files


def _kept(layout: Layout, place: Place) -> tuple[dict[str, list[int]], list[bytes]]:
    """The `_subjects`, and lines of JSON: one for each guard, and then the `topics`."""
    name, made_by = "@".join(place.key), [__version__, layout.root, _FORMAT]
    with suppress(OSError, ValueError, TypeError):
        with open(layout.absolute(f"{CACHE}/hooks/guards/{name}"), "rb") as file:
            heading, *rows = file.read().split(b"\n")
        maker, paths, stamps, subjects, size = json.loads(heading)
        if maker == made_by and size == sum(map(len, rows)) and stamps == [*_stamps(paths)]:
            return subjects, rows

    from acquis.recall import guard_sources

    began = time.time_ns()
    found, paths = guard_sources.read(layout, place)
    stamps, subjects = [*_stamps(paths)], _subjects(found)
    rows = [json.dumps(row).encode() for row in (*found, _topics(found))]
    if all(_was_at_rest(stamp, began) for stamp in stamps):
        heading = json.dumps([made_by, paths, stamps, subjects, sum(map(len, rows))]).encode()
        with suppress(OSError):
            path = layout.cache("hooks", "guards", name)
            filesystem.write_whole(path, b"\n".join([heading, *rows]))
    return subjects, rows


def _topics(found: Sequence[Guard]) -> tuple[list[str], list[str]]:
    lessons = [guard for guard in found if not guard.is_instruction]
    each = (lesson.triggers for lesson in lessons if lesson.triggers.avoid)
    patterns = {pattern for it in each for pattern in (*it.avoid, *it.use)}
    return sorted(patterns), sorted({file for lesson in lessons for file in lesson.files})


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
    name, kind, text, triggers, observed, sessions, reminder, files = json.loads(row)
    about = Triggers(*map(tuple, triggers))
    return Guard(name, kind, text, about, observed, sessions, reminder, tuple(files))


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
