"""What has happened so far in one client session.

Each hook is a new process, so each appends a line to the session's journal and the state is what
those lines add up to. A journal holds names, pattern ids and hashes: no prompt, command or output.
A *thread* is one conversation of the session: the main one, or a subagent's.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from acquis.hooks import local
from acquis.layout import Layout
from acquis.model import DEFAULT_AGENT
from acquis.names import digest

MAIN = ""


class Work:
    """What one agent has done since it last reported, or was asked to."""

    def __init__(self) -> None:
        self.lessons: list[str] = []  # shown since then
        self.covered: set[str] = set()  # shown before then
        self.failing: set[str] = set()
        self.fixed = self.applied = False


class Journal:
    def __init__(self, layout: Layout, session: str) -> None:
        self.layout, self.session = layout, session
        self.project = self.cwd = ""
        self.ended = False
        self.leaves_trace = True
        self.names: dict[str, str] = {}  # the agent of each thread that has one of its own
        self.shown: defaultdict[str, set[str]] = defaultdict(set)
        self.ever_shown: set[str] = set()
        self.runs: dict[str, dict[str, Any]] = {}  # by tool call, oldest first
        self.offsets: dict[str, int] = {}  # how much of each thread's transcript has been read
        self.in_shell = MAIN  # the thread that is running an `acquis` command
        self.news: list[str] = []
        self._work: defaultdict[str, Work] = defaultdict(Work)
        plain = session.isascii() and session.replace("-", "").isalnum() and len(session) < 100
        self._file = f"{session if plain else digest(session)}.jsonl"
        for line in local.read(layout, "sessions", self._file).splitlines():
            with suppress(ValueError, LookupError, TypeError):  # cut short by a crash
                self._apply(json.loads(line))

    def note(self, kind: str, thread: str = MAIN, **facts: object) -> None:
        """Record something. Where nothing can be written, lessons are still worth offering."""
        note = {"kind": kind, "thread": thread, **facts}
        self._apply(note)
        if self.leaves_trace:
            with suppress(OSError):
                local.append(self.layout, "sessions", self._file, json.dumps(note) + "\n")

    def show(self, thread: str, pattern_ids: Sequence[str]) -> None:
        if pattern_ids:
            self.note("shown", thread, ids=list(pattern_ids))

    def agent(self, thread: str) -> str:
        return self.names.get(thread) or self.names.get(MAIN, DEFAULT_AGENT)

    def work(self, thread: str) -> Work:
        """A built-in subagent works for the main thread, which reports for both."""
        return self._work[thread if thread in self.names else MAIN]

    def outcomes(self) -> dict[str, bool | None]:
        """How each command ended the last time that it ran, by hash. None is unknown."""
        outcomes: dict[str, bool | None] = {}
        for run in self.runs.values():
            outcomes.update(dict.fromkeys(run["seen"] + run["blames"]))
            if (passed := run["passed"]) is not None:
                outcomes.update(dict.fromkeys(run["proves" if passed else "blames"], passed))
        return outcomes

    def _apply(self, note: dict[str, Any]) -> None:
        thread = note["thread"]
        work = self.work(thread)
        match note["kind"]:
            case "opened":
                self.project, self.cwd, self.ended = note["project"], note["cwd"], False
            case "ended":
                self.ended = True
            case "named":
                self.names[thread] = note["agent"]
            case "shown":
                self.shown[thread].update(note["ids"])
                self.ever_shown.update(note["ids"])
                known = work.covered.union(work.lessons)
                work.lessons += [lesson for lesson in note["ids"] if lesson not in known]
            case "compacted":
                self.shown[thread].clear()
            case "edited":
                work.applied = work.applied or bool(work.lessons)
            case "ran":
                run = self.runs.setdefault(note["call"], {**note, "passed": None})
                self._settle(run, note["passed"])
            case "finished":
                self._settle(self.runs[note["call"]], note["passed"])
            case "read":
                self.offsets[thread] = note["offset"]
            case "shell":
                self.in_shell = thread
            case "asked" | "reported":
                work.covered.update(work.lessons)
                work.lessons, work.fixed, work.applied = [], False, False
                self.news += note.get("news", ())
            case "told":
                del self.news[: note["count"]]

    def _settle(self, run: dict[str, Any], passed: bool | None) -> None:
        if passed is None or run["passed"] is not None:
            return
        run["passed"] = passed
        work, task = self.work(run["thread"]), run["task"]
        if task and not passed:
            work.failing.add(task)
        elif task in work.failing:
            work.failing.remove(task)
            work.fixed = True
