"""What a command teaches, once the quick tests have not ruled it out."""

import posixpath

from acquis import shell
from acquis.session import checks
from acquis.session.core.commands import bring_lessons, follow_work
from acquis.session.core.events import MAIN, CommandEnded, Watched
from acquis.session.core.state import Plan
from acquis.session.watching import votes
from acquis.session.watching.findings import Finding, from_facts
from acquis.shell import Command
from acquis.triggers.matching import ShellLine

_MAX_FINDINGS = 100


def learn(plan: Plan, watched: Watched) -> None:
    """Weigh a command against the lessons that have triggers."""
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
        folder=posixpath.join(event.cwd or _last_cwd(plan), event.folder).removesuffix("/."),
    )
    shown = state.shown(event.thread)
    known = [
        votes.Known(
            id=guard.id,
            triggers=guard.triggers,
            observed=guard.observed,
            seen_failing=guard.sessions_seen > 0,
            shown=guard.id in shown,
            forms=[it.form for it in watched.sightings.get(guard.id, ())],
            places=[it.place for it in watched.sightings.get(guard.id, ())],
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
    quotes = [finding.refusal.quote for finding in erred if finding.refusal]
    observed = (guard for guard in watched.lessons if guard.observed)
    unfit = [guard.id for guard in observed if not any(it in guard.text for it in quotes)]
    if not any(guard.triggers.use for guard in foretold):
        follow_work(plan, event, watched.read, is_explained=is_explained)
    has_failed = bool(erred) or False in watched.read.values()
    bring_lessons(plan, event, has_failed, foretold, unfit)


def _last_cwd(plan: Plan) -> str:
    cwds = plan.state.cwds
    return cwds.get(plan.event.thread) or cwds.get(MAIN) or plan.state.site.root


def _is_fixed(now: Finding, was: Finding | None) -> bool:
    if was is None or not was.failures:
        return False
    return now.use != was.use or (now.outcome == "validated" and was.outcome != "validated")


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
