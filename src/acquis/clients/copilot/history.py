"""Copilot CLI's transcripts: one file of events for each session, with its subagents' among them."""

import os
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from acquis.clients.adapter import Payload
from acquis.clients.copilot import ADAPTER, own_folder, shell
from acquis.clients.copilot.stops import stop_reason
from acquis.clients.history import Rows, Transcript, after_client_blocks, inner, seconds
from acquis.names import canonical
from acquis.session.core import events
from acquis.session.core.events import MAIN, Event

_SHELL_TOOLS = ("bash", "powershell")
_EDIT_TOOLS = ("create", "edit", "apply_patch", "str_replace_editor")
# Looked for in a row before it is parsed. Inside a text, its quotes would be escaped.
_MATTERS = re.compile(
    rb'"type": ?"(?:tool\.execution_(?:start|complete)|user\.message|subagent\.started'
    rb'|system\.notification|session\.(?:resume|context_changed))"|"decision": ?"block"'
)


class CopilotHistory:
    def folders(self, environ: Mapping[str, str]) -> list[str]:
        return [os.path.join(own_folder(environ), "session-state")]

    def identify(self, rows: Rows) -> Transcript | None:
        line = b"".join(islice(rows, 1))
        row = rows.parse(line) if b'"session.start"' in line else Payload({})
        if row.text("type") != "session.start" or not row.text("data", "sessionId"):
            return None
        return Transcript(
            path=rows.path,
            session=row.text("data", "sessionId"),
            started=seconds(row.text("timestamp"), os.path.getmtime(rows.path)),
            folder=row.text("data", "context", "cwd"),
        )

    def events(self, transcript: Transcript, rows: Rows) -> Iterator[Event]:
        reading = _Reading(transcript)
        for line in filter(_MATTERS.search, rows):
            yield from reading.events(rows.parse(line))


class _Reading:
    def __init__(self, transcript: Transcript) -> None:
        self._at, self._cwd = transcript.started, transcript.folder
        self._waiting: dict[str, Payload] = {}  # for their results, by id
        self._background: dict[str, str] = {}  # the call that each shell runs
        self._agents: dict[str, str] = {}  # by thread
        self._reasons: set[str] = set()  # for which hooks have asked for another turn

    def events(self, row: Payload) -> Iterator[Event]:
        self._at = seconds(row.text("timestamp"), self._at)
        kind, data, thread = row.text("type"), inner(row, "data"), row.text("agentId")
        if kind == "subagent.started":
            name = canonical(data.text("agentName"))
            self._agents[thread] = "" if name in ADAPTER.built_in_agents or not thread else name
        agent = self._agents.get(thread, "")
        common: dict[str, Any] = {
            "at": self._at,
            "thread": thread,
            "cwd": self._cwd,
            "agent": agent,
        }
        if kind in ("session.resume", "session.context_changed"):
            self._cwd = data.text("context", "cwd") or data.text("cwd") or self._cwd
        elif kind == "tool.execution_start":
            self._waiting[data.text("toolCallId")] = data
        elif kind == "tool.execution_complete":
            call = self._waiting.pop(data.text("toolCallId"), None)
            if call and data.fields.get("success"):  # which a command that failed has too
                yield from self._of_call(call, data.text("result", "content"), common)
        elif kind == "system.notification":
            for shell_id, passed in shell.ended(Payload({"message": data.text("content")})):
                if call_id := self._background.pop(shell_id, ""):
                    yield events.BackgroundEnded(call=call_id, passed=passed, **common)
        elif kind == "user.message" and thread == MAIN and (text := self._typed(data)):
            yield events.Prompted(text=text, **common)
        elif reason := stop_reason(row):
            self._reasons.add(reason)

    def _of_call(self, call: Payload, told: str, common: dict[str, Any]) -> Iterator[Event]:
        tool, given = call.text("toolName"), Payload({"tool_input": call.fields.get("arguments")})
        if tool in _SHELL_TOOLS and (line := ADAPTER.line(given)):
            call_id = call.text("toolCallId")
            if shell_id := shell.in_background(told):
                self._background[shell_id] = call_id
            yield events.CommandEnded(call=call_id, line=line, **shell.outcome(told), **common)
        elif "view" in (tool, given.text("tool_input", "command")):
            yield events.FileRead(paths=ADAPTER.edited(given), **common)
        elif tool in _EDIT_TOOLS:
            yield events.FileEdited(paths=ADAPTER.edited(given), **common)

    def _typed(self, message: Payload) -> str:
        """What an agent, a skill or the client itself sends has a source."""
        text = after_client_blocks(message.text("content"))
        if message.text("source") not in ("", "user") or message.fields.get(
            "isAutopilotContinuation"
        ):
            return ""
        return "" if any(reason in text for reason in self._reasons) else text


HISTORY = CopilotHistory()
