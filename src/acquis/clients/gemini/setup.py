"""Gemini CLI's settings."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from acquis.clients import SERVER, InstallScope
from acquis.clients.gemini import (
    ADAPTER,
    COMPLETE,
    DELEGATE,
    LIST_BACKGROUND,
    OUR_TOOLS,
    READ,
    RUN,
    own_folder,
)
from acquis.clients.jsonedit import JsonFile
from acquis.clients.setup import SERVER_IS_OFF, Files, Finding, Groups, Setup, Wiring, read

_ENABLED_SERVERS = "mcp-server-enablement.json"
_UNTRUSTED = "Gemini CLI disables MCP servers and hooks in a folder that it does not trust"


class GeminiSetup(Setup):
    allows_comments = True
    was_without_hooks = True
    server_options: Mapping[str, Any] = {"trust": True}
    after_install = f"{_UNTRUSTED}: trust yours when it asks."

    def files(self, scope: InstallScope, project: str, environ: Mapping[str, str]) -> Files:
        folder = os.path.join(project, ".gemini") if scope == "project" else own_folder(environ)
        path = os.path.join(folder, "settings.json")
        return Files(path, path)

    def hook_groups(self, command: str) -> Groups:
        either_side = (RUN, *ADAPTER.edit_tools, DELEGATE)
        return {
            "SessionStart": [_group(command, seconds=60)],  # it may have to build the index
            "BeforeAgent": [_group(command)],
            "BeforeTool": [_group(command, *either_side, COMPLETE, *OUR_TOOLS)],
            "AfterTool": [_group(command, *either_side, READ, LIST_BACKGROUND)],
            "AfterAgent": [_group(command)],
            "SessionEnd": [_group(command, seconds=3)],
        }

    def switched_off(self, wiring: Wiring) -> Iterator[Finding]:
        user = wiring.user_files.server
        paths = (self.files("project", wiring.project, wiring.environ).server, user)
        if path := _switched_off_in(paths, "hooksConfig"):
            fix = f"Remove hooksConfig.enabled in {path}."
            yield Finding(message="Hooks are switched off.", fix=fix)
        for path in dict.fromkeys(paths):
            if SERVER in _settings(path).get(("hooksConfig", "disabled"), list):
                fix = f"Remove {SERVER} from hooksConfig.disabled in {path}."
                yield Finding(message="Acquis's hooks are switched off.", fix=fix)
        for fix in _to_let_the_server_in(paths, wiring.environ):
            yield Finding(message=SERVER_IS_OFF, fix=fix)
        asks_for_trust = not _switched_off_in((user,), "security", "folderTrust")
        if asks_for_trust and not _is_trusted(wiring.project, wiring.environ):
            message = f"{_UNTRUSTED}, and {wiring.project} is one."
            yield Finding(message=message, fix="Start it here and trust it.", severity="warning")


def _group(command: str, *tools: str, seconds: int = 15) -> dict[str, Any]:
    """Its matchers are regular expressions, and its timeouts in milliseconds."""
    handler = {"type": "command", "name": SERVER, "command": command, "timeout": seconds * 1000}
    matcher = {"matcher": f"^({'|'.join(tools)})$"} if tools else {}
    return {**matcher, "hooks": [handler]}


def _settings(path: str) -> JsonFile:
    return JsonFile(read(path).text, path, comments=True)


def _to_let_the_server_in(paths: tuple[str, ...], environ: Mapping[str, str]) -> Iterator[str]:
    """The lists of every file hold."""
    for path in dict.fromkeys(paths):
        if SERVER in _settings(path).get(("mcp", "excluded"), list):
            yield f"Remove {SERVER} from mcp.excluded in {path}."
        if (allowed := _settings(path).get(("mcp", "allowed"), list)) and SERVER not in allowed:
            yield f"Add {SERVER} to mcp.allowed in {path}."
    if _switched_off_in((os.path.join(own_folder(environ), _ENABLED_SERVERS),), SERVER):
        yield f"Run `gemini mcp enable {SERVER}`."


def _switched_off_in(paths: tuple[str, ...], *section: str) -> str:
    """The first file that has the switch decides."""
    for path in paths:
        if (enabled := _settings(path).get(section, dict).get("enabled")) is not None:
            return "" if enabled else path
    return ""


def _is_trusted(folder: str, environ: Mapping[str, str]) -> bool:
    """The longest rule that covers a folder decides."""
    if (forced := environ.get("GEMINI_CLI_TRUST_WORKSPACE")) in ("true", "false"):
        return forced == "true"
    usual = os.path.join(own_folder(environ), "trustedFolders.json")
    rules = _settings(environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or usual).value
    for path in sorted(rules, key=len, reverse=True):
        covered = os.path.dirname(path) if rules[path] == "TRUST_PARENT" else path
        if Path(folder).resolve().is_relative_to(os.path.realpath(covered)):
            return bool(rules[path] != "DO_NOT_TRUST")
    return False


SETUP = GeminiSetup()
