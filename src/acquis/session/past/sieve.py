"""Spares the core the sessions that cannot teach anything, which are most of them.

With no lesson shown, every finding starts with a refusal, or with a command that a lesson avoids.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from acquis import shell
from acquis.session import checks
from acquis.session.core.events import CommandEnded, Event
from acquis.session.cues import cue_of, holds, may_be_refusal
from acquis.session.watching.errors import errors
from acquis.session.watching.refusals import refusals
from acquis.triggers import Guard
from acquis.triggers.command_patterns import ShellLine
from acquis.triggers.matching import match_line

_MAX_CHARACTERS_HELD = 10_000_000
_MAY_HIDE_A_STATUS = frozenset("|;&\n(`!")


def if_it_may_teach(
    happened: Iterator[Event], guards_of: Callable[[str], Sequence[Guard]]
) -> Iterator[Event]:
    """All the events of a session, or none. `guards_of` gives those of an agent."""

    @cache
    def lessons_of(agent: str) -> list[Guard]:
        return [it for it in guards_of(agent) if it.triggers.avoid and not it.is_instruction]

    held, size = [], 0
    for event in happened:
        held.append(event)
        if isinstance(event, CommandEnded):
            size += len(event.line) + len(event.output)
            is_telling = _is_refused(event) or _is_avoided(event, lessons_of(event.agent))
            if is_telling or size > _MAX_CHARACTERS_HELD:
                yield from held
                yield from happened


def _is_refused(ended: CommandEnded) -> bool:
    if ended.passed and _MAY_HIDE_A_STATUS.isdisjoint(ended.line):
        return False
    if not (may_be_refusal(ended.output) and any(errors(ended.output))):
        return False
    return bool(refusals(ended.line, shell.commands(ended.line), ended.output, ended.passed))


def _is_avoided(ended: CommandEnded, lessons: Sequence[Guard]) -> bool:
    """Short of a refusal, only a pass says anything of an observed lesson."""
    for lesson in lessons:
        if lesson.observed and ended.passed is False:
            continue
        if any(holds(ended.line, cue_of(pattern)) for pattern in lesson.triggers.avoid):
            match = match_line(lesson.triggers, ShellLine(ended.line))
            if match and (
                not lesson.observed
                or match.command.status == "decides"
                or checks.hides_a_check(ended.line)
            ):
                return True
    return False
