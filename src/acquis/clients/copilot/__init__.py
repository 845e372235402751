"""GitHub Copilot CLI. It sends Claude Code's events with its own fields, and reads other answers."""

import os
from collections.abc import Iterable, Iterator, Mapping

from acquis.clients import SERVER, processes
from acquis.clients.adapter import EARLIER_ROWS, Origin, Payload, Reply
from acquis.clients.common_hooks import (
    READ_TOOL,
    SHELL_TOOL,
    STOPS,
    TOOL_PREFIX,
    TOOLS,
    CommonHooks,
    patched,
)
from acquis.clients.copilot import shell
from acquis.clients.memos import Memo
from acquis.light_typing import TYPE_CHECKING, Any
from acquis.session.core import events
from acquis.session.core.events import Event

if TYPE_CHECKING:
    from acquis.session.runner import Answer

OUR_TOOLS = {f"{SERVER}-{tool}": tool for tool in TOOLS}
READ_SHELL = ("read_bash", "read_powershell")
TRANSCRIPT = "events.jsonl"
_SESSION_VARIABLE = "COPILOT_AGENT_SESSION_ID"
_ITS_OWN_PROMPT = "<system_notification>"


class Copilot(CommonHooks):
    name = "copilot"
    report_tool = f"{SERVER}-report"
    is_found_by_process = True
    has_powershell_on_windows = True
    edit_tools = ("Edit", "Write")
    built_in_agents = frozenset(
        (
            "general-purpose",
            "explore",
            "task",
            "research",
            "code-review",
            "security-review",
            "rubber-duck",
        )
    )

    def may_have_sent(self, payload: Payload, environ: Mapping[str, str]) -> bool:
        """VS Code's agent runs these hooks too. It has ids for calls, and other transcripts."""
        transcript = payload.text("transcript_path") or TRANSCRIPT
        return transcript.endswith(TRANSCRIPT) and "tool_use_id" not in payload.fields

    def has_sent(self, payload: Payload, environ: Mapping[str, str]) -> bool:
        is_inside = bool(environ.get("COPILOT_CLI")) and "timestamp" in payload.fields
        return is_inside and self.may_have_sent(payload, environ)

    def heading(self, payload: Payload) -> tuple[str, str]:
        """A subagent has a session id of its own, and knows only the one that started it."""
        hook = _hook(payload)
        if hook not in ("Notification", "PreCompact"):
            hook = super().heading(payload.but(hook_event_name=hook))[0]
        own = payload.text("session_id") or payload.text("sessionId")
        if parent := payload.text("parent_agent_id"):
            return hook, Memo(payload.layout, "session of", parent).read() or parent
        return hook, own

    def events(self, payload: Payload, at: float, offsets: Mapping[str, int]) -> Iterator[Event]:
        (hook, session), tool = self.heading(payload), payload.text("tool_name")
        told = payload.but(hook_event_name=hook, **_common_fields(payload, session))
        common = self.common_fields(told, at)
        if hook == "SubagentStart":
            Memo(payload.layout, "session of", common["thread"]).put(session)
        elif hook == "PreCompact":  # which takes no answer
            _compaction(payload, session).put("yes")
        elif hook == "PreToolUse" and _compaction(payload, session).take():
            yield events.Started(compacted=True, **common)

        if hook == "Notification" or tool in READ_SHELL or _is_its_own_prompt(payload):
            for shell_id, passed in shell.ended(payload):
                if call := _background(payload, session, shell_id).take():
                    yield events.BackgroundEnded(call=call, passed=passed, **common)
            if tool in READ_SHELL and (outcome := self.outcome(payload))["passed"] is False:
                # Only now is the error seen. It brings its lessons, though the line is not kept.
                yield events.CommandEnded(call=os.urandom(8).hex(), line="", **outcome, **common)
        elif hook == "Stop" and common["thread"]:
            return  # only the answer to its SubagentStop is heeded
        elif hook in STOPS:
            from acquis.clients.copilot.stops import stamp

            if hook == "Stop":
                _last_stop(payload, session).put(stamp(at))
            is_headless = processes.option("copilot", "-p", "--prompt") is not None
            yield from (it.replace(headless=is_headless) for it in super().events(told, at, {}))
        elif not _is_a_hooks_reason(payload, session):
            yield from super().events(told, at, offsets)

    def edited(self, payload: Payload) -> tuple[str, ...]:
        """Some models edit with a patch, which is then the whole input."""
        patch = payload.text("tool_input") or payload.text("tool_input", "input")
        return patched(patch) or tuple(filter(None, [payload.text("tool_input", "path")]))

    def outcome(self, payload: Payload) -> dict[str, Any]:
        return shell.outcome(payload.text("tool_result", "text_result_for_llm"))

    def reply(self, payload: Payload, answer: "Answer") -> Reply:
        reply: Reply = {}
        if answer.denial:
            reply = {"permissionDecision": "deny", "permissionDecisionReason": answer.denial}
        elif answer.request:
            reply = {"decision": "block", "reason": answer.request}
        elif payload.text("tool_name") in OUR_TOOLS and _hook(payload) == "PreToolUse":
            reply = {"permissionDecision": "allow"}  # no setting does so for every folder
        if answer.context:
            reply["additionalContext"] = answer.context
        if lines := answer.notice.splitlines():  # it shows the person nothing else
            reply[EARLIER_ROWS] = [{"type": "progress", "message": line} for line in lines]
        return reply

    def loaded(self, payload: Payload, environ: Mapping[str, str]) -> Iterable[str]:
        from acquis.clients.copilot.memory import loaded

        return () if payload.text("agent_id") else loaded(payload.text("cwd") or ".", environ)

    def shell_origin(self, environ: Mapping[str, str]) -> Origin | None:
        """In a subagent's shell, the variable holds an id that no hook is ever told."""
        session = environ.get(_SESSION_VARIABLE)
        return Origin(session=session, thread=None) if session else None

    def mcp_origin(self, meta: Mapping[str, str], environ: Mapping[str, str]) -> Origin | None:
        session = environ.get(_SESSION_VARIABLE)
        return Origin(session=session) if session else None


