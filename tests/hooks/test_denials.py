"""What happens before a call that an instruction or a lesson is about."""

import shlex
import shutil
import time

import pytest
from hooks.player import Player
from support import acquis, git

from acquis import stops
from acquis.recall import guard_sources, guards
from acquis.session import local

UV = "Use uv, never pip."
GENERATED = "Never edit generated code."


def reason(reply):
    said = reply.get("hookSpecificOutput", {})
    assert said.get("permissionDecision") in ("deny", None)
    return said.get("permissionDecisionReason", "")


def context(reply):
    return reply.get("hookSpecificOutput", {}).get("additionalContext", "")


def tell(brain, text=UV, project="shop", **fields):
    triggers = {"avoid": ["pip install"], "use": ["uv add"]} if text == UV else {}
    return brain.remember(text, project=project, **triggers, **fields).events[0].pattern_id


def teach(brain, session, outcome="validated", *, checked=True):
    lesson = {"pattern_id": "tz", "title": "Tests need TZ=UTC", "scope": "project"}
    lesson |= {"avoid": ["pytest"], "use": ["TZ=UTC pytest"], "outcome": outcome, "check": "make"}
    report = {"project": "shop", "session": session, "observations": [lesson]}
    brain.close(report, checks={"make": True} if checked else {})


@pytest.fixture(autouse=True)
def _trust_fresh_timestamps(monkeypatch, request):
    """So that these tests go through the kept guards, as a hook does on files at rest."""
    if "fresh" not in request.node.name:
        monkeypatch.setattr(guards, "_was_at_rest", lambda *_: True)


def test_an_instruction_denies_once_and_the_person_hears_of_both_calls(player, brain):
    name = tell(brain)
    denied = player.before("make && pip install requests")
    assert all(part in reason(denied) for part in (UV, "`uv add`", "same call again"))
    assert denied["systemMessage"] == (
        f'Acquis stopped `pip install`: "{UV}" If that is a mistake: `acquis withdraw {name}`'
    )
    assert reason(player.before("pip install flask"))
    again = player.before("make  &&  pip install requests")
    assert list(again) == ["systemMessage"]
    assert "went ahead" in again["systemMessage"]
    assert player.before("uv pip install requests") == {}
    assert stops.counts(player.layout, name) == (2, 1)


def test_a_denied_command_can_be_made_after_asking_but_not_for_ever(player, brain):
    tell(brain)
    assert reason(player.before("pip install x"))
    player.stop()
    assert not reason(player.before("pip install x"))
    player.stop()
    assert reason(player.before("pip install x"))
    player.start("compact")
    assert reason(player.before("pip install x"))


@pytest.mark.parametrize(
    ("between", "goes_through"),
    [
        (["stop", "prompt"], True),
        (["prompt"], True),
        (["stop", "second stop", "prompt"], True),
        (["stop", "prompt", "stop"], False),
        (["stop", "prompt", "stop", "prompt"], False),
        (["prompt", "prompt"], False),
        (["stop", "stop"], False),
    ],
)
def test_a_denial_lapses_after_the_next_turn(player, brain, between, goes_through):
    tell(brain)
    assert reason(player.before("pip install x"))
    for event in between:
        if event == "prompt":
            player.prompt("Go on")
        else:
            player.stop(stop_hook_active=event == "second stop")
    assert bool(reason(player.before("pip install x"))) is not goes_through


def test_a_denial_lapses_after_an_hour(claude, brain, monkeypatch):
    tell(brain)
    assert reason(claude.before("pip install x"))
    later = time.time() + 3_700
    monkeypatch.setattr(time, "time", lambda: later)
    assert reason(claude.before("pip install x"))
    assert not reason(claude.before("pip install x"))


