"""`install` and `uninstall`. Every file is read and planned before the first is written."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import unified_diff

from acquis import clients, filesystem
from acquis.brain import Brain
from acquis.clients import InstallScope, wiring
from acquis.clients.pinned import hooked_brains, server_pin
from acquis.clients.setup import read
from acquis.errors import AcquisError, BrokenFile
from acquis.exchange.discover import importable
from acquis.layout import Layout, find_brain
from acquis.phrases import counted
from acquis.results import Change, record
from acquis.safety import redact
from acquis.store import disk
from acquis.store.repository import checkout_root


@record
class Installed:
    """What `install` or `uninstall` did, or would do."""

    client: str
    scope: InstallScope
    changes: tuple[Change, ...]
    brain: str | None = None
    notes: tuple[str, ...] = ()


def on_this_machine(project: str, environ: Mapping[str, str]) -> list[str]:
    """The clients whose program is on the PATH, or that have kept a file for this user."""
    found = []
    for client in clients.NAMES:
        setup, path = clients.setup_for(client), environ.get("PATH", "")
        has_program = any(shutil.which(name, path=path) for name in setup.programs or (client,))
        files = setup.files("user", project, environ)
        folder = os.path.dirname(files.server)
        if folder == os.path.expanduser("~"):
            folder = os.path.dirname(files.hooks)
        if has_program or os.path.isdir(folder):
            found.append(client)
    return found


def brain_to_pin(
    names: Sequence[str], scope: InstallScope, project: str, environ: Mapping[str, str]
) -> str:
    """When none is named: the first that one of these clients has pinned already, so that no
    clone's can quietly take its place."""
    for setup in map(clients.setup_for, names):
        path = setup.files(scope, project, environ).server
        with suppress(BrokenFile):  # installing that client will say so
            entry = setup.server(path, read(path).text)
            if entry and Layout(pinned := server_pin(entry).brain).exists():
                return pinned
    return find_brain()


def install(
    client: str,
    scope: InstallScope,
    layout: Layout,
    project: str,
    environ: Mapping[str, str],
    *,
    dry_run: bool = False,
) -> Installed:
    files = clients.setup_for(client).files(scope, project, environ)
    rewrites = wiring.plan(client, scope, files, layout.root)
    notes = list(_advice(client, scope, project, changed=bool(rewrites)))
    if rewrites and (offer := _offer_to_learn(layout, environ)):
        notes.append(offer)
    if rewrites and scope == "user" and layout.root == project and checkout_root(project):
        notes.insert(
            0, "This repository is now the brain of all your projects. --brain names another."
        )
    if not layout.exists():
        notes.insert(0, f"{'Would create' if dry_run else 'Created'} the brain.")
        if not dry_run:
            Brain.init(layout.root)
    changes = _apply(rewrites, dry_run)
    return Installed(
        client=client, scope=scope, changes=changes, brain=layout.root, notes=tuple(notes)
    )


def uninstall(
    client: str,
    scope: InstallScope,
    project: str,
    environ: Mapping[str, str],
    *,
    dry_run: bool = False,
) -> Installed:
    files = clients.setup_for(client).files(scope, project, environ)
    for other in set(clients.NAMES) - {client}:
        theirs = clients.setup_for(other).files(scope, project, environ)
        if theirs.server == files.server and hooked_brains(other, theirs):
            files = files._replace(server="")  # that client still needs it
    rewrites = wiring.plan(client, scope, files, None)
    return Installed(client=client, scope=scope, changes=_apply(rewrites, dry_run))


def _advice(client: str, scope: InstallScope, project: str, *, changed: bool) -> Iterator[str]:
    if changed and (next_step := clients.setup_for(client).after_install):
        yield next_step
    if changed and scope == "project":
        yield "These files now hold paths of this machine: keep them out of commits."
    if found := importable(project):
        more = f" and {len(found) - 3} more" if len(found) > 3 else ""
        yield f"Found {', '.join(found[:3])}{more}. `acquis import .` puts that advice to the test."


def _offer_to_learn(layout: Layout, environ: Mapping[str, str]) -> str:
    from acquis.clients import transcripts
    from acquis.session.past.homes import of_project
    from acquis.session.past.learning import unread

    try:
        everywhere = unread(layout, transcripts.on_this_machine(environ, warn=lambda _: None))
        here = of_project(layout, everywhere, None)
    except (AcquisError, OSError):
        return ""  # `learn` would say why, and nothing here depends on it
    found = counted(len(here or everywhere), "past session")
    if here:
        return f"Found {found} in this project. `acquis learn` learns from what failed there."
    if everywhere:
        return f"Found {found} on this machine. `acquis learn --all` learns from what failed there."
    return ""


def _apply(rewrites: list[wiring.Rewrite], dry_run: bool) -> tuple[Change, ...]:
    for rewrite in () if dry_run else rewrites:
        try:
            _write(rewrite)
        except OSError as error:
            message = (
                f"{rewrite.path} cannot be written: {error.strerror}. Mend that and run again."
            )
            raise AcquisError(message) from error
    return tuple(map(_change, rewrites))


def _write(rewrite: wiring.Rewrite) -> None:
    path, saved, text = rewrite
    if text or os.path.islink(path):  # a link into a person's dotfiles stays a link
        empty = "{}\n" if path.endswith(".json") else ""
        new = not os.path.exists(path)
        disk.write(os.path.realpath(path), saved.encode(text or empty))
        if new:
            os.chmod(path, 0o600)  # the client will keep keys in it
    else:
        filesystem.remove(path)
        with suppress(OSError):
            if os.path.basename(folder := os.path.dirname(path)) in ("hooks", "plugins"):
                os.rmdir(folder)
                folder = os.path.dirname(folder)
            if os.path.basename(folder).startswith("."):
                os.rmdir(folder)


def _change(rewrite: wiring.Rewrite) -> Change:
    """Without context lines, and redacted: these files hold other servers' keys."""
    path, saved, text = rewrite
    lines = unified_diff(saved.text.splitlines(), text.splitlines(), path, path, n=0, lineterm="")
    return Change(path=path, diff=redact("\n".join(lines) + "\n")[0])
