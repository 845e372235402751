"""The two clients that name no tool call, and tell an exit status only in a text."""

import json
import os
import subprocess
import sys
import time

import pytest
from hooks.other_players import CopilotPlayer, GeminiPlayer
from support import acquis, vote

from acquis.clients import processes
from acquis.clients.callers import in_shell
from acquis.clients.copilot import stops
from acquis.session import local

WISH = "Always use uv here, never pip."


@pytest.fixture
def gemini(root, shop):
    return GeminiPlayer(root, shop)


@pytest.fixture
def copilot(root, shop):
    return CopilotPlayer(root, shop)


@pytest.fixture(params=["gemini", "copilot"])
def either(request):
    return request.getfixturevalue(request.param)


def test_a_session_is_briefed_checked_and_asked(either, brain):
    vote(brain, "vvv")
    assert "jitter" in either.start()
    either.run("make test", 2, "1 failed")
    assert either.caller.checks["make test"] is False
    either.run("make test")
    assert either.calls("report", {"b": [1.5], "a": "é"}).checks["make test"] is True
    assert f"({either.prefix}report)" in either.stop()
    assert local.troubles(either.layout) == []


def test_a_resumed_conversation_is_briefed_again_as_the_client_has_dropped_that(either, brain):
    vote(brain, "vvv")
    either.start()
    assert "jitter" in either.start("resume")


def test_commands_and_edits_are_denied_in_the_clients_own_form(either, brain, root):
    brain.remember("Use uv.", project="shop", avoid=["pip install"])
    either.start()
    key = "decision" if either.client == "gemini" else "permissionDecision"
    assert either.before("pip install x")[key] == "deny"
    assert either.before_edit(root / "agent-memory/x.md")[key] == "deny"
    assert either.before("uv add x") == either.before_edit("a.py") == {}


@pytest.mark.parametrize("odd", [None, 7, [], {"command": 1}, "../../x", "\ud800", "a\0b"])
def test_odd_fields_are_survived(either, odd):
    either.start()
    names = ("prompt", "tool_input", "tool_response", "tool_result", "message", "parent_agent_id")
    hooks = ("BeforeAgent", "BeforeTool", "AfterTool", "PreToolUse", "PostToolUse", "Notification")
    for hook in hooks:
        for tool in ("run_shell_command", "invoke_agent", "Bash", "Edit", "read_bash"):
            assert either.send(hook, tool_name=tool, **dict.fromkeys(names, odd)) == {}


def test_the_server_and_the_shell_follow_the_process_to_its_next_session(either, root, shop):
    either.start()
    after_clear = type(either)(root, shop, "next")
    either.send("SessionEnd")
    after_clear.start()
    assert in_shell(either.layout, either.environment).session == "next"
    assert after_clear.calls("context", {}).session == "next"


def test_two_geminis_in_one_folder_are_told_apart(gemini, root):
    script = """
import subprocess, sys
root, event = sys.argv[1:]
subprocess.run([sys.executable, "-m", "acquis", "hook", "gemini", "--brain", root], input=event.encode())
"""
    gemini.start()
    other = gemini.event("BeforeAgent", session_id="other", prompt="Go")
    subprocess.run([sys.executable, "-c", script, root, other], check=True)
    assert len(local.names(gemini.layout, "sessions")) == 2
    assert gemini.caller.session == gemini.session


def test_a_project_that_is_switched_off_silences_the_server_too(either, root):
    (root / "acquis.local.toml").write_text('switched_off = ["shop"]\n')
    either.start()
    (root / "acquis.local.toml").unlink()
    assert either.calls("recall", {"query": "x"}).silenced
    assert either.caller.silenced


def test_psutil_finds_the_same_processes_where_there_is_no_proc(monkeypatch):
    def seen():
        return [it.pid for it in processes.ancestors()][:2], processes._command(os.getpid())[:1]

    expected = seen()
    monkeypatch.setattr(processes, "_HAS_PROC", False)
    assert seen() == expected
    assert expected[0][0] == os.getppid()


