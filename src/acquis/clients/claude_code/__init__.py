"""Claude Code."""

from collections.abc import Iterable, Mapping

from acquis.clients.adapter import Origin, Payload, Reply
from acquis.clients.common_hooks import SHELL_TOOL, CommonHooks, nested
from acquis.light_typing import Any

_SESSION_VARIABLE = "CLAUDE_CODE_SESSION_ID"
# PostToolUse also fires when a command goes to the background, or `grep` finds nothing.
_DOUBTS = ("interrupted", "backgroundTaskId", "exitMeaning", "returnCodeInterpretation")
_POWERSHELL = "PowerShell"
_NOT_FOUND = "' is not recognized as"  # PowerShell then keeps the status of the program before
_CONTEXT_AT_A_STOP = (2, 1, 163)  # the first version that takes it
_WITHOUT_MEMORY = ("explore", "plan")  # subagents that are not given CLAUDE.md


class ClaudeCode(CommonHooks):
    name = "claude-code"
    shell_tools = (SHELL_TOOL, _POWERSHELL)
    resumes_with_context = True
    edit_tools = ("Edit", "Write", "MultiEdit", "NotebookEdit")
    built_in_agents = frozenset(
        (
            "general-purpose",
            "claude",
            "explore",
            "plan",
            "fork",
            "bash",
            "statusline-setup",
            "claude-code-guide",
            "workflow-subagent",
        )
    )

    def may_have_sent(self, payload: Payload, environ: Mapping[str, str]) -> bool:
        """Copilot CLI, VS Code's agent and Cursor run these hooks too, and add fields."""
        if environ.get(_SESSION_VARIABLE) == payload.text("session_id"):
            return True
        return "timestamp" not in payload.fields and "cursor_version" not in payload.fields

    def is_powershell(self, payload: Payload) -> bool:
        return payload.text("tool_name") == _POWERSHELL

    def edited(self, payload: Payload) -> tuple[str, ...]:
        paths = (payload.text("tool_input", field) for field in ("file_path", "notebook_path"))
        return tuple(filter(None, paths))

    def outcome(self, payload: Payload) -> dict[str, Any]:
        if payload.text("hook_event_name") == "PostToolUseFailure":
            status, _, output = payload.text("error").partition("\n")
            if payload.fields.get("is_interrupt"):
                return {"passed": None, "output": output}
            if status.startswith("Exit code"):
                return {"passed": False, "output": output}
            return {"passed": None, "output": output, "cut_short": True}
        response = payload.fields.get("tool_response")
        is_clear = isinstance(response, dict) and not any(map(response.get, _DOUBTS))
        output = payload.text("tool_response", "stdout")
        if self.is_powershell(payload) and _NOT_FOUND in output:
            is_clear = False
        return {"passed": True if is_clear else None, "output": output}

    def one_more_turn(self, payload: Payload, request: str) -> Reply:
        """A block is displayed as an error, so it is only for a version that takes nothing else."""
        from acquis.clients.claude_code.version import last_version

        version = last_version(payload.text("transcript_path"))
        if version and version < _CONTEXT_AT_A_STOP:
            return {"decision": "block", "reason": request}
        return nested(payload, additionalContext=request)

    def loaded(self, payload: Payload, environ: Mapping[str, str]) -> Iterable[str]:
        from acquis.clients.claude_code.memory import loaded

        if payload.text("agent_type").lower() in _WITHOUT_MEMORY:
            return ()
        return loaded(self.mcp_folder(environ) or payload.text("cwd") or ".", environ)

    def is_headless(self, environ: Mapping[str, str]) -> bool:
        is_scripted = environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk-")
        return is_scripted or super().is_headless(environ)

    def shell_origin(self, environ: Mapping[str, str]) -> Origin | None:
        session = environ.get(_SESSION_VARIABLE)
        return Origin(session=session, thread=None) if session else None

    def mcp_origin(self, meta: Mapping[str, str], environ: Mapping[str, str]) -> Origin | None:
        """The server's variable is stale after `/clear`, so the id of the call counts first."""
        call, session = meta.get("claudecode/toolUseId", ""), environ.get(_SESSION_VARIABLE, "")
        return Origin(session=session, call=call) if call or session else None

    def mcp_folder(self, environ: Mapping[str, str]) -> str:
        return environ.get("CLAUDE_PROJECT_DIR", "")


ADAPTER = ClaudeCode()