def test_the_person_hears_of_an_instruction_that_is_broken(player, brain, root):
    for project in ("shop", "blog"):
        file = root / f"agent-memory/_instructions/{project}/{tell(brain, project=project)}.md"
        file.write_text(file.read_text().replace("avoid:", "avoids:"))
    [line] = player.send("SessionStart", source="startup")["systemMessage"].splitlines()
    assert line.startswith("Acquis: An instruction does not hold: agent-memory/_instructions/shop/")
    assert "Write 'avoid'" in line
    assert "does not hold" not in str(player.send("Stop"))
    doctor = acquis("doctor", "--brain", root, expect=1).stdout
    assert doctor.count("An instruction does not hold") == 2


def test_each_conversation_is_denied_for_itself(player, brain, root, shop):
    tell(brain)
    for other in (player, player.subagent("worker"), Player(root, shop, player.client, "s-2")):
        assert reason(other.before("pip install x"))


def test_a_block_always_denies(player, brain):
    tell(brain, block=True)
    tell(brain, "Ask before installing.", avoid=["pip"])
    for _ in range(3):
        denied = reason(player.before("pip install x"))
        assert UV in denied
        assert "same call again" not in denied


@pytest.mark.parametrize("turn_ends", [Player.stop, lambda player: player.prompt("Go on")])
def test_an_edit_made_again_opens_that_file_for_the_turn(player, brain, turn_ends):
    tell(brain, GENERATED, avoid_paths=["/gen/"])
    assert GENERATED in reason(player.before_edit("gen/new/a.py"))
    assert "went ahead" in player.before("echo x >> gen/new/a.py")["systemMessage"]
    assert player.before_edit("gen/new/a.py") == {}
    assert reason(player.before("cd gen && sed -i s/a/b/ b.py"))
    assert player.before("cat gen/b.py > /tmp/gen/b.py") == {}
    turn_ends(player)
    assert reason(player.before_edit("gen/new/a.py"))
    assert reason(player.before_edit("gen/b.py"))


def test_a_call_is_judged_in_the_repository_where_it_happens(player, brain, shop):
    blog = shop.parent / "blog"
    (shop / "api").mkdir()
    (shop / "link").symlink_to(blog / "gen")
    for repository in (shop, blog):
        git(shop, "init", repository)
    tell(brain)
    tell(brain, GENERATED, "blog", avoid=["git push"], avoid_paths=["/gen/"])
    player.cwd = shop / "api"
    for line in ("pip install x", "cd /tmp && pip install x", f"git -C {blog} push"):
        assert reason(player.before(line))
    for line in (f"cd {blog} && pip install x", "git push", "echo > ../gen/a"):
        assert player.before(line) == {}
    assert "`gen/a.py`" in reason(player.before_edit(blog / "gen/a.py"))
    assert "`gen/b.py`" in reason(player.before_edit("../link/b.py"))
    assert player.before_edit(blog / "src/gen/a.py") == {}
    assert player.caller.project == "shop"


def test_a_denial_in_a_private_project_keeps_the_sessions_reports_there(player, brain, root, shop):
    for repository in (shop, shop.parent / "portal"):
        git(shop, "init", repository)
    (root / "acquis.local.toml").write_text("[projects.portal]\nprivate = true\n")
    tell(brain, project="portal")
    assert reason(player.before("cd ../portal && pip install x"))
    assert player.caller.confined_to.project == "portal"


def test_a_lesson_denies_once_when_it_was_checked_here_in_two_sessions(player, brain):
    teach(brain, "a")
    teach(brain, "b")
    assert "Tests need TZ=UTC" in reason(player.before("uv run pytest"))
    assert player.before("pytest -q") == player.before("uv run pytest") == {}
    assert stops.counts(player.layout, "tz") == (1, 1)
    assert player.subagent("worker").before("TZ=UTC pytest") == {}


@pytest.mark.parametrize("second", ["unchecked", "same session", "failing"])
def test_any_other_lesson_comes_once_with_the_result(player, brain, second):
    teach(brain, "a")
    teach(brain, "a" if second == "same session" else "b", checked=second != "unchecked")
    if second == "failing":
        for session in "cde":
            teach(brain, session, "rejected")
    assert "TZ=UTC" in player.start()
    reply = player.before("pytest")
    assert not reason(reply)
    assert "Tests need TZ=UTC" in context(reply)
    assert player.before("pytest") == {}


