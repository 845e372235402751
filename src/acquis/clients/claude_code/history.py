"""Claude Code's transcripts: a file for each session, and in later versions for each subagent."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from acquis.clients.adapter import Payload
from acquis.clients.claude_code import ADAPTER
from acquis.clients.common_hooks import READ_TOOL
from acquis.clients.history import (
    Rows,
    Transcript,
    after_client_blocks,
    blocks,
    inner,
    loaded,
    seconds,
    text_of,
)
from acquis.names import canonical
from acquis.session.core import events
from acquis.session.core.events import MAIN, Event

_AGENT_TOOLS = ("Task", "Agent")
_TOOLS = (*ADAPTER.shell_tools, READ_TOOL, *ADAPTER.edit_tools, *_AGENT_TOOLS)
_UNNAMED_THREAD = "sidechain"  # the first versions gave a subagent no id
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")

# These are looked for in a row before it is parsed. Inside a text, its quotes would be escaped.
_RESULT_OF = re.compile(rb'"tool_use_id": ?"([^"]*)"')
_IS_ERROR = re.compile(rb'"is_error": ?true')
_CALL = re.compile(rb'"name": ?"(?:%b)"' % "|".join(_TOOLS).encode())
_WORDS = re.compile(rb'"type": ?"(?:user|queued_command)"')
_WITH_EARLIER_MESSAGES = b'"normalizedMessages":[{'
_SESSION = re.compile(rb'"sessionId": ?"([^"]+)"')

_BY_THE_CLIENT = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly", "planContent")
_CLIENT_OPENINGS = (
    "[Request interrupted",
    "Caveat: The messages below",
    "Implement the following plan:",
    "Stop hook feedback:",
    "This session is being continued",
    "Tool loaded.",
)
_ARGUMENTS = re.compile(r"<command-args>(.*?)</command-args>", re.DOTALL)
_REJECTED = "The user doesn't want to "
_REASON = re.compile(
    r"(?:the user said|reason for the rejection):\s*(.*?)(?:\n\nNote: The user's next|\Z)",
    re.DOTALL,
)
_INTERRUPTED = "[Request interrupted by user"
_TIMED_OUT = re.compile(r"^Command timed out after", re.MULTILINE)
_NEVER_RAN = re.compile(
    r"<tool_use_error>|InputValidationError|Permission (?:to use|for this)|Claude requested perm"
    r"|This command requires approval|.*\b(?:hook|was blocked|operation blocked)\b"
)
_IN_BACKGROUND = re.compile(r"Command .{0,60}background.{0,20} with ID")


class ClaudeCodeHistory:
    def folders(self, environ: Mapping[str, str]) -> list[str]:
        if moved := environ.get("CLAUDE_CONFIG_DIR"):
            return [os.path.join(moved, "projects")]
        # Some releases of 1.0 used the second.
        return [os.path.expanduser(f"~/{own}/projects") for own in (".claude", ".config/claude")]

    def identify(self, rows: Rows) -> Transcript | None:
        for line in rows:
            if b'"sessionId"' not in line or b'"message"' not in line:
                continue
            row = rows.parse(line)
            if row.text("sessionId") and "content" in inner(row, "message").fields:
                thread = _thread(row)
                return Transcript(
                    path=rows.path,
                    session=row.text("sessionId") if thread else _own_session(rows),
                    started=seconds(row.text("timestamp"), os.path.getmtime(rows.path)),
                    folder=row.text("cwd"),
                    thread=thread,
                    agent=_agent_beside(rows.path) if thread else "",
                )
        return None

    def events(self, transcript: Transcript, rows: Rows) -> Iterator[Event]:
        reading = _Reading(transcript, rows)
        for line in rows:
            yield from reading.events(line)


class _Call(NamedTuple):
    tool: str
    given: Payload  # as a hook would get it
    common: dict[str, Any]


class _Reading:
    def __init__(self, transcript: Transcript, rows: Rows) -> None:
        self._transcript, self._rows = transcript, rows
        self._at = transcript.started
        self._waiting: dict[str, _Call] = {}  # for their results, by id
        self._agents: dict[str, str] = {}  # by the id of the call that started each

    def events(self, line: bytes) -> Iterator[Event]:
        if b'"tool_result"' in line and _WITH_EARLIER_MESSAGES not in line:
            ids = [found.decode(errors="replace") for found in _RESULT_OF.findall(line)]
            calls = [self._waiting[call] for call in ids if call in self._waiting]
            if any(call.tool in ADAPTER.shell_tools for call in calls) or _IS_ERROR.search(line):
                yield from self._of_row(self._rows.parse(line))
            else:  # half of a transcript is the files that were read and edited
                yield from (_of_file(self._waiting.pop(it)) for it in ids if it in self._waiting)
        elif _CALL.search(line) or _WORDS.search(line):
            yield from self._of_row(self._rows.parse(line))

    def _of_row(self, row: Payload) -> Iterator[Event]:
        self._at = seconds(row.text("timestamp"), self._at)
        common = {
            "at": self._at,
            "thread": _thread(row),
            "cwd": row.text("cwd") or self._transcript.folder,
            "agent": self._transcript.agent,
        }
        version = row.text("version")
        if row.text("data", "type") == "agent_progress":
            common["thread"] = row.text("data", "agentId") or _UNNAMED_THREAD
            common["agent"] = self._agents.get(row.text("parentToolUseID"), "")
            row = inner(row, "data", "message")
        kind, content = row.text("type"), blocks(inner(row, "message").fields.get("content"))
        if kind == "assistant":
            self._note_calls(content, common)
        elif kind == "user" and any(block.text("type") == "tool_result" for block in content):
            for block in content:
                yield from self._of_result(block, row, version, common)
        elif kind == "user":
            text = text_of(inner(row, "message").fields.get("content"))
            yield from _of_words(text, row, common)
        elif row.text("attachment", "type") == "queued_command":
            queued = inner(row, "attachment")
            yield from _of_words(text_of(queued.fields.get("prompt")), queued, common)

    def _note_calls(self, content: list[Payload], common: dict[str, Any]) -> None:
        for block in content:
            tool, call = block.text("name"), block.text("id")
            if tool in _AGENT_TOOLS:
                self._agents[call] = _agent(block.text("input", "subagent_type"))
            elif tool in _TOOLS:
                given = Payload({"tool_name": tool, "tool_input": block.fields.get("input")})
                self._waiting[call] = _Call(tool, given, common)

    def _of_result(
        self, block: Payload, row: Payload, version: str, common: dict[str, Any]
    ) -> Iterator[Event]:
        call = self._waiting.pop(block.text("tool_use_id"), None)
        text, is_error = text_of(block.fields.get("content")), block.fields.get("is_error")
        if is_error and text.startswith(_REJECTED):
            if reason := _REASON.search(text):  # also to a subagent, it is the person who answers
                yield events.Prompted(text=reason[1].strip(), at=common["at"])
        elif call and call.tool in ADAPTER.shell_tools:
            outcome = _failure(text, version) if is_error else _success(text, row, call.tool)
            if outcome and (line := ADAPTER.line(call.given)):
                fields = {**call.common, "at": common["at"], **outcome}
                yield events.CommandEnded(call=block.text("tool_use_id"), line=line, **fields)
        elif call and not is_error:
            yield _of_file(call)


def _of_file(call: _Call) -> Event:
    kind = events.FileRead if call.tool == READ_TOOL else events.FileEdited
    return kind(paths=ADAPTER.edited(call.given), **call.common)


def _success(text: str, row: Payload, tool: str) -> dict[str, Any]:
    """A subagent's rows have only the text that the model was given."""
    response = {"backgroundTaskId": _IN_BACKGROUND.match(text), "stdout": text}
    response |= inner(row, "toolUseResult").fields
    payload = Payload({"tool_name": tool, "tool_response": response})
    return ADAPTER.outcome(payload) | {"output": text}


