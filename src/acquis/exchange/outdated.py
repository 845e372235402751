"""The exports of a repository that still say what has been withdrawn or reworded."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from glob import escape, glob
from pathlib import Path

from acquis.errors import AcquisError
from acquis.exchange import skills
from acquis.exchange.discover import importable
from acquis.exchange.exporting import instruction_item, lesson_item, shared_entries
from acquis.exchange.proven import proven_in
from acquis.index import Index
from acquis.index.view import ReaderView
from acquis.place import DEFAULT_AGENT, Place
from acquis.recall.exported import items_in, retired
from acquis.recall.lessons import Reader
from acquis.recall.told import told
from acquis.store.projects import locate
from acquis.store.repository import checkout_root


def outdated_exports(index: Index) -> list[str]:
    """A sentence for each, in the current folder and at the root of its checkout."""
    with suppress(AcquisError, OSError):  # whatever is broken has its own message
        here = os.getcwd()
        folders = dict.fromkeys((checkout_root(here) or here, here))
        return [it for at in folders for it in (*_blocks(index, at), *_skills(index, at))]
    return []


def _blocks(index: Index, folder: str) -> Iterator[str]:
    paths = {os.path.realpath(os.path.join(folder, name)) for name in importable(folder)}
    blocks = {path: items for path in sorted(paths) if (items := items_in([_text(path)]))}
    if not blocks:
        return
    project = locate(index.layout, index.settings(), folder).project
    today = defaultdict(list)
    for instruction in told(index, project):
        today[instruction.id].append(_gist(instruction_item(instruction)))
    proven, _ = proven_in(index, project, "", checkout_root(folder) or folder)
    for entry in (*(it.entry for it in proven), *shared_entries(index).values()):
        today[entry.key].append(_gist(lesson_item(entry)))
    places = [place for place in index.layout.places() if place.key[1] == project]
    doubted = {
        key
        for place in places or [Place(DEFAULT_AGENT, project)]
        for key in index.within(place, partial(_doubted, place=place))
    }
    for path, items in blocks.items():
        reworded = {key for key in today.keys() & items if _gist(items[key]) not in today[key]}
        if ids := reworded | doubted.intersection(items):
            name = os.path.relpath(path)
            yield _sentence(name, ids, f"--into {name}")


def _doubted(view: ReaderView, place: Place) -> list[str]:
    offered = [lesson.key for lesson in Reader(view, place).everything()]
    return retired(view, place.project, offered)


def _skills(index: Index, root: str) -> Iterator[str]:
    for folder in sorted(glob(os.path.join(escape(root), ".*", "skills"))):
        shared, ours, ids = shared_entries(index), {it.key for it in index.entries()}, set()
        for text in map(_text, glob(os.path.join(escape(folder), "*", skills.FILE))):
            key, is_intact = skills.signed_for(text)
            if is_intact and key in ours:
                today = skills.skill(shared[key]) if key in shared else ""
                ids |= {key} if _gist(text) != _gist(today) else set()
        if ids:
            name = os.path.relpath(folder)
            yield _sentence(name, ids, f"--skills {name}")


def _sentence(name: str, ids: set[str], option: str) -> str:
    return (
        f"{name} is out of date on {', '.join(sorted(ids))}, and agents still read it. "
        f"Export again: `acquis export {option}`."
    )


def _gist(text: str) -> list[str]:
    """One more project's proof is no reason to export again."""
    return re.sub(r'Proven in [\d,]+ projects?\.|checksum: "\w+"', "", text).split()


def _text(path: str) -> str:
    with suppress(OSError):
        return Path(path).read_text(encoding="utf-8", errors="replace")
    return ""
