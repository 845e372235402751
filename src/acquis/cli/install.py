"""`install` and `uninstall`."""

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import click

from acquis.cli import screen
from acquis.cli.screen import Styled
from acquis.cli.shell import Shell, command, dry_run_option
from acquis.clients import NAMES, SCOPES, InstallScope
from acquis.errors import AcquisError
from acquis.layout import Layout

if TYPE_CHECKING:
    from acquis.clients.install import Installed

_client_argument = click.argument("client", type=click.Choice(NAMES), required=False)
_scope_option = click.option(
    "--scope",
    type=click.Choice(SCOPES),
    default="user",
    show_default=True,
    help="For all your projects, or only for the repository that you are in.",
)


@command("acquis install", "acquis install codex --scope project --dry-run")
@_client_argument
@_scope_option
@dry_run_option
def install(shell: Shell, client: str | None, scope: InstallScope, dry_run: bool) -> int:
    """Wire Acquis into your coding agents' clients.

    Without a client, it wires each one that it finds on this machine. A client is pinned to the
    brain in use now, which is created if need be, and keeps that one until --brain or ACQUIS_BRAIN
    names another. Its other settings are kept.
    """
    from acquis.clients import install as installer
    from acquis.clients.pinned import project_root

    project, named = project_root(), shell.named_brain or os.environ.get("ACQUIS_BRAIN")
    wanted = [client] if client else installer.on_this_machine(project, os.environ)
    if not wanted:
        raise AcquisError(
            "no agent client was found on the PATH or in your home folder. Name one of "
            f"{', '.join(NAMES)}, as in `acquis install claude-code`."
        )

    def wire(name: str) -> "Installed":
        brain = named or installer.brain_to_pin([name, *wanted], scope, project, os.environ)
        return installer.install(name, scope, Layout(brain), project, os.environ, dry_run=dry_run)

    def title(done: "Installed") -> str:
        if not done.changes:
            return f"{done.client} is already wired to {done.brain}"
        return f"{done.client} {'would be' if dry_run else 'is'} wired to {done.brain}"

    return _for_each(shell, client, wanted, wire, lambda done: _show(done, title, dry_run))


@command("acquis uninstall", "acquis uninstall claude-code")
@_client_argument
@_scope_option
@dry_run_option
def uninstall(shell: Shell, client: str | None, scope: InstallScope, dry_run: bool) -> int:
    """Take Acquis out of a client's settings, or out of every client's. The brain stays."""
    from acquis.clients import install as installer
    from acquis.clients.pinned import project_root

    def unwire(name: str) -> "Installed":
        return installer.uninstall(name, scope, project_root(), os.environ, dry_run=dry_run)

    def title(done: "Installed") -> str:
        if not done.changes:
            return f"{done.client} was not wired with --scope {scope}"
        return f"{done.client} {'would be' if dry_run else 'is'} unwired, and your memory is kept"

    def show(done: Sequence["Installed"]) -> None:
        changed = [one for one in done if one.changes]
        if not (changed or client):
            screen.heading(f"No client was wired with --scope {scope}")
        _show(done if client else changed, title, dry_run)
        _show_what_stays(client, scope)

    return _for_each(shell, client, NAMES, unwire, show)


def _show_what_stays(client: str | None, scope: InstallScope) -> None:
    from acquis.clients.doctor import diagnose
    from acquis.clients.pinned import project_root

    wired = diagnose(project_root(), os.environ).clients
    if left := [it for it in wired if it.scope != scope and client in (None, it.client)]:
        where = "this project" if scope == "user" else "all your projects"
        line = " ".join(filter(None, ("acquis uninstall", client, "--scope", left[0].scope)))
        names = ", ".join(it.client for it in left)
        screen.say(f"Still wired for {where}: {names}. `{line}` takes that out.")


def _for_each(
    shell: Shell,
    named: str | None,
    names: Sequence[str],
    change: Callable[[str], "Installed"],
    show: Callable[[Sequence["Installed"]], None],
) -> int:
    """Of several clients, one whose settings are broken holds up no other."""
    if named:
        one = change(named)
        shell.show(one, lambda: show([one]))
        return 0
    done, errors = [], {}
    for name in names:
        try:
            done.append(change(name))
        except AcquisError as error:
            errors[name] = str(error)
    shell.show({"clients": done, "errors": errors}, lambda: show(done))
    for name, message in errors.items():
        screen.complain("error", f"{name}: {message}")
    return int(bool(errors))


def _show(done: Sequence["Installed"], title: Callable[["Installed"], str], dry_run: bool) -> None:
    for one in done:
        screen.heading(title(one))
        for change in one.changes:
            if dry_run:
                screen.diff(change.diff)
            else:
                screen.say(Styled("  changed  ", "dim"), change.path)
    for note in dict.fromkeys(note for one in done for note in one.notes):
        screen.say(note)
    if dry_run:
        screen.say("This was a dry run: nothing was changed.")
