"""What tests of every area share."""

import json
import subprocess
import sys
from itertools import count
from pathlib import Path

import yaml

BY_HAND = Path(__file__).parent / "fixtures" / "brain-by-hand"
_sessions = count(1)


def report(outcome="validated", pattern_id="jitter", *, session=None, **fields):
    """A report of one observation, by debug on shop, in a new session unless one is named."""
    of_session = {
        "agent": "debug",
        "project": "shop",
        "stack": "node",
        "at": "2026-03-02T10:00:00Z",
    }
    of_session |= {name: fields.pop(name) for name in [*of_session] if name in fields}
    text = {"title": f"About {pattern_id}", "lesson": f"The lesson of {pattern_id}."}
    observation = {"pattern_id": pattern_id, "outcome": outcome, **text, **fields}
    return {
        "session": session or f"s-{next(_sessions)}",
        **of_session,
        "observations": [observation],
    }


def vote(brain, outcomes, pattern_id="jitter", **fields):
    """One session for each letter of "vvr"; returns the kinds of the last one's events."""
    names = {"v": "validated", "r": "rejected", "p": "partial", "n": "noted"}
    receipts = [brain.close(report(names[letter], pattern_id, **fields)) for letter in outcomes]
    return kinds(receipts[-1])


def kinds(receipt):
    return [event.kind for event in receipt.events]


def counters(root, pattern_id="jitter", folder="debug/shop"):
    """A pattern's item in its kpi.yml, as an ordinary YAML reader sees it."""
    kpi = yaml.safe_load((root / "agent-memory" / folder / "kpi.yml").read_bytes())
    return next(item for item in kpi["patterns"] if item["pattern_id"] == pattern_id)


def replace_in(path, old, new):
    """A hand edit."""
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def snapshot(root):
    """The bytes of every file of memory."""
    return {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in root.rglob("*")
        if path.is_file() and not {".acquis", ".git", "_inbox"} & set(path.relative_to(root).parts)
    }


def acquis(*arguments, expect=0, **options):
    """Run the real program. With --json, the parsed object is in `.json`."""
    command = [sys.executable, "-m", "acquis", *map(str, arguments)]
    options = {"encoding": "utf-8", **({} if "stdin" in options else {"input": ""}), **options}
    done = subprocess.run(command, capture_output=True, check=False, **options)
    assert done.returncode == expect, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    done.json = json.loads(done.stdout) if "--json" in arguments else None
    return done


def git(folder, *arguments):
    command = ["git", "-C", str(folder), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout
