"""What a client sends a hook, and what a hook may answer.

Claude Code and Codex share most field names. Both add fields in every release, so an absent or
odd one reads as empty.
"""

from typing import Any

CLAUDE_CODE, CODEX = "claude-code", "codex"
SERVER = "acquis"
TOOL_PREFIX = f"mcp__{SERVER}__"
EDIT_TOOLS = {CLAUDE_CODE: ("Edit", "Write", "MultiEdit", "NotebookEdit"), CODEX: ("apply_patch",)}

# Both clients cut what is injected at about 10,000 bytes.
MAX_CONTEXT_BYTES = 9000

Reply = dict[str, Any]


class Event:
    def __init__(self, client: str, fields: dict[str, Any]) -> None:
        self.client, self.fields = client, fields
        self.name = self.text("hook_event_name")
        self.session = self.text("session_id")
        self.thread = self.text("agent_id")
        self.cwd = self.text("cwd") or "."
        self.tool = self.text("tool_name")
        self.call = self.text("tool_use_id")

    def text(self, *path: str) -> str:
        value: object = self.fields
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        return value if isinstance(value, str) else ""

    @property
    def edits(self) -> bool:
        return self.tool in EDIT_TOOLS[self.client]

    def context(self, text: str) -> Reply:
        """Text for the model."""
        return self._specific(additionalContext=text) if text else {}

    def refusal(self, reason: str) -> Reply:
        return self._specific(permissionDecision="deny", permissionDecisionReason=reason)

    def one_more_turn(self, request: str) -> Reply:
        """Claude Code displays a block as an error; Codex accepts nothing else at a stop."""
        if self.client == CODEX:
            return {"decision": "block", "reason": request}
        return self.context(request)

    def _specific(self, **fields: str) -> Reply:
        return {"hookSpecificOutput": {"hookEventName": self.name, **fields}}
