"""One lesson under two ids: joined, and parted again."""

import pytest
from support import counters, kinds, replace_in, report, snapshot, vote

from acquis import AcquisError, InvalidInput

SHOP = "agent-memory/debug/shop/kpi.yml"


def offered(brain, agent="debug", project="shop"):
    return brain.context(agent=agent, project=project).patterns


def test_a_merge_joins_the_evidence_with_one_vote_a_session(brain, root):
    for session, ids in enumerate((["jitter"], ["jitter", "backoff"], ["backoff"])):
        for pattern_id in ids:
            brain.close(report(pattern_id=pattern_id, session=f"s{session}"))
    trail = (root / "agent-memory/debug/shop/observations.md").read_bytes()

    assert kinds(brain.merge("backoff", "jitter")) == ["graduated"]
    assert counters(root)["validations"] == 3
    assert (root / "agent-memory/debug/shop/observations.md").read_bytes() == trail
    assert (kinds(brain.promote()), brain.check()) == ([], [])

    (event,) = brain.close(report(pattern_id="backoff")).events
    assert (event.pattern_id, counters(root)["validations"]) == ("jitter", 4)
    assert brain.why("backoff").aliases == ("backoff",)
    with pytest.raises(InvalidInput, match="one lesson already"):
        brain.merge("jitter", "backoff")


def test_a_merge_across_projects_makes_a_consensus(brain, root):
    vote(brain, "vvv")
    vote(brain, "vvv", "backoff", project="billing")
    assert kinds(brain.merge("backoff", "jitter")) == ["graduated", "enriched"]
    assert "merged into jitter" in (root / "toolkit/node/backoff.md").read_text()
    assert offered(brain, project="billing") == ("jitter",)


def test_a_merge_keeps_the_persons_share(brain, root):
    vote(brain, "v")
    vote(brain, "n", "backoff")
    replace_in(root / "agent-memory/debug/shop/kpi.yml", "validations: 0", "validations: 5")
    brain.merge("backoff", "jitter")
    assert (counters(root)["validations"], counters(root, "backoff")["merged_into"]) == (
        6,
        "jitter",
    )


def test_the_surviving_ids_text_stands_for_both(brain):
    vote(brain, "v")
    vote(brain, "vvv", "twin", project="billing")
    brain.merge("twin", "jitter")
    assert (brain.why("jitter").layer, brain.why("jitter").lesson) == (
        "L3b",
        "The lesson of jitter.",
    )


@pytest.mark.parametrize("held_back", [{"domain": "security"}, {"scope": "project"}])
def test_a_merge_is_no_way_around_what_held_a_pattern_back(brain, held_back):
    vote(brain, "vvv", "twin", **held_back)
    vote(brain, "n")
    assert "graduated" not in kinds(brain.merge("twin", "jitter"))


def test_a_merge_excuses_only_the_merged_wording(brain):
    vote(brain, "v")
    vote(brain, "v", "twin")
    brain.merge("twin", "jitter")
    vote(brain, "v", project="billing", lesson="Never retry.")
    assert vote(brain, "v")[-1] == "graduated"
    assert "enriched" not in vote(brain, "vv", project="billing", lesson="")


def test_a_veto_is_not_passed_on_by_accident(brain):
    vote(brain, "v")
    vote(brain, "v", "twin")
    brain.withdraw("twin")
    with pytest.raises(AcquisError, match="would silence jitter"):
        brain.merge("twin", "jitter")


def test_a_merge_keeps_a_graduation_that_has_outlived_a_rejection(brain):
    for project in ("shop", "billing"):
        vote(brain, "vvvvvvvvr", "twin", project=project)
    vote(brain, "n", project="third")
    brain.merge("twin", "jitter")
    assert (brain.why("jitter").layer, offered(brain, project="new")) == ("L0", ("jitter",))


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_merge_into_a_withdrawn_lesson_is_refused(brain, root, by_hand):
    vote(brain, "vvv")
    vote(brain, "vvv", "twin")
    if by_hand:
        replace_in(root / "toolkit/node/jitter.md", "status: active", "status: withdrawn")
    else:
        brain.withdraw("jitter")
    before = snapshot(root)
    with pytest.raises(AcquisError, match="would silence twin"):
        brain.merge("twin", "jitter")
    assert snapshot(root) == before


def test_a_merge_that_takes_a_lesson_out_of_the_toolkit_says_so(brain):
    vote(brain, "vvvrrrr")
    vote(brain, "vvv", "twin")
    assert any("twin was in the toolkit" in note for note in brain.merge("twin", "jitter").notes)


