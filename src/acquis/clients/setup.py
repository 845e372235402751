"""What `install` and `doctor` need to know of a client. The defaults are the commonest ways."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from acquis.clients import SERVER, InstallScope
from acquis.clients.common_hooks import READ_TOOL, SHELL_TOOL, TOOL_PREFIX, CommonHooks
from acquis.clients.jsonedit import JsonFile
from acquis.errors import BrokenFile
from acquis.formats.saved import Saved, decode
from acquis.results import record

Groups = dict[str, list[dict[str, Any]]]
SERVER_IS_OFF = "The MCP server is switched off."
_SERVER_PATH = ("mcpServers", SERVER)
_TOOLS = tuple(TOOL_PREFIX + tool for tool in ("context", "recall", "report"))


class Files(NamedTuple):
    """Where a client looks for MCP servers, and for hooks if we have any for it."""

    server: str
    hooks: str = ""


class Wiring(NamedTuple):
    """One client's settings at one scope, as `doctor` finds them."""

    scope: InstallScope
    project: str
    files: Files
    user_files: Files
    hooks: Sequence[tuple[str, int, int]]  # ours, each by its event, group and position
    environ: Mapping[str, str]


@record
class Finding:
    message: str
    fix: str = ""
    client: str = ""
    severity: Literal["error", "warning"] = "error"


class Setup:
    programs: tuple[str, ...] = ()  # what it is called on the PATH, if not by its name
    allows_comments = False  # in its JSON
    server_arguments: tuple[str, ...] = ()
    server_options: Mapping[str, Any] = {}  # what makes it offer the tools without a question
    after_install = ""  # what the person has to do then
    on_a_new_hook = ""  # and when a later install adds one
    to_load_hooks = "Start a new session, and trust the folder if asked."
    hooks_may_fail = False  # and the agent goes on, in every client that runs them
    was_without_hooks = False  # an earlier release gave it only the server
    runs_project_hooks_of: tuple[str, ...] = ()  # other clients

    def files(self, scope: InstallScope, project: str, environ: Mapping[str, str]) -> Files:
        raise NotImplementedError

    def server(self, path: str, text: str) -> dict[str, Any]:
        """Our MCP server as a settings file has it; empty if it is not there."""
        return dict(JsonFile(text, path, comments=self.allows_comments).get(_SERVER_PATH, dict))

    def with_server(self, path: str, text: str, entry: Mapping[str, Any]) -> str:
        settings = JsonFile(text, path, comments=self.allows_comments)
        settings.put(_SERVER_PATH, entry)
        return settings.text

    def without_server(self, path: str, text: str) -> str:
        settings = JsonFile(text, path, comments=self.allows_comments)
        settings.remove(_SERVER_PATH)
        return settings.text

    def hook_groups(self, command: str) -> Groups:
        """The hooks by event."""
        return {}

    def hooks(self, path: str, text: str) -> dict[str, Any]:
        """What its file of hooks says, with the groups of each event under `hooks`."""
        return dict(JsonFile(text, path, comments=self.allows_comments).value)

    def plugin(self, path: str, text: str, command: Sequence[str]) -> str | None:
        """The new text of that file if it is a program of ours. With no command it is unwired."""
        return None

    def permit(self, settings: JsonFile, scope: InstallScope, wanted: bool) -> None:
        """Add to the file of hooks whatever else the client needs there, or take it out."""

    def switched_off(self, wiring: Wiring) -> Iterator[Finding]:
        """Settings that keep the hooks, the server or the client from running."""
        return iter(())

    def why_silent(self, wiring: Wiring) -> Iterator[Finding]:
        """What explains that no hook has fired since they were installed."""
        return iter(())


def base_folder(scope: InstallScope, project: str) -> str:
    return project if scope == "project" else os.path.expanduser("~")


def hook_group(command: str, *tools: str, timeout: int = 15) -> dict[str, Any]:
    handler = {"type": "command", "command": command, "timeout": timeout}
    return {"matcher": "|".join(tools), "hooks": [handler]} if tools else {"hooks": [handler]}


def common_hook_groups(command: str, adapter: CommonHooks) -> Groups:
    """A client may tie its approval to a hash of each hook, so these should not change."""
    shell_tools, edit_tools = adapter.shell_tools, adapter.edit_tools
    return {
        "SessionStart": [hook_group(command, timeout=60)],  # it may have to build the index
        "UserPromptSubmit": [hook_group(command)],
        "PreToolUse": [
            hook_group(command, *edit_tools, *_TOOLS),
            hook_group(command, *shell_tools, f"{TOOL_PREFIX}remember", timeout=5),
        ],
        "PostToolUse": [hook_group(command, *shell_tools, READ_TOOL, *edit_tools)],
        "SubagentStart": [hook_group(command)],
        "SubagentStop": [hook_group(command)],
        "Stop": [hook_group(command)],
        "SessionEnd": [hook_group(command, timeout=3)],
    }


def is_before_every_command(event: str, group: Mapping[str, Any], position: int) -> bool:
    """Whether a hook of ours is. An earlier install has none, or one for `acquis` commands only."""
    tools = str(group.get("matcher") or "*").split("|")
    is_for_commands = SHELL_TOOL in tools or tools in (["*"], [".*"])
    return event == "PreToolUse" and is_for_commands and "if" not in group["hooks"][position]


def read(path: str) -> Saved:
    """One of a client's settings files; empty if there is none."""
    if not os.path.lexists(path):
        return Saved()
    if not os.path.isfile(path):
        raise BrokenFile(path, None, "this is not a file, or is a link to nothing. Move it away.")
    try:
        with open(path, "rb") as file:
            return decode(file.read(), path)
    except OSError as error:
        raise BrokenFile(path, None, f"cannot be read: {error.strerror}.") from None
