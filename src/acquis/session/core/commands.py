"""What the end of a command leads to: its outcome, what it teaches, and the lessons that it brings.

Most commands pass and teach nothing. Quick tests tell so, and `watching` is then not even loaded.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from acquis import shell
from acquis.session import checks
from acquis.session.core import effects
from acquis.session.core.events import CommandEnded, Watched
from acquis.session.core.offering import offer
from acquis.session.core.state import Note, Plan
from acquis.session.cues import may_be_refusal
from acquis.shell import Command

if TYPE_CHECKING:
    from acquis.rules.triggers import Guard
    from acquis.session.watching.findings import Finding

_MAX_LESSONS = 3
_MAX_FINDINGS = 100


def end(plan: Plan, event: CommandEnded) -> None:
    if event.call not in plan.state.runs:
        plan.note("ran", call=event.call, passed=event.passed, **checks.read(event.line)._asdict())
    elif event.passed is not None:
        plan.note("finished", call=event.call, passed=event.passed)
    survey = plan.state.survey(event.thread)
    read = {}
    if survey and survey["observe"] and not event.cut_short:
        read = _read_outcomes(plan, event)
        if _may_teach(plan, event, read, survey["cues"]):
            plan.do(
                effects.Watch(then=event, read=read, failed=_may_have_failed(plan, event, read))
            )
            return
    _follow_work(plan, event, read)
    _bring_lessons(plan, event, False in read.values())


def learn(plan: Plan, watched: Watched) -> None:
    """Weigh a command against the lessons that have triggers."""
    from acquis.rules.triggers import ShellLine
    from acquis.session.watching import votes
    from acquis.session.watching.findings import from_facts

    state, event = plan.state, watched.then
    before = {key: from_facts(facts) for key, facts in state.findings_here(event.thread).items()}
    run = votes.Run(
        number=[*state.runs].index(event.call) + 1,
        text=event.line,
        output=event.output,
        passed=state.runs[event.call]["passed"],
        read=watched.read,
        root=state.site.root,
        passed_before=lambda command: _has_passed(plan, command),
    )
    shown = state.shown(event.thread)
    known = [
        votes.Known(
            id=guard.id,
            triggers=guard.triggers,
            observed=guard.observed,
            seen_failing=guard.sessions_seen > 0,
            shown=guard.id in shown,
            forms=watched.forms.get(guard.id, ()),
        )
        for guard in watched.lessons
    ]
    after = before
    if watched.observe and _ran_here(plan, event):
        after = votes.weigh(run, ShellLine(event.line), before, known)
    for finding in after.values():
        is_kept = finding.id in before or len(state.findings) < _MAX_FINDINGS
        if finding != before.get(finding.id) and is_kept:
            where = {"agent": state.agent(event.thread), "project": state.site.project}
            plan.note("found", **where, finding=finding.as_facts())

    erred = [finding for finding in after.values() if finding.last_failure == run.number]
    is_explained = any(_is_fixed(it, before.get(it.id)) for it in after.values())
    foretold = [guard for guard in watched.lessons if any(guard.id == it.id for it in erred)]
    # A search would bring an observed lesson with any failure of its program.
    unfit = [] if erred else [guard.id for guard in watched.lessons if guard.observed]
    if not any(guard.triggers.use for guard in foretold):
        _follow_work(plan, event, watched.read, is_explained=is_explained)
    has_failed = bool(erred) or False in watched.read.values()
    _bring_lessons(plan, event, has_failed, foretold, unfit)


def _is_fixed(now: "Finding", was: "Finding | None") -> bool:
    if was is None or not was.failures:
        return False
    return now.use != was.use or (now.outcome == "validated" and was.outcome != "validated")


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


def _may_teach(
    plan: Plan, event: CommandEnded, read: Mapping[Command, bool], cues: Sequence[str]
) -> bool:
    if _may_have_failed(plan, event, read) or any(cue in event.line for cue in cues):
        return True
    findings = plan.state.findings_here(event.thread).values()
    return any(_is_open(facts, event.line, len(plan.state.runs)) for facts in findings)


def _may_have_failed(plan: Plan, event: CommandEnded, read: Mapping[Command, bool]) -> bool:
    passed = plan.state.runs[event.call]["passed"]
    if passed is False or False in read.values():
        return True
    if not may_be_refusal(event.output):
        return False
    return not passed or any(it.status != "decides" for it in shell.commands(event.line))


def _is_open(finding: Note, line: str, number: int) -> bool:
    """Whether this line could be a refused command's fix, or that command again."""
    if not finding["refusal"] or finding["outcome"] in ("", "obsolete"):
        return False
    if finding["use"] is None and number <= finding["open_until"]:
        return True
    return all(word.strip("*") in line for word in finding["refusal"]["head"][:1])


def _ran_here(plan: Plan, event: CommandEnded) -> bool:
    """What is refused in another repository is no lesson about this one."""
    state = plan.state
    others = [it.root for it in state.sites.values() if it.draws and it.root != state.site.root]
    folders = [event.folder, *(command.folder or "" for command in shell.commands(event.line))]
    names = {root.rpartition("/")[2] for root in others}
    return not any(
        folder.startswith(("/", "~", "..", "$"))
        and not f"{folder}/".startswith(f"{state.site.root}/")
        and not names.isdisjoint(folder.split("/"))
        for folder in folders
    )


def _has_passed(plan: Plan, command: Command) -> bool:
    """At any time in this session."""
    keys = checks.keyed({command: True})
    return any(
        (run["passed"] and key in run["proves"]) or run.get("read", {}).get(key)
        for run in plan.state.runs.values()
        if run["project"] == plan.state.site.project
        for key in keys
    )


def _bring_lessons(
    plan: Plan,
    event: CommandEnded,
    has_failed_unseen: bool,
    foretold: "Sequence[Guard]" = (),
    unfit: Sequence[str] = (),
) -> None:
    state, thread = plan.state, event.thread
    run = state.runs[event.call]
    if event.late:
        return
    # A command that timed out proves nothing either way, but a lesson may still help.
    failed = (run["passed"] is False or event.cut_short) and (run.get("work") or not run["proves"])
    if failed or has_failed_unseen:
        # Having been in the briefing does not silence a lesson when its error turns up.
        heard = state.recalled(thread)
        exclude = heard.union(unfit, (guard.id for guard in foretold))
        offer(plan, about=f"{event.line}\n{event.output}", exclude=exclude)
        if unheard := [guard for guard in foretold if guard.id not in heard][:_MAX_LESSONS]:
            plan.do(effects.Remind(lessons=tuple(unheard)))
    elif ".md" in event.line:
        offer(plan, read=tuple(checks.files_read(event.line)))
    else:
        offer(plan)


def _follow_work(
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
    for attempt, passed in retries.attempts(event.line, run["passed"], read):
        work = plan.state.work(event.thread)
        if not passed:
            plan.note("failed", attempt=attempt._asdict())
        elif failed := work.failing.get(attempt.job):
            edited = attempt.job in work.edited
            if how := retries.recovery(retries.Attempt(**failed), attempt, edited=edited):
                plan.note("recovered", job=attempt.job, reason="" if is_explained else how)
