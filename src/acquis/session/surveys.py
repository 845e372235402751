"""The lessons that the end of a command is weighed against, and those that name a file."""

from acquis.layout import Layout
from acquis.light_typing import TYPE_CHECKING
from acquis.place import Place
from acquis.recall.guards import guards, topics
from acquis.session import sightings
from acquis.session.core.effects import Watch
from acquis.session.core.events import Watched
from acquis.session.cues import cue_of, holds

if TYPE_CHECKING:
    from acquis.session.runner import Host
    from acquis.triggers.matching import Guard


def triggered(layout: Layout, place: Place) -> "tuple[Guard, ...]":
    """The lessons that are about commands."""
    return tuple(it for it in guards(layout, place) if it.triggers.avoid and not it.is_instruction)


def cues(layout: Layout, place: Place) -> tuple[tuple[str, ...], str]:
    """The `cues` and the `names` of a `Surveyed`."""
    patterns, files = topics(layout, place)
    names = {file.rpartition("/")[2] for file in files}
    return tuple(sorted({*map(cue_of, patterns)})), "/".join(sorted(names))


def watched(
    lessons: "tuple[Guard, ...]", host: "Host", place: Place, asked: Watch, *, observe: bool
) -> Watched:
    ended = asked.then
    seen = {
        lesson.id: host.sightings(sightings.key(place, lesson.id))
        for lesson in lessons
        if lesson.observed
        if any(holds(ended.line, cue_of(it)) for it in lesson.triggers.avoid + lesson.triggers.use)
    }
    return Watched(
        at=ended.at,
        thread=ended.thread,
        then=ended,
        read=asked.read,
        observe=observe,
        lessons=lessons,
        sightings=seen,
    )
