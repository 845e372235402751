"""Codex's transcripts, which it calls rollouts: a file for each session and each subagent.

A command is told as a call and its output, as an event of its own, or both, by the version.
"""

import os
import re
import shlex
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import unquote

from acquis.clients.adapter import Payload
from acquis.clients.codex import ADAPTER
from acquis.clients.history import (
    Rows,
    Transcript,
    after_client_blocks,
    inner,
    loaded,
    seconds,
    text_of,
)
from acquis.names import canonical
from acquis.session.core import events
from acquis.session.core.events import MAIN, Event

_SHELL_TOOLS = ("exec_command", "shell", "shell_command", "container.exec")
_PATCH_TOOL, _INPUT_TOOL = "apply_patch", "write_stdin"
_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_OUTPUTS = ("function_call_output", "custom_tool_call_output")
_COMMANDS = ("exec_command_end", "CommandExecution")
_PROMPTS = ("user_message", "UserMessage")
_KINDS = (*_CALLS, *_OUTPUTS, *_COMMANDS, *_PROMPTS, "FileChange", "turn_context")
_OPENING_ROWS = 20

# These are looked for in a row before it is parsed. Inside a text, its quotes would be escaped.
_KIND = re.compile(rb'"type": ?"(%b)"' % "|".join(_KINDS).encode())
_CALL_ID = re.compile(rb'"call_id": ?"([^"]*)"')

_FOLDER = re.compile(r"<cwd>(.*?)</cwd>|Current working directory: (.*)")
_HEADER = re.compile(
    r"^(?:Exit code: |Wall time: .*\nProcess exited with code )(?P<code>-?\d{1,10})\n"
    r"(?:.*\n){0,3}?Output:\n?"
    r"|^Process running with session ID (?P<process>\d+)\n(?:.*\n){0,3}?Output:\n?",
    re.MULTILINE,
)
_IN_SANDBOX = re.compile(
    r"failed in sandbox.{0,200}? exit code: (\d{1,10}), stdout: (.*), stderr: (.*)", re.DOTALL
)
_TIMED_OUT = "command timed out"
_CONTROL_C = "\x03"
_AFTER_EDITOR_CONTEXT = "## My request for Codex:"


class CodexHistory:
    def folders(self, environ: Mapping[str, str]) -> list[str]:
        home = environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")
        return [os.path.join(home, name) for name in ("sessions", "archived_sessions")]

    def identify(self, rows: Rows) -> Transcript | None:
        for line in islice(rows, _OPENING_ROWS):
            if b'"session_meta"' in line or b'"instructions"' in line:
                row = rows.parse(line)
                meta = inner(row, "payload") if row.text("type") == "session_meta" else row
                if meta.text("id"):
                    return _described(meta, row.text("timestamp"), rows)
        return None

    def events(self, transcript: Transcript, rows: Rows) -> Iterator[Event]:
        reading = _Reading(transcript, rows)
        for line in rows:
            yield from reading.events(line)


def _described(meta: Payload, written: str, rows: Rows) -> Transcript:
    spawned = inner(meta, "source", "subagent", "thread_spawn")
    parent = meta.text("parent_thread_id") or spawned.text("parent_thread_id")
    agent = canonical(meta.text("agent_role"))
    return Transcript(
        path=rows.path,
        session=meta.text("session_id") or parent or meta.text("id"),
        started=seconds(meta.text("timestamp") or written, os.path.getmtime(rows.path)),
        folder=meta.text("cwd") or _folder_told_to_the_model(rows),
        thread=meta.text("id") if parent or "subagent" in inner(meta, "source").fields else MAIN,
        agent="" if agent in ADAPTER.built_in_agents else agent,
        remote=meta.text("git", "repository_url"),
    )


def _folder_told_to_the_model(rows: Rows) -> str:
    for line in islice(rows, _OPENING_ROWS):
        if b"environment_context" in line:
            told = text_of(rows.parse(line).fields.get("content"))
            if found := _FOLDER.search(told):
                return found[1] or found[2] or ""
    return ""


class _Call(NamedTuple):
    id: str
    line: str = ""
    folder: str = ""
    paths: tuple[str, ...] = ()  # of a patch, which has no line
    output: str = ""  # so far


