"""Lessons whose files are gone, and imported rules that have left their file."""

import subprocess

import pytest
from support import kinds, snapshot

from acquis.layout import Layout
from acquis.recall import offer

LESSON = "Run `scripts/seed.sh` before the tests, e.g. after a pull. It fills build/cache.db."


@pytest.fixture
def shop(tmp_path, monkeypatch):
    shop = tmp_path / "shop"
    for name in ("scripts/seed.sh", "build/cache.db", "api/Makefile"):
        (shop / name).parent.mkdir(parents=True)
        (shop / name).touch()
    (shop / ".gitignore").write_text("build/\n")
    subprocess.run(["git", "init", "-q", shop], check=True)
    monkeypatch.chdir(shop)
    return shop


def learn(brain, lesson=LESSON, **where):
    said = {"outcome": "validated", "pattern_id": "seed", "title": "Seed first", "lesson": lesson}
    brain.close({"observations": [said], **where})


def at_start(brain, shop):
    layout = Layout(brain.path)
    return offer.briefing(layout, agent="default", project="shop", max_bytes=9000, root=str(shop))


def test_a_lesson_whose_file_is_gone_leaves_the_briefing_until_it_returns(brain, root, shop):
    learn(brain)
    assert at_start(brain, shop).patterns == brain.context().patterns == ("seed",)
    before = snapshot(root)

    (shop / "scripts/seed.sh").rename(shop / "elsewhere")
    assert at_start(brain, shop).patterns == brain.context().patterns == ()
    mark = "names scripts/seed.sh, which is gone"
    assert mark in brain.recall("seed")[0].evidence
    assert mark in brain.context(task="run scripts/seed.sh before the tests").text
    assert [(it.pattern_id, it.reason) for it in brain.audit().vanished] == [("seed", mark)]
    assert snapshot(root) == before

    (shop / "elsewhere").rename(shop / "scripts/seed.sh")
    assert at_start(brain, shop).patterns == brain.context().patterns == ("seed",)
    assert (brain.audit().vanished, brain.check()) == ((), [])


def test_it_is_judged_in_its_own_checkout_from_anywhere(brain, shop, tmp_path, monkeypatch):
    monkeypatch.chdir(shop / "api")
    learn(brain, "Build with ./Makefile, and never with bazel.")
    monkeypatch.chdir(tmp_path)
    assert brain.context(project="shop").patterns == ("seed",)
    (shop / "api/Makefile").unlink()
    assert brain.context(project="shop").patterns == ()


def test_only_a_file_that_was_there_and_is_kept_in_git_can_vanish(brain, shop):
    learn(brain, f"{LESSON} Never create legacy/run.sh, or touch ../shop.txt and /etc/hosts.")
    (shop / "build/cache.db").unlink()
    assert brain.context().patterns == ("seed",)


def test_the_files_here_say_nothing_of_another_project(brain, root, shop):
    learn(brain, project="billing")
    assert "files" not in (root / "agent-memory/default/billing/kpi.yml").read_text()


def test_rewording_it_without_the_file_brings_it_back(brain, shop):
    learn(brain)
    (shop / "scripts/seed.sh").unlink()
    brain.edit("seed", lesson="Run `make seed` before the tests.")
    assert brain.context().patterns == ("seed",)


UV, TABS = "- Always install packages with uv.\n", "- Never indent the Makefile with spaces.\n"


def imported(brain, path, rules, **options):
    path.write_text(rules)
    return brain.import_files(path, **options)


def in_force(brain):
    text = brain.context().text
    return "".join(rule for rule in (UV, TABS) if rule[2:-2] in text)


def test_a_rule_that_leaves_its_file_is_obsolete_until_it_returns(brain, shop):
    file = shop / "CLAUDE.md"
    imported(brain, file, UV + TABS)
    assert "would be obsolete" in imported(brain, file, UV, dry_run=True).notes[0]
    for _ in range(2):
        assert in_force(brain) == UV + TABS
        assert kinds(imported(brain, file, UV)) == ["recorded", "obsolete"]
        assert (in_force(brain), kinds(imported(brain, file, UV))) == (UV, [])
        imported(brain, file, UV + TABS)
    assert brain.check() == []


def test_a_person_can_keep_a_rule_that_has_left(brain, shop):
    file = shop / "CLAUDE.md"
    first, second = (it.pattern_id for it in imported(brain, file, UV + TABS).patterns)
    brain.edit(first, lesson=f"{UV[2:]} It is faster.")
    imported(brain, file, "")
    brain.approve(second)
    imported(brain, file, "")
    assert in_force(brain) == UV + TABS


def test_an_import_does_not_bring_back_what_an_agent_found_obsolete(brain, shop):
    (rule,) = imported(brain, shop / "CLAUDE.md", UV).patterns
    brain.close({"observations": [{"outcome": "obsolete", "pattern_id": rule.pattern_id}]})
    imported(brain, shop / "CLAUDE.md", UV)
    assert in_force(brain) == ""


def test_a_file_of_the_same_name_elsewhere_takes_nothing_away(brain, shop, tmp_path):
    imported(brain, tmp_path / "CLAUDE.md", UV)
    imported(brain, shop / "CLAUDE.md", TABS)
    imported(brain, tmp_path / "CLAUDE.md", UV)
    assert in_force(brain) == UV + TABS
    imported(brain, tmp_path / "CLAUDE.md", "")
    assert in_force(brain) == TABS


def test_a_rule_that_moves_to_another_file_has_not_left(brain, shop):
    imported(brain, shop / "CLAUDE.md", UV + TABS)
    (shop / "CLAUDE.md").write_text(UV)
    (shop / "AGENTS.md").write_text(TABS)
    assert kinds(brain.import_files(shop)) == []
