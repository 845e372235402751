"""Text for a terminal. All that is printed passes through here, and comes out as text.

Styles are chosen by the caller, never read from the text, and escape sequences are removed.
"""

import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from acquis.safety import visible

if TYPE_CHECKING:
    from acquis.results import Event, Receipt

_STYLES: dict[str, dict[str, Any]] = {"bold": {"bold": True}, "dim": {"dim": True}}
_EVENT_COLOURS = {
    "graduated": "green",
    "enriched": "magenta",
    "held": "yellow",
    "withdrawn": "red",
    "reverted": "red",
}
_EVENT_LABELS = {"enriched": "to spec", "reverted": "from spec"}


class Styled(NamedTuple):
    text: str
    style: str  # "bold", "dim" or a colour


Part = str | Styled


def say(*parts: Part, err: bool = False) -> None:
    painted = (
        click.style(visible(text), **_STYLES.get(style, {"fg": style})) if style else visible(text)
        for text, style in map(_styled, parts)
    )
    click.echo("".join(painted), err=err)


def complain(severity: str, message: str) -> None:
    say(Styled(f"{severity}: ", "red" if severity == "error" else "yellow"), message, err=True)


def heading(title: str, remark: str = "") -> None:
    say(Styled(title, "bold"), Styled(f"  {remark}" if remark else "", "dim"))


def indented(text: str, style: str = "", by: int = 2) -> None:
    for line in text.splitlines():
        say(" " * by, Styled(line, style))


def clipped(text: str, width: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= width else line[: width - 3].rstrip() + "..."


def meter(have: int, need: int) -> str:
    """Progress toward the next rung, as ●●○."""
    full, empty = "●○" if "utf" in (sys.stdout.encoding or "").lower() else "#-"
    width = min(need, 10)
    filled = min(width, have * width // need)
    return full * filled + empty * (width - filled)


def table(rows: Iterable[Sequence[Part]], header: Sequence[str] = (), fixed: int = 1) -> None:
    """Aligned columns. The first `fixed` are never wrapped."""
    from rich.console import Console
    from rich.padding import Padding
    from rich.table import Table
    from rich.text import Text

    cells = [[Text(visible(text), style) for text, style in map(_styled, row)] for row in rows]
    grid = Table(box=None, show_header=bool(header), header_style="dim", pad_edge=False)
    for column in range(len(cells[0]) if cells else 0):
        title = Text(visible(header[column])) if header else ""
        grid.add_column(title, no_wrap=column < fixed, overflow="fold")
    for row in cells:
        grid.add_row(*row)
    if cells:
        width = None if sys.stdout.isatty() else 200  # a pipe is read by line, so rows stay whole
        Console(width=width).print(Padding(grid, (0, 0, 0, 2), expand=False))


def events(listed: Iterable["Event"]) -> None:
    for event in listed:
        where = f"{event.agent}/{event.project}" if event.project else event.agent
        label = _EVENT_LABELS.get(event.kind, event.kind)
        say(
            Styled(f"  {label:10}", _EVENT_COLOURS.get(event.kind, "dim")),
            Styled(event.pattern_id, "bold"),
            f" in {where}",
            Styled(f": {event.detail}" if event.detail else "", "dim"),
        )


def diff(text: str) -> None:
    for line in text.splitlines():
        say("  ", Styled(line, {"+": "green", "-": "red", "@": "dim"}.get(line[:1], "")))


def receipt(done: "Receipt", otherwise: str = "") -> None:
    events(done.events)
    for note in done.notes:
        say(note)
    for pair in done.similar:
        say(
            f"{pair.pattern_id} looks like {pair.similar_to} ({clipped(pair.title, 60)}). ",
            Styled(
                f"If they are one lesson: acquis merge {pair.pattern_id} {pair.similar_to}", "dim"
            ),
        )
    if any(event.kind == "held" for event in done.events):
        say("A person decides on what is held: see `acquis review`.")
    for change in done.changes:
        say()
        diff(change.diff)
    if done.changes:
        say("\nThis was a dry run: nothing was changed.")
    elif not (done.events or done.notes):
        say(otherwise)


def _styled(part: Part) -> Styled:
    return part if isinstance(part, Styled) else Styled(part, "")
