"""`install`, `uninstall` and `doctor`, in a scratch home."""

import json
import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from hooks.player import Player
from support import acquis, git, snapshot, vote

from acquis.clients import NAMES, SCOPES, setup_for
from acquis.clients.doctor import diagnose
from acquis.clients.install import install, uninstall
from acquis.clients.pinned import hooked_brain
from acquis.errors import BrokenFile
from acquis.layout import Layout
from acquis.session import local
from acquis.stoppage import note_sync_stopped

THEIRS = {
    "model": "café",
    "permissions": {"allow": [], "deny": ["Read(.env)"]},
    "mcpServers": {"other": {"command": "x", "env": {"KEY": "k"}}},
    "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say 'acquis hook done'"}]}]},
}
THEIR_TOML = '# mine\nmodel = "café"\n\n[mcp_servers.other]\ncommand = "x"  # keep\n'


@pytest.fixture
def wire(root):
    def wire(client, scope="user", brain=root, **options):
        return install(client, scope, Layout(brain), os.getcwd(), os.environ, **options)

    return wire


def paths(client, scope="user"):
    files = setup_for(client).files(scope, os.getcwd(), os.environ)
    return [Path(path) for path in dict.fromkeys(files) if path]


def findings():
    return [f"{p.severity}: {p.message}" for p in diagnose(os.getcwd(), os.environ).problems]


@pytest.mark.parametrize("scope", SCOPES)
@pytest.mark.parametrize("client", NAMES)
@pytest.mark.parametrize("line_end", [None, "\n", "\r\n"], ids=["no files", "LF", "CRLF"])
def test_install_can_be_previewed_repeated_and_undone(wire, scratch_home, client, scope, line_end):
    for path in paths(client, scope) if line_end else ():
        if path.suffix == ".js":
            continue  # a plugin is all ours
        path.parent.mkdir(parents=True, exist_ok=True)
        text = THEIR_TOML if path.suffix == ".toml" else json.dumps(THEIRS, indent=4) + "\n"
        path.write_text(text, newline=line_end)
    before = snapshot(scratch_home)

    planned = wire(client, scope, dry_run=True).changes
    assert snapshot(scratch_home) == before
    assert wire(client, scope).changes == planned != ()
    assert wire(client, scope).changes == ()
    assert not [finding for finding in findings() if "error" in finding and "Codex" not in finding]

    uninstall(client, scope, os.getcwd(), os.environ)
    assert snapshot(scratch_home) == before
    assert uninstall(client, scope, os.getcwd(), os.environ).changes == ()


def test_installing_again_moves_the_pin_and_keeps_a_persons_options(wire, root, tmp_path):
    wire("codex")
    config, hooks = paths("codex")
    config.write_text(config.read_text() + "tool_timeout_sec = 5\n")
    wire("codex", brain=tmp_path / "other")
    server = tomllib.loads(config.read_text())["mcp_servers"]["acquis"]
    assert (server["args"][-1], server["tool_timeout_sec"]) == (str(tmp_path / "other"), 5)
    assert str(root) not in hooks.read_text()


def test_one_broken_file_stops_the_whole_install(wire, scratch_home, tmp_path):
    _, settings = paths("claude-code")
    settings.parent.mkdir()
    settings.write_text('{\n  "model": "x",\n}')
    before = snapshot(scratch_home)
    with pytest.raises(BrokenFile, match=r"settings.json:\d: not valid JSON"):
        wire("claude-code", brain=tmp_path / "new")
    assert snapshot(scratch_home) == before
    assert not (tmp_path / "new").exists()
    assert "not valid JSON" in findings()[0]


def test_links_and_permissions_are_kept(wire, tmp_path):
    dotfile, (link,) = tmp_path / "mcp.json", paths("cursor")
    dotfile.write_text("{}")
    dotfile.chmod(0o600)
    link.parent.mkdir()
    link.symlink_to(dotfile)
    wire("cursor")
    assert link.is_symlink()
    assert "acquis" in json.loads(dotfile.read_text())["mcpServers"]
    assert dotfile.stat().st_mode & 0o777 == 0o600


def test_a_moved_settings_folder_is_followed(wire, tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "codex"))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    changes = wire("codex").changes + wire("claude-code").changes
    assert {Path(change.path).parent.name for change in changes} == {"codex", "claude"}


def test_the_hook_runs_without_a_path_and_imports_nothing_from_the_repository(
    wire, brain, root, tmp_path
):
    vote(brain, "vvv")
    odd = Path(shutil.move(root, tmp_path / "it's $HOME"))
    wire("claude-code", brain=odd)
    Path("json.py").write_text("raise SystemExit(2)")
    claude = Player(odd, Path.cwd())
    claude.start()
    (hook,) = json.loads(paths("claude-code")[1].read_text())["hooks"]["SessionStart"][0]["hooks"]
    event = claude.event("SessionStart")
    options = {"env": {"PYTHONPATH": "."}, "capture_output": True, "text": True, "check": True}
    assert "jitter" in subprocess.run(hook["command"], shell=True, input=event, **options).stdout
    assert hooked_brain({"CLAUDE_CODE_SESSION_ID": claude.session}) == str(odd)
    assert hooked_brain({"CLAUDE_CODE_SESSION_ID": "another"}) is None


