"""What an agent and its person are told in the course of a session, and what is kept of it."""

import json
import sqlite3

import pytest
from hooks.player import Player, eventually
from support import git, replace_in, report, snapshot, vote

from acquis.session import chores, local
from acquis.session.checks import read as read_checks
from acquis.stoppage import note_sync_stopped
from acquis.store.lock import locked

JITTER = "When the payment gateway answers 429 Too Many Requests, retry with exponential jitter."
PROBLEM = "the payment gateway answers 429 Too Many Requests"


def teach(brain, **fields):
    vote(brain, "v", **{"agent": "default", "lesson": JITTER, "domain": "http", **fields})


def ledger(root):
    lines = (root / "agent-memory/_sessions/shop.jsonl").read_text().splitlines()
    return [(line["session"], line["agent"]) for line in map(json.loads, lines)]


def checks(player, *commands):
    known = player.caller.checks
    return {command: known[command] for command in commands if command in known}


def test_a_session_with_nothing_to_say_is_in_the_ledger_from_its_start(player, root):
    assert player.start() == player.prompt("hello") == player.stop() == ""
    assert ledger(root) == [("s-1", "default")]
    assert not (root / "agent-memory/default").exists()


def test_the_briefing_comes_at_the_start_after_compaction_and_to_a_subagent(player, brain):
    teach(brain)
    assert JITTER in player.start()
    assert JITTER in player.start("compact")
    assert (
        JITTER
        in player.subagent("general-purpose" if player.client != "codex" else "worker").start()
    )


def test_a_spec_pattern_reaches_its_agent_where_it_was_never_seen(player, brain):
    for project in ("a", "b"):
        vote(brain, "vvv", project=project, lesson=JITTER)
    player.start()
    assert JITTER in player.subagent("debug").start()


def test_a_lesson_is_shown_once_and_only_when_it_is_relevant(player, brain):
    player.start()
    teach(brain)
    assert player.prompt("rename the blue button") == ""
    assert JITTER in player.prompt(PROBLEM)
    assert player.prompt(PROBLEM) == player.run("pay", 1, PROBLEM) == ""


def test_only_a_real_failure_brings_lessons(player, brain):
    player.start()
    teach(brain)
    assert player.run("pay", 0, PROBLEM) == player.run("grep -r x .", 1, PROBLEM) == ""
    assert player.prompt(f"<task-notification>{PROBLEM}") == ""
    assert JITTER in player.run("pay", 1, PROBLEM)


def test_a_named_subagent_neither_sees_nor_shows_private_lessons(player, brain, root):
    teach(brain, agent="debug")
    assert player.start() == ""
    assert JITTER in player.subagent("Debug").start()
    assert player.subagent("docs").start() == ""
    assert ledger(root)[1:] == [("s-1", "default"), ("s-1", "debug"), ("s-1", "docs")]


@pytest.mark.parametrize("way", ["environment", "flag", "read", "cat", "mention"])
def test_ways_to_name_the_main_thread(claude, brain, root, monkeypatch, way):
    teach(brain, agent="debug")
    spec = root / "agents/debug.md"
    spec.write_text("You debug.\n")
    monkeypatch.setenv("ACQUIS_AGENT", "Debug" if way == "environment" else "")
    claude.thread = {"agent_type": "debug"} if way == "flag" else {}
    heard = claude.start()
    if way == "read":
        heard = claude.tool("PostToolUse", "Read", tool_input={"file_path": str(spec)})
    elif way == "cat":
        heard = claude.run("cat ../brain/agents/debug.md")
    elif way == "mention":
        heard = claude.prompt(f"Follow @{spec}.")
    assert JITTER in heard
    assert claude.caller.agent == "debug"


def test_a_thread_is_named_once_and_only_by_a_spec_of_this_brain(claude, root, shop):
    (shop / "agents").mkdir()
    for spec in (shop / "agents/a.md", root / "agents/b.md", root / "agents/c.md"):
        spec.write_text("A spec.\n")
    claude.run(f"cat agents/a.md {root}/agents/missing.md")
    claude.run(f"cat {root}/agents/b.md {root}/agents/c.md")
    claude.run(f"ls {root}/agents/b.md; cat README.md")
    assert claude.caller.agent == "default"
    claude.run(f"cat {root}/agents/b.md")
    claude.run(f"cat {root}/agents/c.md")
    assert claude.caller.agent == "b"


def test_a_fixed_failure_leads_to_one_request_that_lists_what_is_known(player, brain):
    player.start()
    teach(brain)
    player.run("make test", 1)
    assert player.stop() == ""
    player.run("cd . && make -j2 test")
    assert player.stop(stop_hook_active=True) == ""
    request = player.stop()
    assert "to reuse: jitter\nKnown domains: http" in request
    assert player.stop() == ""


