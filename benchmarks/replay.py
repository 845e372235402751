"""Recorded sessions, played through the session core and its runner as if the hooks had been on."""

import math
import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import groupby
from operator import attrgetter, itemgetter
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from acquis import Brain, shell
from acquis.layout import Layout
from acquis.names import digest
from acquis.session.caller import Checks
from acquis.session.core import events
from acquis.session.core.events import MAIN, Event
from acquis.session.core.state import State
from acquis.session.replay import Replay
from acquis.session.runner import Runner
from acquis.shell import wrappers
from benchmarks import recorded
from benchmarks.data import Data
from benchmarks.figures import Figure


class Mistake(NamedTuple):
    """A lesson is about it if it quotes the error, or has every word of one of the remedies."""

    history: str
    error: str
    remedies: tuple[tuple[str, ...], ...]

    def is_taught_by(self, line: str) -> bool:
        return self.error in line or any(all(w in line for w in words) for words in self.remedies)


MISTAKES = (
    Mistake("context-evaluator", "unrecognized subcommand 'bun'", (("rtk bun",),)),
    Mistake("swe-sympy", "No module named pytest", (("pytest", "bin/test"),)),
    Mistake("swe-sympy", "pytest: command not found", (("pytest", "bin/test"),)),
    Mistake("swe-django", "UnicodeEncodeError: 'ascii'", (("PYTHONIOENCODING",), ("LANG=",))),
    Mistake("skill-forge", "Unknown JSON field", (("gh ", "mergedAt"),)),
)
_SESSIONS_TO_LEARN = 2
_NEVER_RAN = ("rejected", "blocked", "cancelled")
_CHECKERS = {"pytest", "tox", "jest", "vitest", "tsc", "mypy", "ruff", "eslint", "biome"}
_CHECKERS |= {"golangci-lint", "markdownlint", "markdownlint-cli2", "runtests.py"}
_TASK_RUNNERS = {"npm", "pnpm", "yarn", "bun", "rtk", "make", "mise", "go", "cargo", "dotnet"}
_TASK = re.compile(r"(test|build|lint|vet|check|typecheck|tsc)(:.*)?")


class Played:
    """What Acquis did in one session."""

    def __init__(self, history: str, client: str) -> None:
        self.history, self.client = history, client
        self.characters = self.requests = self.runs = self.known = 0
        self.commands = 0
        self.learned: set[str] = set()
        self.briefed: set[str] = set()  # at its start
        self.foreseen: dict[Mistake, bool] = {}  # for each mistake that it made


def replay(data: Data, scratch: Path) -> Iterator[Figure]:
    played: list[Played] = []
    for name, sessions in groupby(recorded.sessions(data), itemgetter("history")):
        mistakes = [mistake for mistake in MISTAKES if mistake.history == name]
        played += play_history(Brain.init(scratch / name), sessions, mistakes)
    yield from figures(played, MISTAKES)


def play_history(
    brain: Brain, sessions: Iterable[dict], mistakes: Sequence[Mistake]
) -> Iterator[Played]:
    host = None
    for session in sessions:
        host = host or Replay(session["project"])
        runner = Runner(Layout(brain.path), host, State(), "report", session=session["session"])
        host.receipts.clear()
        played = _play(runner, session, mistakes)
        recorded_events = (event for receipt in host.receipts for event in receipt.events)
        played.learned = {event.pattern_id for event in recorded_events if event.new}
        yield played


def _play(runner: Runner, session: dict, mistakes: Sequence[Mistake]) -> Played:
    played = Played(session["history"], session["client"])
    heard: defaultdict[str, list[str]] = defaultdict(list)  # the lines that each thread was given
    with_result: list[str] = []  # said before a call, and heard only after it has run
    for event in events_of(session):
        if isinstance(event, events.CommandEnded):
            for mistake in mistakes:
                if mistake.error in event.output and mistake not in played.foreseen:
                    played.foreseen[mistake] = any(map(mistake.is_taught_by, heard[event.thread]))
        answer = runner.run([event])
        heard[event.thread] += [*with_result, *answer.denial.splitlines()]
        with_result = []
        if isinstance(event, events.CommandStarting):
            with_result = answer.context.splitlines()
        else:
            heard[event.thread] += answer.context.splitlines()
        if isinstance(event, events.Started):
            played.briefed.update(answer.shown)
        played.commands += isinstance(event, events.CommandEnded)
        played.characters += len(answer.context + answer.denial + answer.request)
        played.requests += bool(answer.request)
        if isinstance(event, events.CommandEnded) and (check := _last_check(event.line)):
            played.runs += 1
            played.known += check in Checks(runner.state.outcomes())
    return played


