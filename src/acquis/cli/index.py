"""The SQLite index: `index` and `sql`."""

from typing import Any

import click

from acquis.cli import screen
from acquis.cli.screen import Styled
from acquis.cli.shell import Shell, command

_MOST_COLUMNS = 9


@command("acquis index --rebuild")
@click.option("--rebuild", is_flag=True, help="Read every file again.")
def index(shell: Shell, rebuild: bool) -> None:
    """Refresh the whole index. With the semantic extra, fetch the model too.

    Other commands refresh what they need, so an edit never calls for this.
    """
    with shell.progress("Indexing") as progress:
        counts = shell.brain.index(rebuild=rebuild, progress=progress)
    summary = "Lessons: {patterns:,}. Folders: {folders:,}. Toolkit entries: {toolkit:,}."
    summary += " Vectors: {vectors:,}." if counts["vectors"] else ""
    summary += " Files read: {changed:,}." if counts["changed"] else " Nothing had changed."
    shell.show(counts, lambda: screen.say(summary.format_map(counts)))


@command('acquis sql "SELECT agent, projet, pattern_id FROM v_graduation_candidates WHERE ready"')
@click.argument("query")
def sql(shell: Shell, query: str) -> None:
    """Query the index, read-only. Start from the table agent_memory."""
    rows = shell.brain.sql(query)
    shell.show({"rows": rows}, lambda: _show_rows(rows))


def _show_rows(rows: list[dict[str, Any]]) -> None:
    names = [*rows[0]] if rows else []
    cells = [["NULL" if value is None else str(value) for value in row.values()] for row in rows]
    if len(names) <= _MOST_COLUMNS:
        screen.table(cells, header=names, fixed=0)
    else:  # too wide to read as a table: one value a line
        width = max(map(len, names)) + 2
        for row in cells:
            for name, value in zip(names, row, strict=True):
                screen.say(Styled(f"  {name:{width}}", "dim"), " ".join(value.split()))
            screen.say()
    screen.say(Styled(f"Rows: {len(rows):,}.", "dim"))
