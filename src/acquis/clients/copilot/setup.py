"""Copilot CLI's settings."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from acquis.clients import SERVER, InstallScope
from acquis.clients.common_hooks import READ_TOOL, SHELL_TOOL
from acquis.clients.copilot import ADAPTER, OUR_TOOLS, READ_SHELL, own_folder
from acquis.clients.jsonedit import JsonFile
from acquis.clients.setup import (
    SERVER_IS_OFF,
    Files,
    Finding,
    Groups,
    Setup,
    Wiring,
    hook_group,
    read,
)

_HOOKS_FILE = os.path.join("hooks", f"{SERVER}.json")
_SHARED_SERVERS = ".mcp.json"


class CopilotSetup(Setup):
    allows_comments = True
    runs_project_hooks_of = ("claude-code",)

    def files(self, scope: InstallScope, project: str, environ: Mapping[str, str]) -> Files:
        if scope == "user":
            home = own_folder(environ)
            return Files(os.path.join(home, "mcp-config.json"), os.path.join(home, _HOOKS_FILE))
        # It reads only the first of these that exists, so a new one must not hide the other.
        servers = [
            os.path.join(project, _SHARED_SERVERS),
            os.path.join(project, ".github", "mcp.json"),
        ]
        server = next(filter(os.path.exists, servers), servers[0])
        return Files(server, os.path.join(project, ".github", _HOOKS_FILE))

    def with_server(self, path: str, text: str, entry: Mapping[str, Any]) -> str:
        """Claude Code reads a project's `.mcp.json` too, and knows neither option."""
        is_shared = os.path.basename(path) == _SHARED_SERVERS
        options = {} if is_shared else {"type": "local", "tools": ["*"]}
        return super().with_server(path, text, {**options, **entry})

    def hook_groups(self, command: str) -> Groups:
        edits = ADAPTER.edit_tools
        return {
            "SessionStart": [hook_group(command, timeout=60)],  # it may have to build the index
            "UserPromptSubmit": [hook_group(command)],
            "PreToolUse": [hook_group(command, SHELL_TOOL, *edits, *OUR_TOOLS)],
            "PostToolUse": [hook_group(command, SHELL_TOOL, READ_TOOL, *edits, *READ_SHELL)],
            "Notification": [hook_group(command, "shell_completed")],
            "PreCompact": [hook_group(command)],
            "SubagentStart": [hook_group(command)],
            "SubagentStop": [hook_group(command)],
            "Stop": [hook_group(command)],
            "SessionEnd": [hook_group(command, timeout=3)],
        }

    def permit(self, settings: JsonFile, scope: InstallScope, wanted: bool) -> None:
        if wanted and list(settings.value) == ["hooks"]:
            settings.put(("version",), 1)
        elif list(settings.value) == ["version"]:
            settings.remove(("version",))

    def switched_off(self, wiring: Wiring) -> Iterator[Finding]:
        home = own_folder(wiring.environ)
        here = os.path.join(wiring.project, ".github", "copilot")
        paths = [os.path.join(here, name) for name in ("settings.local.json", "settings.json")]
        paths += [os.path.join(home, name) for name in ("settings.json", "config.json")]
        files = [JsonFile(read(path).text, path, comments=True) for path in paths]
        switch = next((it for it in files if "disableAllHooks" in it.value), None)
        if switch and switch.value["disableAllHooks"]:
            fix = f"Remove disableAllHooks in {switch.name}."
            yield Finding(message="Hooks are switched off.", fix=fix)
        if any(SERVER in file.get(("disabledMcpServers",), list) for file in files):
            fix = f"Run `copilot mcp enable {SERVER}`."
            yield Finding(message=SERVER_IS_OFF, fix=fix)
        trusted = (str(it) for file in files[2:] for it in file.get(("trustedFolders",), list))
        project = Path(wiring.project).resolve()
        if wiring.scope == "project" and not any(
            project.is_relative_to(os.path.realpath(folder)) for folder in trusted
        ):
            message = "Copilot CLI skips a project's hooks and servers until it trusts the folder."
            yield Finding(message=message, fix="Start it here and trust it.", severity="warning")


SETUP = CopilotSetup()
