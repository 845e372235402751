"""Folders and toolkit entries are known by name, not by path, as one side may have moved them."""

from collections import defaultdict
from collections.abc import Mapping

from acquis.exchange.sync.merge.sides import Sides
from acquis.exchange.sync.paths import entry_key, place_of
from acquis.layout import ARCHIVE, TRAIL, folder_path

Files = Mapping[str, bytes]
_Located = dict[str, dict[str, bytes]]
"""Each path at which a side has one folder or entry, and the files under that path."""


def align(sides: Sides[Files]) -> tuple[Sides[Files], dict[str, str]]:
    """The three sides with everything where it will be, and the moves that this means for mine."""
    grouped = sides.each(_by_name)
    aligned: Sides[dict[str, bytes]] = Sides({}, {}, {})
    moves: dict[str, str] = {}
    for name in sorted({name for side in grouped for name in side}):
        located = Sides(*(side.get(name, {}) for side in grouped))
        target = ""
        if all(len(side) < 2 for side in located):  # else it is not clear which is which
            content = located.each(lambda side: next(iter(side.values()), {}))
            if content.both_changed and not (content.mine and content.theirs):
                # Removed on one side and updated on the other: all of it stays.
                located = located._replace(base={})
            target = _destination(located.each(lambda side: next(iter(side), "")), content)
        for side, found in zip(aligned, located, strict=True):
            for path, files in found.items():
                side |= {(target or path) + rest: data for rest, data in files.items()}
        moves |= {path: target for path in located.mine if target not in ("", path)}
    return Sides(*aligned), moves


def _destination(paths: Sides[str], content: Sides[dict[str, bytes]]) -> str:
    if not (paths.mine and paths.theirs):
        return paths.mine or paths.theirs
    trails = content.each(lambda files: files.get(f"/{TRAIL}"))
    if paths.changed.startswith(f"{ARCHIVE}/"):
        for path, trail in zip(paths[1:], trails[1:], strict=True):
            if not path.startswith(f"{ARCHIVE}/") and trail != trails.base:
                return path  # a report brings an archived folder back
    return paths.changed


def _by_name(files: Files) -> dict[str, _Located]:
    grouped: dict[str, _Located] = defaultdict(lambda: defaultdict(dict))
    for path, data in files.items():
        if place := place_of(path):
            name, where = "folder " + "/".join(place.key), folder_path(place)
        else:
            name, where = f"entry {key}" if (key := entry_key(path)) else f"file {path}", path
        grouped[name][where][path.removeprefix(where)] = data
    return grouped
