"""Content that a forced push took off the remote, perhaps because it held a secret."""

from collections.abc import Iterator

from acquis.errors import BrokenFile
from acquis.exchange.sync.merge.moves import Files
from acquis.exchange.sync.merge.sides import Sides
from acquis.exchange.sync.paths import Kind, flaw, kind_of, unit_of
from acquis.formats.kpi import KpiFile
from acquis.formats.saved import decode
from acquis.formats.toolkit import parse_entry
from acquis.formats.trail import Trail
from acquis.model import Kpi
from acquis.settings import Settings

_SHORTEST = 8  # characters: a shorter text turns up in other words by chance


def emptied(sides: Sides[Files], settings: Settings) -> dict[str, bytes]:
    """Empty files to merge in place of the purged ones that this machine has added to.

    A change beats a removal, and would keep the whole file. Against an empty one, only what was
    added here stays.
    """
    base, mine, theirs = sides
    changed = {unit_of(path) for path in mine if mine[path] != base.get(path)}
    changed -= set(map(unit_of, theirs.keys() - base.keys()))  # it was moved, or started anew
    files = {}
    for path in base.keys() - theirs.keys():
        if unit_of(path) not in changed or flaw(base[path], path, settings):
            continue
        if kind_of(path) is Kind.KPI:
            kpi = KpiFile(base[path], path, settings).kpi
            heading = Kpi(kpi.agent, kpi.project, kpi.stack, (), kpi.created_at, kpi.updated_at)
            files[path] = KpiFile(None, path, settings).updated(heading)
        elif kind_of(path) is not Kind.ENTRY and mine.get(path) != base[path]:
            files[path] = b"\n"
    return files


def repeating(old: Files, theirs: Files, outgoing: Files, settings: Settings) -> list[str]:
    """The outgoing files that hold a text which the old files had, and the remote has no longer."""
    kept = "\n".join(_words(path, data, settings) for path, data in theirs.items())
    texts = {text for path, data in old.items() for text in _texts(path, data, settings)}
    purged = [text for text in texts if len(text) >= _SHORTEST and text not in kept]
    words = {path: _words(path, data, settings) for path, data in outgoing.items()}
    return [path for path in sorted(words) if any(text in words[path] for text in purged)]


def _words(path: str, data: bytes, settings: Settings) -> str:
    """All that a file says, both as it is written and with its quoting undone."""
    try:
        written = " ".join(decode(data, path).text.split())
    except BrokenFile:
        return ""
    return "\n".join([written, *_texts(path, data, settings)])


def _texts(path: str, data: bytes, settings: Settings) -> Iterator[str]:
    """What reports and people said in a file, which scribes copy into others."""
    if flaw(data, path, settings):
        return
    texts: list[str] = []
    match kind_of(path):
        case Kind.KPI:
            for pattern in KpiFile(data, path, settings).kpi.patterns:
                texts += [*pattern.text, pattern.notes]
        case Kind.ENTRY:
            entry = parse_entry(data, path)
            texts += [*entry.text, *entry.caveats.split("\n")]
        case Kind.TRAIL:
            texts += [told.note for told in Trail(data, path).entries(lambda _: True)]
    yield from (" ".join(text.split()) for text in texts)
