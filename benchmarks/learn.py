"""`acquis learn` on 300 MB of transcripts, against parsing their JSON.

The recorded sessions are written back as Claude Code's transcripts. What the recordings leave out
is filled in with text of theirs, in the proportions of the originals: about 16 KB and six rows
for each call.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from itertools import count, groupby, zip_longest
from operator import itemgetter
from pathlib import Path

from acquis import Brain
from benchmarks import recorded, timing
from benchmarks.data import Data
from benchmarks.figures import Figure, duration
from benchmarks.timing import ACQUIS, Command

_BYTES = 300_000_000
_ROUNDS = 7
_PARSE = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.jsonl"):
    for row in path.open("rb"):
        json.loads(row)
"""
_USAGE = {
    **dict.fromkeys(("input_tokens", "cache_read_input_tokens", "output_tokens"), 1234),
    "cache_creation": {"ephemeral_5m_input_tokens": 0, "ephemeral_1h_input_tokens": 1234},
    "service_tier": "standard",
}


def learn(data: Data, scratch: Path) -> Iterator[Figure]:
    home = scratch / "home"
    _write_transcripts(data, home)
    brains = (Brain.init(scratch / f"brain-{number}").path for number in count())

    def learning(_round: int = 0) -> Command:
        arguments = [ACQUIS, "learn", "--all", "--json", "--brain", next(brains)]
        return Command(arguments, environment={"HOME": str(home)})

    learned = json.loads(timing.run(learning()))
    parsing = Command([sys.executable, "-c", _PARSE, home])
    found = timing.compare(_ROUNDS, learning, lambda _: parsing, timing.processor_seconds)
    yield Figure(
        "`learn --all` on 300 MB of transcripts",
        found.ratio,
        "{:.1f}× parsing their JSON",
        ("≤", 3),
        f"{duration(found.seconds)}; {learned['sessions']} sessions, "
        f"{learned['commands']:,} commands, {len(learned['lessons'])} lessons",
    )
    yield Figure("… its peak memory", timing.peak_mib(learning()), "{:.0f} MiB", ("≤", 200))


def _write_transcripts(data: Data, home: Path) -> None:
    """Sessions from each person's history in turn, until there is enough."""
    own = (it for it in recorded.sessions(data) if it["client"] == "claude-code")
    histories = [list(sessions) for _, sessions in groupby(own, itemgetter("history"))]
    outputs = (event.get("output", "") for it in histories[0] for event in it["events"])
    writer, size = _Writer("\n".join(outputs)), 0
    for session in (it for turn in zip_longest(*histories) for it in turn if it):
        folder = home / "work" / session["history"]
        if not folder.exists():
            folder.mkdir(parents=True)
            for step in (["init", "-q"], ["remote", "add", "origin", f"a.example:x/{folder.name}"]):
                subprocess.run(["git", *step], cwd=folder, check=True)
        path = home / ".claude/projects" / folder.name / f"{session['session']}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        rows = (json.dumps(row, separators=(",", ":")) for row in writer.rows(session, folder))
        size += path.write_text("\n".join(rows) + "\n")
        if size >= _BYTES:
            return
    raise SystemExit("The recorded sessions are too few to fill 300 MB.")


class _Writer:
    def __init__(self, text: str) -> None:
        self._text, self._numbers = text, count()

    def rows(self, session: dict, folder: Path) -> Iterator[dict]:
        for event in session["events"]:
            for row in self._of_event(event, folder):
                yield {
                    "parentUuid": self._id(),
                    "isSidechain": "agent" in event,
                    **({"agentId": event["agent"]} if "agent" in event else {}),
                    **row,
                    "uuid": self._id(),
                    "timestamp": event["at"],
                    "userType": "external",
                    "cwd": str(folder),
                    "sessionId": session["session"],
                    "version": session["version"],
                    "gitBranch": "main",
                }

    def _of_event(self, event: dict, folder: Path) -> Iterator[dict]:
        if event["kind"] == "prompt":
            yield {"type": "user", "message": {"role": "user", "content": event["text"]}}
            return
        yield self._said({"type": "thinking", "thinking": self._filler(1000)})
        call = f"toolu_{self._id()}"
        if event["kind"] == "command":
            tool, given, text = "Bash", {"command": event["command"]}, event.get("output", "")
            kept = {"stdout": text, "stderr": "", "interrupted": False}
            if event["ok"] is False:
                text = f"Exit code {event.get('exit') or 1}\n{text}"
        elif event["kind"] == "read":
            tool, given, text = (
                "Read",
                {"file_path": str(folder / event["path"])},
                self._filler(6000),
            )
            kept = {"type": "text", "file": {"content": text}}
        else:
            tool, text = "Edit", "The file has been updated."
            given = {"file_path": str(folder / event["path"]), "new_string": self._filler(1500)}
            kept = {"originalFile": self._filler(12_000), "newString": given["new_string"]}
        yield self._said({"type": "tool_use", "id": call, "name": tool, "input": given})
        result = {"tool_use_id": call, "type": "tool_result", "content": text}
        message = {"role": "user", "content": [{**result, "is_error": not event["ok"]}]}
        yield {"type": "user", "message": message, "toolUseResult": kept}
        for hook in ("PreToolUse", "PostToolUse"):
            ran = {"type": "hook_success", "hookName": f"{hook}:{tool}", "hookEvent": hook}
            told = {"toolUseID": call, "stdout": self._filler(600), "stderr": "", "exitCode": 0}
            yield {"type": "attachment", "attachment": ran | told}
        yield {"type": "last-prompt", "lastPrompt": self._filler(100)}

    def _said(self, block: dict) -> dict:
        message = {"id": self._id(), "role": "assistant", "content": [block], "usage": _USAGE}
        return {"type": "assistant", "message": message}

    def _filler(self, length: int) -> str:
        start = next(self._numbers) * 997 % (len(self._text) - length)
        return self._text[start : start + length]

    def _id(self) -> str:
        return f"{next(self._numbers):036}"
