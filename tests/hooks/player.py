"""Plays a client's side of a session, with the events that the real clients send."""

import json
import time
from itertools import count
from unittest import mock

from acquis import clients
from acquis.clients.callers import in_shell
from acquis.hooks import answer
from acquis.layout import Layout
from acquis.session import chores, local

_calls = count(1)


def eventually(look):
    """The first thing that `look` finds, for work that a detached process does."""
    deadline = time.monotonic() + 120
    while not (found := look()) and time.monotonic() < deadline:
        time.sleep(0.1)
    return found


class Player:
    def __init__(self, root, cwd, client="claude-code", session="s-1", **thread):
        self.layout, self.cwd, self.client = Layout(root), cwd, client
        self.session, self.thread = session, thread
        self.chores = chores.run  # in place of a detached process, which would outlive the test
        self.transcript = cwd.parent / f"{session}{thread.get('agent_id', '')}.jsonl"

    def subagent(self, agent_type):
        thread = {"agent_id": f"id-{agent_type}", "agent_type": agent_type}
        return Player(self.layout.root, self.cwd, self.client, self.session, **thread)

    def event(self, name, **fields):
        common = {"session_id": self.session, "transcript_path": str(self.transcript)}
        sent = {"hook_event_name": name, "cwd": str(self.cwd), **common, **self.thread, **fields}
        return json.dumps(sent)

    def send(self, name, **fields):
        """The hook's reply, once its chores are done too."""
        sent = self.event(name, **fields).encode()
        with mock.patch.multiple(chores, start=self.chores, _SETTLING_SECONDS=0):
            return answer(self.layout, clients.adapter_for(self.client), sent)

    @property
    def caller(self):
        """The session as its agent's shell finds it."""
        return in_shell(self.layout, self.environment)

    @property
    def environment(self):
        variable = "CODEX_SESSION_ID" if self.client == "codex" else "CLAUDE_CODE_SESSION_ID"
        return {variable: self.session}

    def hears(self, name, **fields):
        """The text that the model is given."""
        reply = self.send(name, **fields)
        return reply.get("hookSpecificOutput", {}).get("additionalContext") or reply.get(
            "reason", ""
        )

    def start(self, source="startup"):
        local.claim(self.layout, chores.AUDIT, time.time())
        return self.hears(
            "SubagentStart" if "agent_id" in self.thread else "SessionStart", source=source
        )

    def prompt(self, text):
        return self.hears("UserPromptSubmit", prompt=text)

    def stop(self, **fields):
        return self.hears("SubagentStop" if "agent_id" in self.thread else "Stop", **fields)

    def tool(self, event, name, call=None, **fields):
        return self.hears(
            event, tool_name=name, tool_use_id=call or f"call-{next(_calls)}", **fields
        )

    def before(self, line, tool="Bash"):
        """The reply before a command."""
        return self.send("PreToolUse", tool_name=tool, tool_input={"command": line})

    def before_edit(self, path):
        if self.client == "codex":
            patch = f"*** Begin Patch\n*** Update File: {path}\n*** End Patch"
            return self.send("PreToolUse", tool_name="apply_patch", tool_input={"command": patch})
        return self.send("PreToolUse", tool_name="Edit", tool_input={"file_path": str(path)})

    def edit(self, path="a.py"):
        if self.client == "codex":
            patch = f"*** Begin Patch\n*** Update File: {path}\n*** End Patch"
            return self.tool("PostToolUse", "apply_patch", tool_input={"command": patch})
        return self.tool("PostToolUse", "Edit", tool_input={"file_path": str(path)})

    def read(self, path):
        if self.client == "codex":
            return self.run(f"sed -n 1,200p {path}")
        return self.tool("PostToolUse", "Read", tool_input={"file_path": str(path)})

    def run(self, line, code=0, output="", tool="Bash"):
        call = f"call-{next(_calls)}"
        event, result = "PostToolUse", {"tool_response": {"stdout": output}}
        if self.client == "codex":
            self.finish(call, line, code)
            result = {"tool_response": output}
        elif code:
            event, result = "PostToolUseFailure", {"error": f"Exit code {code}\n{output}"}
        return self.tool(event, tool, call, tool_input={"command": line}, **result)

    def finish(self, call, line, code):
        """Codex's transcript row for a command that has ended."""
        item = {"type": "CommandExecution", "id": call, "command": ["bash", "-lc", line]}
        with self.transcript.open("a") as file:
            print(json.dumps({"payload": {"item": {**item, "exit_code": code}}}), file=file)

    def fix(self, line="make test"):
        self.run(line, 1)
        self.run(line)

    def meta(self, tool="report"):
        """Announce an MCP call, and return the metadata that the server gets with it."""
        call = f"call-{next(_calls)}"
        self.tool("PreToolUse", f"mcp__acquis__{tool}", call)
        return {"callId" if self.client == "codex" else "claudecode/toolUseId": call}