def events_of(session: dict) -> Iterator[Event]:
    """The recordings have no starts and stops. A turn is taken to stop before the next prompt."""
    main = {"at": _seconds(session["at"]), "cwd": session["project"]}
    yield events.Started(**main)
    threads, is_working = {MAIN}, False
    for number, row in enumerate(session["events"]):
        thread = row.get("agent", MAIN)
        if row["kind"] == "prompt" and thread == MAIN and is_working:
            yield events.Stopped(**main)
        main["at"], is_working = _seconds(row["at"]), True
        if thread not in threads:
            threads.add(thread)
            yield events.Started(thread=thread, **main)
        yield from _of_row(row, str(number), {"thread": thread, **main})
    yield events.Stopped(**main)
    yield events.Ended(**main)


def _of_row(row: dict, call: str, common: dict) -> Iterator[Event]:
    if row["kind"] == "prompt":
        yield events.Prompted(text=row["text"], **common)
    elif row["kind"] == "command":
        yield events.CommandStarting(line=row["command"], **common)
        if row.get("why") not in _NEVER_RAN:
            yield events.CommandEnded(
                call=call,
                line=row["command"],
                passed=row["ok"],
                output=row.get("output", ""),
                cut_short=row.get("why") == "timeout",
                **common,
            )
    elif row["kind"] == "edit":
        yield events.EditStarting(paths=(row["path"],), **common)
        if row["ok"]:
            yield events.FileEdited(paths=(row["path"],), **common)
    elif row["ok"]:
        yield events.FileRead(paths=(row["path"],), **common)


def _seconds(at: str) -> float:
    return datetime.fromisoformat(at).timestamp()


def _last_check(line: str) -> str:
    """The last test, build or lint command of a line, as a report would name it."""
    checks = [c.words for c in shell.commands(line) if any(map(is_check, wrappers.layers(c.words)))]
    return shlex.join(checks[-1]) if checks else ""


def is_check(words: tuple[str, ...]) -> bool:
    program = wrappers.program(words)
    if program in _TASK_RUNNERS:
        return any(map(_TASK.fullmatch, words[1:5]))
    if program.startswith("python") and len(words) > 1:
        return is_check(words[1:])
    return program in _CHECKERS or words[0].endswith("bin/test")


def figures(played: Sequence[Played], mistakes: Sequence[Mistake]) -> Iterator[Figure]:
    characters = [session.characters for session in played]
    yield Figure(
        "Characters injected, median session",
        median(characters),
        "{:,.0f}",
        ("≤", 1500),
        detail=f"mean {mean(characters):,.0f}; {len(played)} sessions",
    )
    requests = sum(session.requests for session in played)
    yield Figure(
        "Turns asked for, a session", requests / len(played), "{:.2f}", detail=f"{requests} in all"
    )
    runs, known = Counter[str](), Counter[str]()
    for session in played:
        runs[session.client] += session.runs
        known[session.client] += session.known
    for client, count in runs.most_common():
        if count:
            yield _share(f"Test and build runs of known outcome, `{client}`", known[client], count)
    chances = {
        mistake: [s.foreseen[mistake] for s in played if mistake in s.foreseen][_SESSIONS_TO_LEARN:]
        for mistake in mistakes
    }
    every = [foreseen for each in chances.values() for foreseen in each]
    yield _share("Labelled mistakes foreseen", sum(every), len(every), ("≥", 0.85))
    for mistake, each in chances.items():
        yield _share(f"… `{mistake.error}`", sum(each), len(each))
    mostly = sum(2 * sum(each) >= len(each) > 0 for each in chances.values())
    yield Figure("Mistakes foreseen at least half of the time", mostly, "{:.0f}", ("≥", 4))
    yield from _of_lessons(played)


def _of_lessons(played: Sequence[Played]) -> Iterator[Figure]:
    briefed = set()
    for history, group in groupby(played, attrgetter("history")):
        sessions = list(group)
        learned = sum(len(session.learned) for session in sessions)
        commands = sum(session.commands for session in sessions)
        briefed |= {label(history, it) for session in sessions for it in session.briefed}
        yield Figure(
            f"Lessons learned in 1,000 commands, {history}",
            1000 * learned / max(commands, 1),
            "{:.1f}",
            ("≤", 15),
            f"{learned} in {commands:,}",
        )
    worthy = briefed & recorded.labels("lessons-worth-keeping")
    yield _share("Briefed lessons worth keeping", len(worthy), len(briefed), ("≥", 0.8))


def label(history: str, pattern_id: str) -> str:
    return digest(f"{history} {pattern_id}")


def _share(what: str, count: int, total: int, target: tuple[str, float] | None = None) -> Figure:
    if not total:  # which meets no target
        return Figure(what, math.nan, "{:.0%}", target, detail="0 of 0")
    return Figure(what, count / total, "{:.0%}", target, detail=f"{count:,} of {total:,}")
