"""Plays Gemini CLI and Copilot CLI, with the payloads that the real clients send."""

import json
import os
import time
from itertools import count

from hooks.player import Player

from acquis.clients.callers import McpCallers

_stamps = count(1)


class _Stamped(Player):
    def event(self, name, **fields):
        common = {"session_id": self.session, "timestamp": f"2026-12-25T14:58:{next(_stamps)}Z"}
        named = {"hook_event_name": name} if name else {}
        return json.dumps({**named, "cwd": str(self.cwd), **common, **self.thread, **fields})

    def calls(self, tool, arguments):
        """Who the MCP server takes a call to come from."""
        self.send(self.before_tool, tool_name=self.prefix + tool, tool_input=arguments)
        callers = McpCallers(self.layout, str(self.cwd))
        return callers.identify({}, self.environment, tool, dict(reversed(arguments.items())))


class GeminiPlayer(_Stamped):
    before_tool, prefix = "BeforeTool", "mcp_acquis_"

    def __init__(self, root, cwd, session="g-1"):
        super().__init__(root, cwd, "gemini", session)

    @property
    def environment(self):
        return {"GEMINI_CLI": "1"}

    def event(self, name, **fields):
        return super().event(name, transcript_path=str(self.transcript), **fields)

    def prompt(self, text):
        return self.hears("BeforeAgent", prompt=text)

    def stop(self, **fields):
        return self.hears("AfterAgent", **fields)

    def before(self, line, **given):
        given["command"] = line
        return self.send("BeforeTool", tool_name="run_shell_command", tool_input=given)

    def before_edit(self, path):
        return self.send("BeforeTool", tool_name="replace", tool_input={"file_path": str(path)})

    def ends(self, line, told, shown=""):
        wrapped = f"<untrusted_context>\n{told}\n</untrusted_context>"
        call = {"tool_name": "run_shell_command", "tool_input": {"command": line}}
        response = {"llmContent": wrapped, "returnDisplay": shown}
        return self.hears("AfterTool", tool_response=response, **call)

    def run(self, line, code=0, output=""):
        status = f"\nExit Code: {code}" if code else ""
        told = f"Output: {output or '(empty)'}{status}\nProcess Group PGID: 41"
        return self.ends(line, told, output)

    def delegate(self, agent, hook="BeforeTool", *, is_allowed=True):
        given = {"agent_name": agent, "prompt": "Dig"}
        reply = self.send(hook, tool_name="invoke_agent", tool_input=given)
        if is_allowed:
            (transcripts := self.transcript.parent / self.session).mkdir(exist_ok=True)
            os.utime(transcripts, (time.time(), time.time()))
        return reply.get("hookSpecificOutput", {}).get("tool_input", given)


class CopilotPlayer(_Stamped):
    before_tool, prefix = "PreToolUse", "acquis-"

    def __init__(self, root, cwd, session="c-1", **thread):
        super().__init__(root, cwd, "copilot", session, **thread)

    @property
    def environment(self):
        return {"COPILOT_AGENT_SESSION_ID": self.session}

    def hears(self, name, **fields):
        reply = self.send(name, **fields)
        return reply.get("additionalContext") or reply.get("reason", "")

    def subagent(self, kind):
        """The subagent, and what it is told as it starts."""
        thread = {"agent_id": f"id-{kind}", "agent_type": kind, "parent_agent_id": self.session}
        told = self.hears("", agentName=kind, **thread)
        return CopilotPlayer(self.layout.root, self.cwd, thread["agent_id"], **thread), told

    def before_edit(self, path):
        patch = f"*** Begin Patch\n*** Update File: {path}\n*** End Patch"
        return self.send("PreToolUse", tool_name="Edit", tool_input=patch)

    def ends(self, line, told):
        result = {"result_type": "success", "text_result_for_llm": told}
        call = {"tool_name": "Bash", "tool_input": {"command": line}}
        return self.hears("PostToolUse", tool_result=result, **call)

    def run(self, line, code=0, output=""):
        return self.ends(line, f"{output}\n<shellId: 0 completed with exit code {code}>")
