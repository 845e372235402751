"""Plans the edits to a client's settings. Nothing is written here."""

import os
import shlex
from typing import Any, NamedTuple

from acquis.clients import tomledit
from acquis.clients.catalog import CURSOR, GEMINI, Files, Scope, hook_groups, server_options
from acquis.clients.jsonedit import JsonFile, Path
from acquis.clients.pinned import launch, our_hooks
from acquis.errors import BrokenFile
from acquis.formats.saved import Saved, decode
from acquis.hooks.event import CLAUDE_CODE, CODEX, SERVER, TOOL_PREFIX

_JSON_SERVERS, _TOML_SERVERS = "mcpServers", "mcp_servers"


class Rewrite(NamedTuple):
    """One file's new text. An empty one means that the file held nothing but our entries."""

    path: str
    saved: Saved
    text: str


def plan(client: str, scope: Scope, files: Files, brain: str | None) -> list[Rewrite]:
    """What wires a client to a brain, or unwires it when the brain is None."""
    saved = read(files.server)
    rewrites = [Rewrite(files.server, saved, _with_server(client, files.server, saved.text, brain))]
    if files.hooks:
        saved = read(files.hooks)
        settings = JsonFile(saved.text, files.hooks)
        _set_hooks(settings, client, brain)
        if client == CLAUDE_CODE:
            _list(settings, ("permissions", "allow"), TOOL_PREFIX.removesuffix("__"), bool(brain))
            if scope == "project":
                _list(settings, ("enabledMcpjsonServers",), SERVER, bool(brain))
        rewrites.append(Rewrite(files.hooks, saved, settings.text))
    return [rewrite for rewrite in rewrites if rewrite.text.strip() != rewrite.saved.text.strip()]


def read(path: str) -> Saved:
    if not os.path.lexists(path):
        return Saved()
    if not os.path.isfile(path):
        raise BrokenFile(path, None, "this is not a file, or is a link to nothing. Move it away.")
    try:
        with open(path, "rb") as file:
            return decode(file.read(), path)
    except OSError as error:
        raise BrokenFile(path, None, f"cannot be read: {error.strerror}.") from None


def server_entry(client: str, path: str, text: str) -> dict[str, Any]:
    """Our MCP server as a settings file has it; empty if it is not there."""
    if client == CODEX:
        return tomledit.table(text, path, _TOML_SERVERS, SERVER)
    return dict(_server_file(client, path, text).get((_JSON_SERVERS, SERVER), dict))


def _server_file(client: str, path: str, text: str) -> JsonFile:
    return JsonFile(text, path, comments=client in (GEMINI, CURSOR))


def _with_server(client: str, path: str, text: str, brain: str | None) -> str:
    held = server_entry(client, path, text)
    if brain is None:
        if client == CODEX:
            return tomledit.without_table(text, path, _TOML_SERVERS, SERVER)
        if not held:
            return text
        settings = _server_file(client, path, text)
        settings.remove((_JSON_SERVERS, SERVER))
        return settings.text
    # Cursor does not start a server in the folder that it has open.
    folder = ("--cwd", "${workspaceFolder}") if client == CURSOR else ()
    program, *arguments = launch(brain, "mcp", *folder)
    command = {"command": program, "args": arguments}
    entry = {**command, **server_options(client), **held, **command}  # a person's options stay
    if client == CODEX:
        return tomledit.with_table(text, path, _TOML_SERVERS, SERVER, entry)
    settings = _server_file(client, path, text)
    settings.put((_JSON_SERVERS, SERVER), entry)
    return settings.text


def _set_hooks(settings: JsonFile, client: str, brain: str | None) -> None:
    wanted = hook_groups(client, shlex.join(launch(brain, "hook", client))) if brain else {}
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


def _list(settings: JsonFile, path: Path, item: str, wanted: bool) -> None:
    items = settings.get(path, list)
    if wanted and item not in items:
        settings.append(path, item)
    elif not wanted and item in items:
        settings.remove((*path, items.index(item)))
