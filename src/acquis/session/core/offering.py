"""Which lessons a thread is given, when nothing has asked for them."""

from collections.abc import Sequence

from acquis.light_typing import TYPE_CHECKING
from acquis.names import digest
from acquis.session.core import effects
from acquis.session.core.events import MAIN
from acquis.session.core.state import Plan

if TYPE_CHECKING:
    from acquis.triggers import Guard

_MAX_LESSONS = 3


def offer(
    plan: Plan,
    *,
    read: tuple[str, ...] = (),
    about: str = "",
    exclude: frozenset[str] | None = None,
) -> None:
    """A briefing for a thread that has become another agent or come to another project; or else
    the lessons for a text. One reply has room for only one of them."""
    state, thread = plan.state, plan.event.thread
    specs = tuple(path for path in read if path.endswith(".md"))
    if specs and MAIN not in state.names and thread not in state.names:
        plan.do(effects.FindSpec(paths=specs, otherwise=about))
    elif len(state.projects) > 1 and (thread, state.site.project) not in state.briefed:
        plan.do(effects.Brief())
    elif about:
        unwanted = state.shown(thread) if exclude is None else exclude
        plan.do(effects.Recall(text=about, exclude=unwanted))


def offer_for_files(plan: Plan, paths: Sequence[str]) -> None:
    """The lessons that name files just read or edited. The survey tells that most have none."""
    state, thread = plan.state, plan.event.thread
    if survey := state.survey(thread):
        names = f"/{survey.get('names', '')}/"
        paths = [path for path in paths if (name := _name_of(path)) and f"/{name}/" in names]
    elif paths:
        plan.do(effects.Survey())
    cwd = state.cwds.get(thread, "")
    hashed = {digest(f"{cwd} {path}"): path for path in paths}
    if new := {key: it for key, it in hashed.items() if (thread, key) not in state.files_met}:
        plan.note("met", files=list(new))
        plan.do(effects.FindLessons(paths=tuple(new.values())))


def remind_of(plan: Plan, lessons: "Sequence[Guard]") -> None:
    """Having been in the briefing does not silence a lesson when its error or its file turns up."""
    heard = plan.state.recalled(plan.event.thread)
    if unheard := [it for it in lessons if it.text and it.id not in heard][:_MAX_LESSONS]:
        plan.do(effects.Remind(lessons=tuple(unheard)))


def _name_of(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]
