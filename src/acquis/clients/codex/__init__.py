"""Codex."""

from collections.abc import Iterable, Iterator, Mapping

from acquis.clients.adapter import Origin, Payload, Reply
from acquis.clients.common_hooks import (
    AFTER_TOOL,
    SHELL_TOOL,
    STOPS,
    TOOL_PREFIX,
    CommonHooks,
    patched,
)
from acquis.light_typing import Any
from acquis.session.core.events import MAIN, Event


class Codex(CommonHooks):
    name = "codex"
    resumes_with_context = True
    edit_tools = ("apply_patch",)
    built_in_agents = frozenset(("default", "explorer", "worker"))

    def events(self, payload: Payload, at: float, offsets: Mapping[str, int]) -> Iterator[Event]:
        """It gives exit codes only in its transcript, and fires no hook for a command that ends
        while the model is busy with something else. So every new row is read."""
        hook, tool = payload.text("hook_event_name"), payload.text("tool_name")
        after_command = hook in AFTER_TOOL and tool == SHELL_TOOL
        if after_command or hook in STOPS or tool.startswith(TOOL_PREFIX):
            from acquis.clients.codex.transcript import catch_up

            common = self.common_fields(payload, at)
            path = payload.text("agent_transcript_path") or payload.text("transcript_path")
            yield from catch_up(path, offsets.get(common["thread"], 0), common)
        yield from super().events(payload, at, offsets)

    def edited(self, payload: Payload) -> tuple[str, ...]:
        return patched(payload.text("tool_input", "command"))

    def outcome(self, payload: Payload) -> dict[str, Any]:
        return {"passed": None, "output": payload.text("tool_response")}

    def one_more_turn(self, payload: Payload, request: str) -> Reply:
        """It accepts nothing else at a stop."""
        return {"decision": "block", "reason": request}

    def loaded(self, payload: Payload, environ: Mapping[str, str]) -> Iterable[str]:
        from acquis.clients.codex.memory import loaded

        return loaded(payload.text("cwd") or ".", environ)

    def shell_origin(self, environ: Mapping[str, str]) -> Origin | None:
        session = environ.get("CODEX_SESSION_ID")
        return _origin(session, environ.get("CODEX_THREAD_ID", MAIN)) if session else None

    def mcp_origin(self, meta: Mapping[str, str], environ: Mapping[str, str]) -> Origin | None:
        session, call = meta.get("sessionId", ""), meta.get("callId", "")
        return _origin(session, meta.get("threadId", MAIN), call) if session or call else None


def _origin(session: str, thread: str, call: str = "") -> Origin:
    return Origin(session=session, thread=MAIN if thread == session else thread, call=call)


ADAPTER = Codex()