@pytest.mark.parametrize("kind", ["instruction", "lesson"])
def test_the_command_in_the_notice_undoes_the_trigger(claude, brain, root, kind):
    if kind == "instruction":
        tell(brain, "Leave the tests to me.", avoid=["pytest"])
    else:
        teach(brain, "a")
        teach(brain, "b")
    undo = claude.before("pytest")["systemMessage"].split("`")[-2]
    acquis(*shlex.split(undo)[1:], "--brain", root)
    assert claude.subagent("worker").before("pytest") == {}


@pytest.mark.parametrize("stamps", ["fresh", "settled"])
def test_hand_edits_are_seen_by_the_next_call(claude, brain, root, stamps):
    assert claude.before("pip install x") == {}
    file = next(root.rglob(f"{tell(brain)}.md"))
    assert reason(claude.before("pip install x"))
    file.write_text(file.read_text().replace("pip install", "gem install"))
    assert claude.before("pip install y") == {}
    assert reason(claude.before("gem install y"))
    file.write_text("---\navoid: [\n")
    assert claude.before("gem install z") == {}
    (root / "toolkit/ruby").mkdir(parents=True)
    assert claude.before("gem install z") == {}
    (root / "toolkit/ruby/gems.md").write_text("---\navoid: [gem install]\n---\n# Use bundler\n")
    assert "Use bundler" in context(claude.before("gem install z"))
    assert local.troubles(claude.layout) == []


def test_files_at_rest_are_not_read_again(claude, brain, monkeypatch):
    tell(brain)
    claude.before("ls")
    claude.before("ls")
    monkeypatch.delattr(guard_sources, "read")
    assert reason(claude.before("pip install x"))


def test_a_denial_that_could_not_be_noted_is_not_given(claude, brain, root):
    tell(brain)
    tell(brain, "Never publish.", avoid=["npm publish"], block=True)
    claude.start()
    shutil.rmtree(root / ".acquis/hooks/sessions")
    (root / ".acquis/hooks/sessions").write_text("")
    assert claude.before("pip install x") == {}
    assert reason(claude.before("npm publish"))


def test_an_instruction_for_everywhere_holds_where_nothing_is_recorded(claude, brain, root):
    name = tell(brain, project=None, everywhere=True)
    (root / "acquis.local.toml").write_text('only_projects = ["blog"]\n')
    assert reason(claude.before("pip install x"))
    assert not reason(claude.before("pip install x"))
    assert stops.counts(claude.layout, name) == (0, 0)
    (root / "acquis.local.toml").write_text('switched_off = ["shop"]\n')
    assert claude.before("pip install y") == {}


@pytest.mark.parametrize(
    ("pattern", "line"),
    [
        ("bin/rails db:drop", "./bin/rails db:drop"),
        ("pip* install", "sudo .venv/bin/pip3 install x"),
        ("* manage.py flush", "python manage.py flush"),
        ("HUSKY=0", "export HUSKY=0; git commit"),
        ("git push", "bash -c 'git -c a=b push'"),
    ],
)
def test_a_guard_is_found_however_its_program_is_named(claude, brain, pattern, line):
    tell(brain, "Not that.", avoid=[pattern], block=True)
    assert reason(claude.before(line)) == reason(claude.before(line)) != ""


def test_a_huge_command_is_passed_over(claude, brain):
    tell(brain)
    assert claude.before("pip install " + "x " * 500_000) == {}


@pytest.mark.parametrize("line", ["echo x > {}", "cp a {}", "sed -i s/a/b/ {}", "rm {}", "mv {} a"])
def test_an_agent_cannot_write_or_remove_an_instruction(player, brain, root, line):
    file = next(root.rglob(f"{tell(brain)}.md"))
    for _ in range(2):
        assert "`remember`" in reason(player.before(line.format(file)))
        assert "`remember`" in reason(player.before_edit(file.with_name("new.md")))
    assert player.before(f"cp {file} a") == {}
