"""What `install` and `doctor` do for these two, and for a hook whose program is gone."""

import json
import os
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import pytest
from hooks.other_players import GeminiPlayer

from acquis.clients import setup_for
from acquis.clients.doctor import diagnose
from acquis.clients.install import install, uninstall
from acquis.clients.pinned import hooked_brain
from acquis.layout import Layout


@pytest.fixture
def wire(root):
    def wire(client, scope="user", brain=root):
        install(client, scope, Layout(brain), os.getcwd(), os.environ)
        return [Path(it) for it in setup_for(client).files(scope, os.getcwd(), os.environ)]

    return wire


def found(words):
    problems = diagnose(os.getcwd(), os.environ).problems
    return [problem.severity for problem in problems if words in problem.message]


@pytest.mark.parametrize("client", ["claude-code", "gemini", "copilot"])
def test_a_hook_line_succeeds_and_answers_nothing_once_python_is_gone(wire, client):
    [hook] = json.loads(wire(client)[1].read_text())["hooks"]["SessionStart"][0]["hooks"]
    line = hook["command"].replace(sys.executable, "/gone/python")
    done = subprocess.run(line, shell=True, input="{}", capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
    assert "/gone/python" in done.stderr


def test_codex_is_no_longer_told_that_it_cannot_do_without_the_server(wire):
    config, _ = wire("codex")
    config.write_text(config.read_text().partition("\n")[2] + "required = true\n")
    assert found("will not start") == ["warning"]
    wire("codex")
    settings = tomllib.loads(config.read_text())
    assert settings["mcp_servers"]["acquis"]["required"] is False
    assert settings["mcp_optional_startup_grace_ms"] == 15000


def test_a_persons_own_wait_for_codexs_servers_stays(wire):
    config, _ = wire("codex")
    config.write_text("mcp_optional_startup_grace_ms = 0\n")
    wire("codex")
    uninstall("codex", "user", os.getcwd(), os.environ)
    assert config.read_text() == "mcp_optional_startup_grace_ms = 0\n"


def test_their_folders_can_be_moved(wire, tmp_path, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI_HOME", str(tmp_path / "g"))
    monkeypatch.setenv("COPILOT_HOME", str(tmp_path / "c"))
    written = {it.relative_to(tmp_path).as_posix() for it in wire("gemini") + wire("copilot")}
    assert written == {"g/.gemini/settings.json", "c/mcp-config.json", "c/hooks/acquis.json"}


def test_gemini_with_only_the_server_is_told_of_the_hooks_and_gets_them(wire, root, scratch_home):
    arguments = ["-E", "-P", "-m", "acquis", "mcp", "--brain", str(root)]
    servers = {"acquis": {"command": sys.executable, "args": arguments, "trust": True}}
    (scratch_home / ".gemini").mkdir()
    settings = scratch_home / ".gemini/settings.json"
    settings.write_text(f"// mine\n{json.dumps({'mcpServers': servers})}")
    assert (found("only the MCP server"), "error" in found("")) == (["warning"], False)

    wire("gemini")
    assert found("only the MCP server") == []
    assert json.loads(settings.read_text().removeprefix("// mine"))["mcpServers"] == servers
    GeminiPlayer(root, Path.cwd()).start()
    assert hooked_brain({"GEMINI_CLI": "1"}) == str(root)


@pytest.mark.parametrize(
    ("rules", "is_trusted"),
    [
        ({}, False),
        ({"": "TRUST_FOLDER"}, True),
        ({"/beside": "TRUST_PARENT"}, True),
        ({"": "TRUST_FOLDER", "/work": "DO_NOT_TRUST"}, False),
        ({"/wo": "TRUST_FOLDER"}, False),
    ],
)
def test_doctor_knows_which_folders_gemini_trusts(wire, scratch_home, rules, is_trusted):
    wire("gemini")
    rules = {f"{scratch_home}{path}": level for path, level in rules.items()}
    (scratch_home / ".gemini/trustedFolders.json").write_text(json.dumps(rules))
    assert found("does not trust") == ([] if is_trusted else ["warning"])


@pytest.mark.parametrize(
    ("client", "path", "settings"),
    [
        ("gemini", "work/.gemini/settings.json", {"hooksConfig": {"enabled": False}}),
        ("gemini", "work/.gemini/settings.json", {"hooksConfig": {"disabled": ["acquis"]}}),
        ("gemini", "work/.gemini/settings.json", {"mcp": {"excluded": ["acquis"]}}),
        ("gemini", "work/.gemini/settings.json", {"mcp": {"allowed": ["other"]}}),
        ("gemini", ".gemini/mcp-server-enablement.json", {"acquis": {"enabled": False}}),
        ("copilot", ".copilot/settings.json", {"disableAllHooks": True}),
        ("copilot", ".copilot/settings.json", {"disabledMcpServers": ["acquis"]}),
    ],
)
def test_doctor_finds_what_is_switched_off(wire, scratch_home, client, path, settings):
    wire(client)
    assert found("switched off") == []
    (scratch_home / path).parent.mkdir(exist_ok=True)
    (scratch_home / path).write_text(json.dumps(settings))
    assert found("switched off") == ["error"]
    [wired] = diagnose(os.getcwd(), os.environ).clients
    assert wired.server == ("wired" if "hooks" in str(settings).lower() else "switched off")


def test_a_server_whose_program_is_gone_is_not_called_wired(wire):
    settings, _ = wire("gemini")
    settings.write_text(settings.read_text().replace(sys.executable, "/gone/python"))
    assert [it.server for it in diagnose(os.getcwd(), os.environ).clients] == ["cannot start"]


def test_nor_is_one_whose_python_has_lost_acquis(wire, tmp_path):
    settings, _ = wire("gemini")
    venv.create(tmp_path / "rebuilt", symlinks=os.name != "nt")
    [python] = (tmp_path / "rebuilt").glob("*/python.exe" if os.name == "nt" else "bin/python")
    settings.write_text(settings.read_text().replace(sys.executable, python.as_posix()))
    assert [it.server for it in diagnose(os.getcwd(), os.environ).clients] == ["cannot start"]
    assert found("no longer installed") == ["error"]


def test_a_hook_that_waits_for_codexs_approval_is_named_once(wire):
    wire("codex")
    assert str(diagnose(os.getcwd(), os.environ).problems).count("PreToolUse") == 1


def test_doctor_says_what_comes_of_copilot_running_claude_codes_hooks(wire, scratch_home, tmp_path):
    _, hooks = wire("claude-code", "project")
    assert found("copilot") == []
    (scratch_home / ".copilot").mkdir()
    hooks.write_text(hooks.read_text().replace(" ; exit 0", ""))  # as the first release wrote them
    assert found("They miss") == found("denies its tools") == ["warning"]
    wire("copilot", brain=tmp_path / "other")
    assert found("two brains") == ["warning"]
    wire("claude-code", "project")
    wire("copilot")
    assert found("copilot also runs") == []


@pytest.mark.parametrize("order", [("claude-code", "copilot"), ("copilot", "claude-code")])
def test_a_server_that_two_clients_share_goes_with_the_last(wire, order):
    for client in order:
        wire(client, "project")
    uninstall(order[0], "project", os.getcwd(), os.environ)
    [left] = diagnose(os.getcwd(), os.environ).clients
    assert (left.client, left.mcp) == (order[1], True)
    uninstall(order[1], "project", os.getcwd(), os.environ)
    assert os.listdir() == []


def test_a_projects_own_servers_are_not_hidden_from_copilot(wire):
    Path(".github").mkdir()
    Path(".github/mcp.json").write_text('{"mcpServers": {"theirs": {}}}')
    server, _ = wire("copilot", "project")
    assert list(json.loads(server.read_text())["mcpServers"]) == ["theirs", "acquis"]
    assert not Path(".mcp.json").exists()
