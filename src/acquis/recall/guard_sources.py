"""Works out the guards of an agent in a project from the brain's files. `guards` keeps them."""

import os
from collections.abc import Iterator, Sequence

from acquis.errors import BrokenFile
from acquis.index import Index
from acquis.index.view import ReaderView
from acquis.layout import (
    DECISIONS,
    KPI,
    MEMORY,
    TOOLKIT,
    TRAIL,
    Layout,
    folder_path,
)
from acquis.model import OBSERVED, Holding, Place
from acquis.recall import offer
from acquis.recall.briefing import framed
from acquis.recall.lessons import Reader
from acquis.rules.advice import entry_of, triggers_in_force
from acquis.safety import visible
from acquis.triggers import Guard

_SESSIONS_TO_DENY = 2
_MAX_LESSON_BYTES = 2_500  # three may come with one result


def read(layout: Layout, place: Place) -> tuple[tuple[Guard, ...], list[str]]:
    """The guards, and the absolute paths of which one changes whenever they do."""
    with Index(layout, wait=False) as index:
        lessons = index.within(place, lambda view: [*_of_lessons(layout, view, place)])
    instructions = [
        Guard(it.id, "block" if it.block else "instruction", visible(it.text), it.triggers)
        for it in offer.instructions(layout, place.project)
        if it.triggers.avoid or it.triggers.avoid_paths
    ]
    paths = offer.instruction_sources(layout, place.project)
    paths += map(layout.absolute, _lesson_paths(layout, place))
    return (*instructions, *lessons), paths


def _of_lessons(layout: Layout, view: ReaderView, place: Place) -> Iterator[Guard]:
    """Only what may be offered: nothing withdrawn, and nothing that waits for review."""
    held = {holding.pattern.key: holding for holding in view.held()}
    entries = {key: entry for key, entry in view.toolkit().items() if entry}
    in_toolkit = {entry.path: entry for entry in entries.values() if any(entry.triggers)}
    if not in_toolkit and not any(any(holding.pattern.triggers) for holding in held.values()):
        return
    checked = _checked_here(layout, [*held.values()])
    reader = Reader(view, place)
    lessons = {lesson.key: lesson for lesson in reader.everything()}
    for key, unbriefed in held.items():
        is_new = unbriefed.pattern.source == OBSERVED and key not in lessons
        if is_new and (found := reader.lesson(key)):
            lessons[key] = found
    for lesson in lessons.values():
        if holding := held.get(lesson.key):
            triggers = triggers_in_force(holding.pattern, entry_of(holding, entries))
            observed = holding.pattern.source == OBSERVED
        elif lesson.path in in_toolkit:
            triggers, observed = in_toolkit[lesson.path].triggers, in_toolkit[lesson.path].observed
        else:
            continue
        if not (triggers.avoid or triggers.avoid_paths):
            continue
        title_only = lesson._replace(text=lesson.text._replace(lesson=lesson.title, context=""))
        offers = (framed([form], _MAX_LESSON_BYTES).text for form in (lesson, title_only))
        if text := next(filter(None, offers), ""):
            is_proven = lesson.key in checked and not lesson.failing
            yield Guard(
                id=lesson.pattern_id,
                kind="proven lesson" if is_proven else "lesson",
                text=text,
                triggers=triggers,
                observed=observed,
                sessions_seen=holding.pattern.sessions_seen if holding else 0,
            )


def _checked_here(layout: Layout, held: Sequence[Holding]) -> set[str]:
    """The keys of the reported lessons whose check was seen passing in enough sessions."""
    candidates = [
        holding.pattern.key
        for holding in held
        if holding.pattern.validations >= _SESSIONS_TO_DENY and holding.pattern.source != "observed"
    ]
    if not candidates:
        return set()

    from acquis.formats.trail import Trail
    from acquis.rules.tally import tallies

    path = folder_path(held[0].place, TRAIL)
    try:
        votes = tallies(Trail(layout.read(path), path).votes, (it.pattern for it in held))
    except BrokenFile:
        return set()
    return {
        key
        for key in candidates
        if sum(vote.is_confirmed for vote in votes[key].by_session.values()) >= _SESSIONS_TO_DENY
    }


def _lesson_paths(layout: Layout, place: Place) -> list[str]:
    """A folder's own `stat` tells of a file that comes or goes."""
    agent = layout.spelling(MEMORY, place.agent)
    folder = layout.find_place(place.agent, place.project) or place
    paths = [MEMORY, f"{MEMORY}/{agent}"]
    paths += [folder_path(folder, KPI), folder_path(folder, TRAIL)]
    paths += [DECISIONS, *layout.files(DECISIONS, ".yml")]
    paths += [path for path, _ in layout.toolkit_files()]
    # A domain may be a link to a folder, which a walk from above does not enter.
    for top in (TOOLKIT, *layout.files(TOOLKIT, "")):
        paths += [folder for folder, _, _ in os.walk(layout.absolute(top))]
    return [*dict.fromkeys([TOOLKIT, *paths])]
