"""The recorded sessions, as plain lists of what was typed, run and edited."""

import json
import lzma
from collections.abc import Iterator
from pathlib import Path

from benchmarks.data import Data


def sessions(data: Data) -> Iterator[dict]:
    """History after history, each in the order of time."""
    folder = data.folder.parent / "sessions"
    files = sorted(folder.glob("*.jsonl.xz"))
    if not files:
        raise SystemExit(f"{folder} has no recorded sessions. See docs/benchmarks.md.")
    for file in files:
        with lzma.open(file, "rt", encoding="utf-8") as rows:
            yield from map(json.loads, rows)


def events(data: Data, *kinds: str) -> Iterator[dict]:
    """Each event of these kinds, with the `history`, `session` and `project` that it is from."""
    for session in sessions(data):
        origin = {key: session[key] for key in ("history", "session", "project")}
        yield from (event | origin for event in session["events"] if event["kind"] in kinds)


def labels(name: str) -> set[str]:
    """The hashes in a file of `labels/`, which holds nothing of the sessions themselves."""
    rows = (Path(__file__).with_name("labels") / f"{name}.txt").read_text(encoding="utf-8")
    return {row.split()[0] for row in rows.splitlines() if row and not row.startswith("#")}
