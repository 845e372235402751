import gzip
import json
import os
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from learn.writing import Claude, Codex

from acquis import InvalidInput
from acquis.clients import transcripts
from acquis.session.core import events

REJECTED = "The user doesn't want to proceed with this tool use. The tool use was rejected."


def read(*written, warn=pytest.fail):
    paths = [str(it if isinstance(it, Path) else it.save()) for it in written]
    [session] = transcripts.named(paths, warn)
    return list(session.events())


def commands(happened):
    ended = (event for event in happened if isinstance(event, events.CommandEnded))
    return [(event.line, event.passed, event.output) for event in ended]


def typed(happened):
    return [event.text for event in happened if isinstance(event, events.Prompted)]


def unified(status, output):
    return f"Chunk ID: a1\nWall time: 1.0 seconds\n{status}\nOriginal token count: 2\nOutput:\n{output}"


def test_claude_code_tells_commands_reads_and_edits():
    session = Claude("/shop").says("Fix it").runs("make", "no rule", 2).runs("make all", "built")
    session.calls("Read", {"file_path": "/shop/a.py"}, "1\tx")
    session.calls("Edit", {"file_path": "/shop/a.py"}, "Updated.")
    session.calls("Edit", {"file_path": "/shop/b.py"}, "<tool_use_error>No.", is_error=True)
    session.calls("Grep", {"pattern": "x"}, "Exit code 1", is_error=True)
    happened = read(session)
    assert commands(happened) == [("make", False, "no rule"), ("make all", True, "built")]
    assert [(type(event), event.paths) for event in happened[4:]] == [
        (events.FileRead, ("/shop/a.py",)),
        (events.FileEdited, ("/shop/a.py",)),
    ]
    assert {event.cwd for event in happened} == {"/shop"}


@pytest.mark.parametrize("version", ["1.0.60", "2.1.200"])
@pytest.mark.parametrize(
    "result",
    [
        REJECTED,
        "<tool_use_error>Cancelled: parallel tool call Bash(make) errored</tool_use_error>",
        "Permission to use Bash has been denied.",
        "PreToolUse:Bash hook error: Acquis stopped this call: command not found",
        "[Request interrupted by user for tool use]",
    ],
)
def test_a_call_that_never_ran_is_no_command(version, result):
    session = Claude("/shop", version=version).calls(
        "Bash", {"command": "x"}, result, is_error=True
    )
    assert commands(read(session)) == []


@pytest.mark.parametrize(
    ("result", "fields"),
    [
        ("Exit code 137\n[Request interrupted by user for tool use]", {"is_error": True}),
        ("Exit code 143\nCommand timed out after 2m 0s", {"is_error": True}),
        ("", {"toolUseResult": {"returnCodeInterpretation": "No matches found"}}),
        ("Command running in background with ID: b1.", {}),
    ],
)
def test_an_outcome_in_doubt_is_unknown(result, fields):
    [(_, passed, _)] = commands(
        read(Claude("/s").calls("Bash", {"command": "x"}, result, **fields))
    )
    assert passed is None


def test_an_old_claude_code_gave_no_exit_code():
    session = Claude("/s", version="1.0.60").calls("Bash", {"command": "x"}, "no x", is_error=True)
    assert commands(read(session)) == [("x", False, "no x")]


def test_only_what_the_person_typed_is_a_prompt():
    session = Claude("/shop").says("one").says([{"type": "text", "text": "two"}])
    session.says("Stop hook feedback", isMeta=True).says("A summary", isCompactSummary=True)
    session.says("<local-command-stdout>Never</local-command-stdout>")
    session.says("<system-reminder>\nNever\n</system-reminder>\nthree")
    session.says("<command-name>/fix</command-name><command-args>four</command-args>")
    session.says("Never", origin={"kind": "peer"}).says("Implement the following plan:\nNever")
    session.says("Never", isSidechain=True)
    session.row("attachment", attachment={"type": "queued_command", "prompt": "five"})
    session.row("attachment", attachment={"type": "hook_additional_context", "content": ["Never"]})
    reason = " To tell you how to proceed, the user said:\nsix\n\nNote: The user's next message"
    session.calls("Edit", {"file_path": "a"}, REJECTED + reason, is_error=True)
    session.runs("cat log", REJECTED + reason, 1)
    assert typed(read(session)) == ["one", "two", "three", "four", "five", "six"]


