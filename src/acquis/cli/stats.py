"""`stats`."""

from datetime import date, datetime, timedelta

import click

from acquis.cli import screen
from acquis.cli.screen import Styled
from acquis.cli.shell import Shell, command
from acquis.errors import InvalidInput
from acquis.results import Stats, Usage

_COLUMNS = {
    "sessions": "sessions",
    "lessons_shown": "lessons shown",
    "lessons_followed": "followed",
    "calls_stopped": "calls stopped",
    "calls_made_anyway": "made anyway",
    "mistakes_repeated": "known mistakes made again",
    "characters_injected": "characters injected",
    "turns_asked": "turns asked for",
}


@command("acquis stats", "acquis stats --project shop --days 7")
@click.option("--project", metavar="NAME", help="Only this project.")
@click.option(
    "--since", metavar="DATE", type=click.DateTime(["%Y-%m-%d"]), help="From this day on."
)
@click.option(
    "--days", metavar="N", type=click.IntRange(1, 10_000), help="The last N days, with today."
)
def stats(shell: Shell, project: str | None, since: datetime | None, days: int | None) -> None:
    """Count what the memory did and what it cost, in this machine's sessions."""
    if since and days:
        raise InvalidInput("--since and --days both set the period. Give one of them.")
    first_day = since.date() if since else None
    if days:
        first_day = date.today() - timedelta(days - 1)
    counted = shell.brain.stats(project=project, since=first_day)
    shell.show(counted, lambda: _show(counted))


def _show(counted: Stats) -> None:
    period = f"since {counted.since}" if counted.since else "so far"
    if not counted.projects:
        screen.say(f"No session has been counted on this machine {period}.")
        screen.say("The hooks do the counting: `acquis doctor` says whether they run.")
        return
    screen.heading("What the memory did and cost", f"on this machine, {period}")
    rows = [_row(usage.project, usage) for usage in counted.projects]
    if len(rows) > 1:
        rows.append(_row("in all", counted.total))
    screen.table(rows, header=("", *_COLUMNS.values()))
    screen.say(Styled("These are counts. They do not say what would have happened without.", "dim"))


def _row(label: str, usage: Usage) -> list[screen.Part]:
    return [Styled(label, "bold"), *(f"{getattr(usage, field):,}" for field in _COLUMNS)]
