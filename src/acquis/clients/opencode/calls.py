"""OpenCode's tool calls as events, whether the plugin tells of them or its database.

A call has `tool` and `args`. A command that has ended also has `output` and `exit`.
"""

from collections.abc import Iterator

from acquis.clients.adapter import Payload
from acquis.clients.common_hooks import line_in, patched
from acquis.light_typing import Any
from acquis.session.core import events
from acquis.session.core.events import Event

_SHELL_TOOL, _READ_TOOL = "bash", "read"
_EDIT_TOOLS = ("edit", "multiedit", "write", "apply_patch")
_NO_OUTPUT = "(no output)"
_TIMED_OUT = "terminated command after exceeding timeout"


def starting(call: Payload, common: dict[str, Any]) -> Iterator[Event]:
    if call.text("tool") in _EDIT_TOOLS:
        yield events.EditStarting(paths=_paths(call), **common)
    elif call.text("tool") == _SHELL_TOOL:
        line = line_in(_folder(call, common), call.text("args", "command"))
        yield events.CommandStarting(line=line, **common)


def ended(call: Payload, call_id: str, common: dict[str, Any]) -> Iterator[Event]:
    if call.text("tool") in _EDIT_TOOLS:
        yield events.FileEdited(paths=_paths(call), **common)
    elif call.text("tool") == _READ_TOOL:
        yield events.FileRead(paths=_paths(call), **common)
    elif call.text("tool") == _SHELL_TOOL:
        code, output = call.fields.get("exit"), call.text("output")
        passed = code == 0 if isinstance(code, int) else None  # there is none if it was stopped
        yield events.CommandEnded(
            call=call_id,
            line=call.text("args", "command"),
            passed=passed,
            output=output.removeprefix(_NO_OUTPUT),
            folder=_folder(call, common),
            cut_short=passed is None and _TIMED_OUT in output,
            **common,
        )


def _paths(call: Payload) -> tuple[str, ...]:
    path = call.text("args", "filePath")
    return (path,) if path else patched(call.text("args", "patchText"))


def _folder(call: Payload, common: dict[str, Any]) -> str:
    folder = call.text("args", "workdir")
    return "." if folder in ("", common["cwd"]) else folder
