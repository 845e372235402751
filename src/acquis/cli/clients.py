"""`doctor`, and the two commands that clients run."""

import os
from typing import TYPE_CHECKING

import click

from acquis import clients
from acquis.cli import screen
from acquis.cli.screen import Styled
from acquis.cli.shell import Shell, command
from acquis.layout import Layout

if TYPE_CHECKING:
    from acquis.clients.doctor import Diagnosis


@command("acquis doctor")
def doctor(shell: Shell) -> int:
    """Say what is wired, when each hook last fired, and what to fix."""
    from acquis.clients.doctor import diagnose
    from acquis.clients.pinned import project_root

    found = diagnose(project_root(), os.environ, shell.brain.path)
    shell.show(found, lambda: _show_diagnosis(found))
    return int(any(problem.severity == "error" for problem in found.problems))


@command("acquis hook claude-code < event.json")
@click.argument("client", type=click.Choice(clients.with_hooks()))
def hook(shell: Shell, client: str) -> int:
    """Answer one event of a client's session, read from standard input.

    `install` sets this up. It always exits 0; `doctor` shows its troubles.
    """
    from acquis import hooks

    return hooks.main([client, "--brain", shell.named_brain or ""])


@command("acquis mcp --brain ~/brain")
@click.option("--cwd", metavar="DIR", help="The folder being worked on, if not the current one.")
def mcp(shell: Shell, cwd: str | None) -> None:
    """Serve the tools `context`, `recall`, `report` and `remember` over MCP.

    It speaks on standard input and output. Like a hook, it never uses a brain found above the
    working directory.
    """
    from acquis.clients.callers import served_folder
    from acquis.mcp.server import serve

    layout = Layout(clients.brain_for(["--brain", shell.named_brain or ""]))
    serve(layout, served_folder(cwd, os.environ))


def _show_diagnosis(found: "Diagnosis") -> None:
    for wired in found.clients:
        screen.heading(wired.client, f"{wired.scope} scope, {wired.brain}")
        server = ("MCP server", "wired" if wired.server == "wired" else Styled(wired.server, "red"))
        fired = [
            (event, f"last fired {at}" if at else Styled("not fired yet", "dim"))
            for event, at in wired.hooks.items()
        ]
        screen.table([server, *fired])
        screen.say()
    for problem in found.problems:
        colour = "red" if problem.severity == "error" else "yellow"
        about = f"{problem.client}: " if problem.client else ""
        screen.say(Styled(f"{problem.severity}: ", colour), about, problem.message)
        screen.indented(problem.fix)
    if not found.problems:
        screen.say(Styled("Nothing to fix.", "green"))
