"""The lines that a person sees, and those that a model reads beside its lessons."""

from collections.abc import Iterable, Mapping

from acquis.light_typing import TYPE_CHECKING
from acquis.names import shorter_id
from acquis.session.core.effects import AskForReport, Tell

if TYPE_CHECKING:
    from acquis.results import Event, Receipt

_STEPS = {
    "graduated": "graduated to the toolkit",
    "withdrawn": "was withdrawn",
    "enriched": "entered the spec of {agent}",
    "reverted": "left the spec of {agent}",
    "obsolete": "is obsolete, and has left this project's briefings",
    "held": "waits for `acquis review`",
}
_REASONS = {
    "discovery": "{command} failed and now passes, after a change to it or to its setup",
    "repair": "{command} failed and now passes",
    "lessons": "work followed lessons that it showed",
}
_NEWS_NAMED = 4
_LIST_BYTES = 1500
_LINE_CHARACTERS = 160


def news(receipt: "Receipt", gists: Mapping[str, str] = {}) -> list[str]:
    """What is worth telling the person: a new lesson, a failing one, or a move. A vote is not.

    `gists` say in words what the lessons are that no agent has named.
    """
    moves = [_move(event) for event in receipt.events if event.kind in _STEPS]
    moves += [
        f"{event.pattern_id} has started to fail (`acquis why {event.pattern_id}`)"
        for event in receipt.events
        if event.failing and not event.new
    ]
    dropped = {event.pattern_id for event in receipt.events if event.kind == "obsolete"}
    new = [it for it in receipt.events if it.new and it.pattern_id not in dropped]
    return [_new(event, gists.get(shorter_id(event.pattern_id))) for event in new] + moves


def _new(event: "Event", gist: str | None) -> str:
    """What has not worked was not learned. The detail of a vote begins with its outcome."""
    lesson = f"{sentence(gist)} ({event.pattern_id})" if gist else event.pattern_id
    outcome = event.detail.partition(" ")[0]
    if outcome in ("partial", "rejected"):
        return f"recorded {lesson} as {outcome}"
    return f"learned {lesson}"


def notice(told: Tell) -> str:
    items = list(told.news[:_NEWS_NAMED])
    if len(told.news) > _NEWS_NAMED:
        items.append(f"{len(told.news) - _NEWS_NAMED} more in `acquis status`")
    lines = [f"Acquis: {'; '.join(items)}."] if items else []
    return "\n".join([*lines, *told.notices])


def hint(remember_tool: str) -> str:
    return (
        "Acquis: if this message corrects you or states a wish that should hold in later sessions "
        f"too, the `remember` tool ({remember_tool}) keeps it, given the person's exact words as "
        "`quote`. If it is only about this task, there is nothing to do."
    )


def sync_lines(events: "Iterable[Event]") -> list[str]:
    """What came of the instructions, those that have stopped holding first."""
    lines = [f"Acquis: {event.detail}" for event in events if event.instruction]
    if (more := len(lines) - _NEWS_NAMED) > 1:
        lines[_NEWS_NAMED:] = [f"Acquis: {more} more instructions changed. See `acquis status`."]
    return lines


def sentence(text: str) -> str:
    """In quotation marks, and ending in one full stop or the like."""
    line = one_line(text)
    return f'"{line}"' if line.endswith((".", "!", "?", "…", "。")) else f'"{line}".'


def one_line(text: str) -> str:
    """Short, and with nothing that a terminal would act on."""
    line = "".join(filter(str.isprintable, " ".join(text.split())))
    return line if len(line) <= _LINE_CHARACTERS else line[: _LINE_CHARACTERS - 1] + "…"


def request(
    ask: AskForReport, ids: list[str], domains: list[str], report_tool: str, in_subagent: bool
) -> str:
    reason = _REASONS[ask.reason].format(command=f"`{ask.command}`" if ask.command else "a command")
    lines = [
        f"Acquis is asking once, because {reason}. If you applied a lesson, or "
        "learned something non-obvious that would save a later session time, call its `report` "
        f"tool ({report_tool}) with what really happened: validated, partial, rejected, obsolete, "
        "or noted if untried. Give as `check` the command that showed it, and for a lesson about "
        "a command, `avoid` and `use`. Leave out lessons that you did not use. If there is nothing "
        "to report, or you lack the tool, skip this.",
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


def unknown_check(command: str) -> str:
    from acquis.safety import redact, visible

    return (
        f"The outcome of `{one_line(redact(visible(command))[0])}` is unknown, so that vote is "
        "self-reported. To have it checked, run that very command by itself, let it end with an "
        "exit status, and report again. A pipe, `|| true`, `&`, a timeout or a crash can hide that."
    )


def receipt_lines(receipt: "Receipt") -> list[str]:
    lines = [
        f"{event.pattern_id}: {event.detail}" if event.kind == "recorded" else _move(event)
        for event in receipt.events
        if not event.instruction  # its note says it all
    ]
    lines += [
        f"{pair.pattern_id} looks like {pair.similar_to}. If it is the same lesson, use that id."
        for pair in receipt.similar
    ]
    return [*lines, *receipt.notes]


def _move(event: "Event") -> str:
    return f"{event.pattern_id} {_STEPS[event.kind].format(agent=event.agent)}"