def test_the_first_day_from_the_command_line(scratch_home):
    git(".", "init")
    Path("CLAUDE.md").write_text("- Run the tests first.\n")
    Path("src").mkdir()
    assert "acquis install" in acquis("doctor", expect=1).stdout

    assert "+" in acquis("install", "claude-code", "--dry-run").stdout
    assert not (scratch_home / ".local").exists()
    assert (
        "acquis import" in acquis("install", "claude-code", "--scope", "project", cwd="src").stdout
    )
    assert Path(".mcp.json").exists()
    (wired,) = acquis("doctor", "--json").json["clients"]
    assert wired["brain"] == str(scratch_home / ".local/share/acquis")
    assert set(wired["hooks"].values()) == {None}


def test_doctor_follows_the_hooks_from_silence_to_trouble(wire, root):
    wire("codex")
    assert findings()[0].startswith("error: Codex silently skips hooks that are not approved")
    os.utime(paths("codex")[1], (1, 1))
    Player(root, Path.cwd(), "codex").start()
    assert findings() == []
    assert diagnose(os.getcwd(), os.environ).clients[0].hooks["SessionStart"]

    with local.Attempt(Layout(root), "sync"):
        raise OSError("cannot reach https://me:hunter2hunter2@example.invalid/x")
    (trouble,) = findings()
    assert "sync: cannot reach" in trouble
    assert "hunter2" not in trouble


def test_doctor_names_what_has_gone_missing(wire, root):
    wire("claude-code")
    server, hooks = paths("claude-code")
    settings = json.loads(hooks.read_text())
    del settings["hooks"]["Stop"]
    settings["hooks"]["SessionEnd"][0]["hooks"][0]["command"] = (
        f"/gone/acquis hook claude-code --brain {root}"
    )
    hooks.write_text(json.dumps({**settings, "disableAllHooks": True}))
    server.unlink()
    shutil.rmtree(root)
    found = "\n".join(findings())
    for problem in (
        "MCP server",
        "/gone/acquis is gone",
        "hooks for Stop",
        "switched off",
        "no brain at",
    ):
        assert problem in found


def test_installing_again_in_a_clone_that_has_a_brain_keeps_the_pin(root):
    acquis("install", "claude-code", "--brain", root)
    os.mkdir("agent-memory")
    again = acquis("install", "claude-code", "--json").json
    assert (again["brain"], again["changes"]) == (str(root), [])


def test_doctor_finds_hooks_switched_off_at_another_scope(wire):
    wire("claude-code", "project")
    settings = paths("claude-code")[1]
    settings.parent.mkdir(exist_ok=True)
    settings.write_text('{"disableAllHooks": true}')
    assert "error: Hooks are switched off." in findings()


def test_installing_again_passes_the_off_switch_to_codexs_server(wire):
    config, _ = paths("codex")
    config.parent.mkdir()
    config.write_text('[mcp_servers.acquis]\nenv_vars = ["MINE", "ACQUIS_AGENT"]\n')
    wire("codex")
    server = tomllib.loads(config.read_text())["mcp_servers"]["acquis"]
    assert server["env_vars"] == ["MINE", "ACQUIS_AGENT", "ACQUIS_OFF"]


def test_doctor_names_a_stopped_sync_and_a_table_that_keeps_nothing_private(wire, root):
    wire("cursor")
    note_sync_stopped(Layout(root), "Sync has stopped at a conflict.")
    (root / "acquis.local.toml").write_text("[projects.protal]\nprivate = true\n")
    table, stoppage = findings()
    assert "protal" in table
    assert "Sync has stopped at a conflict." in stoppage


@pytest.mark.parametrize("client", ["claude-code", "codex"])
def test_doctor_tells_an_earlier_install_of_the_hook_before_commands(wire, client):
    wire(client)
    file = paths(client)[1]
    current, earlier = json.loads(file.read_text()), json.loads(file.read_text())
    group = earlier["hooks"]["PreToolUse"].pop()
    if client == "claude-code":
        handler = {**group["hooks"][0], "timeout": 15, "if": "Bash(*acquis*)"}
        earlier["hooks"]["PreToolUse"].append({"matcher": "Bash", "hooks": [handler]})
    file.write_text(json.dumps(earlier, indent=2))

    problems = diagnose(os.getcwd(), os.environ).problems
    [found] = [problem for problem in problems if "before commands" in problem.message]
    assert found.severity == "warning"
    assert f"`acquis install {client}` again" in found.fix
    assert ("approve it" in found.fix) is (client == "codex")
    wire(client)
    assert json.loads(file.read_text()) == current
    assert not any("before commands" in finding for finding in findings())
