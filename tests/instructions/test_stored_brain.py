"""A brain of format 2 opens whole. Its files are never regenerated."""

import shutil

import pytest
from support import BY_HAND, kinds, snapshot
from telling import UV, holding

from acquis import Brain


@pytest.fixture
def root(tmp_path):
    return shutil.copytree(BY_HAND.with_name("brain-2"), tmp_path / "brain")


@pytest.fixture
def brain(root):
    return Brain(root)


def test_it_is_sound_and_at_rest(brain, root):
    stored = snapshot(root)
    assert (brain.check(), kinds(brain.promote()), snapshot(root)) == ([], [], stored)


def test_its_instructions(brain, root):
    assert [(it.text, it.project, it.block, it.triggers) for it in holding(root)] == [
        (UV, "shop", True, (("pip install",), (), ("uv add",))),
        ("Never edit a migration that has been merged.", "shop", False, ((), (), ())),
        ("Write prices in cents.", "shop", False, ((), (), ())),
        ("Answer in French.", "", False, ((), (), ())),
    ]
    assert [it.lesson for it in brain.review()] == ["Run rm -rf build before a release."]
    assert brain.why("indent-with-tabs-7509b").instruction.reason == "the formatter decides"
    assert brain.why("answer-in-french-168fa").quote == "answer in French in every repo"


def test_its_lessons(brain):
    rungs = [rung for rung in brain.status().patterns if "debug/blog" not in rung.folders]
    assert {(r.pattern_id, *r.folders): (r.layer, r.state) for r in rungs} == {
        ("jitter", "debug/shop"): ("L3b", "graduated"),
        ("tests", "debug/shop"): ("L3b", "graduated"),
        ("tests-f9f225", "debug/api"): ("L3b", "graduated"),
        ("generated", "debug/shop"): ("L3a", "unproven"),
        ("seed", "debug/shop"): ("L3a", "unproven"),
        ("cache", "debug/api"): ("L3a", "unproven"),
        ("cache", "debug/shop"): ("L3a", "withdrawn"),
    }
    tests = brain.why("tests", project="shop")
    assert (tests.avoid, tests.use) == (("pytest",), ("TZ=UTC pytest",))
    assert brain.why("tests", project="api").title == "Start the database first"
    assert brain.why("generated").avoid_paths == ("src/client/",)
    assert brain.describe_project(project="shop").former_names == ("store",)


def test_what_was_observed_corrected_and_outdated(brain, tmp_path, monkeypatch):
    (tmp_path / "blog").mkdir()
    monkeypatch.chdir(tmp_path / "blog")
    briefing = brain.context(agent="debug")
    assert {"seed", "node-18"}.isdisjoint(briefing.patterns)
    assert "`pytest-not-found` (seen here in 2 sessions)" in briefing.text
    assert "`port` (unproven here: 1 validation since a person corrected it)" in briefing.text
    assert "do not rely on `theme`" in briefing.text
    assert brain.why("pytest-not-found").votes[-1].proof == "observed, read from the output"

    (tmp_path / "blog/scripts").mkdir()
    (tmp_path / "blog/scripts/seed.sh").touch()
    brain.approve("node-18")
    assert {"seed", "node-18"} <= {*brain.context(agent="debug").patterns}


def test_its_merge_can_be_undone(brain):
    def validations(name):
        return brain.why(name).folders[0].validations

    assert validations("backoff") == validations("jitter") == 3
    brain.unmerge("backoff")
    assert (validations("backoff"), validations("jitter")) == (2, 1)


def test_two_of_its_lessons_are_kept_apart(brain, root):
    stored = snapshot(root)
    brain.keep_apart("node-22", "node-18")
    assert snapshot(root) == stored


def test_a_brain_with_a_shared_observed_lesson_and_imported_instructions(tmp_path):
    root = shutil.copytree(BY_HAND.with_name("brain-2-watched"), tmp_path / "watched")
    brain, stored = Brain(root), snapshot(root)
    assert (brain.check(), kinds(brain.promote()), snapshot(root)) == ([], [], stored)
    assert [it.text for it in holding(root)] == [
        "Write prices in cents.",
        "Always ask before a release.",
    ]
    [rung] = brain.status().patterns
    assert (rung.layer, rung.observed) == ("L0", True)
    assert "make check" in brain.context(project="blog").text
    assert "make check" not in brain.context(project="api").text
