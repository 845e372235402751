"""`install`, `uninstall` and `doctor`, and the two commands that clients run."""

import os
from typing import TYPE_CHECKING

import click

from acquis import clients
from acquis.cli import screen
from acquis.cli.screen import Styled
from acquis.cli.shell import Shell, command, dry_run_option
from acquis.clients import NAMES, SCOPES, InstallScope
from acquis.layout import Layout

if TYPE_CHECKING:
    from acquis.clients.doctor import Diagnosis
    from acquis.clients.install import Installed

_client_argument = click.argument("client", type=click.Choice(NAMES))
_scope_option = click.option(
    "--scope",
    type=click.Choice(SCOPES),
    default="user",
    show_default=True,
    help="For all your projects, or only for the repository that you are in.",
)


@command("acquis install claude-code", "acquis install codex --scope project --dry-run")
@_client_argument
@_scope_option
@dry_run_option
def install(shell: Shell, client: str, scope: InstallScope, dry_run: bool) -> None:
    """Wire Acquis into a coding agent's client.

    Claude Code and Codex get hooks and the MCP server; Gemini CLI and Cursor get the server. They
    are pinned to the brain in use now, which is created if need be, and keep that one until
    --brain or ACQUIS_BRAIN names another. Other settings are kept.
    """
    from acquis.clients import install as installer
    from acquis.clients.pinned import project_root

    project, named = project_root(), shell.named_brain or os.environ.get("ACQUIS_BRAIN")
    layout = Layout(named or installer.brain_to_pin(client, scope, project, os.environ))
    done = installer.install(client, scope, layout, project, os.environ, dry_run=dry_run)
    state = "would be" if dry_run and done.changes else "is" if done.changes else "is already"
    shell.show(done, lambda: _show(done, f"{client} {state} wired to {done.brain}", dry_run))


@command("acquis uninstall claude-code")
@_client_argument
@_scope_option
@dry_run_option
def uninstall(shell: Shell, client: str, scope: InstallScope, dry_run: bool) -> None:
    """Take Acquis out of a client's settings. The brain stays."""
    from acquis.clients import install as installer
    from acquis.clients.pinned import project_root

    done = installer.uninstall(client, scope, project_root(), os.environ, dry_run=dry_run)
    title = f"{client} {'would be' if dry_run else 'is'} unwired, and your memory is kept"
    nothing = f"{client} was not wired with --scope {scope}"
    shell.show(done, lambda: _show(done, title if done.changes else nothing, dry_run))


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


def _show(done: "Installed", title: str, dry_run: bool) -> None:
    screen.heading(title)
    for change in done.changes:
        if dry_run:
            screen.diff(change.diff)
        else:
            screen.say(Styled("  changed  ", "dim"), change.path)
    for note in done.notes:
        screen.say(note)
    if dry_run:
        screen.say("This was a dry run: nothing was changed.")


def _show_diagnosis(found: "Diagnosis") -> None:
    for wired in found.clients:
        screen.heading(wired.client, f"{wired.scope} scope, {wired.brain}")
        server = ("MCP server", "wired" if wired.mcp else Styled("missing", "red"))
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