@pytest.mark.parametrize(
    ("told", "shown", "passed"),
    [
        ("Output: Exit Code: 0\nExit Code: 1\nProcess Group PGID: 4", "Exit Code: 0", False),
        ("Output: ok\nExit Code: 1\nProcess Group PGID: 4", "ok\nExit Code: 1", True),
        ("Output: (empty)\nExit Code: 2\nBackground PIDs: 5\nProcess Group PGID: 4", "", False),
        ("Output: (empty)\nSignal: 9\nProcess Group PGID: 4", "", None),
        ("Output: a model's summary of it", "1 failed", None),
        ("Command was automatically cancelled because it exceeded the timeout", "", None),
        ("Command was cancelled by user before it could complete.", "", None),
        ("Command injection detected: command substitution syntax", "", None),
    ],
)
def test_geminis_exit_status(gemini, told, shown, passed):
    gemini.start()
    gemini.ends("make test", told, shown)
    assert gemini.caller.checks.get("make test") is passed


@pytest.mark.parametrize(
    ("told", "passed"),
    [
        (
            "<shellId: 0 completed with exit code 0>\n<shellId: 0 completed with exit code 10>",
            False,
        ),
        ("ok\n<exited with exit code 0>", True),
        ("<shellId: 0 completed with exit code 0>\nand more", None),
        ("<command started in detached background with shellId: 0>", None),
        ("", None),
    ],
)
def test_copilots_exit_status(copilot, told, passed):
    copilot.start()
    copilot.ends("make test", told)
    assert copilot.caller.checks.get("make test") is passed


def test_gemini_tells_a_background_commands_end_in_a_listing(gemini):
    gemini.start()
    gemini.ends("make a", "Command moved to background (PID: 7). Output hidden.")
    gemini.ends("make b", "Command is running in background. PID: 8. Initial output:\n")
    listing = "- [PID 7] RUNNING: `make a`\n- [PID 8] EXITED: `make b` (Exit Code: 4)"
    response = {"llmContent": listing}
    gemini.send("AfterTool", tool_name="list_background_processes", tool_response=response)
    assert [gemini.caller.checks.get(it) for it in ("make a", "make b")] == [None, False]


def test_a_shell_id_that_copilot_uses_again_is_another_command(copilot):
    copilot.start()
    copilot.ends("make test", "<command started in background with shellId: bg>")
    copilot.send(
        "Notification", message='Shell command "x" (shellId: bg) has completed successfully.'
    )
    assert copilot.caller.checks["make test"] is True
    copilot.ends(
        "make test", "so far\n<command with shellId: bg is still running after 30 seconds.>"
    )
    assert "make test" not in copilot.caller.checks
    ended = 'Shell command "x" (shellId: bg) has exited with exit code 4.'
    copilot.prompt(f"<system_notification>\n{ended}\n</system_notification>")
    assert copilot.caller.checks["make test"] is False
    assert copilot.caller.typed == []


def test_gemini_judges_a_command_in_the_folder_that_it_is_given(gemini, root):
    gemini.start()
    assert gemini.before("echo x > kpi.yml") == {}
    assert gemini.before("echo x > kpi.yml", dir_path=f"{root}/agent-memory")["decision"] == "deny"


def test_gemini_gets_a_lesson_for_a_call_with_its_result(gemini, brain):
    vote(brain, "v", agent="default", avoid=["make all"])
    gemini.start()
    assert gemini.before("make all") == {}
    assert "jitter" in gemini.run("make all")
    assert gemini.run("ls") == ""


def test_only_what_was_typed_in_gemini_is_the_persons(gemini):
    gemini.start()
    named = "--- Content from referenced files ---"
    assert (
        gemini.prompt(f"<hook_context>{WISH}</hook_context>\n\nRead @a.md\n{named}\n{WISH}") == ""
    )
    rows = [{"type": "gemini"}, {"type": "warning", "content": f"Agent execution blocked: {WISH}"}]
    gemini.transcript.write_text("\n".join(map(json.dumps, rows)))
    assert gemini.prompt(WISH) == ""
    gemini.transcript.write_text("\n".join(map(json.dumps, reversed(rows))))
    assert "mcp_acquis_remember" in gemini.prompt(WISH)


