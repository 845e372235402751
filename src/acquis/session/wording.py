"""The lines that a person sees, and those that a model reads beside its lessons."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from acquis.layout import MEMORY
from acquis.session.core.effects import AskForReport, Tell

if TYPE_CHECKING:
    from acquis.results import Event, Receipt

_STEPS = {
    "graduated": "graduated to the toolkit",
    "withdrawn": "was withdrawn",
    "enriched": "entered the spec of {agent}",
    "reverted": "left the spec of {agent}",
    "held": "waits for `acquis review`",
}
_NEWS_NAMED = 4
_LIST_BYTES = 1500


def news(receipt: "Receipt") -> list[str]:
    """What is worth telling the person: a new lesson, or a move on the ladder. A vote is not."""
    moves = [_move(event) for event in receipt.events if event.kind in _STEPS]
    return moves + [f"learned {event.pattern_id}" for event in receipt.events if event.new]


def notice(told: Tell) -> str:
    items = list(told.news[:_NEWS_NAMED])
    if len(told.news) > _NEWS_NAMED:
        items.append(f"{len(told.news) - _NEWS_NAMED} more in `acquis status`")
    lines = [f"Acquis: {'; '.join(items)}."] if items else []
    return "\n".join([*lines, *told.notices])


def denial(report_tool: str) -> str:
    return (
        f"{MEMORY}/ is written only by Acquis, so that its counts stay true. "
        f"To record a lesson or how one worked out, call the `report` tool ({report_tool})."
    )


def request(
    ask: AskForReport, ids: list[str], domains: list[str], report_tool: str, in_subagent: bool
) -> str:
    reason = "a failing command now passes" if ask.fixed else "edits followed lessons it showed"
    lines = [
        f"Acquis is asking once, because {reason}. If you applied a lesson, or learned something "
        f"non-obvious that would save a later session time, call its `report` tool "
        f"({report_tool}) with what really happened: validated, partial, rejected, or noted "
        "if untried. Give as `check` the command that showed it. Leave out lessons that you did "
        "not use. If there is nothing to report, or you lack the tool, skip this.",
        _listed("Shown in this session", ask.shown),
        _listed("Other known ids, to reuse", (name for name in ids if name not in ask.shown)),
        _listed("Known domains", domains),
    ]
    if in_subagent:  # whoever started it receives only its last message
        lines.append("Then give your final answer again, in full.")
    else:
        lines.append("Then restate your result briefly.")
    return "\n".join(filter(None, lines))


def _listed(label: str, names: Iterable[str]) -> str:
    kept, room = [], _LIST_BYTES
    for name in names:
        if (room := room - len(name.encode()) - 2) < 0:
            break
        kept.append(" ".join(name.split()))
    return f"{label}: {', '.join(kept)}" if kept else ""


def audit_line(waiting: int, stale: int) -> str:
    parts = [
        f"{count} {one if count == 1 else many} (`acquis {command}`)"
        for count, one, many, command in (
            (waiting, "lesson waits for review", "lessons wait for review", "review"),
            (stale, "folder is stale", "folders are stale", "audit"),
        )
        if count
    ]
    return f"Acquis: {' and '.join(parts)}." if parts else ""


def receipt_lines(receipt: "Receipt") -> list[str]:
    lines = [
        f"{event.pattern_id}: {event.detail}" if event.kind == "recorded" else _move(event)
        for event in receipt.events
    ]
    lines += [
        f"{pair.pattern_id} looks like {pair.similar_to}. If it is the same lesson, use that id."
        for pair in receipt.similar
    ]
    return [*lines, *receipt.notes]


def _move(event: "Event") -> str:
    return f"{event.pattern_id} {_STEPS[event.kind].format(agent=event.agent)}"
