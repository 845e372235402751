"""`acquis try` gives the hook's own answer, and leaves no count."""

import json

import pytest
from click.testing import CliRunner
from hooks.player import Player
from support import git

from acquis import stops
from acquis.cli.trying import try_
from acquis.errors import InvalidInput
from acquis.layout import Layout
from acquis.session.trying import try_call
from acquis.triggers import Guard, Triggers


@pytest.fixture
def shop(tmp_path, brain, monkeypatch):
    git(tmp_path, "init", "shop")
    (tmp_path / "shop/src").mkdir()
    monkeypatch.chdir(tmp_path / "shop/src")
    brain.remember("Use uv.", avoid=["pip install"], avoid_paths=["/src/gen/"])
    lesson = {"title": "Set TZ", "outcome": "noted", "avoid": ["pytest"]}
    brain.close({"agent": "debug", "project": "blog", "observations": [lesson]})
    return tmp_path / "shop"


def run(root, *arguments):
    return (
        CliRunner().invoke(try_, [*arguments, "--brain", str(root)], catch_exceptions=False).output
    )


def test_it_says_what_the_hook_would(shop, root):
    trial = json.loads(run(root, "sudo pip install x", "--json"))
    assert stops.read(Layout(root)) == []
    reply = Player(root, shop).before("sudo pip install x")["hookSpecificOutput"]
    assert trial["told"] == reply["permissionDecisionReason"]
    assert (trial["stopped"], trial["matches"][0]["pattern"]) == (True, "pip install")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["uv pip install x"], "No trigger of shop matches"),
        (["--path", "gen/a.py"], "`src/gen/a.py` matches `/src/gen/`"),
        (["--path", "../gen/a.py"], "It would run in shop."),
        (["pip install x"], "If this rule is wrong: acquis "),
        (["pip install x", "--project", "blog"], "No trigger of blog matches"),
        (["pytest", "--project", "blog", "--agent", "debug"], "comes with the result"),
        (["--path", "../../brain/agent-memory/a.md"], "It would be stopped"),
    ],
)
def test_what_a_person_reads(shop, root, arguments, said):
    assert said in run(root, *arguments)


@pytest.mark.parametrize("call", [{}, {"line": " "}, {"line": "ls", "path": "a"}])
def test_it_needs_one_call(shop, root, call):
    with pytest.raises(InvalidInput, match="--path"):
        try_call(Layout(root), str(shop), **call)


@pytest.mark.parametrize("call", [["pip install x"], ["--path", "../../brain/agent-memory/a.md"]])
def test_nothing_is_stopped_where_it_is_off(shop, brain, root, tmp_path, monkeypatch, call):
    brain.change_project(off=True)
    inside = run(root, *call)
    assert "It would run in shop.\n  Acquis is switched off for shop." in inside
    assert "No trigger of blog" in run(root, "ls", "--project", "blog")
    monkeypatch.chdir(tmp_path)
    assert run(root, *call, "--project", "shop") == inside


def test_a_named_project_is_off_if_it_lies_inside_one_that_is(shop, brain, root, monkeypatch):
    git(shop, "init", "plugin")
    brain.remember("No make.", avoid=["make"], cwd=shop / "plugin")
    brain.change_project(off=True)
    monkeypatch.chdir(shop.parent)
    assert "switched off" in run(root, "make", "--project", "plugin")


def test_a_project_is_found_by_its_former_name(shop, brain, root):
    brain.change_project(join="store")
    assert "It would be stopped" in run(root, "pip install x", "--project", "shop")


def test_a_project_that_is_not_recorded_gets_no_lesson(shop, root):
    (root / "acquis.toml").write_text('only_projects = ["shop"]\n')
    assert not try_call(Layout(root), ".", line="pytest", project="blog", agent="debug").told


@pytest.mark.parametrize(("project", "stopped"), [("shop", False), (None, True)])
def test_a_draft_holds_only_in_its_project(shop, root, project, stopped):
    git(shop.parent, "init", "blog")
    draft = Guard("new", "instruction", "No make.", Triggers(avoid=("make",)))
    line = "cd ../blog && make"
    trial = try_call(Layout(root), str(shop), line=line, project=project, draft=draft)
    assert trial.stopped == stopped
