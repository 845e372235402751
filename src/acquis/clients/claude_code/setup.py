"""Claude Code's settings."""

import os
from collections.abc import Iterator, Mapping
from typing import Any

from acquis.clients import SERVER, InstallScope
from acquis.clients.claude_code import ADAPTER
from acquis.clients.common_hooks import TOOL_PREFIX
from acquis.clients.jsonedit import JsonFile, Path
from acquis.clients.setup import (
    Files,
    Finding,
    Groups,
    Setup,
    Wiring,
    common_hook_groups,
    hook_group,
    read,
)


class ClaudeCodeSetup(Setup):
    programs = ("claude",)
    server_options: Mapping[str, Any] = {"type": "stdio", "alwaysLoad": True}

    def files(self, scope: InstallScope, project: str, environ: Mapping[str, str]) -> Files:
        if scope == "project":
            hooks = os.path.join(project, ".claude", "settings.local.json")
            return Files(os.path.join(project, ".mcp.json"), hooks)
        if moved := environ.get("CLAUDE_CONFIG_DIR"):
            return Files(os.path.join(moved, ".claude.json"), os.path.join(moved, "settings.json"))
        home = os.path.expanduser("~")
        hooks = os.path.join(home, ".claude", "settings.json")
        return Files(os.path.join(home, ".claude.json"), hooks)

    def hook_groups(self, command: str) -> Groups:
        groups = common_hook_groups(command, ADAPTER)
        groups["PostToolUseFailure"] = [hook_group(command, *ADAPTER.shell_tools)]
        return groups

    def permit(self, settings: JsonFile, scope: InstallScope, wanted: bool) -> None:
        _list(settings, ("permissions", "allow"), TOOL_PREFIX.removesuffix("__"), wanted)
        if scope == "project":
            _list(settings, ("enabledMcpjsonServers",), SERVER, wanted)

    def switched_off(self, wiring: Wiring) -> Iterator[Finding]:
        """The nearest file that has the switch decides."""
        names = ("settings.local.json", "settings.json")
        paths = [os.path.join(wiring.project, ".claude", name) for name in names]
        for path in (*paths, wiring.user_files.hooks):
            switch = JsonFile(read(path).text, path).value.get("disableAllHooks")
            if switch:
                fix = f"Remove disableAllHooks in {path}."
                yield Finding(message="Hooks are switched off.", fix=fix)
            if switch is not None:
                return


def _list(settings: JsonFile, path: Path, item: str, wanted: bool) -> None:
    items = settings.get(path, list)
    if wanted and item not in items:
        settings.append(path, item)
    elif not wanted and item in items:
        settings.remove((*path, items.index(item)))


SETUP = ClaudeCodeSetup()
