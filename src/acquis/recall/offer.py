"""What hooks offer an agent.

They run on every prompt, so on a fresh index this path imports only light standard modules. It
never loads a model, and never waits for a lock.
"""

import json
import os
from collections.abc import Collection, Sequence
from contextlib import suppress

from acquis import __version__, filesystem
from acquis.index import Index
from acquis.index.view import ReaderView
from acquis.layout import LOCAL_SETTINGS, OWN_NAMES, SETTINGS, Layout
from acquis.light_typing import NamedTuple
from acquis.model import Place
from acquis.names import digest
from acquis.recall import person
from acquis.recall.briefing import Offer, for_task, overview_of
from acquis.recall.lessons import Reader
from acquis.recall.told import told
from acquis.recall.vanished import gone
from acquis.rules.instructions import Instruction
from acquis.settings import Settings


class _Kept(NamedTuple):
    """A briefing, and what it was made from."""

    basis: str = ""
    text: str = ""
    ids: Sequence[str] = ()
    root: str = ""
    named: Sequence[str] = ()  # the files that the folder's lessons name
    gone: Sequence[str] = ()


def instructions(layout: Layout, project: str) -> list[Instruction]:
    """Those in force for this person in this project, the ones that block first."""
    with Index(layout, wait=False) as index:
        return told(index, project)


def instruction_sources(layout: Layout, project: str) -> list[str]:
    """The absolute paths whose `stat` changes when `instructions` may. Some may not exist."""
    paths = [*layout.instruction_folders(project), *layout.instruction_files(project)]
    paths += [SETTINGS, LOCAL_SETTINGS, OWN_NAMES]
    return [*map(layout.absolute, paths), *person.git_settings(layout)]


def relevant(
    layout: Layout,
    *,
    agent: str,
    project: str,
    text: str,
    exclude: Collection[str] = (),
    limit: int = 3,
    max_bytes: int,
    root: str = "",
) -> Offer:
    """The lessons that clearly bear on a prompt or an error, other than those in `exclude`."""
    with Index(layout, wait=False) as index:
        place = Place(agent, project)
        return for_task(
            index, place, text, max_bytes=max_bytes, limit=limit, exclude=exclude, root=root
        )


def briefing(layout: Layout, *, agent: str, project: str, max_bytes: int, root: str = "") -> Offer:
    """What to say at the start of a session, within the `budget` setting too.

    Making it screens every lesson, so it is kept until one of its files changes, or one that its
    lessons name comes or goes. `root` is the session's checkout, by default that of the last one.
    """
    place = Place(agent, project)
    kept = _kept(layout, place)
    root = root or kept.root

    def read(view: ReaderView) -> Offer:
        basis = digest(json.dumps([__version__, max_bytes, view.sources(), said]))
        if kept.basis == basis and kept.gone == gone(kept.named, root):
            return Offer(kept.text, tuple(kept.ids))
        made = overview_of(view, place, max_bytes=max_bytes, instructions=said, root=root)
        named = sorted({path for holding in view.held() for path in holding.pattern.files})
        _keep(layout, place, _Kept(basis, *made, root, named, gone(named, root)))
        return made

    with Index(layout, wait=False) as index:
        said = told(index, project)
        return index.within(place, read)


def vocabulary(layout: Layout, place: Place) -> tuple[list[str], list[str]]:
    """The ids that this agent may see here, its own first, and the domains in use."""

    def read(view: ReaderView) -> tuple[list[str], list[str]]:
        lessons = Reader(view, place).everything()
        lessons.sort(key=lambda lesson: (lesson.layer != "L3a", -lesson.strength, lesson.key))
        domains = {x.domain for x in lessons} | {held.pattern.domain for held in view.held()}
        return [lesson.pattern_id for lesson in lessons], sorted(domains - {""})

    with Index(layout, wait=False) as index:
        return index.within(place, read)


def _kept(layout: Layout, place: Place) -> _Kept:
    with suppress(OSError, ValueError, TypeError), open(_path(layout, place), "rb") as file:
        return _Kept._make(json.load(file))
    return _Kept()


def _keep(layout: Layout, place: Place, kept: _Kept) -> None:
    with suppress(OSError):
        path = _path(layout, place)
        with open(draft := f"{path}.{os.urandom(4).hex()}", "x") as file:
            json.dump(kept, file)
        filesystem.replace(draft, path)


def _path(layout: Layout, place: Place) -> str:
    return layout.cache("hooks", "briefings", digest(place.label))


def settings(layout: Layout) -> Settings:
    """The settings as the index remembers them, which spares parsing them."""
    with Index(layout, wait=False) as index:
        return index.settings()
