"""The one request to report, made when an agent stops. It costs a model turn, so it is rationed."""

from collections.abc import Iterable

from acquis.hooks import local
from acquis.hooks.event import TOOL_PREFIX, Event
from acquis.hooks.journal import MAIN, Journal
from acquis.model import Place

_LIST_BYTES = 1500


def request(journal: Journal, event: Event) -> str:
    """What to ask of a thread that is stopping; empty nearly always."""
    thread = event.thread
    if event.name == "SubagentStop" and (thread == MAIN or thread not in journal.names):
        return ""
    work = journal.work(thread)
    if event.fields.get("stop_hook_active") or not (work.fixed or work.applied):
        return ""

    from acquis.recall import offer

    if not local.claim(journal.layout, "ask", offer.settings(journal.layout).asks_per_day):
        return ""
    shown = work.lessons[::-1]  # the latest were chosen for the task, the first for any task
    ids, domains = _vocabulary(journal, thread)
    reason = "a failing command now passes" if work.fixed else "edits followed lessons it showed"
    lines = [
        f"Acquis is asking once, because {reason}. If you applied a lesson, or learned something "
        f"non-obvious that would save a later session time, call its `report` tool "
        f"({TOOL_PREFIX}report) with what really happened: validated, partial, rejected, or noted "
        "if untried. Give as `check` the command that showed it. Leave out lessons that you did "
        "not use. If there is nothing to report, or you lack the tool, skip this.",
        _listed("Shown in this session", shown),
        _listed("Other known ids, to reuse", (name for name in ids if name not in shown)),
        _listed("Known domains", domains),
        # Whoever started a subagent or a headless run receives only its last message.
        "Then give your final answer again, in full."
        if thread
        else "Then restate your result briefly.",
    ]
    journal.note("asked", thread)
    return "\n".join(filter(None, lines))


def _vocabulary(journal: Journal, thread: str) -> tuple[list[str], list[str]]:
    """The ids that this agent may see here, its own first, and the domains in use."""
    from acquis.index import Index
    from acquis.index.view import Scope
    from acquis.recall.lessons import Reader

    place = Place(journal.agent(thread), journal.project)

    def read(scope: Scope) -> tuple[list[str], list[str]]:
        lessons = Reader(scope, place).everything()
        lessons.sort(key=lambda lesson: (lesson.layer != "L3a", -lesson.strength, lesson.key))
        domains = {x.domain for x in lessons} | {held.pattern.domain for held in scope.held()}
        return [lesson.pattern_id for lesson in lessons], sorted(domains - {""})

    with Index(journal.layout, wait=False) as index:
        return index.within(place, read)


def _listed(label: str, names: Iterable[str]) -> str:
    kept, room = [], _LIST_BYTES
    for name in names:
        if (room := room - len(name.encode()) - 2) < 0:
            break
        kept.append(" ".join(name.split()))
    return f"{label}: {', '.join(kept)}" if kept else ""
