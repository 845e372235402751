"""What the hook makes of the plugin's steps. The plugin itself is run by `make test-clients`."""

import json
import os
from unittest import mock

import pytest
from support import git

from acquis.clients.adapter import Payload
from acquis.clients.callers import McpCallers, in_shell
from acquis.clients.opencode import ADAPTER, STEPS, as_typed
from acquis.hooks import answer
from acquis.layout import Layout
from acquis.session import chores, local


@pytest.fixture
def shop(tmp_path):
    git(tmp_path, "init", "shop")
    return tmp_path / "shop"


@pytest.fixture
def send(root, shop):
    def send(step, **fields):
        sent = {"step": step, "session": "ses_1", "cwd": str(shop), "agent": "build", **fields}
        with mock.patch.object(chores, "start"):
            return answer(Layout(root), ADAPTER, json.dumps(sent).encode())

    send("start")
    return send


def in_its_shell(root, thread=""):
    return in_shell(Layout(root), {"ACQUIS_OPENCODE_CALLER": f"ses_1/{thread}"})


@pytest.mark.parametrize(("code", "passed"), [(0, True), (2, False), (None, None), ("0", None)])
def test_only_an_exit_code_settles_a_check(send, root, code, passed):
    send("after-tool", tool="bash", args={"command": "make test"}, exit=code, output="(no output)")
    assert in_its_shell(root).checks.get("make test") is passed


def test_a_command_is_judged_in_its_workdir(send, brain, tmp_path):
    git(tmp_path, "init", "my blog")
    brain.remember("Use mkdir.", project=brain.project(tmp_path / "my blog"), avoid=["touch"])
    line = "true & touch it"
    assert send("before-tool", tool="bash", args={"command": line}) == {}
    reply = send("before-tool", tool="bash", args={"command": line, "workdir": "../my blog"})
    assert "Use mkdir." in reply["denial"]


@pytest.mark.parametrize(
    ("tool", "args"),
    [
        ("edit", {"filePath": "a.gen"}),
        ("write", {"filePath": "a.gen"}),
        ("apply_patch", {"patchText": "*** Update File: a.py\n*** Move to: a.gen\n"}),
    ],
)
def test_every_edit_tool_is_guarded(send, brain, tool, args):
    brain.remember("It is generated.", project="shop", avoid_paths=["*.gen"])
    assert "It is generated." in send("before-tool", tool=tool, args=args)["denial"]


def test_only_an_agent_that_a_person_defined_has_its_own_memory(send, root):
    send("start", thread="ses_2", agent="general")
    send("start", thread="ses_3", agent="Debug")
    agents = [in_its_shell(root, thread).agent for thread in ("", "ses_2", "ses_3")]
    assert agents == ["default", "default", "debug"]


@pytest.mark.parametrize("thread", ["", "ses_2"])
def test_a_conversation_that_is_taken_up_again_gets_its_whole_briefing(send, brain, thread):
    brain.remember("Use mkdir.", project="shop")
    for _ in range(2):
        assert "Use mkdir." in send("start", thread=thread)["context"]
        send("end")


def test_a_mentioned_spec_names_the_agent(send, root):
    (spec := root / "agents/vps.md").write_text("You run servers.\n")
    send("prompt", text="Be that", files=[f"{spec.as_uri()}?start=1"])
    assert in_its_shell(root).agent == "vps"


def test_the_server_believes_the_caller_only_where_the_plugin_names_it(send, root, shop):
    callers, said = McpCallers(Layout(root), str(shop)), {"acquis_caller": "ses_1/"}
    environ = {"ACQUIS_OPENCODE_PLUGIN": "1", "CLAUDE_CODE_SESSION_ID": "the one that started it"}
    assert callers.identify({}, environ, "recall", said).session == "ses_1"
    assert callers.identify({}, {}, "recall", said).session != "ses_1"


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ('"> never say \\"pip\\""', '> never say "pip"'),
        ('"uv" and not "pip"', '"uv" and not "pip"'),
        ('"', '"'),
        ("", ""),
    ],
)
def test_the_quotation_marks_of_opencode_run_are_not_the_persons(sent, typed):
    assert as_typed(sent) == typed


@pytest.mark.parametrize("odd", [None, 7, [7], {"command": 1}, "\ud800", "a\0b"])
def test_odd_fields_are_survived(send, root, odd):
    fields = dict.fromkeys(("text", "files", "args", "exit", "output", "agent"), odd)
    for step in STEPS:
        assert send(step, tool="bash", **fields) == {}
    assert local.troubles(Layout(root)) == []


def test_it_loads_one_file_of_the_persons_and_one_name_of_the_checkouts(shop, scratch_home):
    def loaded(**environ):
        return sorted(ADAPTER.loaded(Payload({"cwd": str(shop / "api")}), environ))

    def write(path):
        os.makedirs(path.parent, exist_ok=True)
        path.write_text(f"{path.parent.name}/{path.name}")

    for path in (shop / "api/CLAUDE.md", scratch_home / ".claude/CLAUDE.md", shop / "CONTEXT.md"):
        write(path)
    write(shop.parent / "AGENTS.md")
    assert loaded() == [".claude/CLAUDE.md", "api/CLAUDE.md"]
    assert loaded(OPENCODE_DISABLE_CLAUDE_CODE="1") == ["shop/CONTEXT.md"]
    for folder in (shop, shop / "api", scratch_home / ".config/opencode"):
        write(folder / "AGENTS.md")
    assert loaded() == ["api/AGENTS.md", "opencode/AGENTS.md", "shop/AGENTS.md"]
    assert loaded(OPENCODE_DISABLE_PROJECT_CONFIG="1") == ["opencode/AGENTS.md"]