class _Reading:
    def __init__(self, transcript: Transcript, rows: Rows) -> None:
        self._rows = rows
        self._common: dict[str, Any] = {
            "at": transcript.started,
            "thread": transcript.thread,
            "cwd": transcript.folder,
            "agent": transcript.agent,
        }
        self._waiting: dict[str, _Call] = {}  # for an output, by the id of the call that gets it
        self._running: dict[str, _Call] = {}  # by process, until a later `write_stdin` sees its end
        self._interrupted: set[str] = set()
        self._ended: set[str] = set()

    def events(self, line: bytes) -> Iterator[Event]:
        if not self._may_matter(line):
            return
        row = self._rows.parse(line)
        self._common["at"] = seconds(row.text("timestamp"), self._common["at"])
        # The first versions wrote the model's items bare, and no events.
        is_bare = "payload" not in row.fields
        item = row if is_bare else inner(row, "payload")
        if item.text("type") == "item_completed":
            item = inner(item, "item")
        kind = item.text("type")
        if row.text("type") == "turn_context":
            self._common["cwd"] = item.text("cwd") or self._common["cwd"]
        elif kind in _CALLS:
            self._note_call(item)
        elif kind in _OUTPUTS:
            yield from self._of_output(item)
        elif kind in _COMMANDS and item.text("status") != "declined":
            call = _Call(item.text("call_id") or item.text("id"), _line(item), item.text("cwd"))
            output = item.text("aggregated_output") or item.text("stdout") + item.text("stderr")
            yield from self._end(call, item.fields.get("exit_code"), output)
        elif kind == "FileChange" and item.text("status") == "completed":
            yield from self._end(_Call(item.text("id"), paths=(*inner(item, "changes").fields,)), 0)
        elif kind in _PROMPTS or (is_bare and item.text("role") == "user"):
            text = item.text("message") or text_of(item.fields.get("content"))
            typed = after_client_blocks(text.rpartition(_AFTER_EDITOR_CONTEXT)[2])
            if typed and self._common["thread"] == MAIN:
                yield events.Prompted(text=typed, **self._common)

    def _may_matter(self, line: bytes) -> bool:
        if not (kind := _KIND.search(line)):
            return b'"payload"' not in line and b'"user"' in line
        if kind[1].endswith(b"_output") and (found := _CALL_ID.search(line)):
            call = self._waiting.get(found[1].decode(errors="replace"))
            return call is not None and call.id not in self._ended
        return True

    def _note_call(self, item: Payload) -> None:
        name, call = item.text("name"), item.text("call_id")
        given = Payload(loaded(item.text("arguments")) or inner(item, "action").fields)
        line = _line(given)
        if name == _PATCH_TOOL or line.startswith(_PATCH_TOOL):
            patch = item.text("input") or given.text("input") or line
            paths = ADAPTER.edited(Payload({"tool_input": {"command": patch}}))
            self._waiting[call] = _Call(call, paths=paths)
        elif name in _SHELL_TOOLS or item.text("type") == "local_shell_call":
            folder = given.text("workdir") or given.text("working_directory")
            self._waiting[call] = _Call(call, line, folder)
        elif (
            name == _INPUT_TOOL
            and (process := str(given.fields.get("session_id"))) in self._running
        ):
            self._waiting[call] = self._running[process]
            if _CONTROL_C in given.text("chars"):
                self._interrupted.add(self._running[process].id)

    def _of_output(self, item: Payload) -> Iterator[Event]:
        """An output with no status is of a call that never ran: it was refused, or aborted."""
        if not (call := self._waiting.pop(item.text("call_id"), None)):
            return
        text = text_of(item.fields.get("output")) or item.text("output", "content")
        if text.startswith("{") and (told := Payload(loaded(text))).fields:
            code = inner(told, "metadata").fields.get("exit_code")
            yield from self._end(call, code, told.text("output"))
        elif failed := _IN_SANDBOX.match(text):  # as early versions told any failure there
            yield from self._end(call, int(failed[1]), failed[2] + failed[3])
        elif header := _HEADER.search(text):
            output = call.output + text[header.end() :]
            if header["process"]:
                self._running[header["process"]] = call._replace(output=output)
            else:
                yield from self._end(call, int(header["code"]), output)
        elif call.paths and text.startswith("Success"):
            yield from self._end(call, 0)

    def _end(self, call: _Call, code: object, output: str = "") -> Iterator[Event]:
        if call.id in self._ended or not isinstance(code, int):
            return
        self._ended.add(call.id)
        if call.paths and code == 0:
            yield events.FileEdited(paths=call.paths, **self._common)
        elif call.line:
            cut_short = code != 0 and output.startswith(_TIMED_OUT)
            folder = call.folder
            if folder.startswith("file://"):
                folder = unquote(folder.removeprefix("file://"))
            yield events.CommandEnded(
                call=call.id,
                line=call.line,
                passed=None if cut_short or code < 0 or call.id in self._interrupted else code == 0,
                output=output,
                folder="." if folder in ("", self._common["cwd"]) else folder,
                cut_short=cut_short,
                **self._common,
            )


def _line(given: Payload) -> str:
    command = given.fields.get("command")
    if not isinstance(command, list):
        return given.text("cmd") or given.text("command")
    words = [str(word) for word in command]
    if len(words) == 3 and words[1] in ("-c", "-lc", "-Command"):
        return words[2]
    return "\n".join(words) if words[:1] == [_PATCH_TOOL] else shlex.join(words)


HISTORY = CodexHistory()
