"""The hook as a client runs it: whatever happens, it exits 0 and prints nothing but its answer."""

import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hooks.player import eventually
from support import acquis, git, vote

from acquis import clients
from acquis.hooks import answer
from acquis.session import local


@pytest.mark.parametrize(
    ("arguments", "sent", "trouble"),
    [
        (["codex"], "", "JSON object"),
        (["codex"], "[1]", "JSON object"),
        (["codex"], "[" * 100_000, "RecursionError"),
        (["vim", "--what"], "{}", "needs a client"),
    ],
    ids=["empty", "a list", "too deep", "unknown client"],
)
def test_bad_input_is_logged_for_doctor(claude, root, arguments, sent, trouble):
    assert acquis("hook", *arguments, "--brain", root, input=sent).stdout == ""
    assert trouble in local.troubles(claude.layout)[0]


@pytest.mark.parametrize("odd", [None, 7, [], {"command": 1}, "../../x", "\ud800", "a\0b"])
def test_odd_fields_are_survived(player, root, odd):
    player.start()
    for name in ("UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"):
        fields = dict.fromkeys(("prompt", "tool_input", "tool_response", "session_id"), odd)
        assert player.send(name, tool_name="Bash", **fields) == {}
    assert {path.name for path in root.parent.iterdir()} == {"brain", "shop"}


def test_a_brain_in_the_repository_is_never_adopted(claude, brain, root, scratch_home):
    vote(brain, "vvv")
    done = acquis("hook", "claude-code", input=claude.event("SessionStart"), cwd=root)
    assert done.stdout == ""
    assert not (scratch_home / ".local").exists()


def test_cursor_is_not_answered(claude, brain):
    vote(brain, "vvv")
    assert claude.send("SessionStart", cursor_version="2.0") == {}


def test_broken_settings_stop_the_recording_and_not_the_briefing(claude, brain, root):
    vote(brain, "vvv")
    (root / "acquis.local.toml").write_text("only_projects = [")
    assert "jitter" in claude.start()
    assert "acquis.local.toml" in local.troubles(claude.layout)[0]
    assert not (root / ".acquis/hooks/sessions").exists()


@pytest.mark.parametrize("hook", ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse"])
def test_a_hook_imports_nothing_heavy(player, brain, root, shop, hook):
    git(shop, "init")
    vote(brain, "v", agent="default")
    brain.remember("Use uv.", project="shop", avoid=["pip install"])
    player.start()
    time.sleep(0.2)  # what is made from a file that has only just changed is not kept
    assert eventually(lambda: player.before("ls") == {} and local.names(player.layout, "guards"))
    script = "import sys; from acquis.hooks import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", script, player.client, "--brain", root]
    call = {"tool_name": "Bash", "tool_input": {"command": f"cd {shop} && make"}}
    event = player.event(hook, prompt="rename the button", **call)
    done = subprocess.run(command, input=event, capture_output=True, text=True, check=True)
    loaded = set(done.stdout.split())
    heavy = {"click", "yaml", "dataclasses", "logging", "subprocess", "acquis.brain"}
    assert loaded & {*heavy, "acquis.safety", "acquis.clients.setup"} == set()
    assert ("sqlite3" in loaded) is not hook.endswith("ToolUse")
    assert "typing" not in loaded or sys.version_info >= (3, 14)
    assert local.troubles(player.layout) == []


def test_parallel_hooks_lose_no_note(claude):
    def run(number):
        call = {"tool_name": "Bash", "tool_input": {"command": f"job {number}"}}
        event = claude.event("PostToolUse", tool_response={}, **call)
        answer(claude.layout, clients.adapter_for(claude.client), event.encode())

    claude.start()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(run, range(64)))
    assert all(claude.caller.checks[f"job {number}"] for number in range(64))


def test_the_ledger_is_written_by_a_process_that_outlives_the_hook(claude, root):
    acquis("hook", "claude-code", "--brain", root, input=claude.event("SessionStart"))
    assert eventually(lambda: not local.names(claude.layout, "entries"))
    assert "s-1" in (root / "agent-memory/_sessions/shop.jsonl").read_text()


def test_a_session_goes_on_after_its_state_is_damaged_or_deleted(claude, root):
    claude.start()
    local.append(claude.layout, "sessions", "s-1.jsonl", '{"kind": "ran", "thr\n[]\n')
    claude.fix()
    assert claude.stop()
    shutil.rmtree(root / ".acquis")
    claude.fix()
    assert claude.stop()


def test_old_state_is_pruned(claude, root):
    for name in ("old.jsonl", "new.jsonl"):
        local.append(claude.layout, "sessions", name, "")
    os.utime(root / ".acquis/hooks/sessions/old.jsonl", (0, 0))
    local.prune(claude.layout)
    assert os.listdir(root / ".acquis/hooks/sessions") == ["new.jsonl"]


@pytest.mark.parametrize(
    ("path", "refused"),
    [
        ("{root}/agent-memory/debug/shop/kpi.yml", True),
        ("../brain/toolkit/../agent-memory/new.md", True),
        ("link/kpi.yml", True),
        ("{root}/toolkit/http/a.md", False),
        ("{root}/agent-memory-notes.md", False),
        (".claude/agent-memory/debug/MEMORY.md", False),
    ],
)
def test_edit_tools_are_refused_inside_memory(player, root, shop, path, refused):
    (shop / "link").symlink_to(root / "agent-memory")
    path = path.format(root=root)
    patch = f"*** Begin Patch\n*** Update File: a.py\n*** Move to: {path}\n*** End Patch"
    tool = "apply_patch" if player.client == "codex" else "Write"
    given = {"command": patch} if player.client == "codex" else {"file_path": path}
    reply = json.dumps(player.send("PreToolUse", tool_name=tool, tool_input=given))
    assert ('"deny"' in reply and "`report`" in reply) is refused


def test_records_are_the_same_without_the_typing_module():
    script = """
from acquis.model import Outcome, Pattern, Vote
from acquis.index import schema
print("typing" in sys.modules)
from typing import get_args
pattern = Pattern("A b", notes="n")._replace(validations=2)
print(pattern, pattern.key, pattern.text, Pattern.__doc__, Pattern.__module__, Vote._field_defaults)
print(get_args(Outcome), [text for text in vars(schema).values() if type(text) is str])
"""

    def printed(imports):
        command = [sys.executable, "-c", imports + script]
        return subprocess.check_output(command, text=True).split("\n", 1)

    (without, light), (_, real) = printed("import sys"), printed("import sys, typing")
    assert (without, light) == (str(sys.version_info >= (3, 14)), real)
