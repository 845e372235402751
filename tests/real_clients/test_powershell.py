"""PowerShell: as the shell that starts a hook, and as Claude Code's tool."""

import json
import subprocess
import sys

import pytest
from real_clients.drivers import ClaudeCode
from real_clients.drivers.driver import PACKAGES
from real_clients.scripted_model import Call, ScriptedModel

from acquis import Brain

PWSH = PACKAGES / ".pwsh/bin/pwsh"
OFFLINE = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}


@pytest.fixture
def client(tmp_path):
    with ScriptedModel() as model:
        claude = ClaudeCode(tmp_path, model)
        claude.env |= OFFLINE | {"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1"}
        claude.env["PATH"] += f":{PWSH.parent}"
        claude.put(".claude/settings.json", json.dumps({"permissions": {"allow": ["PowerShell"]}}))
        yield claude


@pytest.mark.parametrize(
    "shell", [("sh", "-c"), (PWSH, "-NoProfile", "-Command")], ids=["sh", "pwsh"]
)
def test_a_hook_line_starts_in_either_shell(client, shell):
    odd = client.folder / "l’été, it's $HOME & `more`"
    odd.symlink_to(sys.prefix)
    brain = Brain.init(client.folder / f"{odd.name} brain")
    brain.remember("Use uv, never pip.", everywhere=True)
    install = [odd / "bin/python", "-m", "acquis", "install", client.name, "--brain", brain.path]
    subprocess.run(install, cwd=client.home, env=client.env, check=True, capture_output=True)
    settings = json.loads((client.home / ".claude/settings.json").read_text())
    line = settings["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    assert "$HOME" in line.partition(" -m ")[0]

    event = {"hook_event_name": "SessionStart", "session_id": "s-1", "cwd": str(client.home)}
    given = {"input": json.dumps(event), "env": client.env, "capture_output": True, "text": True}
    done = subprocess.run([*shell, line], **given)
    assert (
        "Use uv, never pip." in json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]
    )

    odd.unlink()
    assert subprocess.run([*shell, line], **given).returncode == 0


def test_the_tool_is_watched_like_bash(client, shop):
    client.acquis("remember", "Never use touch.", "--avoid", "touch", cwd=shop)
    lesson = {"title": "Retry with jitter", "lesson": "Back off.", "check": "sh check.sh"}
    heard = client.session(
        shop,
        "Fix it",
        Call("PowerShell", {"command": "Set-Location .; touch forbidden"}),
        Call("PowerShell", {"command": "sh check.sh 2>&1 | Select-Object -Last 5"}),
        client.report(outcome="validated", **lesson),
        "Done.",
    )
    assert not (shop / "forbidden").exists()
    assert "Acquis stopped this call" in heard
    trail = (client.brain / "agent-memory/default/shop/observations.md").read_text()
    assert "partial" in trail
