"""`install`, `uninstall` and `doctor` for OpenCode, which reads many files and merges them."""

import json
import os
import sys
from pathlib import Path

import pytest
from support import snapshot

from acquis.clients.doctor import diagnose
from acquis.clients.install import brain_to_pin, install, uninstall
from acquis.clients.opencode.plugin import command_in
from acquis.errors import BrokenFile
from acquis.layout import Layout

THEIRS = """\
{
  // mine
  "mcp": {
    "other": {"type": "remote", "url": "https://example.com/a,}"},
  },
  "permission": {"*": "ask", "bash": {"git *": "allow",},},
}
"""


@pytest.fixture
def wire(root):
    def wire(scope="user", brain=root):
        done = install("opencode", scope, Layout(brain), os.getcwd(), os.environ)
        return [Path(change.path) for change in done.changes]

    return wire


@pytest.fixture
def settings(scratch_home):
    (folder := scratch_home / ".config/opencode").mkdir(parents=True)
    return folder


def unwire(scope="user"):
    uninstall("opencode", scope, os.getcwd(), os.environ)


def errors():
    problems = diagnose(os.getcwd(), os.environ).problems
    return [problem.message for problem in problems if problem.severity == "error"]


def test_comments_trailing_commas_and_permissions_are_kept(wire, settings):
    (file := settings / "opencode.jsonc").write_text(THEIRS)
    assert wire() == [file, settings / "plugins/acquis.js"]
    assert '"bash": {"git *": "allow",}, "acquis_*": "allow",}' in file.read_text()
    assert errors() == []
    unwire()
    assert (file.read_text(), os.listdir(settings)) == (THEIRS, [file.name])


def test_a_server_stays_in_its_file_with_its_options(wire, settings, tmp_path):
    file, plugin = wire()
    held = json.loads(file.read_text())
    held["mcp"]["acquis"]["timeout"] = 9000
    file.write_text(json.dumps(held))
    (settings / "opencode.jsonc").write_text("{}")

    other = tmp_path / 'it\'s "é" ]\\'
    assert wire(brain=other) == [file, plugin]
    server = json.loads(file.read_text())["mcp"]["acquis"]
    assert (server.pop("command")[-1], server) == (str(other), {"type": "local", "timeout": 9000})
    assert command_in(plugin.read_text())[-1] == str(other)
    assert brain_to_pin(["opencode"], "user", os.getcwd(), os.environ) == str(other)
    assert errors() == []


def test_a_projects_committed_settings_get_no_path_of_this_machine(wire):
    Path("opencode.json").write_text("{ broken")
    assert wire("project") == [
        Path.cwd() / ".opencode" / name for name in ("opencode.json", "plugins/acquis.js")
    ]
    unwire("project")
    assert os.listdir() == ["opencode.json"]


@pytest.mark.parametrize(
    ("variable", "below"), [("XDG_CONFIG_HOME", "opencode"), ("OPENCODE_CONFIG_DIR", ".")]
)
def test_a_moved_folder_is_followed(wire, tmp_path, monkeypatch, variable, below):
    monkeypatch.setenv(variable, str(tmp_path / "moved"))
    folder = tmp_path / "moved" / below
    assert wire() == [folder / "opencode.json", folder / "plugins/acquis.js"]


def test_what_was_wired_before_a_folder_was_named_is_not_wired_twice(wire, tmp_path, monkeypatch):
    files = wire()
    monkeypatch.setenv("OPENCODE_CONFIG_DIR", str(tmp_path / "profile"))
    assert wire() == []
    unwire()
    assert not any(file.exists() for file in files)


def test_a_server_in_the_file_that_a_variable_names_is_found(wire, tmp_path, monkeypatch):
    wire()[0].rename(tmp_path / "mine.json")
    assert "lacks the MCP server" in errors()[0]
    monkeypatch.setenv("OPENCODE_CONFIG", str(tmp_path / "mine.json"))
    assert (errors(), wire()) == ([], [])


def test_somebody_elses_plugin_of_that_name_is_left_alone(wire, settings, scratch_home):
    (settings / "plugins").mkdir()
    (settings / "plugins/acquis.js").write_text('const COMMAND = ["say", "done"]\n')
    before = snapshot(scratch_home)
    with pytest.raises(BrokenFile, match="this is not Acquis's plugin"):
        wire()
    unwire()
    assert snapshot(scratch_home) == before


def test_a_plugin_that_was_changed_is_still_ours(wire):
    _, plugin = wire()
    written = plugin.read_text()
    command = json.dumps(command_in(written))
    formatted = json.dumps(["/gone/python", *command_in(written)[1:]], indent=2)[:-2] + ",\n];"
    plugin.write_text(written.replace(command, formatted))
    assert errors() == ["The program /gone/python is gone."]
    assert any("was edited" in it.message for it in diagnose(os.getcwd(), os.environ).problems)
    wire()
    assert command_in(plugin.read_text())[0] == sys.executable


def test_doctor_names_what_keeps_the_plugin_from_running(wire, monkeypatch):
    _, plugin = wire("project")
    monkeypatch.setenv("OPENCODE_DISABLE_PROJECT_CONFIG", "true")
    monkeypatch.setenv("OPENCODE_PURE", "0")
    assert errors() == ["OPENCODE_DISABLE_PROJECT_CONFIG keeps the plugin from loading."]
    monkeypatch.delenv("OPENCODE_DISABLE_PROJECT_CONFIG")
    plugin.unlink()
    assert "acquis.js lacks the hooks for start, prompt" in errors()[0]


@pytest.mark.parametrize(
    ("projects", "severities"),
    [
        ({"tools": {"acquis_*": False}}, ["error"]),
        ({"tools": {"*": False, "acquis*": True}}, []),
        ({"tools": {"other_*": False}}, []),
        ({"permission": "ask"}, ["warning"]),
        ({"permission": {"acquis_report": "deny"}}, ["error"]),
        ({"permission": {"*": "ask", "acquis_*": "allow"}}, []),
        ({"permission": {"acquis_*": "allow", "*": "ask"}}, ["warning"]),
    ],
)
def test_doctor_finds_rules_that_hold_the_tools_back(wire, projects, severities):
    wire()
    Path("opencode.json").write_text(json.dumps(projects))
    *about_tools, not_fired = diagnose(os.getcwd(), os.environ).problems
    assert [it.severity for it in about_tools] == severities
    assert not_fired.fix.startswith("Restart OpenCode")
