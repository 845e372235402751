"""The lines that a person sees, and the receipt that a model reads."""

from typing import TYPE_CHECKING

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


def news(receipt: "Receipt") -> list[str]:
    """What is worth telling the person: a new lesson, or a move on the ladder. A vote is not."""
    moves = [_move(event) for event in receipt.events if event.kind in _STEPS]
    return moves + [f"learned {event.pattern_id}" for event in receipt.events if event.new]


def news_line(items: list[str]) -> str:
    more = [f"{len(items) - _NEWS_NAMED} more in `acquis status`"] * (len(items) > _NEWS_NAMED)
    return f"Acquis: {'; '.join(items[:_NEWS_NAMED] + more)}." if items else ""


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
