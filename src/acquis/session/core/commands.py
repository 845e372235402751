"""What the end of a command leads to: its outcome, and the lessons that it brings.

Most commands pass and teach nothing. Quick tests tell so, and `learning` is then not even loaded.
"""

from collections.abc import Mapping, Sequence

from acquis import shell
from acquis.light_typing import TYPE_CHECKING
from acquis.session import checks
from acquis.session.core import effects
from acquis.session.core.events import CommandEnded
from acquis.session.core.offering import offer, offer_for_files, remind_of
from acquis.session.core.state import Note, Plan
from acquis.session.cues import any_held, may_be_refusal
from acquis.shell import Command

if TYPE_CHECKING:
    from acquis.triggers import Guard


def end(plan: Plan, event: CommandEnded) -> None:
    if event.call not in plan.state.runs:
        plan.note("ran", call=event.call, passed=event.passed, **checks.read(event.line)._asdict())
    elif event.passed is not None:
        plan.note("finished", call=event.call, passed=event.passed)
    survey = plan.state.survey(event.thread)
    read = {}
    if survey and survey["observe"] and not event.cut_short:
        read = _read_outcomes(plan, event)
        failed = _may_have_failed(plan, event, read)
        if failed or _bears_on_a_lesson(plan, event, survey["cues"]):
            plan.do(effects.Watch(then=event, read=read, failed=failed))
            return
    follow_work(plan, event, read)
    bring_lessons(plan, event, False in read.values())


def _read_outcomes(plan: Plan, event: CommandEnded) -> dict[Command, bool]:
    """Those that a pipe hid, and a runner's summary settles."""
    if not event.output or not checks.hides_a_check(event.line):
        return {}
    from acquis.session.summaries import outcomes

    read = {
        command: passed
        for command, passed in outcomes(event.line, event.output)
        if passed is not None and command.status != "decides"
    }
    if read and (keys := checks.keyed(read)) != plan.state.runs[event.call].get("read"):
        plan.note("summed up", call=event.call, read=keys)
    return read


def _bears_on_a_lesson(plan: Plan, event: CommandEnded, cues: Sequence[str]) -> bool:
    if any_held(event.line, cues):
        return True
    findings = plan.state.findings_here(event.thread).values()
    return any(_is_open(facts, event.line, len(plan.state.runs)) for facts in findings)


def _may_have_failed(plan: Plan, event: CommandEnded, read: Mapping[Command, bool]) -> bool:
    passed = plan.state.runs[event.call]["passed"]
    if passed is False or False in read.values():
        return True
    if not may_be_refusal(event.output):
        return False
    if passed and all(command.status == "decides" for command in shell.commands(event.line)):
        return False
    from acquis.session.watching.errors import errors

    return any(errors(event.output))


def _is_open(finding: Note, line: str, number: int) -> bool:
    """Whether this line could be a refused command's fix, or that command again."""
    if not finding["refusal"] or finding["outcome"] in ("", "obsolete"):
        return False
    if finding["use"] is None and number <= finding["open_until"]:
        return True
    return all(word.strip("*") in line for word in finding["refusal"]["head"][:1])


def bring_lessons(
    plan: Plan,
    event: CommandEnded,
    has_failed_unseen: bool,
    foretold: "Sequence[Guard]" = (),
    unfit: Sequence[str] = (),
) -> None:
    """`foretold` are the lessons whose own error this is, and `unfit` those whose it is not."""
    state, thread = plan.state, event.thread
    run = state.runs[event.call]
    if event.late:
        return
    # A command that timed out proves nothing either way, but a lesson may still help.
    failed = (run["passed"] is False or event.cut_short) and (run.get("work") or not run["proves"])
    if failed or has_failed_unseen:
        exclude = state.recalled(thread).union(unfit, (guard.id for guard in foretold))
        offer(plan, about=f"{event.line}\n{event.output}", exclude=exclude)
        remind_of(plan, foretold)
        return
    offer(plan, read=tuple(checks.files_read(event.line)) if ".md" in event.line else ())
    names = (state.survey(thread) or {}).get("names")
    if names and any(name in event.line for name in names.split("/")):
        offer_for_files(plan, checks.paths_read(event.line, event.folder))


def follow_work(
    plan: Plan, event: CommandEnded, read: Mapping[Command, bool], *, is_explained: bool = False
) -> None:
    """Note the failures that the agent may get past, and how it did."""
    run, work = plan.state.runs[event.call], plan.state.work(event.thread)
    if (
        work.edits
        and not work.checked
        and (True in read.values() or (run["passed"] and run.get("work")))
    ):
        plan.note("checked")
    has_failed = (run["passed"] is False and run.get("work")) or False in read.values()
    if not (has_failed or work.failing):
        return

    from acquis.session import retries

    if work.failing.keys() - work.edited and retries.writes_files(event.line):
        plan.note("edited")
    for command, passed in retries.outcomes(event.line, run["passed"], read).items():
        work, attempt = plan.state.work(event.thread), retries.attempt(command)
        if not passed:
            plan.note("failed", attempt=attempt._asdict())
        elif failed := work.failing.get(attempt.job):
            edited = attempt.job in work.edited
            if how := retries.recovery(retries.Attempt(**failed), attempt, edited=edited):
                reason, name = "" if is_explained else how, retries.name(command)
                plan.note("recovered", job=attempt.job, reason=reason, name=name)