def test_the_request_has_the_form_that_each_client_accepts(player):
    player.fix()
    reply = player.send("Stop")
    assert set(reply) == (
        {"decision", "reason"} if player.client == "codex" else {"hookSpecificOutput"}
    )


def test_edits_lead_to_a_request_only_between_a_lesson_and_a_passing_check(player, brain):
    player.start()
    player.edit()
    teach(brain)
    player.prompt(PROBLEM)
    assert player.stop() == ""
    player.edit()
    assert player.stop() == ""
    player.run("make test")
    assert "Shown in this session: jitter" in player.stop()
    player.start("compact")
    player.edit()
    player.run("make test")
    assert player.stop() == ""


def test_looking_around_is_not_fixing(player):
    player.fix("grep -q x file")
    player.fix("ls missing")
    assert player.stop() == ""


def test_a_built_in_subagent_leaves_the_report_to_the_main_thread(claude):
    helper, named = claude.subagent("Explore"), claude.subagent("debug")
    named.fix()
    assert claude.stop() == ""
    assert "final answer again" in named.stop()
    helper.fix()
    assert helper.stop() == ""
    assert claude.stop()


@pytest.mark.parametrize("allowed", [0, 2])
def test_requests_are_rationed_across_sessions(root, shop, allowed):
    (root / "acquis.local.toml").write_text(f"asks_per_day = {allowed}\n")
    players = [Player(root, shop, session=f"s-{number}") for number in range(4)]
    for player in players:
        player.fix()
    assert sum(bool(player.stop()) for player in players) == allowed


def test_a_report_spares_the_request_and_gives_the_person_one_line(claude, brain):
    claude.fix()
    claude.caller.reported(brain.close(report()))
    assert claude.send("Stop") == {"systemMessage": "Acquis: learned jitter."}
    claude.caller.reported(brain.close(report()))
    assert claude.send("Stop") == {}
    claude.caller.reported(brain.close(report()))
    assert claude.send("Stop") == {"systemMessage": "Acquis: jitter graduated to the toolkit."}


def test_the_audit_runs_detached_and_is_told_once_a_day(claude, brain):
    vote(brain, "vvv", domain="security")
    claude.chores = chores.start
    told = claude.send("SessionStart") or eventually(lambda: claude.send("Stop"))
    assert told == {"systemMessage": "Acquis: 1 lesson waits for review (`acquis review`)."}
    assert claude.send("SessionStart") == claude.send("Stop") == {}


def test_auto_sync_shares_what_the_session_learned(claude, brain, root, tmp_path):
    remote = tmp_path / "memory.git"
    git(tmp_path, "init", "--bare", remote)
    brain.sync(remote=str(remote))
    claude.start()
    teach(brain)
    (root / "acquis.local.toml").write_text("auto_sync = true\n")
    claude.chores = chores.start
    assert claude.send("SessionEnd") == {}
    assert eventually(lambda: "default/shop/kpi.yml" in git(remote, "log", "--all", "--name-only"))


def test_a_sync_that_fails_is_left_for_doctor(claude):
    chores.run(claude.layout, [chores.SYNC])
    assert "automatic sync: " in local.troubles(claude.layout)[0]


def test_a_hook_waits_for_no_lock_and_loses_no_session(claude, brain, root):
    teach(brain)
    (root / "acquis.local.toml").write_text("# the index has yet to see this file\n")
    index = sqlite3.connect(root / ".acquis/index.db")
    index.execute("BEGIN IMMEDIATE")
    claude.chores = lambda *_: None  # as if it were killed
    with locked(claude.layout):
        assert JITTER in claude.start()
    index.close()
    chores.run(claude.layout, [])
    assert ledger(root)[-1] == ("s-1", "default")
    assert local.troubles(claude.layout) == []


def test_a_project_that_is_not_recorded_leaves_no_trace(player, brain, root):
    vote(brain, "vvv", project="other", lesson=JITTER)
    (root / "acquis.local.toml").write_text('only_projects = ["other"]\n')
    before = snapshot(root)
    assert JITTER in player.start()
    player.fix()
    assert player.stop() == ""
    assert snapshot(root) == before
    assert not (root / ".acquis/hooks/sessions").exists()


def test_no_prompt_command_or_output_is_kept(player, brain, root):
    teach(brain)
    player.start()
    player.prompt(f"zebra {PROBLEM}")
    player.run("curl -u zebra example.invalid", 1, "zebra")
    player.fix("deploy zebra")
    player.stop(last_assistant_message="zebra")
    assert not [
        path for path in root.rglob("*") if path.is_file() and b"zebra" in path.read_bytes()
    ]