def own_folder(environ: Mapping[str, str]) -> str:
    return environ.get("COPILOT_HOME") or os.path.join(os.path.expanduser("~"), ".copilot")


def _hook(payload: Payload) -> str:
    """A subagent's start is the one event that it does not name."""
    return payload.text("hook_event_name") or (payload.text("agentName") and "SubagentStart")


def _common_fields(payload: Payload, session: str) -> dict[str, Any]:
    """Those that it lacks, or fills in otherwise."""
    hook, tool = _hook(payload), payload.text("tool_name")
    if hook == "SessionStart":  # a conversation that it resumes has lost its briefing
        return {"source": "", "agent_type": processes.option("copilot", "--agent") or ""}
    if tool in OUR_TOOLS:
        call = processes.client().call(OUR_TOOLS[tool], payload.fields.get("tool_input"))
        return {"tool_name": TOOL_PREFIX + OUR_TOOLS[tool], "tool_use_id": call}
    if tool == READ_TOOL or (tool == "Edit" and payload.text("tool_input", "command") == "view"):
        path = payload.text("tool_input", "path")
        return {"tool_name": READ_TOOL, "tool_input": {"file_path": path}}
    result = payload.text("tool_result", "text_result_for_llm")
    if tool == SHELL_TOOL and (shell_id := shell.in_background(result)):
        # The same id may be given to a later command.
        _background(payload, session, shell_id).put(call := os.urandom(8).hex())
        return {"tool_use_id": call}
    return {}


def _background(payload: Payload, session: str, shell_id: str) -> Memo:
    return Memo(payload.layout, "shell", session, shell_id)


def _compaction(payload: Payload, session: str) -> Memo:
    return Memo(payload.layout, "compacted", session, payload.text("agent_id"))


def _last_stop(payload: Payload, session: str) -> Memo:
    return Memo(payload.layout, "stopped", session, payload.text("agent_id"))


def _is_its_own_prompt(payload: Payload) -> bool:
    return payload.text("prompt").lstrip().startswith(_ITS_OWN_PROMPT)


def _is_a_hooks_reason(payload: Payload, session: str) -> bool:
    if not (prompt := payload.text("prompt")):
        return False
    from acquis.clients.copilot.stops import is_a_hooks_reason

    transcript = os.path.join(own_folder(os.environ), "session-state", session, TRANSCRIPT)
    return is_a_hooks_reason(prompt, transcript, _last_stop(payload, session).take())


ADAPTER = Copilot()
