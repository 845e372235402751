"""Three versions of a thing, and the choice between them."""

from collections.abc import Callable, Mapping
from typing import Generic, Literal, NamedTuple, TypeVar

from acquis.formats.saved import decode
from acquis.results import Conflict

T = TypeVar("T")
K = TypeVar("K")
U = TypeVar("U")
Keep = Literal["mine", "theirs"]


class Sides(NamedTuple, Generic[T]):
    base: T
    mine: T
    theirs: T

    def each(self, function: Callable[[T], U]) -> "Sides[U]":
        return Sides(function(self.base), function(self.mine), function(self.theirs))

    @property
    def both_changed(self) -> bool:
        return self.base not in (self.mine, self.theirs)

    @property
    def disagree(self) -> bool:
        return self.both_changed and self.mine != self.theirs

    @property
    def changed(self) -> T:
        """The side that changed; theirs if both did."""
        return self.mine if self.theirs == self.base else self.theirs


Versions = Sides[bytes | None]
"""One file on each side; None where there is no such file."""


class Referee(NamedTuple):
    """Notes each conflict in one part of one file, and settles it for the side that is kept."""

    keep: Keep | None
    conflicts: list[Conflict]
    path: str = ""
    pattern_id: str = ""

    def choose(self, sides: Sides[T], what: str, show: Callable[[T], str] = str) -> T:
        return self.settle(sides, what, show) if sides.disagree else sides.changed

    def settle(self, sides: Sides[T], what: str, show: Callable[[T], str] = str) -> T:
        mine, theirs = show(sides.mine), show(sides.theirs)
        self.conflicts.append(
            Conflict(
                path=self.path, pattern_id=self.pattern_id, what=what, mine=mine, theirs=theirs
            )
        )
        return sides.theirs if self.keep == "theirs" else sides.mine


def merge_keyed(
    sides: Sides[Mapping[K, T]], combine: Callable[[K, T | None, T, T], T]
) -> dict[K, T]:
    """Merge ordered items. One that a side removed goes, unless the other side changed it."""
    base, mine, theirs = sides
    # What only I have stays in front of the old item that it precedes, or else comes last.
    before: dict[K, list[K]] = {}
    only_mine: list[K] = []
    for key in mine:
        if key not in theirs:
            only_mine.append(key)
        elif key in base:
            before[key], only_mine = only_mine, []
    order = [key for known in theirs for key in (*before.get(known, ()), known)] + only_mine

    merged = {}
    for key in order:
        item = Sides(base.get(key), mine.get(key), theirs.get(key))
        if item.mine is not None and item.theirs is not None and item.disagree:
            merged[key] = combine(key, item.base, item.mine, item.theirs)
        elif (
            kept := item.mine if item.disagree and item.theirs is None else item.changed
        ) is not None:
            merged[key] = kept
    return merged


def theirs_first(_key: object, _base: object, _mine: T, theirs: T) -> T:
    return theirs


def texts(versions: Versions, path: str) -> Sides[str]:
    return versions.each(lambda data: decode(data, path).text)


def encoded(text: str, versions: Versions, path: str) -> bytes:
    """Merged text in the file's encoding and line ends, which a side may have changed too."""
    saved = versions.each(lambda data: decode(data, path))
    if not saved.each(lambda file: file.text.endswith("\n")).changed:
        text = text.removesuffix("\n")
    style = saved.each(lambda file: (file.encoding, file.mark, "\r" in file.raw))
    return (saved.theirs if style.changed == style.theirs else saved.mine).encode(text)