def test_only_what_was_typed_in_copilot_is_the_persons(copilot, tmp_path, monkeypatch):
    monkeypatch.setenv("COPILOT_HOME", str(tmp_path))
    copilot.start()
    assert copilot.subagent("explore")[0].prompt(WISH) == ""
    (folder := tmp_path / "session-state" / copilot.session).mkdir(parents=True)
    row = {"type": "hook.end", "data": {"output": {"decision": "block", "reason": WISH}}}
    (folder / "events.jsonl").write_text(json.dumps(row))
    assert copilot.prompt(WISH) == ""
    assert "acquis-remember" in copilot.prompt("Always use yarn here, never npm.")


def test_a_gemini_subagent_is_known_while_it_alone_is_at_work(gemini, brain, shop):
    vote(brain, "v", agent="debug")
    (shop / ".gemini/agents").mkdir(parents=True)
    (shop / ".gemini/agents/debug.md").write_text("---\nname: debug\n---\n")
    gemini.start()
    gemini.delegate("debug", is_allowed=False)
    assert gemini.calls("context", {}).agent == "default"
    gemini.stop()

    assert "jitter" in gemini.delegate("debug")["prompt"]
    assert gemini.calls("context", {}).agent == "debug"
    gemini.delegate("other")
    assert gemini.calls("context", {}).agent == "default"
    gemini.delegate("other", "AfterTool")
    assert gemini.calls("context", {}).agent == "debug"
    gemini.delegate("debug", "AfterTool")
    assert gemini.calls("context", {}).agent == "default"


def test_a_remote_agent_is_sent_no_briefing(gemini, brain, shop):
    vote(brain, "vvv")
    (shop / ".gemini/agents").mkdir(parents=True)
    (shop / ".gemini/agents/far.md").write_text("---\nkind: remote\nagent_card_url: x\n---\n")
    gemini.start()
    assert gemini.delegate("far")["prompt"] == gemini.delegate("unknown")["prompt"] == "Dig"
    assert "jitter" in gemini.delegate("generalist")["prompt"]


def test_copilots_subagents_at_any_depth_are_threads_of_one_session(copilot, brain):
    vote(brain, "v", agent="debug")
    copilot.start()
    debug, told = copilot.subagent("general-purpose")[0].subagent("debug")
    assert "jitter" in told
    caller = debug.calls("context", {})
    assert (caller.session, caller.agent) == (copilot.session, "debug")
    debug.fix()
    assert debug.hears("Stop") == ""
    assert "asking once" in debug.stop()


def test_copilot_is_briefed_again_with_its_first_call_after_compaction(copilot, brain):
    vote(brain, "vvv")
    copilot.start()
    assert copilot.send("PreCompact") == {}
    assert "jitter" in copilot.before("ls")["additionalContext"]
    assert copilot.before("ls") == {}


def test_copilot_shows_the_person_a_line_of_progress(copilot, brain, root):
    brain.remember("Use uv.", project="shop", avoid=["pip install"])
    copilot.start()
    event = copilot.event("PreToolUse", tool_name="Bash", tool_input={"command": "pip install x"})
    printed = acquis("hook", "copilot", "--brain", root, input=event).stdout
    notice, answer = map(json.loads, printed.splitlines())
    assert (notice["type"], answer["permissionDecision"]) == ("progress", "deny")


@pytest.mark.parametrize(
    ("path", "old", "is_denied"),
    [
        ("gen/a.py", "old", True),
        ("a.py", "old", True),
        ("@en/a.py", "old", True),
        ("a.py", "", False),  # a new file, where the path says
        ("b.py", "old", False),  # which is also at the root
        ("@src/gen/new.py", "", True),
        ("@/src/gen/new.py", "", True),
        ("@lib/../src/gen/new.py", "", True),
        ("@types/new.py", "", False),
        ("src/g%65n/new.py", "", True),
        ("~/../src/gen/new.py", "", True),
    ],
)
def test_an_edit_is_judged_by_the_file_that_gemini_would_change(
    gemini, brain, shop, path, old, is_denied
):
    for file in ("src/gen/a.py", "src/gen/b.py", "b.py", "@types/c.py"):
        (shop / file).parent.mkdir(parents=True, exist_ok=True)
        (shop / file).touch()
    brain.remember("Leave it.", project="shop", avoid_paths=["src/gen/", "types/"], block=True)
    gemini.start()
    given = {"file_path": path, "old_string": old}
    assert bool(gemini.send("BeforeTool", tool_name="replace", tool_input=given)) is is_denied


