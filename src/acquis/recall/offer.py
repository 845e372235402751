"""What hooks offer an agent.

They run on every prompt, so on a fresh index this path imports only light standard modules. It
never loads a model, and never waits for a lock.
"""

from collections.abc import Collection, Iterable

from acquis.index import Index
from acquis.index.view import ReaderView
from acquis.layout import LOCAL_SETTINGS, OWN_NAMES, SETTINGS, Layout
from acquis.place import Place
from acquis.recall import person
from acquis.recall.briefing import Offer, for_task, room
from acquis.recall.lessons import Reader
from acquis.recall.told import told
from acquis.rules.instructions import Instruction
from acquis.settings import Settings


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
    briefed: Collection[str] = (),
    limit: int = 3,
    max_bytes: int,
    root: str = "",
) -> Offer:
    """The lessons that clearly bear on a prompt or an error, other than those in `exclude`."""
    with Index(layout, wait=False) as index:
        place = Place(agent, project)
        return for_task(
            index,
            place,
            text,
            max_bytes=max_bytes,
            limit=limit,
            exclude=exclude,
            briefed=briefed,
            root=root,
        )


def briefing(
    layout: Layout,
    *,
    agent: str,
    project: str,
    max_bytes: int,
    root: str = "",
    folder: str = "",
    loaded: Iterable[str] = (),
    heard: Collection[str] = (),
) -> Offer:
    """What to say at the start of a session, within the `budget` setting too. See `opening`."""
    from acquis.recall.opening import kept_stock, opening

    with Index(layout, wait=False) as index:
        stock = kept_stock(index, Place(agent, project), told(index, project))
        max_bytes = room(index.usable_settings(), None, max_bytes)
    return opening(stock, max_bytes, root=root, folder=folder, loaded=loaded, heard=heard)


def vocabulary(layout: Layout, place: Place) -> tuple[list[str], list[str]]:
    """The ids that this agent may see here, its own first, and the domains in use."""

    def read(view: ReaderView) -> tuple[list[str], list[str]]:
        lessons = Reader(view, place).everything()
        lessons.sort(key=lambda lesson: (lesson.layer != "L3a", -lesson.strength, lesson.key))
        domains = {x.domain for x in lessons} | {held.pattern.domain for held in view.held()}
        return [lesson.pattern_id for lesson in lessons], sorted(domains - {""})

    with Index(layout, wait=False) as index:
        return index.within(place, read)


def settings(layout: Layout) -> Settings:
    """The settings as the index remembers them, which spares parsing them."""
    with Index(layout, wait=False) as index:
        return index.settings()