def test_a_shell_leaves_the_session_when_it_ends_and_joins_it_when_it_resumes(claude):
    assert claude.caller is None
    claude.start()
    claude.send("SessionEnd")
    assert claude.caller is None
    claude.start("resume")
    assert claude.caller.project == "shop"


def test_a_background_command_counts_once_it_has_ended(claude):
    claude.run("make test")
    launch = {"tool_input": {"command": "make test"}, "tool_response": {"backgroundTaskId": "b"}}
    claude.tool("PostToolUse", "Bash", "bg", **launch)
    assert checks(claude, "make test") == {}
    claude.prompt("<task-notification>\n<tool-use-id>bg</tool-use-id>\n<status>failed</status>")
    assert checks(claude, "make test") == {"make test": False}


@pytest.mark.parametrize(
    ("event", "result"),
    [
        ("PostToolUse", {"tool_response": {"exitMeaning": "no_match"}}),
        ("PostToolUse", {"tool_response": {"interrupted": True}}),
        ("PostToolUseFailure", {"error": "Exit code 130", "is_interrupt": True}),
        ("PostToolUseFailure", {"error": "The shell could not start"}),
    ],
)
def test_claude_code_outcomes_that_are_unknown(claude, event, result):
    claude.tool(event, "Bash", tool_input={"command": "check"}, **result)
    assert checks(claude, "check") == {}


def test_codex_outcomes_come_from_the_transcript_however_late(root, shop):
    codex = Player(root, shop, "codex")
    codex.run("make lint")
    codex.tool(
        "PostToolUse", "Bash", "late", tool_input={"command": "make test"}, tool_response="ok"
    )
    assert checks(codex, "make test", "make lint") == {"make lint": True}
    codex.finish("late", "make test", 0)
    codex.finish("never-hooked", "make lint", 2)
    codex.meta()
    assert checks(codex, "make test", "make lint") == {
        "make test": True,
        "make lint": False,
    }


def test_a_command_that_timed_out_still_brings_its_lesson(claude, brain):
    claude.start()
    teach(brain)
    failure = {"tool_input": {"command": "pay"}, "error": f"Timed out\n{PROBLEM}"}
    assert JITTER in claude.tool("PostToolUseFailure", "Bash", **failure)


def test_a_stoppage_is_told_once_in_a_session(player, root):
    player.start()
    note_sync_stopped(player.layout, "Sync has stopped at a conflict.")
    told = {"systemMessage": "Acquis: Sync has stopped at a conflict."}
    assert player.send("Stop") == told
    assert player.send("Stop") == {}
    player.session = "s-2"
    assert player.send("SessionStart") == told
    (root / "acquis.local.toml").write_text("only_projects = [")
    player.session = "s-3"
    assert (
        "Recording has stopped: acquis.local.toml" in player.send("SessionStart")["systemMessage"]
    )


def test_a_kept_briefing_follows_every_file_that_it_is_made_from(claude, brain, root):
    teach(brain)
    assert "1 validation" in claude.start()
    teach(brain)
    assert "2 validations" in claude.start()
    replace_in(root / "agent-memory/default/shop/kpi.yml", "exponential", "EXPONENTIAL")
    assert "EXPONENTIAL" in claude.start()
    (root / "toolkit/lint.md").write_text("# Lint\n\nLint before a commit.\n")
    assert "Lint before" in claude.start()
    brain.withdraw("jitter")
    assert "jitter" not in claude.start()
    (root / "acquis.local.toml").write_text("budget = 1\n")
    assert claude.start() == ""


def test_a_journal_that_the_first_release_began_is_carried_on(claude, shop):
    ran = {"kind": "ran", "call": "c", "passed": False, **read_checks("make test")._asdict()}
    ran["task"] = str(ran.pop("work"))
    notes = [
        {"kind": "opened", "project": "shop", "cwd": str(shop)},
        {"kind": "named", "agent": "debug"},
        {"kind": "shown", "ids": ["jitter"]},
        {"kind": "reported", "news": ["learned jitter"]},
        {"kind": "told", "count": 1},
        ran,
    ]
    lines = "".join(json.dumps({"thread": "", **note}) + "\n" for note in notes)
    local.append(claude.layout, "sessions", "s-1.jsonl", lines)
    assert (claude.caller.agent, claude.caller.shown) == ("debug", {"jitter"})
    assert checks(claude, "make test") == {"make test": False}
    assert claude.run("make test") == ""
    assert checks(claude, "make test") == {"make test": True}


@pytest.mark.parametrize("outcome", ["partial", "rejected"])
def test_a_new_lesson_that_has_not_worked_is_not_said_to_be_learned(claude, brain, outcome):
    claude.start()
    claude.caller.reported(brain.close(report(outcome)))
    assert claude.send("Stop") == {"systemMessage": f"Acquis: recorded jitter as {outcome}."}