def _failure(text: str, version: str) -> dict[str, Any] | None:
    """None for a call that never ran: it was refused, blocked, or cancelled with its siblings."""
    first, _, rest = text.removeprefix("Error: ").partition("\n")
    has_status = first.startswith("Exit code ")
    output = rest if has_status else text
    if _INTERRUPTED in text:
        return {"passed": None, "output": output} if has_status else None
    if _TIMED_OUT.search(text):
        return {"passed": None, "output": output, "cut_short": True}
    # Until some release of 2.0, a failure had only the command's output.
    if has_status or (version.startswith(("0.", "1.", "2.0.")) and not _NEVER_RAN.match(first)):
        return {"passed": False, "output": output}
    return None


def _of_words(text: str, row: Payload, common: dict[str, Any]) -> Iterator[Event]:
    if text.lstrip().startswith("<task-notification>"):
        notified = Payload({"hook_event_name": "UserPromptSubmit", "prompt": text})
        yield from (it.replace(**common) for it in ADAPTER.events(notified, common["at"], {}))
    elif common["thread"] == MAIN and _is_the_persons(row) and (typed := _typed(text)):
        yield events.Prompted(text=typed, **common)


def _is_the_persons(row: Payload) -> bool:
    return (
        not any(map(row.fields.get, _BY_THE_CLIENT))
        and row.text("origin", "kind") in ("", "human")
        and row.text("promptSource") != "system"
        and row.text("commandMode") in ("", "prompt")
    )


def _typed(text: str) -> str:
    if text.startswith("<command-") and (arguments := _ARGUMENTS.search(text)):
        return arguments[1].strip()
    text = after_client_blocks(text)
    return "" if text.startswith(_CLIENT_OPENINGS) else text


def _thread(row: Payload) -> str:
    if row.fields.get("isSidechain"):
        return row.text("agentId") or _UNNAMED_THREAD
    return MAIN


def _own_session(rows: Rows) -> str:
    """The rows that a resumed session copied may keep the id that they had."""
    name = os.path.basename(rows.path).partition(".")[0]
    if _UUID.fullmatch(name):
        return name
    for line in rows:
        if found := _SESSION.search(line):
            name = found[1].decode(errors="replace")
    return name


def _agent_beside(path: str) -> str:
    described = f"{path.rpartition('.jsonl')[0]}.meta.json"
    with suppress(OSError), open(described, encoding="utf-8", errors="replace") as file:
        return _agent(Payload(loaded(file.read())).text("agentType"))
    return ""


def _agent(kind: str) -> str:
    name = canonical(kind)
    return "" if name in ADAPTER.built_in_agents else name


HISTORY = ClaudeCodeHistory()
