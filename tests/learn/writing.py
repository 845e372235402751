"""Small transcripts, in the shapes that the clients write."""

import json
import os
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from uuid import uuid4

_clock = count(1_780_000_000, 2)


def now():
    return datetime.fromtimestamp(next(_clock), UTC).isoformat().replace("+00:00", "Z")


class Written:
    rows: list[dict]
    path: Path

    def save(self, path=None):
        path = path or self.path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in self.rows))
        return path


class Claude(Written):
    def __init__(self, cwd, session=None, **fields):
        self.session, self.rows = session or str(uuid4()), []
        self.fields = {"cwd": str(cwd), "sessionId": self.session, "version": "2.1.200", **fields}
        slug = str(cwd).replace(os.sep, "-")
        self.path = Path.home() / ".claude/projects" / slug / f"{self.session}.jsonl"

    def row(self, kind, **fields):
        self.rows.append({"type": kind, "timestamp": now(), **self.fields, **fields})
        return self

    def says(self, content, **fields):
        return self.row("user", message={"role": "user", "content": content}, **fields)

    def calls(self, tool, given, result, *, is_error=False, **fields):
        call = f"toolu_{uuid4().hex}"
        use = {"type": "tool_use", "id": call, "name": tool, "input": given}
        self.row("assistant", message={"role": "assistant", "content": [use]})
        block = {"type": "tool_result", "tool_use_id": call, "content": result}
        return self.says([{**block, "is_error": is_error}], **fields)

    def runs(self, line, output="", code=0):
        if code:
            return self.calls(
                "Bash", {"command": line}, f"Exit code {code}\n{output}", is_error=True
            )
        return self.calls("Bash", {"command": line}, output, toolUseResult={"stdout": output})

    def subagent(self, thread, kind=None):
        helper = Claude(self.fields["cwd"], self.session, isSidechain=True, agentId=thread)
        helper.path = self.path.with_suffix("") / f"subagents/agent-{thread}.jsonl"
        if kind:
            helper.path.parent.mkdir(parents=True)
            helper.path.with_suffix(".meta.json").write_text(json.dumps({"agentType": kind}))
        return helper

    def resumed(self):
        """A new session that starts with a copy of this one's rows."""
        copy = Claude(self.fields["cwd"])
        copy.rows = [*self.rows]
        return copy


class Codex(Written):
    def __init__(self, cwd, session=None, **meta):
        self.session, self.rows = session or str(uuid4()), []
        self.path = Path.home() / f".codex/sessions/2026/05/28/rollout-{self.session}.jsonl"
        self.row("session_meta", id=self.session, cwd=str(cwd), **meta)

    def row(self, row_type, /, **payload):
        self.rows.append({"timestamp": now(), "type": row_type, "payload": payload})
        return self

    def says(self, text):
        return self.row("event_msg", type="user_message", message=text)

    def calls(self, tool, given, output, call=None):
        call = call or f"call_{uuid4().hex}"
        arguments = json.dumps(given)
        self.row(
            "response_item", type="function_call", name=tool, arguments=arguments, call_id=call
        )
        return self.row("response_item", type="function_call_output", call_id=call, output=output)

    def runs(self, line, output="", code=0, call=None):
        item = {"type": "CommandExecution", "id": call or f"exec-{uuid4()}", "exit_code": code}
        item |= {"command": ["/bin/bash", "-lc", line], "aggregated_output": output}
        return self.row("event_msg", type="item_completed", item=item)
