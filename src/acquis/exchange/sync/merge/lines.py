"""Merging text by lines.

Finer than git's merge, which takes changes to neighbouring lines, and two additions at one place,
for conflicts. People do both all the time in these files, and mean no disagreement by it.
"""

from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from itertools import product
from typing import NamedTuple

from acquis.exchange.sync.merge.sides import Referee, Sides

_ALIKE = 0.6
_PAIRS = 400  # of lines to compare; a larger change stays in one piece

Lines = list[str]
Resolver = Callable[[Sides[Lines]], Lines | None]
"""Joins two changes to the same lines, or returns None if they truly conflict."""


class _Hunk(NamedTuple):
    start: int
    stop: int  # these are lines of the base
    mine: bool
    lines: Lines


def both_additions(clash: Sides[Lines]) -> Lines | None:
    """Two additions at one place are both kept, each in one piece."""
    if clash.base:
        return None
    mine, theirs = ("\n".join(["", *lines]).rstrip() + "\n" for lines in clash[1:])
    if mine in theirs:
        return clash.theirs
    return clash.mine if theirs in mine else clash.theirs + clash.mine


def merge_text(sides: Sides[str], referee: Referee, resolve: Resolver = both_additions) -> str:
    if not sides.disagree:
        return sides.changed
    base, mine, theirs = sides.each(_lines)
    hunks = sorted([*_hunks(base, mine, mine=True), *_hunks(base, theirs, mine=False)])
    merged: Lines = []
    position = 0
    for group in _overlapping(hunks):
        start, stop = group[0].start, max(hunk.stop for hunk in group)
        own, other = ([hunk for hunk in group if hunk.mine == side] for side in (True, False))
        clash = Sides([], own, other).each(lambda made: _applied(base, start, stop, made))  # noqa: B023
        lines = resolve(clash) if clash.disagree else clash.changed
        if lines is None:
            lines = referee.settle(clash, "text", "\n".join)
        merged += base[position:start] + lines
        position = stop
    return "".join(f"{line}\n" for line in merged + base[position:])


def common_lines(one: str, other: str) -> str:
    """A stand-in for the base of two texts that have none: merging on it keeps all of both."""
    lines = _lines(one)
    blocks = SequenceMatcher(None, lines, _lines(other), autojunk=False).get_matching_blocks()
    return "".join(f"{line}\n" for start, _, size in blocks for line in lines[start : start + size])


def _lines(text: str) -> Lines:
    return text.removesuffix("\n").split("\n") if text else []


def _hunks(base: Lines, side: Lines, *, mine: bool) -> Iterator[_Hunk]:
    matcher = SequenceMatcher(None, base, side, autojunk=False)
    for tag, start, stop, first, last in matcher.get_opcodes():
        if tag != "equal":
            yield from _finest(base, _Hunk(start, stop, mine, side[first:last]))


def _finest(base: Lines, hunk: _Hunk) -> Iterator[_Hunk]:
    """A change split around each line that it rewrites, as the other side may touch only the next."""
    start, stop, mine, lines = hunk
    if not (lines or stop - start):
        return
    is_small = (stop - start) * len(lines) <= _PAIRS
    pairs = product(range(start, stop), range(len(lines))) if is_small else ()
    alike = ((SequenceMatcher(None, base[o], lines[n]).ratio(), o, n) for o, n in pairs)
    likeness, old, new = max(alike, default=(0, 0, 0))
    if likeness < _ALIKE:
        yield hunk
        return
    yield from _finest(base, _Hunk(start, old, mine, lines[:new]))
    yield _Hunk(old, old + 1, mine, [lines[new]])
    yield from _finest(base, _Hunk(old + 1, stop, mine, lines[new + 1 :]))


def _overlapping(hunks: list[_Hunk]) -> Iterator[list[_Hunk]]:
    group: list[_Hunk] = []
    for hunk in hunks:
        if group and not any(hunk.start < it.stop or hunk[:2] == it[:2] for it in group):
            yield group
            group = []
        group.append(hunk)
    if group:
        yield group


def _applied(base: Lines, start: int, stop: int, hunks: list[_Hunk]) -> Lines:
    lines: Lines = []
    for hunk in hunks:
        lines += base[start : hunk.start] + hunk.lines
        start = hunk.stop
    return lines + base[start:stop]
