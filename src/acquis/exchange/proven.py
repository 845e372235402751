"""The lessons that have been proven in one project, and may be written into its repository."""

import re
from functools import partial
from typing import NamedTuple

from acquis import rules
from acquis.index import Index
from acquis.index.view import ReaderView
from acquis.model import Entry, Pattern
from acquis.place import Place
from acquis.recall.lessons import Reader, Recalled
from acquis.recall.repeats import Wording, wording
from acquis.recall.vanished import gone
from acquis.rules import review
from acquis.rules.advice import triggers_in_force


class Proven(NamedTuple):
    entry: Entry  # the lesson as the toolkit would have it
    wording: Wording


def proven_in(index: Index, project: str, agent: str, root: str) -> tuple[list[Proven], list[str]]:
    """Of one agent or, without a name, of all; and notes on those that are held back."""
    places = [place for place in index.layout.places() if place.key[1] == project]
    found = [it for place in places for it in index.within(place, partial(_held, place=place))]
    settings, decided = index.settings(), index.decided()
    if decided.unreadable:
        note = f"No lesson of {project} was exported: {decided.unreadable[0]} cannot be read."
        return [], [note]

    doubted = {
        it.text.wording for _, it, lesson in found if it.obsolete or (lesson and lesson.failing)
    }
    entries = {entry.path: entry for entry in index.entries()}
    proven: dict[str, Proven] = {}
    notes: dict[str, str] = {}
    for place, pattern, lesson in found:
        if not lesson or agent not in ("", place.key[0]) or not rules.is_ready(pattern, settings):
            continue
        if lesson.failing or lesson.text.wording in ("", *doubted) or gone(lesson.files, root):
            continue
        triggers = triggers_in_force(pattern, entries.get(lesson.path))
        entry = Entry(
            lesson.pattern_id, lesson.path, lesson.text, lesson.caveats, triggers=triggers
        )
        if reason := _why_held_back(pattern, lesson, entry, index):
            notes[entry.key] = f"{entry.key} was not exported: {reason}."
        else:
            words = wording(lesson.text.advice, is_imported=pattern.is_imported)
            proven.setdefault(lesson.text.wording, Proven(entry, words))
    return sorted(proven.values(), key=lambda it: it.entry.key), [*notes.values()]


def is_personal(source: str) -> bool:
    """Whether what was imported from this file is kept out of the repository, as the file is."""
    return bool(re.search(r"(?i)\.(?:local|override)\.\w+\b[^/]*$", source))


def _held(view: ReaderView, place: Place) -> list[tuple[Place, Pattern, Recalled | None]]:
    """Each pattern, and how it is offered, if it is."""
    offered = {lesson.key: lesson for lesson in Reader(view, place).everything()}
    return [(place, it.pattern, offered.get(it.pattern.key)) for it in view.held()]


def _why_held_back(pattern: Pattern, lesson: Recalled, entry: Entry, index: Index) -> str:
    """A fact about one project never graduates, so no review has looked at it."""
    if is_personal(pattern.source) or "(elsewhere, " in pattern.source:
        return "it was imported from a file that the repository does not share"
    if lesson.layer != "L3a":
        return ""
    if pattern.scope != "project" and not pattern.graduated:
        return f"it has not graduated. `acquis why {entry.key}` says what it needs"
    risk = review.risk(entry, pattern.domain, index.decided(), index.settings())
    return risk and f"{risk}. Read it, and copy it into the file yourself if it is right"
