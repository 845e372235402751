"""Gemini CLI. Its hooks have the common shape, under other names and with fewer ids."""

import os
from collections.abc import Iterable, Iterator, Mapping

from acquis.clients import SERVER, processes
from acquis.clients.adapter import Origin, Payload, Reply
from acquis.clients.common_hooks import (
    READ_TOOL,
    SHELL_TOOL,
    TOOL_PREFIX,
    TOOLS,
    CommonHooks,
    line_in,
    nested,
)
from acquis.clients.gemini import shell
from acquis.clients.gemini.subagents import Subagents
from acquis.clients.memos import Memo
from acquis.light_typing import TYPE_CHECKING, Any
from acquis.session.core import events
from acquis.session.core.events import Event

if TYPE_CHECKING:
    from acquis.session.runner import Answer

RUN, READ, LIST_BACKGROUND = "run_shell_command", "read_file", "list_background_processes"
DELEGATE, COMPLETE = "invoke_agent", "complete_task"
OUR_TOOLS = {f"mcp_{SERVER}_{tool}": tool for tool in TOOLS}
BLOCKED = "Agent execution blocked"  # how it records that a hook has asked for another turn
_COMMON_HOOKS = {
    "SessionStart": "SessionStart",
    "BeforeAgent": "UserPromptSubmit",
    "BeforeTool": "PreToolUse",
    "AfterTool": "PostToolUse",
    "AfterAgent": "Stop",
    "SessionEnd": "SessionEnd",
}
_COMMON_TOOLS = {RUN: SHELL_TOOL, READ: READ_TOOL}
_NOT_TYPED = ("--- Content from referenced files ---", "[Background command completed")


class Gemini(CommonHooks):
    name = "gemini"
    report_tool = f"mcp_{SERVER}_report"
    is_found_by_process = True
    has_powershell_on_windows = True
    edit_tools = ("write_file", "replace")
    built_in_agents = frozenset(
        ("generalist", "codebase-investigator", "codebase_investigator", "cli-help", "cli_help")
    )

    def has_sent(self, payload: Payload, environ: Mapping[str, str]) -> bool:
        """`gemini hooks migrate` copies Claude Code's hook lines."""
        return environ.get("GEMINI_SESSION_ID") == payload.text("session_id")

    def heading(self, payload: Payload) -> tuple[str, str]:
        hook = payload.text("hook_event_name")
        return hook if hook in _COMMON_HOOKS else "", payload.text("session_id")

    def events(self, payload: Payload, at: float, offsets: Mapping[str, int]) -> Iterator[Event]:
        hook, tool = payload.text("hook_event_name"), payload.text("tool_name")
        subagents = Subagents(payload)
        if tool == DELEGATE and hook == "AfterTool":
            subagents.end()
            return
        if not tool:
            subagents.forget()
        thread, agent = subagents.begin(at) if tool == DELEGATE else subagents.at_work()
        told = payload.but(
            hook_event_name=_COMMON_HOOKS[hook],
            tool_name=_COMMON_TOOLS.get(tool, tool),
            agent_id=thread,
            agent_type=agent,
        )
        common = self.common_fields(told, at)
        if tool == DELEGATE:
            if subagents.runs_here(agent):
                yield events.Started(**common)
        elif tool != RUN and payload.text("tool_response", "error", "message"):
            return  # nothing was read or edited
        elif tool == COMPLETE and thread:
            yield events.Stopped(**common)
        elif tool == LIST_BACKGROUND:
            for pid, passed in shell.ended(payload.text("tool_response", "llmContent")):
                yield events.BackgroundEnded(call=shell.call(pid), passed=passed, **common)
        elif hook == "AfterAgent":
            if is_headless := _is_given_one_prompt():
                _answered(payload).put("yes")
            for event in super().events(told, at, offsets):
                yield event.replace(headless=is_headless)
        elif hook != "BeforeAgent" or not _is_a_hooks_reason(payload):
            yield from super().events(told.but(**_common_fields(payload)), at, offsets)

    def edited(self, payload: Payload) -> tuple[str, ...]:
        from acquis.clients.gemini.paths import completed

        if not (path := _file(payload)):
            return ()
        is_replacing = payload.text("tool_input", "old_string")  # without one, it creates the file
        return completed(path, payload.text("cwd") or ".") if is_replacing else (path,)

    def outcome(self, payload: Payload) -> dict[str, Any]:
        told, shown = (payload.text("tool_response", it) for it in ("llmContent", "returnDisplay"))
        folder = payload.text("tool_input", "dir_path") or "."
        return shell.outcome(told, shown) | {"folder": folder}

    def reply(self, payload: Payload, answer: "Answer") -> Reply:
        reply: Reply = {"systemMessage": answer.notice} if answer.notice else {}
        if reason := answer.denial or answer.request:
            return reply | {"decision": "deny", "reason": reason}
        hook, context = payload.text("hook_event_name"), answer.context
        waiting = Memo(payload.layout, "for the next result", payload.text("session_id"))
        if hook == "AfterTool":
            context = (waiting.take() + context).strip()
        if not context:
            return reply
        if hook != "BeforeTool":
            return reply | nested(payload, additionalContext=context)
        if payload.text("tool_name") == DELEGATE:  # a subagent is given nothing but its task
            task = f"{payload.text('tool_input', 'prompt')}\n\n{context}"
            given = {**payload.fields["tool_input"], "prompt": task}
            return reply | nested(payload, tool_input=given)
        waiting.add(context)  # it drops what is added before a tool
        return reply

    def loaded(self, payload: Payload, environ: Mapping[str, str]) -> Iterable[str]:
        from acquis.clients.gemini.memory import loaded

        if payload.text("tool_name") == DELEGATE or Subagents(payload).at_work()[0]:
            return ()
        return loaded(payload.text("cwd") or ".", environ)

    def shell_origin(self, environ: Mapping[str, str]) -> Origin | None:
        return Origin(thread=None) if environ.get("GEMINI_CLI") else None

    def mcp_origin(self, meta: Mapping[str, str], environ: Mapping[str, str]) -> Origin | None:
        return Origin() if environ.get("GEMINI_CLI") else None


