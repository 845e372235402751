"""A request to report costs a turn, so it has to be worth one."""

import json

import pytest
from hooks.player import Player
from support import vote


@pytest.mark.parametrize(
    ("failing", "passing", "is_asked"),
    [
        ("pytest", "pytest --ignore bench.py", True),
        ("pip install rich", "uv pip install rich", True),
        ("pytest tests", "TZ=UTC pytest tests", True),
        ("pytest", "pytest tests/a.py", False),
        ("pytest a.py", "pytest -q b.py", False),
        ("make test", "make lint", False),
        ("mkdir x/y", "mkdir -p x/y", False),
        ("rm x", "rm -rf x", False),
    ],
)
def test_a_changed_command_is_a_discovery(claude, failing, passing, is_asked):
    claude.run(failing, 1, "it broke")
    claude.edit()
    claude.run(passing)
    assert ("after a change to it" in claude.stop()) is is_asked


@pytest.mark.parametrize(
    ("line", "name"),
    [("npm run e2e", "npm run e2e"), ("uv run pytest a.py", "pytest"), ("acme swordfish", "acme")],
)
def test_the_request_names_the_command(claude, line, name):
    claude.fix(line)
    assert f"`{name}` failed and now passes" in claude.stop()


def test_a_failure_behind_a_pipe_counts_too(claude):
    claude.run("pytest | tail", 0, "=== 1 failed in 0.1s ===")
    claude.run("pytest --ignore bench.py | tail", 0, "=== 1 passed in 0.1s ===")
    assert "after a change to it" in claude.stop()


def test_what_was_observed_is_not_asked_about(root, shop):
    for session in ("s-1", "s-2", "s-3"):
        player = Player(root, shop, session=session)
        player.start()
        for _ in "123":
            player.edit()
        player.run("pytest", 1, "bash: pytest: command not found")
        player.run("uv run pytest")
        assert player.stop() == ""


def test_ordinary_repairs_leave_turns_for_discoveries(root, shop):
    asked = []
    for number, is_edited in enumerate([True, True, True, False, False, False]):
        player = Player(root, shop, session=f"s-{number}")
        player.run("make test", 1)
        if is_edited:
            player.edit()
        player.run("make test")
        asked.append(bool(player.stop()))
    assert asked == [True, False, False, True, True, False]


@pytest.mark.parametrize(("edits", "is_asked"), [(1, False), (3, True)])
def test_a_trivial_edit_after_a_briefing_is_not_asked_about(claude, brain, edits, is_asked):
    vote(brain, "v", agent="default")
    claude.start()
    for _ in range(edits):
        claude.edit()
    claude.run("make test")
    assert bool(claude.stop()) is is_asked


@pytest.mark.parametrize(("name", "value"), [("CI", "true"), ("CLAUDE_CODE_ENTRYPOINT", "sdk-cli")])
def test_a_headless_run_is_asked_only_if_a_setting_says_so(claude, root, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    claude.fix()
    assert claude.stop() == ""
    (root / "acquis.local.toml").write_text("ask_when_headless = true\n")
    assert claude.stop() != ""


@pytest.mark.parametrize(
    ("version", "key"), [("2.1.162", "reason"), ("2.1.163", "hookSpecificOutput")]
)
def test_an_older_claude_code_is_asked_in_the_form_that_it_takes(claude, version, key):
    row = {"version": version, "gitBranch": "main", "toolUseResult": {"version": "1.0.0"}}
    claude.transcript.write_text(json.dumps(row) + "\n")
    claude.fix()
    assert "report" in str(claude.send("Stop")[key])
