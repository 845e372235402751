"""The hook format that Claude Code introduced, and that other clients follow with variations."""

import os
import re
import sys
from collections.abc import Iterator, Mapping

from acquis.clients import SERVER
from acquis.clients.adapter import Adapter, Payload, Reply
from acquis.light_typing import TYPE_CHECKING, Any
from acquis.names import canonical
from acquis.session.core import events
from acquis.session.core.events import Event

if TYPE_CHECKING:
    from acquis.session.runner import Answer

TOOL_PREFIX = f"mcp__{SERVER}__"
TOOLS = ("context", "recall", "report", "remember")
SHELL_TOOL, READ_TOOL = "Bash", "Read"
AFTER_TOOL = ("PostToolUse", "PostToolUseFailure")
STOPS = ("Stop", "SubagentStop")
_STARTS = ("SessionStart", "SubagentStart")
_HOOKS = (*_STARTS, "UserPromptSubmit", "PreToolUse", *AFTER_TOOL, *STOPS, "SessionEnd")
_NOTIFICATION = r"<tool-use-id>([^<]*)</tool-use-id>.*?<status>(\w+)</status>"
_PATCHED = r"(?m)^\s*\*\*\* (?:Add File|Update File|Delete File|Move to): (.+?)\s*$"
_NOTIFIED = {"completed": True, "failed": False}


class CommonHooks(Adapter):
    has_hooks = True
    report_tool = f"{TOOL_PREFIX}report"
    shell_tools: tuple[str, ...] = (SHELL_TOOL,)
    has_powershell_on_windows = False  # behind the same tool
    resumes_with_context = False  # a resumed conversation still has what hooks added to it
    edit_tools: tuple[str, ...]
    built_in_agents: frozenset[str]  # these work for the main thread, and their votes are its own

    def is_powershell(self, payload: Payload) -> bool:
        return self.has_powershell_on_windows and sys.platform == "win32"

    def line(self, payload: Payload) -> str:
        """What a shell tool is given, as a POSIX line."""
        line = payload.text("tool_input", "command")
        if not self.is_powershell(payload):
            return line
        from acquis.shell.powershell import as_posix

        return as_posix(line)

    def edited(self, payload: Payload) -> tuple[str, ...]:
        """The paths that an edit tool is given."""
        raise NotImplementedError

    def outcome(self, payload: Payload) -> dict[str, Any]:
        """The fields of a `CommandEnded` that tell how it ended."""
        raise NotImplementedError

    def one_more_turn(self, payload: Payload, request: str) -> Reply:
        raise NotImplementedError

    def heading(self, payload: Payload) -> tuple[str, str]:
        hook = payload.text("hook_event_name")
        return hook if hook in _HOOKS else "", payload.text("session_id")

    def common_fields(self, payload: Payload, at: float) -> dict[str, Any]:
        agent = payload.text("agent_type") and canonical(payload.text("agent_type"))
        # Compaction ends with a SubagentStop that no subagent stands behind.
        if agent in self.built_in_agents or payload.text("hook_event_name") == "SubagentStop":
            agent = ""
        cwd = os.path.abspath(payload.text("cwd") or ".")
        return {"at": at, "thread": payload.text("agent_id"), "cwd": cwd, "agent": agent}

    def events(self, payload: Payload, at: float, offsets: Mapping[str, int]) -> Iterator[Event]:
        hook, common = payload.text("hook_event_name"), self.common_fields(payload, at)
        if hook in _STARTS:
            source = payload.text("source")
            resumed = source == "resume" and self.resumes_with_context
            yield events.Started(compacted=source == "compact", resumed=resumed, **common)
        elif hook == "UserPromptSubmit":
            yield from _of_prompt(payload.text("prompt"), common)
        elif hook == "PreToolUse":
            yield from self._before_tool(payload, common)
        elif hook in AFTER_TOOL:
            yield from self._after_tool(payload, common)
        elif hook == "Stop" or (hook == "SubagentStop" and common["thread"]):
            yield events.Stopped(extended=bool(payload.fields.get("stop_hook_active")), **common)
        elif hook == "SessionEnd":
            yield events.Ended(**common)

    def reply(self, payload: Payload, answer: "Answer") -> Reply:
        reply: Reply = {}
        if answer.denial:
            reply = nested(
                payload, permissionDecision="deny", permissionDecisionReason=answer.denial
            )
        elif answer.request:
            reply = self.one_more_turn(payload, answer.request)
        elif answer.context:
            reply = nested(payload, additionalContext=answer.context)
        if answer.notice:
            reply["systemMessage"] = answer.notice
        return reply

    def _before_tool(self, payload: Payload, common: dict[str, Any]) -> Iterator[Event]:
        tool = payload.text("tool_name")
        if tool in self.edit_tools:
            yield events.EditStarting(paths=self.edited(payload), **common)
        elif tool.startswith(TOOL_PREFIX):
            yield events.ToolStarting(call=payload.text("tool_use_id"), **common)
        elif tool in self.shell_tools:
            yield events.CommandStarting(line=self.line(payload), **common)

    def _after_tool(self, payload: Payload, common: dict[str, Any]) -> Iterator[Event]:
        tool = payload.text("tool_name")
        if tool in self.edit_tools:
            yield events.FileEdited(paths=self.edited(payload), **common)
        elif tool == READ_TOOL:
            yield events.FileRead(paths=(payload.text("tool_input", "file_path"),), **common)
        elif tool in self.shell_tools:
            call = payload.text("tool_use_id") or os.urandom(8).hex()
            line = self.line(payload)
            yield events.CommandEnded(call=call, line=line, **self.outcome(payload), **common)


def _of_prompt(text: str, common: dict[str, Any]) -> Iterator[Event]:
    """The client tells of a background command's end in a prompt of its own making."""
    if text.lstrip().startswith("<task-notification>"):
        for call, status in re.findall(_NOTIFICATION, text, re.DOTALL):
            yield events.BackgroundEnded(call=call, passed=_NOTIFIED.get(status), **common)
    else:
        # It reads a file mentioned as `@path` without any tool call.
        files = tuple(word[1:].rstrip(".,:;") for word in text.split() if word.startswith("@"))
        yield events.Prompted(text=text, files=files, **common)


def line_in(folder: str, line: str) -> str:
    """A command that is given a folder, as a shell would be told it."""
    if folder == ".":
        return line
    from shlex import quote

    return f"cd {quote(folder)}; {line}"


def patched(patch: str) -> tuple[str, ...]:
    """The files in the kind of patch that OpenAI's models write."""
    return tuple(re.findall(_PATCHED, patch)) if patch else ()


def nested(payload: Payload, **fields: object) -> Reply:
    return {"hookSpecificOutput": {"hookEventName": payload.text("hook_event_name"), **fields}}
