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
    setup, saved = clients.setup_for(client), read(files.server)
    rewrites = [Rewrite(files.server, saved, _with_server(setup, files.server, saved.text, brain))]
    if files.hooks:
        saved = read(files.hooks)
        settings = JsonFile(saved.text, files.hooks)
        wanted = setup.hook_groups(hook_line(launch(brain, "hook", client))) if brain else {}
        _set_hooks(settings, wanted)
        setup.permit(settings, scope, bool(brain))
        rewrites.append(Rewrite(files.hooks, saved, settings.text))
    return [rewrite for rewrite in rewrites if rewrite.text.strip() != rewrite.saved.text.strip()]


def _with_server(setup: Setup, path: str, text: str, brain: str | None) -> str:
    held = setup.server(path, text)
    if brain is None:
        return setup.without_server(path, text) if held else text
    program, *arguments = launch(brain, "mcp", *setup.server_arguments)
    command = {"command": program, "args": arguments}
    entry = {**command, **setup.server_options, **held, **command}  # a person's options stay
    return setup.with_server(path, text, entry)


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
