"""`project`: which project this is, and what Acquis may do with it."""

import os
from dataclasses import replace
from typing import Any

import click

from acquis.cli import screen
from acquis.cli.screen import Styled
from acquis.cli.shell import Shell, command
from acquis.results import Project, Receipt
from acquis.session.live import OFF_VARIABLE, is_switched_off


@command("acquis project", "acquis project --private", "acquis project --join shop")
@click.option(
    "--private/--shared",
    default=None,
    help="Keep its lessons on this machine, or share them again.",
)
@click.option("--off/--on", default=None, help="Record and say nothing here, or start again.")
@click.option("--join", metavar="NAME", help="Make it one project with NAME, or rename it to that.")
@click.option("--project", "named", metavar="NAME", help="Another project than this folder's.")
def project(shell: Shell, named: str | None, **choices: Any) -> None:
    """Show which project this is; make it private, switch it off, or join it to another."""
    if any(choice is not None for choice in choices.values()):
        found = shell.brain.change_project(project=named, **choices)
    else:
        found = shell.brain.describe_project(project=named)
    if is_switched_off(os.environ):
        note = f"{OFF_VARIABLE} is set: a session that is started with it records and says nothing."
        found = replace(found, notes=(*found.notes, note))
    shell.show(found, lambda: _show(found))


def _show(found: Project) -> None:
    screen.heading(found.project, f"because {found.why}")
    if found.off:
        screen.say("  ", Styled("Off", "yellow"), f": {found.why_off}.")
    elif not found.recorded:
        screen.say("  ", Styled("Not recorded", "yellow"), ": only_projects leaves it out.")
    if found.private:
        screen.say("  ", Styled("Private", "green"), f": {found.why_private}.")
    else:
        screen.say("  Shared: its lessons can reach the toolkit, and a sync sends them.")
    if found.former_names:
        screen.say(f"  Formerly {', '.join(found.former_names)}.")
    screen.say(f"  Memory: {', '.join(found.folders) or 'none yet'}.")
    if found.events or found.notes:
        screen.receipt(Receipt(events=found.events, notes=found.notes), "")
