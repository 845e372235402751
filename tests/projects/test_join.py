"""`acquis project`: showing, making private, switching off, joining and renaming."""

import json
import os
import shutil

import pytest
from support import BY_HAND, acquis, counters, git, replace_in, snapshot

from acquis import Brain
from acquis.cli.main import run
from acquis.model import Text
from acquis.store import disk


@pytest.fixture
def project(root, capsys, monkeypatch):
    def command(folder, *arguments, brain=root, expect=0):
        with monkeypatch.context() as patch:
            patch.chdir(folder)
            assert run(["project", *arguments, "--json", "--brain", str(brain)]) == expect
        return json.loads(capsys.readouterr().out)

    return command


@pytest.fixture
def split(alone, repository):
    """One lesson proven under two names, with a count by hand under each."""
    old, new = repository("old", "acme/old"), repository("new", "acme/new")
    for folder in (old, new):
        alone.work(folder, "vvv")
        alone.work(folder, session="both")
    replace_in(alone.root / "agent-memory/debug/old/kpi.yml", "validations: 4", "validations: 6")
    replace_in(alone.root / "agent-memory/debug/new/kpi.yml", "validations: 4", "validations: 5")
    return old, new


def read(root, path):
    return (root / path).read_text()


def test_it_says_which_project_this_is_and_why(alone, repository):
    alone.work(repository("a/shop", "acme/shop"))
    alone.hide("shop")
    shown = acquis("project", "--brain", alone.root, cwd=repository("b/shop", "zeta/shop")).stdout
    assert shown.splitlines() == [
        "zeta-shop  because its remote is example.com/zeta/shop, and shop is another repository's",
        "  Private: [projects.shop] in acquis.local.toml says so.",
        "  Memory: none yet.",
    ]


def test_private_and_back(me, repository, project, pushed):
    me.set("# Mine.\nbudget = 900  # tokens\n")
    me.work(checkout := repository("portal", "acme/store"), "vvv")
    assert project(checkout, "--private")["private"]
    assert [word for word in ("store", "jitter") if word in pushed().replace("restore", "")] == []
    assert not project(checkout, "--shared")["private"]
    assert "toolkit/node/jitter.md" in pushed()
    assert read(me.root, "acquis.local.toml").startswith("# Mine.\nbudget = 900  # tokens\n")


def test_sharing_a_namesake_leaves_the_other_private(alone, repository, project):
    alone.hide()
    first, second = repository("a/portal", "acme/portal"), repository("b/portal", "zeta/portal")
    for folder in (first, second):
        alone.work(folder)
    project(second, "--shared")
    alone.work(second)
    assert [project(folder)["private"] for folder in (first, second)] == [True, False]


def test_what_is_not_this_folders_to_lift_is_refused(alone, repository, project):
    alone.set('switched_off = ["blog"]\n[projects.portal]\nprivate = true', "acquis.toml")
    portal, inner = repository("portal"), repository("portal/inner")
    assert "acquis.toml" in project(portal, "--shared", expect=1)["error"]
    assert "acquis.toml" in project(repository("blog"), "--on", expect=1)["error"]
    assert "--project portal" in project(inner, "--join=x", expect=1)["error"]
    assert "'portal'?" in project(inner, "--project=portl", "--private", expect=2)["error"]
    assert "path separator" in project(portal, "--join=../x", expect=2)["error"]


def test_off_and_on(me, repository, project, pushed):
    me.set("[stacks.node]\nthreshold = 5")
    checkout = repository("portal", "acme/portal")
    assert project(checkout, "--off")["off"]
    git(checkout, "remote", "set-url", "origin", "example.com:zeta/gate")
    checkout = checkout.rename(checkout.with_name("gate"))
    assert [me.work(checkout), me.work(repository("clone", "acme/portal"))] == [None, None]
    assert me.work(repository("b/portal", "other/portal")) == "other-portal"
    assert "acme" not in pushed()
    assert not project(checkout, "--on")["off"]
    assert me.work(checkout) == "portal"


def test_a_join_counts_everything_once(alone, split, project):
    old, new = split
    assert "jitter" in alone.spec()
    found = project(old, "--join", "new")
    assert (found["project"], found["former_names"], alone.folders()) == ("new", ["old"], ["new"])
    assert counters(alone.root, folder="debug/new")["validations"] == 3 + 3 + 1 + 2 + 1
    assert read(alone.root, "agent-memory/debug/new/observations.md").count("acquis:vote") == 7
    assert read(alone.root, "agent-memory/_sessions/new.jsonl").count('"new"') == 7
    assert "sessions_count: 7" in read(alone.root, "agent-memory/debug/new/kpi.yml")
    assert "proven_in: [debug/new]" in read(alone.root, "toolkit/node/jitter.md")
    assert "jitter" not in alone.spec()
    assert [path for path in snapshot(alone.root) if "old" in path] == []
    assert (alone.check(), alone.promote().events) == ([], ())
    assert {alone.work(old), alone.work(new), alone.work(".", project="old")} == {"new"}