def test_a_background_command_ends_with_a_notification():
    told = "<task-notification><tool-use-id>t1</tool-use-id><status>failed</status>"
    ended = read(Claude("/shop").says("Go").says(told))[-1]
    assert (type(ended), ended.call, ended.passed) == (events.BackgroundEnded, "t1", False)


def test_a_subagents_file_is_part_of_its_session():
    session = Claude("/shop").runs("first")
    session.subagent("a1", "debug").says("Never do that").runs("second").save()
    happened = read(session.runs("third"))
    ended = [it for it in happened if isinstance(it, events.CommandEnded)]
    assert [(it.line, it.thread, it.agent) for it in ended] == [
        ("first", "", ""),
        ("second", "a1", "debug"),
        ("third", "", ""),
    ]
    assert typed(happened) == []


def test_a_subagents_calls_may_be_nested_in_progress_rows():
    session = Claude("/shop").says("Go")
    nested = Claude("/shop").says("Dig").runs("one").runs("two", "no", 1).rows
    for number, row in enumerate(nested):
        data = {"type": "agent_progress", "agentId": "a1", "message": row}
        session.row("progress", data={**data, "normalizedMessages": nested[:number]})
    happened = read(session)
    assert commands(happened) == [("one", True, ""), ("two", False, "no")]
    assert (happened[-1].thread, typed(happened)) == ("a1", ["Go"])


def test_a_resumed_session_goes_by_its_own_id(tmp_path):
    resumed = Claude("/shop").says("Go").resumed().says("Go on")
    for path in (resumed.save(), resumed.save(tmp_path / "full.jsonl")):
        assert transcripts.named([str(path)], print)[0].session == resumed.session


def test_codex_tells_a_command_in_many_ways():
    session = Codex("/shop").says("Go").runs("one", "a", 1)
    session.calls("exec_command", {"cmd": "two"}, unified("Process exited with code 0", "b"))
    session.calls("shell_command", {"command": "three"}, "Exit code: 2\nWall time: 1 s\nOutput:\nc")
    as_json = json.dumps({"output": "d", "metadata": {"exit_code": 0}})
    session.calls("shell", {"command": ["bash", "-lc", "four"]}, as_json)
    denied = "failed in sandbox X with execution error: denied, exit code: 1, stdout: e, stderr: f"
    session.calls("shell", {"command": ["echo", "five 5"]}, denied)
    session.calls("exec_command", {"cmd": "refused"}, "exec_command failed: Rejected by user")
    session.calls("exec_command", {"cmd": "aborted"}, "aborted by user after 1.0s")
    assert commands(read(session)) == [
        ("one", False, "a"),
        ("two", True, "b"),
        ("three", False, "c"),
        ("four", True, "d"),
        ("echo 'five 5'", False, "ef"),
    ]


def test_a_command_that_codex_tells_twice_ends_once():
    session = Codex("/shop").runs("make", "a", call="c1")
    session.calls("exec_command", {"cmd": "make"}, unified("Process exited with code 0", "a"), "c1")
    assert commands(read(session)) == [("make", True, "a")]


@pytest.mark.parametrize(("keys", "passed"), [("", False), ("\x03", None)])
def test_an_exit_code_may_come_with_a_later_call(keys, passed):
    running = "Process running with session ID 7"
    session = Codex("/shop").calls("exec_command", {"cmd": "make"}, unified(running, "a"))
    session.calls("write_stdin", {"session_id": 7, "chars": keys}, unified(running, "b"))
    session.calls("write_stdin", {"session_id": 7}, unified("Process exited with code 1", "c"))
    assert commands(read(session)) == [("make", passed, "abc")]


def test_the_first_codex_wrote_bare_items(tmp_path):
    def message(text):
        return {
            "type": "message",
            "role": "user",
            "content": [{"type": "input_text", "text": text}],
        }

    session = Codex("")
    patch = ["apply_patch", "*** Begin Patch\n*** Add File: a.py\n+x\n*** End Patch"]
    session.calls("shell", {"command": patch}, '{"output": "", "metadata": {"exit_code": 0}}')
    session.rows = [
        {"id": "s1", "timestamp": "2025-08-01T10:00:00Z", "instructions": None},
        message("<environment_context>\nCurrent working directory: /shop\n</environment_context>"),
        message("Go"),
        *(row["payload"] for row in session.rows[1:]),
    ]
    started, prompted, edited = read(session)
    assert (started.cwd, prompted.text, edited.paths) == ("/shop", "Go", ("a.py",))


