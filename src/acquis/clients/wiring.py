"""Plans the edits to a client's settings. Nothing is written here."""

from typing import NamedTuple

from acquis import clients
from acquis.clients import InstallScope
from acquis.clients.hook_line import hook_line
from acquis.clients.jsonedit import JsonFile
from acquis.clients.pinned import launch, our_hooks
from acquis.clients.setup import Files, Groups, Setup, read
from acquis.formats.saved import Saved


class Rewrite(NamedTuple):
    """One file's new text. An empty one means that the file held nothing but our entries."""

    path: str
    saved: Saved
    text: str


def plan(client: str, scope: InstallScope, files: Files, brain: str | None) -> list[Rewrite]:
    """What wires a client to a brain, or unwires it when the brain is None."""
    setup = clients.setup_for(client)
    saved = {path: read(path) for path in files if path}  # the two may be one file
    texts = {path: found.text for path, found in saved.items()}
    if files.server:
        texts[files.server] = _with_server(setup, files.server, texts[files.server], brain)
    if files.hooks:
        command = launch(brain, "hook", client) if brain else []
        texts[files.hooks] = _with_hooks(setup, scope, files.hooks, texts[files.hooks], command)
    rewrites = [Rewrite(path, saved[path], text) for path, text in texts.items()]
    return [rewrite for rewrite in rewrites if rewrite.text.strip() != rewrite.saved.text.strip()]


def _with_server(setup: Setup, path: str, text: str, brain: str | None) -> str:
    held = setup.server(path, text)
    if brain is None:
        return setup.without_server(path, text) if held else text
    program, *arguments = launch(brain, "mcp", *setup.server_arguments)
    command = {"command": program, "args": arguments}
    entry = {**command, **setup.server_options, **held, **command}  # a person's options stay
    return setup.with_server(path, text, entry)


def _with_hooks(setup: Setup, scope: InstallScope, path: str, text: str, command: list[str]) -> str:
    if (plugin := setup.plugin(path, text, command)) is not None:
        return plugin
    settings = JsonFile(text, path, comments=setup.allows_comments)
    line = hook_line(command, may_fail=setup.hooks_may_fail)
    _set_hooks(settings, setup.hook_groups(line) if command else {})
    setup.permit(settings, scope, bool(command))
    return settings.text


def _set_hooks(settings: JsonFile, wanted: Groups) -> None:
    kept = []
    for event, number, position, _ in reversed(list(our_hooks(settings.value))):
        group = settings.value["hooks"][event][number]
        if group in wanted.get(event, ()) and (event, group) not in kept:
            kept.append((event, group))
        elif len(group["hooks"]) == 1:
            settings.remove(("hooks", event, number))
        else:
            settings.remove(("hooks", event, number, "hooks", position))
    for event, groups in wanted.items():
        for group in groups:
            if (event, group) not in kept:
                settings.append(("hooks", event), group)