@pytest.mark.parametrize("path", ["kpi.yml", "@agent-memory/debug/shop/kpi.yml"])
def test_the_brains_files_are_guarded_however_gemini_names_them(root, brain, path):
    vote(brain, "v")
    (gemini := GeminiPlayer(root, root)).start()
    given = {"file_path": path, "old_string": "1"}
    assert gemini.send("BeforeTool", tool_name="replace", tool_input=given)["decision"] == "deny"


@pytest.fixture
def taught(copilot, brain):
    copilot.start()
    vote(brain, "v", agent="default", lesson="When the payment API answers 429, add jitter.")
    return copilot


@pytest.mark.parametrize(
    ("name", "is_read"), [("1-copilot-tool-output-15-5b95.txt", True), ("diary.txt", False)]
)
def test_copilots_long_output_is_read_where_it_saved_it(taught, tmp_path, name, is_read):
    lines = "".join(f"{number}\n" for number in range(6000))
    (saved := tmp_path / name).write_text(f"{lines}The payment API answers 429\n")
    told = (
        f"Output too large to read at once (28.2 KB). Saved to: {saved}\n"
        f"Consider using tools like grep.\n\nPreview (first 500 chars):\n{lines[:500]}"
    )
    assert ("jitter" in taught.run("sh big.sh", 1, told)) is is_read
    assert taught.caller.checks["sh big.sh"] is False


@pytest.mark.parametrize("is_notified_first", [False, True])
def test_a_look_at_a_failed_background_command_brings_its_lesson(taught, is_notified_first):
    taught.ends("make test", "<command started in background with shellId: z>")
    if is_notified_first:
        ended = 'Shell command "x" (shellId: z) has exited with exit code 1.'
        taught.send("Notification", message=ended)
    output = "sh: 1: pay: not found\nThe payment API answers 429"
    result = {"text_result_for_llm": f"{output}\n<shellId: z completed with exit code 1>"}
    look = {"tool_name": "read_bash", "tool_input": {"shellId": "z"}, "tool_result": result}
    assert "jitter" in taught.hears("PostToolUse", **look)
    assert taught.caller.checks["make test"] is False
    taught.run("make test")
    taught.hears("PostToolUse", **look)
    assert taught.caller.checks["make test"] is True
    taught.send("SessionEnd")
    assert local.troubles(taught.layout) == []


@pytest.mark.parametrize("is_begun", [True, False])
def test_copilots_transcript_is_awaited_before_a_prompt_is_taken_for_the_persons(
    tmp_path, monkeypatch, is_begun
):
    transcript = tmp_path / "events.jsonl"
    if is_begun:
        transcript.touch()
    output = {"decision": "block", "reason": "Always use yarn here."}
    row = {
        "type": "hook.end",
        "timestamp": stops.stamp(10.3),
        "data": {"hookType": "agentStop", "output": output},
    }
    monkeypatch.setattr(time, "sleep", lambda _: transcript.write_text(json.dumps(row)))
    assert stops.is_a_hooks_reason("Always use yarn here.", str(transcript), stops.stamp(10.2))
    assert not stops.is_a_hooks_reason("Always use uv here.", str(transcript), stops.stamp(10.2))


@pytest.mark.parametrize(("seconds_ago", "is_a_reason"), [(0, True), (60, False)])
def test_without_a_transcript_only_a_later_prompt_is_the_persons(
    tmp_path, monkeypatch, seconds_ago, is_a_reason
):
    monkeypatch.setattr(stops, "_PATIENCE", 0)
    monkeypatch.setattr(time, "time", lambda: 100.0)
    stop = stops.stamp(100 - seconds_ago)
    assert stops.is_a_hooks_reason("Use yarn.", str(tmp_path / "events.jsonl"), stop) == is_a_reason