def test_codexs_subagents_join_their_session_and_are_not_the_person():
    session = Codex("/shop").says("Go")
    child = Codex("/shop", parent_thread_id=session.session, agent_role="debug").says("Never")
    grandchild = Codex("/shop", parent_thread_id=child.session, agent_role="worker").runs("make")
    happened = read(session, child, grandchild)
    assert typed(happened) == ["Go"]
    assert [(it.thread, it.agent) for it in happened if isinstance(it, events.Started)] == [
        ("", ""),
        (child.session, "debug"),
        (grandchild.session, ""),
    ]


def test_transcripts_are_found_where_the_clients_keep_them_oldest_first(tmp_path):
    first, second, third = Codex("/a"), Claude("/b").says("Go"), Codex("/c")
    second.save(), third.save()
    archived = Path.home() / ".codex/archived_sessions/rollout.jsonl.gz"
    archived.parent.mkdir()
    archived.write_bytes(gzip.compress(first.save(tmp_path / "plain").read_bytes()))
    assert [it.folder for it in transcripts.on_this_machine({}, print)] == ["/a", "/b", "/c"]

    Claude("/d").says("Go").save(tmp_path / "claude/projects/d/s.jsonl")
    Codex("/e").save(tmp_path / "codex/sessions/s.jsonl")
    moved = {"CLAUDE_CONFIG_DIR": str(tmp_path / "claude"), "CODEX_HOME": str(tmp_path / "codex")}
    assert [it.folder for it in transcripts.on_this_machine(moved, print)] == ["/d", "/e"]


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="it reads zstd")
def test_a_transcript_that_this_python_cannot_unpack_is_named():
    packed = Codex("/a").save().rename(Path.home() / ".codex/sessions/a.jsonl.zst")
    warnings = []
    assert transcripts.on_this_machine({}, warnings.append) == []
    assert warnings[0].startswith(f"{packed} is compressed")


@pytest.mark.parametrize("client", [Claude, Codex])
def test_a_damaged_row_is_skipped(client):
    path = client("/shop").says("Go").runs("one").runs("two").save()
    rows = path.read_bytes().splitlines()
    rows[2] = rows[2][:-9]
    path.write_bytes(b"\xef\xbb\xbf" + b"\r\n".join([*rows, b"", b"\xff\0", b"[1]"]))
    warnings = []
    assert commands(read(path, warn=warnings.append)) == [("two", True, "")]
    assert warnings == [f"{path}: 1 damaged row was skipped."]


def test_what_is_no_transcript_is_refused(tmp_path):
    (tmp_path / "notes.jsonl").write_text('{"id": "a", "message": "b"}\n')
    os.mkfifo(tmp_path / "pipe.jsonl")
    for name in ("notes.jsonl", "pipe.jsonl", "."):
        with pytest.raises(InvalidInput, match="holds no transcript of claude-code or codex"):
            transcripts.named([str(tmp_path / name)], print)
    with pytest.raises(InvalidInput, match="does not exist"):
        transcripts.named([str(tmp_path / "gone")], print)


def _fields(value):
    """Each container inside a row, with each of its keys."""
    for key in range(len(value)) if isinstance(value, list) else value:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _fields(value[key])


@given(
    client=st.sampled_from([Claude, Codex]),
    position=st.integers(0, 999),
    odd=st.sampled_from(
        [None, 7, "", "\0", [], [None], {}, {"type": []}, "0001-01-01T00:00+09:00"]
    ),
)
def test_an_odd_field_costs_no_more_than_its_row(client, position, odd):
    session = client("/shop").says("Go").says("Go on").runs("one", "no", 1)
    session.calls("exec_command", {"cmd": "x"}, unified("Process exited with code 0", ""))
    fields = list(_fields(session.rows[1:]))
    container, key = fields[position % len(fields)]
    container[key] = odd
    assert commands(read(session.runs("last")))[-1] == ("last", True, "")
