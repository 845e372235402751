"""The commands in a Codex transcript."""

import json
import os
from collections.abc import Iterator

from acquis.light_typing import Any
from acquis.session.core.events import CommandEnded, Event, TranscriptRead


def catch_up(path: str, start: int, common: dict[str, Any]) -> Iterator[Event]:
    """The commands that have ended since the bookmark `start`, and the next bookmark."""
    if not os.path.isfile(path):
        return
    offset = start if start <= os.path.getsize(path) else 0
    with open(path, "rb") as file:
        file.seek(offset)
        for row in file:
            if row.endswith(b"\n"):
                offset += len(row)
            if b'"CommandExecution"' in row and (ended := _command(row, common)):
                yield ended
    if offset != start:
        yield TranscriptRead(offset=offset, **common)


def _command(row: bytes, common: dict[str, Any]) -> CommandEnded | None:
    try:
        item = json.loads(row)["payload"]["item"]
        call, words, code = item["id"], item["command"], item["exit_code"]
        line = words[2] if len(words) == 3 and words[1].endswith("c") else " ".join(words)
    except (ValueError, LookupError, TypeError, AttributeError):
        return None  # half written, or another kind of row
    if item.get("type") != "CommandExecution" or not isinstance(code, int):
        return None
    return CommandEnded(
        call=str(call),
        line=str(line),
        passed=code == 0,
        output=str(item.get("aggregated_output") or ""),
        folder=_folder(str(item.get("cwd") or "."), common["cwd"]),
        late=True,
        **common,
    )


def _folder(written: str, cwd: str) -> str:
    """The model often gives a command its folder, in place of a `cd`."""
    if written.startswith("file://"):
        written = written.removeprefix("file://")
        if "%" in written:
            from urllib.parse import unquote

            written = unquote(written)
    return "." if written == cwd else written
