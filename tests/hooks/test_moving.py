"""Work is filed under the repository where it happens, and private work nowhere else."""

import os
import shutil

import pytest
from hooks.player import Player
from support import acquis, git, report, snapshot

CLOSE = ("close", "--outcome", "noted", "--title", "Seen")


@pytest.fixture
def code(tmp_path, brain):
    """A folder of three repositories, each with a lesson of its own."""
    for name in ("portal", "blog", "shop"):
        repository = tmp_path / "code" / name
        (repository / "src").mkdir(parents=True)
        (repository / "src/a.py").touch()
        git(repository, "init")
        git(repository, "remote", "add", "origin", f"git@example.invalid:acme/{name}")
        taught = report(pattern_id=f"of-{name}", agent="default", project="")
        brain.close(taught, cwd=repository)
    return tmp_path / "code"


@pytest.fixture(params=["claude-code", "codex"])
def start(request, root, code):
    def start(folder="."):
        player = Player(root, code / folder, request.param)
        player.briefing = player.start()
        return player

    return start


def settle(root, project, setting):
    lines = {
        "off": f'switched_off = ["{project}"]',
        "private": f"[projects.{project}]\nprivate = true",
    }
    (root / "acquis.local.toml").write_text(lines[setting])


def filed_under(player):
    """Where `acquis close` from the agent's shell puts a lesson."""
    options = {"cwd": player.cwd, "env": os.environ | player.environment}
    receipt = acquis(*CLOSE, "--brain", player.layout.root, "--json", **options).json
    return [event["project"] for event in receipt["events"]]


def change_folder(player, folder):
    player.cwd = folder
    return player.run("make")


WAYS = {
    "cwd": lambda player, folder: change_folder(player, folder / "src"),
    "edit": lambda player, folder: player.edit(folder / "src/a.py"),
    "read": lambda player, folder: player.read(folder / "src/a.py"),
    "cd": lambda player, folder: player.run(f"cd {os.path.relpath(folder, player.cwd)} && make"),
    "-C": lambda player, folder: player.run(f"git -C {folder} log"),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_session_that_starts_above_a_repository_moves_into_it(start, code, root, way):
    player = start()
    assert player.briefing == ""
    assert "of-portal" in WAYS[way](player, code / "portal")
    assert WAYS[way](player, code / "portal") == ""
    assert player.caller.project == "portal"
    assert '"s-1"' in (root / "agent-memory/_sessions/portal.jsonl").read_text()


def test_close_in_the_shell_follows_the_work_or_its_own_folder(start, code):
    player = start()
    player.cwd = code / "blog"  # as after `cd blog && acquis close`, which no hook has seen
    assert filed_under(player) == ["blog"]
    player.cwd = code
    player.edit("portal/src/a.py")
    assert filed_under(player) == ["portal"]


def test_a_glance_or_a_subfolder_moves_nothing(start, code, tmp_path):
    player = start("shop")
    heard = [WAYS[way](player, code / "blog") for way in ("read", "cd", "-C")]
    heard += [player.edit(tmp_path / "scratch.py"), change_folder(player, tmp_path)]
    heard += [change_folder(player, code / "shop/src"), player.run(f"ls {code}/blog")]
    assert not any(heard)
    assert player.caller.project == "shop"


def test_notes_in_a_clients_own_repository_move_nothing(start, scratch_home):
    git(scratch_home, "init", ".claude")
    player = start("shop")
    player.edit(scratch_home / ".claude/plan.md")
    assert player.caller.project == "shop"


def test_work_moves_a_session_back_and_forth_with_its_evidence(start):
    player = start("shop")
    player.run("make test")
    assert "of-blog" in player.edit("../blog/src/a.py")
    assert player.run("make lint") == ""
    assert (player.caller.project, player.caller.checks.get("make test")) == ("blog", None)
    assert player.edit("src/a.py") == ""
    assert (player.caller.project, player.caller.checks.get("make test")) == ("shop", True)


def test_the_main_thread_is_briefed_when_a_subagent_has_moved_the_session(start, code):
    player = start()

    helper = Player(player.layout.root, code, player.client, agent_id="helper")
    assert "of-blog" in helper.edit("blog/src/a.py")
    assert "of-blog" in player.prompt("Go on")


def test_only_the_repository_need_be_in_only_projects(start, root):
    (root / "acquis.local.toml").write_text('only_projects = ["portal"]\n')
    player = start()
    assert player.caller is None
    assert "of-portal" in player.edit("portal/src/a.py")
    assert filed_under(player) == ["portal"]


@pytest.mark.parametrize(("setting", "filed"), [("private", ["portal"]), ("off", [])])
@pytest.mark.parametrize("line", ["cat ../portal/src/a.py", "grep -r key ../portal"])
def test_what_was_seen_in_a_guarded_project_reaches_no_other(start, root, setting, filed, line):
    player = start("shop")
    player.run(line)
    settle(root, "portal", setting)  # even afterwards
    player.edit("src/a.py")
    assert player.caller.project == "shop"
    assert filed_under(player) == filed


@pytest.mark.parametrize(
    "line",
    [
        "pytest ../portal/src/a.py::test_a",
        "npm --prefix=../portal test",
        "make -C../portal",
        "cat ../portal/*",
    ],
)
def test_a_path_counts_inside_an_option_or_a_pattern(root, code, line):
    settle(root, "portal", "private")
    player = Player(root, code / "shop", "claude-code")
    player.start()
    assert "project" not in player.caller.identity()
    player.run(line)
    assert player.caller.identity()["project"] == "portal"


def test_a_session_that_stays_above_a_private_project_is_held_by_it(start, root):
    settle(root, "portal", "private")
    player = start()
    player.run("grep -r key")
    assert filed_under(player) == ["portal"]
    player.edit("shop/src/a.py")
    assert filed_under(player) == ["shop"]


@pytest.mark.parametrize("others", ["", 'only_projects = ["shop"]\n'])
def test_a_private_project_still_holds_a_session_when_its_folder_is_gone(start, root, code, others):
    (root / "acquis.local.toml").write_text(f"{others}[projects.portal]\nprivate = true\n")
    player = start("portal")
    change_folder(player, code / "shop")
    shutil.rmtree(code / "portal")
    assert player.caller.identity()["project"] == "portal"


@pytest.mark.parametrize("switch", ["project", "variable"])
def test_a_silenced_session_stays_silent_wherever_it_goes(start, root, code, monkeypatch, switch):
    settle(root, "portal" if switch == "project" else "blog", "off")
    monkeypatch.setenv("ACQUIS_OFF", "1" if switch == "variable" else "0")
    before = snapshot(root)
    player = start("portal")
    monkeypatch.delenv("ACQUIS_OFF")
    assert player.briefing == change_folder(player, code / "shop") == ""
    player.fix()
    assert player.send("Stop") == {}
    assert player.caller.silenced
    assert snapshot(root) == before
    assert not (root / ".acquis/hooks/sessions").exists()


def test_a_project_that_is_switched_off_in_mid_session_falls_silent(start, root):
    player = start("portal")
    player.fix()
    settle(root, "portal", "off")
    assert player.stop() == player.start("compact") == ""


def test_a_new_remote_is_seen_by_the_next_session(start, code):
    assert "of-shop" in start("shop").briefing
    shutil.rmtree(code / "shop")
    shutil.copytree(code / "blog", code / "shop")
    later = Player(start().layout.root, code / "shop", session="s-2")
    assert "of-blog" in later.start()
