"""What the hook would do about a call, asked without an agent. Nothing is run or counted."""

import time

from acquis.errors import InvalidInput
from acquis.index import Index
from acquis.layout import Layout
from acquis.names import safe_name
from acquis.place import DEFAULT_AGENT
from acquis.results import record
from acquis.session import denials, targets
from acquis.session.core import effects, events, guarding
from acquis.session.core.events import Hit, Site, Target, Visit
from acquis.session.core.state import Plan, State
from acquis.session.sites import Sites
from acquis.store.named_files import root_of
from acquis.store.projects import locate, open_register
from acquis.triggers import Guard, Kind


@record
class Matched:
    """An instruction or a lesson that the call is about."""

    id: str
    kind: Kind
    project: str
    pattern: str
    path: str  # from the repository's root, if it is about a file
    undo: str  # the command that removes the trigger


@record
class Trial:
    project: str
    stopped: bool
    matches: tuple[Matched, ...]
    told: str  # what the model would read
    notes: tuple[str, ...] = ()

    @property
    def headline(self) -> str:
        """It names the project, as another's triggers may stop what this one's let run."""
        where = f"in {self.project}" if self.project else "outside your projects"
        return "It would be stopped." if self.stopped else f"It would run {where}."


def try_call(
    layout: Layout,
    cwd: str,
    *,
    line: str = "",
    path: str = "",
    project: str | None = None,
    agent: str | None = None,
    draft: Guard | None = None,
) -> Trial:
    """A command line or an edit, as the first call of a session. `project` stands for `cwd`'s.

    A `draft` is tried as if it were saved, in place of the guard that has its id: in `project` if
    one is named, and else in all.
    """
    if bool(line.strip()) == bool(path.strip()):
        raise InvalidInput('give one command in quotes, as in "pip install x", or --path FILE.')
    sites, state = Sites(layout), State()
    here = sites.find(cwd, Visit(parts=(), how="works"), {}) or Site(root=cwd, folder=cwd)
    if project:
        here = _as_project(layout, here, safe_name(project, "project"))
    if here.off:
        note = f"Acquis is switched off for {here.project}."
        return Trial(project=here.project, stopped=False, matches=(), told="", notes=(note,))
    state.site = here

    def around(path: str) -> tuple[Site, str] | None:
        found = sites.around(path, {})
        return (here, found[1]) if found and found[0].root == here.root else found

    call: events.CommandStarting | events.EditStarting
    if path:
        call = events.EditStarting(paths=(path,), cwd=cwd, at=time.time())
    else:
        call = events.CommandStarting(line=line, cwd=cwd, at=time.time())
    name = safe_name(agent, "agent") if agent else DEFAULT_AGENT
    found = targets.find(layout, guarding.question(call), around, here, name)
    if draft:
        only_in = here.project if project else ""
        found = found.replace(
            targets=tuple(_with_draft(it, draft, only_in) for it in found.targets)
        )
    guarding.judge(plan := Plan(state, found), found)
    stopped, told = _answer(plan)
    return Trial(
        project=here.project,
        stopped=stopped,
        matches=tuple(map(_matched, guarding.hits(found))),
        told=told,
    )


def _as_project(layout: Layout, site: Site, name: str) -> Site:
    """A folder as if it were that project's, with what the settings say of that one."""
    with Index(layout) as index:
        settings = index.usable_settings()
    register = open_register(layout, settings)
    project = register.follow(name)
    is_off = any(map(settings.is_off, (project, *register.former_names(project))))
    if not is_off and (root := root_of(layout, project)):  # by its address, or a folder around it
        is_off = bool(locate(layout, settings, root).off_as)
    return site.replace(project=project, recorded=settings.records(project), off=is_off)


def _with_draft(target: Target, draft: Guard, only_in: str) -> Target:
    if only_in not in ("", target.site.project):
        return target
    return target.replace(guards=(draft, *(it for it in target.guards if it.id != draft.id)))


def _answer(plan: Plan) -> tuple[bool, str]:
    for effect in plan.effects:
        match effect:
            case effects.Protect():
                return True, denials.protection(effect.what, "report", "remember")
            case effects.Deny():
                return True, denials.reason(effect.hits)
            case effects.Remind():
                return False, "\n".join(lesson.text for lesson in effect.lessons)
    return False, ""


def _matched(hit: Hit) -> Matched:
    return Matched(
        id=hit.guard.id,
        kind=hit.guard.kind,
        project=hit.site.project,
        pattern=hit.pattern,
        path=hit.path,
        undo=denials.undo(hit),
    )
