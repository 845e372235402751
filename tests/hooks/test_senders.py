"""One client runs another's hook lines, or is started from another's shell."""

import json

import pytest
from hooks.other_players import CopilotPlayer, GeminiPlayer
from support import vote

from acquis import clients
from acquis.clients.callers import McpCallers, in_shell
from acquis.hooks import answer
from acquis.session import local


def by_line(line, player, event):
    return answer(player.layout, clients.adapter_for(line), event.encode())


@pytest.fixture
def copilot(root, shop, monkeypatch):
    monkeypatch.setenv("COPILOT_CLI", "1")
    player = CopilotPlayer(root, shop)
    player.start()
    return player


@pytest.mark.parametrize("lines", [("claude-code", "copilot"), ("copilot", "claude-code")])
def test_of_two_lines_the_first_answers_in_copilots_form(copilot, brain, lines, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "the one that started it")
    brain.remember("Use uv.", project="shop", avoid=["pip install"])
    event = copilot.event("PreToolUse", tool_name="Bash", tool_input={"command": "pip install x"})
    first, second = (by_line(line, copilot, event) for line in lines)
    assert (first["permissionDecision"], second) == ("deny", {})
    assert local.last_fired(copilot.layout, "claude-code", "PreToolUse") is None


def test_two_calls_with_one_stamp_are_both_judged(copilot, root):
    forged = {"path": f"{root}/agent-memory/x.md"}
    event = copilot.event("PreToolUse", tool_name="Write", tool_input=forged)
    assert [by_line("copilot", copilot, event)["permissionDecision"] for _ in "ab"] == ["deny"] * 2


def test_gemini_is_answered_by_a_line_that_it_copied_from_claude_code(
    root, shop, brain, monkeypatch
):
    brain.remember("Use uv.", project="shop", avoid=["pip install"])
    gemini = GeminiPlayer(root, shop)
    gemini.start()
    monkeypatch.setenv("GEMINI_SESSION_ID", gemini.session)
    call = {"tool_name": "run_shell_command", "tool_input": {"command": "pip install x"}}
    assert by_line("claude-code", gemini, gemini.event("BeforeTool", **call))["decision"] == "deny"


@pytest.mark.parametrize("line", ["claude-code", "copilot"])
def test_vs_codes_agent_is_not_followed_even_if_copilot_started_it(copilot, line):
    fields = {"session_id": "vs", "transcript_path": "/storage/transcripts/vs.jsonl"}
    assert by_line(line, copilot, copilot.event("SessionStart", **fields)) == {}
    assert local.names(copilot.layout, "sessions") == [f"{copilot.session}.jsonl"]


def test_claude_code_in_copilots_shell_is_claude_code(copilot, claude, brain, monkeypatch):
    vote(brain, "vvv")
    assert "jitter" in claude.start()
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", claude.session)
    assert "jitter" in json.dumps(
        claude.send("SessionStart", timestamp="new")["hookSpecificOutput"]
    )

    both = copilot.environment | claude.environment
    assert in_shell(claude.layout, both).session == claude.session
    callers = McpCallers(claude.layout, str(claude.cwd))
    assert callers.identify(claude.meta(), both).session == claude.session


def test_gemini_in_claude_codes_shell_never_joins_that_session(claude, root, shop):
    claude.start()
    gemini = GeminiPlayer(root, shop)
    both = gemini.environment | claude.environment
    callers = McpCallers(claude.layout, str(shop))
    assert callers.identify({}, both).session != claude.session  # it has no hooks yet
    gemini.start()
    assert callers.identify({}, both).session == gemini.session
    assert in_shell(claude.layout, both).session == gemini.session