@pytest.mark.parametrize("project", ["shop", "billing"])
@pytest.mark.parametrize("outcomes", ["v", "vvv"])
def test_an_id_without_text_takes_the_merged_one(brain, project, outcomes):
    vote(brain, outcomes, title="", lesson="", project=project)
    vote(brain, "vvv", "twin")
    brain.merge("twin", "jitter")
    (hit,) = brain.recall("lesson", agent="other", project="new")
    assert (hit.pattern_id, hit.lesson) == ("jitter", "The lesson of twin.")


@pytest.mark.parametrize("file", ["kpi.yml", "observations.md"])
@pytest.mark.parametrize("finish", [lambda it: it.promote(), lambda it: vote(it, "n", "other")])
def test_a_merge_is_finished_in_a_folder_that_was_broken(brain, root, file, finish):
    vote(brain, "vvv", project="billing")
    vote(brain, "vvv", "twin")
    whole = (path := root / "agent-memory/debug/shop" / file).read_bytes()
    path.write_bytes(b"<<<<<<< mine\n" + whole)
    assert any("Not merged yet in debug/shop" in it for it in brain.merge("twin", "jitter").notes)

    path.write_bytes(whole)
    assert [it.reason for it in brain.audit().overdue] == ["to merge into jitter"]
    finish(brain)
    jitter = brain.why("jitter")
    assert (jitter.layer, [folder.validations for folder in jitter.folders]) == ("L0", [3, 3])
    assert "twin" not in brain.context(agent="debug", project="shop").text
    assert "status: withdrawn" in (root / "toolkit/node/twin.md").read_text()


def test_unmerge_puts_everything_back(brain, root):
    for project in ("shop", "billing"):
        vote(brain, "vvvvr", "twin", project=project)
    vote(brain, "v")
    replace_in(root / SHOP, "validations: 4", "validations: 6")
    brain.promote()
    before = brain.status(), brain.why("twin"), brain.why("jitter").folders

    brain.merge("twin", "jitter")
    assert counters(root)["validations"] == 7
    brain.unmerge("twin")
    assert (brain.status(), brain.why("twin"), brain.why("jitter").folders) == before
    assert (kinds(brain.promote()), brain.check()) == ([], [])
    with pytest.raises(InvalidInput, match="not merged"):
        brain.unmerge("twin")


def test_votes_cast_since_a_merge_stay_with_the_text_that_they_were_for(brain, root):
    vote(brain, "v", "twin")
    vote(brain, "v", project="billing")
    brain.merge("twin", "jitter")
    vote(brain, "r", "twin", lesson="")
    brain.unmerge("twin")
    assert (counters(root, "twin")["counted"], counters(root)["counted"]) == ([1, 0], [0, 1])


@pytest.mark.parametrize(("undone", "left"), [("a", [2, 0, 12]), ("b", [0, 6, 8])])
def test_one_of_a_chain_of_merges_is_undone(brain, root, undone, left):
    for key, by_hand in (("a", 2), ("b", 4), ("c", 8)):
        vote(brain, "n", key, scope="project")
        replace_in(root / SHOP, "validations: 0", f"validations: {by_hand}")
    brain.merge("a", "b")
    brain.merge("b", "c")
    brain.unmerge(undone)
    assert [counters(root, key)["validations"] for key in "abc"] == left


def test_a_merged_id_is_free_for_other_advice(brain):
    vote(brain, "v")
    vote(brain, "v", "twin")
    brain.merge("twin", "jitter")
    vote(brain, "v", "twin", project="billing", lesson="Something else.")
    vote(brain, "v", "twin", project="third")
    brain.promote()
    assert (offered(brain, project="billing"), offered(brain, project="third")) == (
        ("twin",),
        ("jitter",),
    )


@pytest.mark.parametrize("heir", [{"lesson": ""}, {"scope": "project"}, {"project": "secret"}])
def test_a_merge_that_would_lose_the_text_is_refused(brain, root, heir):
    (root / "acquis.local.toml").write_text("[projects.secret]\nprivate = true\n")
    vote(brain, "vvv", "twin")
    vote(brain, "v", **heir)
    with pytest.raises(AcquisError, match="acquis merge jitter twin"):
        brain.merge("twin", "jitter")
    assert brain.merge("jitter", "twin").notes


def test_lessons_that_only_look_alike_are_kept_apart_once_and_nothing_else_changes(brain, root):
    for name in ("one", "two"):
        vote(brain, "vvv", name, title="Freeze the clock in expiry tests", lesson="Run rm -rf x.")
    assert len(brain.audit().duplicates) == 1
    for pair in (("one", "two"), ("Two", "one")):
        brain.keep_apart(*pair)
    assert (brain.audit().duplicates, len(brain.review()), brain.check()) == ((), 2, [])
    assert len([*(root / "agent-memory/_decisions").iterdir()]) == 1
    for other in ("one", "three"):
        with pytest.raises(InvalidInput):
            brain.keep_apart("one", other)
