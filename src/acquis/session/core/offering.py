"""Which lessons a thread is given, when nothing has asked for them."""

from acquis.session.core import effects
from acquis.session.core.events import MAIN
from acquis.session.core.state import Plan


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
