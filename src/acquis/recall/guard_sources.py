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
from acquis.light_typing import NamedTuple
from acquis.model import OBSERVED, Entry, Holding
from acquis.place import Place
from acquis.recall import offer
from acquis.recall.briefing import framed, is_overruled
from acquis.recall.lessons import Reader
from acquis.recall.mentions import names_in
from acquis.recall.vanished import files_of
from acquis.rules.advice import entry_of, text_in_force, triggers_in_force
from acquis.rules.instructions import Instruction
from acquis.safety import visible
from acquis.triggers import Guard, Triggers

_SESSIONS_TO_DENY = 2
_MAX_LESSON_BYTES = 2_500  # three may come with one result


class _About(NamedTuple):
    triggers: Triggers
    files: tuple[str, ...]
    observed: bool

    @property
    def is_something(self) -> bool:
        return bool(self.triggers.avoid or self.triggers.avoid_paths or self.files)


def read(layout: Layout, place: Place) -> tuple[tuple[Guard, ...], list[str]]:
    """The guards, and the absolute paths of which one changes whenever they do."""
    told = offer.instructions(layout, place.project)
    with Index(layout, wait=False) as index:
        lessons = index.within(place, lambda view: [*_of_lessons(layout, view, place, told)])
    instructions = [
        Guard(it.id, "block" if it.block else "instruction", visible(it.text), it.triggers)
        for it in told
        if it.triggers.avoid or it.triggers.avoid_paths
    ]
    paths = offer.instruction_sources(layout, place.project)
    paths += map(layout.absolute, _lesson_paths(layout, place))
    return (*instructions, *lessons), paths


def _of_lessons(
    layout: Layout, view: ReaderView, place: Place, told: Sequence[Instruction]
) -> Iterator[Guard]:
    """Only what may be offered: nothing withdrawn, and nothing that waits for review."""
    held = {holding.pattern.key: holding for holding in view.held()}
    entries = {key: entry for key, entry in view.toolkit().items() if entry}
    in_toolkit = {
        it.path: _About(it.triggers, names_in(it.text), it.observed) for it in entries.values()
    }
    here = {key: _about(holding, entry_of(holding, entries)) for key, holding in held.items()}
    wanted = {key for key, about in here.items() if about.is_something}
    wanted |= {key for key, entry in entries.items() if in_toolkit[entry.path].is_something}
    if not wanted:
        return
    checked = _checked_here(layout, [it for key, it in held.items() if any(here[key].triggers)])
    reader = Reader(view, place)
    lessons = {lesson.key: lesson for lesson in reader.everything(wanted)}
    for key, unbriefed in held.items():
        is_new = unbriefed.pattern.source == OBSERVED and key not in lessons
        if is_new and (found := reader.lesson(key)):
            lessons[key] = found
    for lesson in sorted(lessons.values(), key=lambda lesson: -lesson.strength):
        holding = held.get(lesson.key)
        about = here[lesson.key] if holding else in_toolkit[lesson.path]
        # A file is no reason to warn of advice that nobody gave. Nor is it what an observed lesson
        # is about, though its command may name one.
        if lesson.failing or about.observed:
            about = about._replace(files=())
        if about.is_something:
            text = reminder = (
                ""  # an overruled one is still watched, so that another fix replaces it
            )
            if not is_overruled(lesson, told):
                text = framed([lesson], _MAX_LESSON_BYTES).text
                reminder = framed([lesson], _MAX_LESSON_BYTES, briefed=[lesson.pattern_id]).text
            is_proven = lesson.key in checked and not lesson.failing
            yield Guard(
                id=lesson.pattern_id,
                kind="proven lesson" if is_proven else "lesson",
                text=text,
                triggers=about.triggers,
                observed=about.observed,
                sessions_seen=holding.pattern.sessions_seen if holding else 0,
                reminder="" if reminder == text else reminder,
                files=about.files,
            )


def _about(holding: Holding, entry: Entry | None) -> _About:
    pattern = holding.pattern
    files = names_in(text_in_force(pattern, entry), files_of(pattern))
    return _About(triggers_in_force(pattern, entry), files, pattern.source == OBSERVED)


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
