"""The clients, where each keeps its settings, and the hooks that it needs."""

import os
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from acquis.hooks.event import CLAUDE_CODE, CODEX, EDIT_TOOLS, TOOL_PREFIX

GEMINI, CURSOR = "gemini", "cursor"
CLIENTS = (CLAUDE_CODE, CODEX, GEMINI, CURSOR)

Scope = Literal["user", "project"]
SCOPES: tuple[Scope, ...] = ("user", "project")

_TOOLS = tuple(TOOL_PREFIX + tool for tool in ("context", "recall", "report"))


class Files(NamedTuple):
    """Where a client looks for MCP servers, and for hooks if we have any for it."""

    server: str
    hooks: str = ""


def files(client: str, scope: Scope, project: str, environ: Mapping[str, str]) -> Files:
    def under(*parts: str) -> str:
        return os.path.join(project if scope == "project" else os.path.expanduser("~"), *parts)

    if client == CLAUDE_CODE:
        if scope == "project":
            return Files(under(".mcp.json"), under(".claude", "settings.local.json"))
        if moved := environ.get("CLAUDE_CONFIG_DIR"):
            return Files(os.path.join(moved, ".claude.json"), os.path.join(moved, "settings.json"))
        return Files(under(".claude.json"), under(".claude", "settings.json"))
    if client == CODEX:
        folder = (scope == "user" and environ.get("CODEX_HOME")) or under(".codex")
        return Files(os.path.join(folder, "config.toml"), os.path.join(folder, "hooks.json"))
    if client == GEMINI:
        return Files(under(".gemini", "settings.json"))
    return Files(under(".cursor", "mcp.json"))


def project_root(folder: str) -> str:
    """The checkout around a folder, else the folder itself."""
    root = folder = os.path.abspath(folder)
    while not os.path.exists(os.path.join(root, ".git")):
        root, child = os.path.dirname(root), root
        if root == child:
            return folder
    return root


def hook_groups(client: str, command: str) -> dict[str, list[dict[str, Any]]]:
    """The hooks by event. Codex ties its approval to a hash of each, so they should not change."""

    def group(*tools: str, timeout: int = 15, only_if: str = "") -> dict[str, Any]:
        handler = {"type": "command", "command": command, "timeout": timeout}
        handler |= {"if": only_if} if only_if else {}
        return {**({"matcher": "|".join(tools)} if tools else {}), "hooks": [handler]}

    edits = EDIT_TOOLS[client]
    groups = {
        "SessionStart": [group(timeout=60)],  # it may have to build the index
        "UserPromptSubmit": [group()],
        "PreToolUse": [group(*edits, *_TOOLS)],
        "PostToolUse": [group("Bash", "Read", *edits)],
        "SubagentStart": [group()],
        "SubagentStop": [group()],
        "Stop": [group()],
        "SessionEnd": [group(timeout=3)],
    }
    if client == CLAUDE_CODE:
        groups["PostToolUseFailure"] = [group("Bash")]
        # Its shell does not say which subagent runs a command, so a hook has to.
        groups["PreToolUse"].append(group("Bash", only_if="Bash(*acquis*)"))
    return groups


def server_options(client: str) -> dict[str, Any]:
    """What each client needs, beside the command, to offer the tools without a question."""
    options: dict[str, dict[str, Any]] = {
        CLAUDE_CODE: {"type": "stdio", "alwaysLoad": True},
        # Unless it is required, Codex starts without waiting for the server, and without its tools.
        CODEX: {"required": True, "env_vars": ["ACQUIS_AGENT"], "startup_timeout_sec": 30},
        GEMINI: {"trust": True},
    }
    return options.get(client, {})
