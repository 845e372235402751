"""`acquis try`: what would stop a call, and why."""

import os

import click

from acquis.cli import screen
from acquis.cli.shell import Shell, command
from acquis.errors import AcquisError
from acquis.layout import Layout
from acquis.session.trying import Trial, try_call

_EFFECTS = {
    "block": "an instruction that always stops it",
    "instruction": "an instruction that stops it once",
    "proven lesson": "a checked lesson that stops it once in a conversation",
    "lesson": "a lesson that comes with the result",
}


@command('acquis try "pip install requests"', "acquis try --path src/generated/api.ts", name="try")
@click.argument("line", metavar="[COMMAND]", default="")
@click.option("--path", metavar="FILE", default="", help="Try an edit of this file instead.")
@click.option("--project", metavar="NAME", help="Default: this directory's.")
@click.option("--agent", metavar="NAME", help="Whose lessons. Default: default.")
def try_(shell: Shell, line: str, path: str, project: str | None, agent: str | None) -> None:
    """Say what would stop an agent's command or edit, and why. Nothing is run."""
    layout = Layout(shell.brain.path)
    if not layout.exists():
        raise AcquisError(f"there is no brain at {layout.root}. `acquis init` makes one.")
    trial = try_call(
        layout, os.getcwd(), line=line, path=path, project=project, agent=shell.agent(agent)
    )
    shell.show(trial, lambda: _show(trial))


def _show(trial: Trial) -> None:
    screen.heading(trial.headline)
    for match in trial.matches:
        screen.indented(f"{match.id}, in {match.project}: {_EFFECTS[match.kind]}")
        screen.indented(f"If this rule is wrong: {match.undo}", "dim", by=4)
    if trial.told:
        screen.heading("The agent would read:")
        screen.indented(trial.told)
    else:
        screen.indented("\n".join(trial.notes) or f"No trigger of {trial.project} matches.")
