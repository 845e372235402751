"""Their transcripts, in the shapes that the real clients write."""

import json
import os

import pytest
from learn.test_transcripts import commands, typed

from acquis.clients import transcripts
from acquis.session.core import events

WHEN = "2026-12-25T14:58:49.594Z"
FAILED = "Output: no rule\nExit Code: 2\nProcess Group PGID: 4"


def write(path, *rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps({"timestamp": WHEN, **row}) + "\n" for row in rows))


def found():
    [session] = transcripts.on_this_machine(os.environ, pytest.fail)
    return session, list(session.events())


def header(session, kind="main"):
    return {"sessionId": session, "projectHash": "3e07", "startTime": WHEN, "kind": kind}


def says(text, kind="user"):
    return {"id": text, "type": kind, "content": text if kind == "warning" else [{"text": text}]}


def call(name, told, status="success", more=None, **args):
    result = [{"functionResponse": {"name": name, "response": {"output": told}}}]
    done = {"id": str(args), "name": name, "args": args, "status": status, "result": result}
    return {"id": "m", "type": "gemini", "toolCalls": [done | (more or {})]}


def run(line, told, status="success"):
    wrapped = f"<untrusted_context>\n{told}\n</untrusted_context>"
    return call("run_shell_command", wrapped, status, command=line)


@pytest.fixture
def chats(tmp_path, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI_HOME", str(tmp_path / "[g]"))
    (project := tmp_path / "[g]/.gemini/tmp/shop").mkdir(parents=True)
    (project / ".project_root").write_text("/code/shop")
    return project / "chats"


def test_gemini_writes_a_message_again_and_it_counts_once(chats):
    rows = [
        says("<session_context>\nThis is the Gemini CLI.\n</session_context>"),
        says("<hook_context>Always lint.</hook_context>\n\nFix it"),
        run("make", FAILED),
        run("make", FAILED),
        {"$set": {"messages": [says("Fix it"), run("make", FAILED)]}},
        run("rm x", "Tool execution blocked", "error"),
        run("make all", "Command moved to background (PID: 7). Output hidden."),
        call("list_background_processes", "- [PID 7] EXITED: `make all` (Exit Code: 0)"),
        call("replace", "Done", file_path="a.py"),
        says("Agent execution blocked: Always use yarn.", "warning"),
        says("Always use yarn."),
        says("Thanks"),
    ]
    write(chats / "session-1-s1.jsonl", header("s1"), *rows)
    write(chats / "session-0-s1.jsonl", header("s1"), *rows[:3])  # a copy from before a resume
    session, happened = found()
    assert (session.session, session.folder) == ("s1", "/code/shop")
    assert commands(happened) == [("make", False, "no rule"), ("make all", None, "")]
    assert typed(happened) == ["Fix it", "Thanks"]
    assert [it.passed for it in happened if isinstance(it, events.BackgroundEnded)] == [True]
    assert [it.paths for it in happened if isinstance(it, events.FileEdited)] == [("a.py",)]


def test_a_gemini_subagent_has_a_file_of_its_own(chats):
    invoked = call("invoke_agent", "Dug.", more={"agentId": "t1"}, agent_name="debug")
    write(chats / "session-1-s1.jsonl", header("s1"), invoked)
    write(chats / "s1/t1.jsonl", header("t1", "subagent"), says("Dig"), run("make", FAILED))
    _, happened = found()
    assert typed(happened) == []
    assert (happened[-1].line, happened[-1].thread, happened[-1].agent) == ("make", "t1", "debug")


def test_copilot_tells_commands_edits_and_the_persons_words(tmp_path, monkeypatch):
    def row(kind, thread=None, **data):
        return {"type": kind, "data": data} | ({"agentId": thread} if thread else {})

    def tool(name, told, thread=None, success=True, **arguments):
        call = {"toolCallId": str(arguments)}
        yield row("tool.execution_start", thread, toolName=name, arguments=arguments, **call)
        yield row(
            "tool.execution_complete", thread, success=success, result={"content": told}, **call
        )

    ended = 'Shell command "x" (shellId: 1) has exited with exit code 4.'
    monkeypatch.setenv("COPILOT_HOME", str(tmp_path))
    write(
        tmp_path / "session-state/s1/events.jsonl",
        row("session.start", sessionId="s1", context={"cwd": "/code/shop"}),
        row("user.message", content="Fix it", transformedContent="Always lint.\n\nFix it"),
        *tool("bash", "no rule\n<shellId: 0 completed with exit code 2>", command="make"),
        *tool("bash", "Denied by preToolUse hook", success=False, command="rm x"),
        *tool("bash", "<command started in background with shellId: 1>", command="make all"),
        row(
            "system.notification", content=f"<system_notification>\n{ended}\n</system_notification>"
        ),
        row("hook.end", output={"decision": "block", "reason": "Always use yarn."}),
        row("user.message", content="Always use yarn."),
        row("user.message", content="Keep going.", isAutopilotContinuation=True),
        row("subagent.started", "t1", agentName="debug"),
        row("user.message", "t1", content="Dig", source="agent-s1"),
        *tool("edit", "Updated.", "t1", path="a.py"),
    )
    session, happened = found()
    assert (session.session, session.folder) == ("s1", "/code/shop")
    assert commands(happened) == [("make", False, "no rule"), ("make all", None, "")]
    assert typed(happened) == ["Fix it"]
    assert [it.passed for it in happened if isinstance(it, events.BackgroundEnded)] == [False]
    assert (happened[-1].paths, happened[-1].agent) == (("a.py",), "debug")