def test_other_advice_under_one_id_stays_apart(alone, repository, project):
    old, new = repository("old"), repository("new")
    for _ in range(2):
        alone.close(_advice("Use pnpm."), cwd=old)
    alone.close(_advice("Never use pnpm."), cwd=new)
    project(old, "--join", "new")
    apart = f"tests-{Text(lesson='Use pnpm.').wording[:6]}"
    kept = [counters(alone.root, key, "default/new") for key in ("tests", apart)]
    assert [(it["lesson"], it["validations"]) for it in kept] == [
        ("Never use pnpm.", 1),
        ("Use pnpm.", 2),
    ]
    assert alone.check() == []


def test_a_withdrawn_lesson_stays_withdrawn_under_its_new_id(alone, repository, project):
    old, new = repository("old"), repository("new")
    for _ in range(3):
        alone.close(_advice("Use pnpm."), cwd=old)
    alone.withdraw("tests")
    alone.close(_advice("Never use pnpm."), cwd=new)
    project(old, "--join", "new")
    assert "Use pnpm." not in alone.context(project="new").text


def _advice(lesson):
    return {"observations": [{"outcome": "validated", "title": "Tests", "lesson": lesson}]}


@pytest.mark.parametrize("name", ["old", "new"])
def test_the_stricter_privacy_holds(me, repository, project, pushed, name):
    me.hide(name)
    old, new = repository("old", "acme/old"), repository("new", "acme/new")
    for folder in (old, new):
        me.work(folder, "vvv")
    assert project(old, "--join", "new")["private"]
    assert [word for word in ("jitter", "acme", "formerly") if word in pushed()] == []


def test_a_rename_and_back_keeps_a_folder_kept_by_hand(tmp_path, project):
    root = shutil.copytree(BY_HAND, tmp_path / "by-hand")
    Brain(root).promote()
    before, status = snapshot(root), Brain(root).sql("SELECT * FROM agent_memory ORDER BY 1, 2, 4")
    name = status[0]["projet"]
    assert project(".", "--project", name, "--join=other", brain=root)["folders"]
    project(".", "--project=other", "--join", name, brain=root)
    assert Brain(root).sql("SELECT * FROM agent_memory ORDER BY 1, 2, 4") == status
    after = snapshot(root)
    assert [path for path in before if path.endswith(".md") and before[path] != after[path]] == []


def test_what_people_wrote_is_kept(alone, split, project):
    folders = [alone.root / "agent-memory/debug" / name for name in ("old", "new")]
    for folder in folders:
        (folder / "notes.md").write_text(f"Notes on {folder.name}.")
        for name in ("kpi.yml", "observations.md", "validated.md"):
            with (folder / name).open("a") as file:
                file.write(f"\n# About {folder.name} in {name}\n")
    alone.archive("debug", "new")
    project(split[0], "--join", "new")
    kept = "".join(path.read_text() for path in folders[1].iterdir())
    assert (kept.count("About old in"), kept.count("About new in")) == (3, 3)
    assert kept.count("Notes on") == 2


def test_a_broken_file_stops_a_join_before_it_starts(alone, split, project):
    replace_in(alone.root / "agent-memory/debug/new/kpi.yml", "validations: 5", "validations: x")
    before = snapshot(alone.root)
    assert "new/kpi.yml" in project(split[0], "--join", "new", expect=1)["error"]
    assert snapshot(alone.root) == before


@pytest.mark.parametrize("into", ["new", "renamed"])
def test_a_join_survives_a_kill_at_every_step(alone, split, project, tmp_path, monkeypatch, into):
    whole = shutil.copytree(alone.root, tmp_path / "whole")
    project(split[0], "--join", into, brain=whole)
    rename = disk.rename
    for step in range(100):
        root = shutil.copytree(alone.root, tmp_path / f"killed-{step}")
        if not (child := os.fork()):
            left = iter(range(step))
            disk.rename = lambda *paths: os._exit(9) if next(left, None) is None else rename(*paths)  # noqa: B023
            os.chdir(split[0])
            os._exit(run(["project", "--join", into, "--brain", str(root)]))
        if not os.waitpid(child, 0)[1]:
            break
        if step:
            Brain(root).close([])  # any write finishes it
        else:
            project(split[0], "--join", into, brain=root)
        assert _memory(root) == _memory(whole)
    assert 8 < step < 99


def _memory(root):
    return {path: data for path, data in snapshot(root).items() if "acquis-tmp" not in path}


@pytest.mark.parametrize("into", ["new", "renamed"])
@pytest.mark.parametrize("first", ["me", "teammate"])
def test_a_teammates_vote_under_the_old_name_counts_once(me, teammate, split, project, first, into):
    old, new = split
    me.sync()
    teammate.sync()
    project(old, "--join", into)
    before = counters(me.root, folder=f"debug/{into}")["validations"]
    teammate.work(old, "v")
    teammate.work(old, "v", "late")
    teammate.work(new, "v", "other")
    order = [me, teammate] if first == "me" else [teammate, me]
    for machine in order * 2:
        machine.sync()
    assert snapshot(me.root) == snapshot(teammate.root)
    assert me.folders() == sorted({"new", into})
    counts = [counters(me.root, key, f"debug/{into}")["validations"] for key in ("jitter", "late")]
    assert counts == [before + 1, 1]
    assert "old" not in read(me.root, "toolkit/node/jitter.md").partition("#")[0]
    assert ("jitter" in me.spec(), me.check()) == (into != "new", [])
    assert teammate.work(old) == into
