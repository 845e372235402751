"""`install` and `uninstall` with no client named."""

import json
import os

import pytest
from support import snapshot

from acquis import Brain
from acquis.cli import main
from acquis.clients import NAMES


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """The only folder on the PATH."""
    (folder := tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(folder))
    return folder


@pytest.fixture
def run(programs, capsys):
    def run(*arguments, expect=0):
        assert main.run([*map(str, arguments), "--json"]) == expect
        return json.loads(capsys.readouterr().out)

    return run


def brains(done):
    return {one["client"]: one["brain"] for one in done["clients"]}


def test_with_none_on_the_machine_it_says_how_to_name_one(run, scratch_home):
    before = snapshot(scratch_home)
    assert "acquis install claude-code" in run("install", expect=1)["error"]
    assert snapshot(scratch_home) == before


def test_a_client_is_found_by_its_program_or_its_folder(run, programs, root, scratch_home):
    (programs / "claude").touch(0o755)
    (scratch_home / ".gemini").mkdir()
    done = run("install", "--brain", root)
    assert brains(done) == {"claude-code": str(root), "gemini": str(root)}
    assert not (scratch_home / ".codex").exists()


def test_a_new_client_gets_the_brain_of_the_others(run, programs, root, tmp_path):
    run("install", "codex", "--brain", root)
    run("install", "gemini", "--brain", other := Brain.init(tmp_path / "other").path)
    (programs / "claude").touch(0o755)
    assert brains(run("install")) == {"claude-code": str(root), "codex": str(root), "gemini": other}


def test_broken_settings_hold_up_no_other_client(run, programs, root, scratch_home):
    (programs / "codex").touch(0o755)
    (scratch_home / ".claude").mkdir()
    (scratch_home / ".claude.json").write_text("{")
    done = run("install", "--brain", root, expect=1)
    assert list(brains(done)) == ["codex"]
    assert ".claude.json" in done["errors"]["claude-code"]


@pytest.mark.parametrize("scope", ["user", "project"])
def test_uninstall_undoes_them_all(run, programs, root, scratch_home, scope):
    for name in ("claude", *NAMES):
        (programs / name).touch(0o755)
    before = snapshot(scratch_home), os.listdir()
    assert tuple(brains(run("install", "--scope", scope, "--brain", root))) == NAMES
    run("uninstall", "--scope", scope)
    assert (snapshot(scratch_home), os.listdir()) == before


def test_uninstall_points_to_the_scope_that_is_still_wired(run, root, capsys):
    run("install", "claude-code", "--scope", "project", "--brain", root)
    main.run(["uninstall"])
    assert capsys.readouterr().out.splitlines() == [
        "No client was wired with --scope user",
        "Still wired for this project: claude-code. "
        "`acquis uninstall --scope project` takes that out.",
    ]
    main.run(["uninstall", "--scope", "project"])
    assert "wired with" not in (said := capsys.readouterr().out)
    assert "Still" not in said
