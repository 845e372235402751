"""What happens to a call that an instruction or a lesson is about. It runs, or it is denied."""

from collections.abc import Iterator

from acquis.names import digest
from acquis.session.core import effects, events
from acquis.session.core.events import Hit
from acquis.session.core.glance import Glance
from acquis.session.core.state import Plan
from acquis.triggers import Guard

_MAX_FILES = 200
_MAX_LESSONS = 3
_DENIAL_SECONDS = 3_600


def look_up(
    plan: Plan, event: events.CommandStarting | events.EditStarting | events.Likely
) -> None:
    """A line is parsed only if a glance at it cannot rule every guard out."""
    if isinstance(event, events.Likely):
        glance = Glance(event.then.line)
        if any(glance.may_match(it) for guard in event.guards for it in guard.triggers.avoid):
            plan.do(question(event.then))
        return
    if isinstance(event, events.CommandStarting):
        glance = Glance(event.line)
        if folders := glance.folders():
            plan.do(effects.FindLikelyGuards(text=glance.text, folders=folders, then=event))
            return
    plan.do(question(event))


def question(event: events.CommandStarting | events.EditStarting) -> effects.FindGuards:
    """What has to be looked up before a call can be judged."""
    if isinstance(event, events.EditStarting):
        return effects.FindGuards(lines={}, written=event.paths[:_MAX_FILES], then=event)

    from acquis.shell.writes import files_removed, files_written
    from acquis.triggers.command_patterns import ShellLine

    line = ShellLine(event.line)
    return effects.FindGuards(
        lines=line.by_folder(),
        written=tuple(files_written(line.commands)[:_MAX_FILES]),
        removed=tuple(files_removed(line.commands)[:_MAX_FILES]),
        then=event,
    )


def hits(found: events.GuardsFound) -> list[Hit]:
    """Each guard that the call meets: once for its commands, and once for each file."""
    distinct: dict[str, Hit] = {}
    for hit in _all_hits(found):
        distinct.setdefault(hit.key, hit)
    return [*distinct.values()]


def judge(plan: Plan, found: events.GuardsFound) -> None:
    if found.protected:
        plan.do(effects.Protect(what=found.protected))
        return
    # A lesson is given once, and a project that is not recorded keeps no count of that.
    met = [hit for hit in hits(found) if hit.guard.is_instruction or plan.state.site.recorded]
    for hit in met:
        if hit.site.private and hit.site != plan.state.sites.get(hit.site.root):
            plan.note("visited", site=vars(hit.site))  # the model is about to read its words
    if stopping := [hit for hit in met if _stops(plan, hit)]:
        _deny(plan, stopping)
    else:
        _let_run(plan, met)


def _all_hits(found: events.GuardsFound) -> Iterator[Hit]:
    call = found.then.line if isinstance(found.then, events.CommandStarting) else ""
    for target in found.targets:
        site = target.site
        for guard in target.guards:
            if pattern := _pattern_met(guard, target):
                same = (site.root, target.path) if target.path else (site.project, *call.split())
                key = digest(" ".join((guard.id, *same)))
                yield Hit(guard=guard, site=site, pattern=pattern, key=key, path=target.path)


def _pattern_met(guard: Guard, target: events.Target) -> str | None:
    """Each matcher is loaded only when there is something for it to do."""
    if target.line:
        from acquis.triggers.matching import match_line

        match = match_line(guard.triggers, target.line)
        return match.pattern if match else None

    from acquis.triggers import path_patterns

    return path_patterns.match(guard.triggers.avoid_paths, target.path)


def _stops(plan: Plan, hit: Hit) -> bool:
    match hit.guard.kind:
        case "block":
            return True
        case "instruction":
            return not _denied_as(plan, hit)
        case "proven lesson":
            return _is_news(plan, hit)
        case "lesson":
            return False


def _denied_as(plan: Plan, hit: Hit) -> str:
    """The `call` of a denial that the model still has in mind; empty if there is none."""
    denial = plan.state.denied.get((plan.event.thread, hit.key))
    return denial.call if denial and plan.event.at - denial.at < _DENIAL_SECONDS else ""


def _is_news(plan: Plan, hit: Hit) -> bool:
    return (plan.event.thread, hit.site.project, hit.guard.id) not in plan.state.warned


def _deny(plan: Plan, stopping: list[Hit]) -> None:
    """While one guard always denies the call, the model is not told of a way past the others."""
    stopping = [hit for hit in stopping if hit.guard.kind == "block"] or stopping
    for hit in stopping:
        if hit.guard.kind != "block":
            plan.note("denied", key=hit.key, call="edit" if hit.path else "command")
    _note_lessons(plan, _one_for_each_guard(stopping))
    plan.do(effects.Deny(hits=_one_for_each_guard(stopping)))


def _let_run(plan: Plan, met: list[Hit]) -> None:
    if again := [hit for hit in met if _denied_as(plan, hit) in ("command", "edit")]:
        for hit in again:
            plan.note("denied", key=hit.key, call="made anyway")
        plan.do(effects.TellMadeAnyway(hits=_one_for_each_guard(again)))
    unheard = [hit for hit in met if hit.guard.kind == "lesson" and _is_news(plan, hit)]
    unheard = [it for it in unheard if it.guard.text and not _waits_for_its_error(plan, it.guard)]
    if lessons := _one_for_each_guard(unheard)[:_MAX_LESSONS]:
        _note_lessons(plan, lessons)
        plan.do(effects.Remind(lessons=tuple(hit.guard for hit in lessons)))


def _waits_for_its_error(plan: Plan, guard: Guard) -> bool:
    """An observed lesson may match calls that pass. Only a briefing's gap is filled beforehand."""
    is_shown = guard.id in plan.state.shown(plan.event.thread)
    return guard.observed and (is_shown or guard.sessions_seen == 1)


def _note_lessons(plan: Plan, given: tuple[Hit, ...]) -> None:
    for hit in given:
        if not hit.guard.is_instruction:
            plan.note("warned", id=hit.guard.id, project=hit.site.project)
            if hit.site.project == plan.state.site.project:
                plan.note("shown", ids=[hit.guard.id])


def _one_for_each_guard(met: list[Hit]) -> tuple[Hit, ...]:
    first: dict[Guard, Hit] = {}
    for hit in met:
        first.setdefault(hit.guard, hit)
    return tuple(first.values())
