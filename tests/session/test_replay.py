"""The replay benchmark's measures can rise, and a replay leaves no session behind."""

import os
import subprocess
from itertools import count

import pytest
from support import snapshot, vote

from acquis.layout import Layout
from acquis.session.core.events import CommandEnded, Ended, Started
from acquis.session.core.state import State
from acquis.session.replay import Cost, Replay
from acquis.session.runner import Runner
from benchmarks.replay import Mistake, figures, play_history

MISTAKE = Mistake("shop", "No module named pytest", (("pytest", "bin/test"),))
_sessions = count()


def session(day, *commands):
    at = f"2026-03-{day:02}T12:00:00Z"
    rows = [
        {"kind": "command", "at": at, "command": line, "ok": ok, "output": output}
        for line, ok, output in commands
    ]
    where = {"history": "shop", "project": "shop", "client": "claude-code"}
    return {"session": f"s-{next(_sessions)}", "at": at, **where, "events": rows}


def measured(brain, sessions):
    played = list(play_history(brain, sessions, [MISTAKE]))
    return {figure.what: figure.value for figure in figures(played, [MISTAKE])}


@pytest.mark.parametrize(
    ("lesson", "budget", "foreseen"),
    [
        ("There is no pytest here: run bin/test.", 1500, 1),
        ("Lint before each commit.", 1500, 0),
        ("There is no pytest here: run bin/test.", 1, 0),
    ],
)
def test_a_mistake_is_foreseen_when_its_lesson_came_first(brain, root, lesson, budget, foreseen):
    (root / "acquis.local.toml").write_text(f"budget = {budget}\nobserve = false\n")
    vote(brain, "v", agent="default", lesson=lesson)
    failure = ("python -m pytest", False, "python: No module named pytest")
    values = measured(brain, [session(day, failure) for day in range(1, 5)])
    assert values["Labelled mistakes foreseen"] == foreseen
    assert (values["Characters injected, median session"] > len(lesson)) is (budget > 1)


def test_no_chances_are_no_share(brain):
    played = list(play_history(brain, [session(1, ("ls", True, ""))], [MISTAKE]))
    (figure,) = (it for it in figures(played, [MISTAKE]) if it.what.startswith("Labelled"))
    assert "| none (0 of 0) |" in figure.row


def test_a_replay_learns_by_itself(brain):
    failure = ("python -m pytest", False, "python: No module named pytest")
    sessions = [session(day, failure, failure, ("bin/test", True, "")) for day in range(1, 5)]
    values = measured(brain, sessions)
    assert values["Labelled mistakes foreseen"] == 1
    assert values["Lessons learned in 1,000 commands, shop"] == 1000 / 12


def test_a_refusal_that_no_pattern_can_name_holds_up_no_other(brain):
    odd = ("npm run lint.*", False, 'npm error Missing script: "lint.*"')
    failure = ("python -m pytest", False, "python: No module named pytest")
    sessions = [session(day, odd, failure, failure, ("bin/test", True, "")) for day in range(1, 5)]
    assert measured(brain, sessions)["Lessons learned in 1,000 commands, shop"] == 1000 / 16


def test_a_replay_that_no_agent_hears_shows_nothing_and_tells_the_cost(brain):
    host, when = Replay("shop", is_heard=False), {"at": 1.7e9, "cwd": "shop"}
    failing = {"line": "pytest", "passed": False, "output": "pytest: command not found", **when}
    for name, failures in (("one", 2), ("two", 1), ("three", 0)):
        happened = [
            Started(**when),
            *(CommandEnded(call=str(number), **failing) for number in range(failures)),
            CommandEnded(call="fix", line="bin/test", passed=True, **when),
            Ended(**when),
        ]
        assert Runner(Layout(brain.path), host, State(), session=name).run(happened).shown == ()
    lesson = host.receipts[0].events[0].pattern_id
    assert host.cost("shop", lesson) == Cost(failed_calls=3, sessions=2)
    assert {vote.session for vote in brain.why(lesson).votes} == {"one", "two"}


def test_requests_go_by_the_recorded_days_and_nothing_is_kept_or_started(brain, root, monkeypatch):
    (root / "acquis.local.toml").write_text("asks_per_day = 1\nauto_sync = true\n")
    monkeypatch.delattr(subprocess, "Popen")
    monkeypatch.delattr(os, "posix_spawn")
    before = snapshot(root)
    runs = [("make test", False, ""), ("make test", True, ""), ("make test | tail", True, "")]
    values = measured(brain, [session(day, *runs, ("ls", True, "")) for day in (1, 1, 1, 2)])
    assert values["Turns asked for, a session"] == 2 / 4
    assert values["Test and build runs of known outcome, `claude-code`"] == 2 / 3
    assert snapshot(root) == before
    assert set(os.listdir(root / ".acquis/hooks")) <= {"briefings", "guards"}
