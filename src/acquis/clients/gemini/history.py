"""Gemini CLI's transcripts: a file for each session and each subagent.

A message is written again whenever it changes, so a call is taken the first time that it has ended.
"""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from glob import escape, glob
from itertools import islice
from typing import Any

from acquis.clients.adapter import Payload
from acquis.clients.gemini import (
    ADAPTER,
    BLOCKED,
    DELEGATE,
    LIST_BACKGROUND,
    READ,
    RUN,
    own_folder,
    shell,
    typed,
)
from acquis.clients.gemini.paths import meant
from acquis.clients.history import (
    Rows,
    Transcript,
    after_client_blocks,
    blocks,
    inner,
    seconds,
    text_of,
)
from acquis.names import canonical
from acquis.session.core import events
from acquis.session.core.events import MAIN, Event

# These are looked for in a row before it is parsed. Inside a text, its quotes would be escaped.
_RESULT = b'"functionResponse"'
_WORDS = re.compile(rb'"type": ?"(?:user|warning)"')
_NEVER_RAN = ("Command injection detected", "Command was cancelled by user before it could start")
_CLIENT_OPENINGS = ("System: ", "I ran the following shell command:")


class GeminiHistory:
    def folders(self, environ: Mapping[str, str]) -> list[str]:
        return sorted(glob(os.path.join(escape(own_folder(environ)), "tmp", "*", "chats")))

    def identify(self, rows: Rows) -> Transcript | None:
        line = b"".join(islice(rows, 1))
        header = rows.parse(line) if b'"projectHash"' in line else Payload({})
        if not (own := header.text("sessionId")):
            return None
        folder, is_subagent = os.path.dirname(rows.path), header.text("kind") == "subagent"
        chats = os.path.dirname(folder) if is_subagent else folder
        parent = os.path.basename(folder) if is_subagent else ""
        return Transcript(
            path=rows.path,
            session=parent or own,
            started=seconds(header.text("startTime"), os.path.getmtime(rows.path)),
            folder=_project_of(chats),
            thread=own if is_subagent else MAIN,
            agent=_agent(chats, parent, own) if is_subagent else "",
        )

    def events(self, transcript: Transcript, rows: Rows) -> Iterator[Event]:
        seen: set[str] = set()
        at, is_blocked = transcript.started, False
        where: dict[str, Any] = {
            "thread": transcript.thread,
            "cwd": transcript.folder,
            "agent": transcript.agent,
        }
        for line in rows:
            if _RESULT in line and b'"toolCalls"' in line:
                for call in blocks(rows.parse(line).fields.get("toolCalls")):
                    if call.fields.get("result") and call.text("id") not in seen:
                        seen.add(call.text("id"))
                        at = seconds(call.text("timestamp"), at)
                        yield from _of_call(call, {"at": at, **where})
            elif _RESULT not in line and _WORDS.search(line):
                row = rows.parse(line)
                at = seconds(row.text("timestamp"), at)
                if row.text("type") == "warning":
                    is_blocked = is_blocked or row.text("content").startswith(BLOCKED)
                elif row.text("type") == "user" and row.text("id") not in seen:
                    seen.add(row.text("id"))
                    if transcript.thread == MAIN and not is_blocked and (text := _typed(row)):
                        yield events.Prompted(text=text, at=at, **where)
                    is_blocked = False


def _of_call(call: Payload, common: dict[str, Any]) -> Iterator[Event]:
    results = blocks(call.fields.get("result"))
    told = "".join(part.text("functionResponse", "response", "output") for part in results)
    tool, given = call.text("name"), inner(call, "args")
    if call.text("status") != "success":
        return
    if tool == RUN and given.text("command") and not told.startswith(_NEVER_RAN):
        pid = shell.in_background(told)
        yield events.CommandEnded(
            call=shell.call(pid) if pid else call.text("id"),
            line=ADAPTER.line(Payload({"tool_input": given.fields})),
            folder=given.text("dir_path") or ".",
            **shell.outcome(told, call.text("resultDisplay")),
            **common,
        )
    elif tool == LIST_BACKGROUND:
        for pid, passed in shell.ended(told):
            yield events.BackgroundEnded(call=shell.call(pid), passed=passed, **common)
    elif tool in (READ, *ADAPTER.edit_tools) and given.text("file_path"):
        kind = events.FileRead if tool == READ else events.FileEdited
        yield kind(paths=(meant(given.text("file_path"), common["cwd"]),), **common)


def _typed(row: Payload) -> str:
    """A command that was expanded keeps what was typed as `displayContent`."""
    parts = blocks(row.fields.get("displayContent") or row.fields.get("content"))
    own = [part.fields for part in parts if not part.text("text").endswith("</hook_context>")]
    text = after_client_blocks(typed(text_of(own)))
    return "" if text.startswith(_CLIENT_OPENINGS) else text


def _project_of(chats: str) -> str:
    marker = os.path.join(os.path.dirname(chats), ".project_root")
    with suppress(OSError), open(marker, encoding="utf-8", errors="replace") as file:
        return file.read().strip()
    return ""


def _agent(chats: str, parent: str, thread: str) -> str:
    """Only the call that started a subagent has its name."""
    for path in glob(os.path.join(escape(chats), f"session-*-{escape(parent[:8])}*.jsonl")):
        rows = Rows(path)
        for line in (line for line in rows if thread.encode(errors="replace") in line):
            for call in blocks(rows.parse(line).fields.get("toolCalls")):
                if call.text("name") == DELEGATE and call.text("agentId") == thread:
                    name = canonical(call.text("args", "agent_name"))
                    return "" if name in ADAPTER.built_in_agents else name
    return ""


HISTORY = GeminiHistory()
