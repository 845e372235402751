"""A form carries a seal of what its page showed, and is refused if that is no longer so."""

from collections.abc import Callable
from typing import NamedTuple

from acquis import AcquisError, Brain, Receipt
from acquis.layout import MEMORY
from acquis.names import digest
from acquis.results import Change, Explanation
from acquis.web.fields import fields_of


class Proposal(NamedTuple):
    """What a decision would do now, or the `obstacle` to it."""

    seal: str = ""
    changes: tuple[Change, ...] = ()
    obstacle: str = ""


def seal_of(lesson: Explanation) -> str:
    """Which lesson it is, all that it says, and whether it is withdrawn. Votes may come and go."""
    withdrawal = lesson.evidence[0] if lesson.vetoed else ""
    return digest(repr((lesson.exact_id, fields_of(lesson), lesson.wordings, withdrawal)))


def approval(brain: Brain, lesson: Explanation) -> Proposal:
    return _propose(lambda: brain.approve(lesson.exact_id, dry_run=True), lesson)


def merger(brain: Brain, old: Explanation, kept: Explanation) -> Proposal:
    return _propose(lambda: brain.merge(old.exact_id, kept.exact_id, dry_run=True), old, kept)


def promotion(brain: Brain) -> Proposal:
    return _propose(lambda: brain.promote(dry_run=True))


def is_shared(change: Change) -> bool:
    """Whether it is to the toolkit or a spec, and not to the bookkeeping."""
    return not change.path.startswith(f"{MEMORY}/")


def _propose(dry_run: Callable[[], Receipt], *lessons: Explanation) -> Proposal:
    try:
        planned = dry_run()
    except AcquisError as error:
        return Proposal(obstacle=str(error))
    # The bookkeeping holds the time, and the lines around a change are not part of it.
    lines = [
        line
        for change in filter(is_shared, planned.changes)
        for line in change.diff.split("\n")
        if line.startswith(("+", "-"))
    ]
    moves = [(event.kind, event.agent, event.project, event.pattern_id) for event in planned.events]
    shown = ([*map(seal_of, lessons)], lines, moves, planned.notes)
    return Proposal(digest(repr(shown)), planned.changes)