def own_folder(environ: Mapping[str, str]) -> str:
    return os.path.join(environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini")


def typed(prompt: str) -> str:
    """Without what the hooks have put before it, and the files that it names."""
    while prompt.startswith("<hook_context>"):
        prompt = prompt.partition("</hook_context>")[2].lstrip()
    for opening in _NOT_TYPED:
        prompt = prompt.partition(opening)[0]
    return prompt.strip()


def _common_fields(payload: Payload) -> dict[str, Any]:
    """Those that it lacks, or fills in otherwise."""
    hook, tool = payload.text("hook_event_name"), payload.text("tool_name")
    if hook == "SessionStart":
        return {"source": ""}  # a conversation that it resumes has lost its briefing
    if hook == "BeforeAgent":
        return {"prompt": typed(payload.text("prompt"))}
    if tool in OUR_TOOLS:
        call = processes.client().call(OUR_TOOLS[tool], payload.fields.get("tool_input"))
        return {"tool_name": TOOL_PREFIX + OUR_TOOLS[tool], "tool_use_id": call}
    if tool == READ:
        return {"tool_input": {"file_path": _file(payload)}}
    if tool == RUN and hook == "AfterTool":
        pid = shell.in_background(payload.text("tool_response", "llmContent"))
        return {"tool_use_id": pid and shell.call(pid)}
    if tool == RUN and (folder := payload.text("tool_input", "dir_path")):
        return {"tool_input": {"command": line_in(folder, payload.text("tool_input", "command"))}}
    return {}


def _file(payload: Payload) -> str:
    from acquis.clients.gemini.paths import meant

    return meant(payload.text("tool_input", "file_path"), payload.text("cwd") or ".")


def _is_given_one_prompt() -> bool:
    return processes.option("gemini", "-p", "--prompt") is not None


def _answered(payload: Payload) -> Memo:
    client = processes.client()
    return Memo(payload.layout, "answered", payload.text("session_id"), client.started)


def _is_a_hooks_reason(payload: Payload) -> bool:
    """When anybody's hook asks for another turn, its reason comes back as a prompt."""
    from acquis.clients.latest_rows import latest_rows

    for row in latest_rows(payload.text("transcript_path"), b'"type"'):
        if row.text("type") == "warning" and row.text("content").startswith(BLOCKED):
            return True
        if row.text("type") in ("user", "gemini"):
            break
    return bool(_answered(payload).read())  # headless, it records no warning


ADAPTER = Gemini()
