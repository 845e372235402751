"""A verdict in the words that `status`, `why`, `review` and `audit` share.

It is worked out from the files each time: there is no queue to go out of step.
"""

from collections.abc import Collection, Iterator
from pathlib import PurePosixPath

from acquis.flows.workspace import Workspace
from acquis.layout import TOOLKIT
from acquis.model import Holding, Layer
from acquis.names import canonical
from acquis.phrases import counted
from acquis.results import Move, Pending, State
from acquis.rules import is_failing, is_ready, is_stable, review, validations_needed
from acquis.rules.advice import Lesson, is_offered, text_in_force
from acquis.rules.verdict import (
    Verdict,
    is_seen_in_one_project,
    projects,
    projects_needed,
    why_it_left,
)

_PROMOTE = "`acquis promote` to be run"
READY = f"{_PROMOTE}, as it is ready"


def layer_of(work: Workspace, lesson: Lesson, specs: Collection[str]) -> Layer:
    """`specs` are the agents whose spec has it."""
    if not lesson.entry or not is_offered(lesson.entry, work.decided):
        return "L3a"
    return "L0" if specs else "L3b"


def folder_state(work: Workspace, verdict: Verdict, holding: Holding) -> tuple[State, str]:
    """A lesson's state in one folder, and its next step there."""
    (place, pattern, _), settings = holding, work.settings
    approval = f"`acquis approve {verdict.lesson.exact_id}`"
    if verdict.vetoes:
        return "withdrawn", f"{approval}, as a person withdrew it"
    if pattern.obsolete:
        return "obsolete", f"a new validation or {approval}, as it is obsolete"
    if reason := _why_it_waits(work, verdict, holding):
        return "waiting", f"a person's approval: {reason}"
    needed = counted(validations_needed(pattern, settings), "more validation")
    if settings.checked_only:
        needed += " with a passing check"
    if is_failing(pattern, settings):
        return "failing", f"{needed} in a row, as it is failing"
    if settings.is_private(place.project):
        return "local", "nothing: it stays in its private project"
    if pattern.scope == "project":
        return "local", "nothing: it is a fact about this project"
    if pattern.graduated:
        return "graduated", "" if verdict.is_decided else _mending(work, verdict.lesson)
    if is_ready(pattern, settings) and is_seen_in_one_project(holding, verdict.lesson, settings):
        return "local", "to be seen in a second project"
    if is_ready(pattern, settings):
        return "ready", READY if holding in verdict.graduated else _mending(work, verdict.lesson)
    if not is_stable(pattern, settings):
        needed += " in a row, after a recent rejection"
    if is_seen_in_one_project(holding, verdict.lesson, settings):
        needed += ", and to be seen in a second project"
    return "unproven", needed


def toward_spec(work: Workspace, lesson: Lesson) -> tuple[int, int, str]:
    """In how many projects a toolkit entry has graduated, how many it needs, and its next step."""
    have = len(projects(it.place for it in lesson.holdings if it.pattern.graduated))
    need = projects_needed(lesson, work.settings)
    if have < need:
        return have, need, f"to graduate in {counted(need - have, 'more project')}"
    if not lesson.text.wording:
        return have, need, f"a text, which `acquis edit {lesson.exact_id}` gives it"
    return have, need, "room in the agent's spec, or `acquis promote`"


def way_down(verdict: Verdict) -> str:
    """The next step of a toolkit lesson that is overdue to go down; empty if it is not."""
    if verdict.withdrawn:
        holding, reason = next(iter(verdict.withdrawn.items()))
        return f"{_PROMOTE}, to withdraw it in {holding.place.label}: {reason}"
    if verdict.entry and not verdict.entry.active:
        return f"{_PROMOTE}, to take it out of the toolkit: {why_it_left(verdict.entry)}"
    return ""


def waiting(work: Workspace, verdict: Verdict) -> Iterator[Pending]:
    """Where a lesson waits for a person."""
    for holding in verdict.lesson.holdings:
        if reason := _why_it_waits(work, verdict, holding):
            yield pending(verdict, holding, reason)


def overdue(work: Workspace, verdict: Verdict) -> Iterator[Pending]:
    """Where `promote` would move it."""
    for holding in verdict.lesson.holdings:
        is_in_toolkit = holding.pattern.graduated and verdict.lesson.entry
        if merges := work.decided.find("merge", verdict.lesson.marks()):
            yield pending(verdict, holding, f"to merge into {merges[0].into}", "merge")
        elif holding in verdict.withdrawn:
            yield pending(verdict, holding, f"to withdraw: {verdict.withdrawn[holding]}", "down")
        elif holding in verdict.graduated and not is_in_toolkit:
            yield pending(verdict, holding, "to graduate: it is ready", "up")


def pending(verdict: Verdict, holding: Holding, reason: str, move: Move = "") -> Pending:
    text = text_in_force(holding.pattern, verdict.proposed or verdict.entry)
    return Pending(
        pattern_id=holding.pattern.pattern_id,
        agent=holding.place.agent,
        project=holding.place.project,
        reason=reason,
        title=text.title,
        lesson=text.lesson,
        context=text.context,
        exact_id=verdict.lesson.exact_id,
        move=move,
    )


def _mending(work: Workspace, lesson: Lesson) -> str:
    """The next step of a lesson that the rules cannot move, as a file that they need is broken."""
    keys = {lesson.key, *(it.pattern.shared_key for it in lesson.holdings)} & work.broken_entries
    for problem in work.index.problems() if keys else ():
        path = PurePosixPath(problem.path)
        if path.is_relative_to(TOOLKIT) and canonical(path.stem) in keys:
            return f"{path} to be mended"
    return "a file to be mended, which `acquis check` names"


def _why_it_waits(work: Workspace, verdict: Verdict, holding: Holding) -> str:
    if holding in verdict.waiting:
        return verdict.waiting[holding]
    if verdict.vetoes or holding.pattern.graduated or holding in verdict.graduated:
        return ""
    return (
        review.ORDERS if review.is_quarantined(holding.pattern, work.decided, work.settings) else ""
    )
