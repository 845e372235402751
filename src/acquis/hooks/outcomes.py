"""Notes how each shell command ended: passed, failed or unknown. Each client hides it elsewhere."""

import json
import os
import re
from collections.abc import Iterator

from acquis.hooks.event import CODEX, Event
from acquis.hooks.journal import Journal
from acquis.session import checks

_NOTIFIED = {"completed": True, "failed": False}


def note_command(journal: Journal, event: Event) -> bool:
    """Note the command that has just run, and tell whether it is a failure worth a lesson."""
    call = event.call or os.urandom(8).hex()
    catch_up(journal, event)
    if call not in journal.runs:
        passed = None if event.client == CODEX else _claude_status(event)
        _note(journal, event, call, event.text("tool_input", "command"), passed)
    run = journal.runs[call]
    # A command that timed out proves nothing either way, but a lesson may still help.
    stopped = event.name == "PostToolUseFailure" and not event.fields.get("is_interrupt")
    return (run["passed"] is False or stopped) and bool(run["task"] or not run["proves"])


def note_notification(journal: Journal, prompt: str) -> None:
    """Claude Code tells of a background command's end in a prompt of its own making."""
    pattern = r"<tool-use-id>([^<]*)</tool-use-id>.*?<status>(\w+)</status>"
    for call, status in re.findall(pattern, prompt, re.DOTALL):
        if call in journal.runs:
            journal.note("finished", call=call, passed=_NOTIFIED.get(status))


def catch_up(journal: Journal, event: Event) -> None:
    """Codex gives exit codes only in its transcript, and fires no hook for a command that ends
    while the model is busy with something else. So every new row is read."""
    if event.client != CODEX:
        return
    transcript = event.text("agent_transcript_path") or event.text("transcript_path")
    if not os.path.isfile(transcript):
        return
    start = journal.offsets.get(event.thread, 0)
    offset = start if start <= os.path.getsize(transcript) else 0
    with open(transcript, "rb") as file:
        file.seek(offset)
        for row in file:
            offset += len(row) if row.endswith(b"\n") else 0
            for call, line, code in _executions(row):
                _note(journal, event, call, line, code == 0)
    if offset != start:
        journal.note("read", event.thread, offset=offset)


def _executions(row: bytes) -> Iterator[tuple[str, str, int]]:
    if b'"CommandExecution"' not in row:
        return
    try:
        item = json.loads(row)["payload"]["item"]
        call, words, code = item["id"], item["command"], item["exit_code"]
        line = words[2] if len(words) == 3 and words[1].endswith("c") else " ".join(words)
    except (ValueError, LookupError, TypeError, AttributeError):
        return  # half written, or another kind of row
    if item.get("type") == "CommandExecution" and isinstance(code, int):
        yield str(call), str(line), code


def _claude_status(event: Event) -> bool | None:
    if event.name == "PostToolUseFailure":
        exited = event.text("error").startswith("Exit code")
        return False if exited and not event.fields.get("is_interrupt") else None
    # PostToolUse also fires when a command goes to the background, or `grep` finds nothing.
    response = event.fields.get("tool_response")
    doubts = ("interrupted", "backgroundTaskId", "exitMeaning", "returnCodeInterpretation")
    return True if isinstance(response, dict) and not any(map(response.get, doubts)) else None


def _note(journal: Journal, event: Event, call: str, line: str, passed: bool | None) -> None:
    journal.note("ran", event.thread, call=call, passed=passed, **checks.read(line)._asdict())
