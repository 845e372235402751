"""Lessons that stop being true, and those that a person corrects."""

import pytest
from support import counters, kinds, replace_in, report, snapshot, vote

SHOP = "agent-memory/debug/shop"


def briefing(brain, project="shop", agent="debug"):
    return brain.context(agent=agent, project=project)


def test_an_obsolete_lesson_leaves_its_project_at_once_and_keeps_its_history(brain, root):
    for project in ("shop", "billing"):
        vote(brain, "vvvvvv", project=project)
    assert kinds(brain.close(report("obsolete"))) == [
        "recorded",
        "obsolete",
        "withdrawn",
        "reverted",
    ]

    assert briefing(brain).patterns == briefing(brain, agent="other").patterns == ()
    assert brain.recall("jitter", agent="debug", project="shop") == []
    assert briefing(brain, "billing").patterns == briefing(brain, "new").patterns == ("jitter",)
    assert [(it.state, it.validations) for it in brain.why("jitter").folders] == [
        ("graduated", 6),
        ("obsolete", 6),
    ]
    assert (kinds(brain.promote()), brain.check()) == ([], [])


def test_format_1_reads_an_obsolete_vote_as_a_note(brain, root):
    brain.close(report("obsolete"))
    trail = (root / SHOP / "observations.md").read_text()
    assert '"outcome":"noted"' in trail and '"outcome":"obsolete"' not in trail
    assert brain.why("jitter").votes[0].outcome == "obsolete"


@pytest.mark.parametrize(
    ("act", "is_back"),
    [
        (lambda brain: brain.approve("jitter"), True),
        (lambda brain: vote(brain, "v"), True),
        (lambda brain: vote(brain, "np"), False),
        (lambda brain: vote(brain, "v", source="observed", title="", lesson=""), False),
    ],
)
def test_what_brings_an_obsolete_lesson_back(brain, act, is_back):
    vote(brain, "vvv")
    brain.close(report("obsolete"))
    act(brain)
    assert (briefing(brain, "new").patterns == ("jitter",)) == is_back
    assert (briefing(brain).patterns == ("jitter",)) == is_back


@pytest.mark.parametrize("new_id", ["backoff", "jitter"])
@pytest.mark.parametrize("project", ["shop", "billing"])
def test_a_lesson_that_replaces_another_starts_with_no_votes(brain, root, new_id, project):
    vote(brain, "vvv")
    sent = report("noted", new_id, lesson="The new way.", replaces="jitter", project=project)
    assert "obsolete" in kinds(brain.close(sent))
    (line,) = briefing(brain, project).text.splitlines()[2:-1]
    assert "(untried)" in line and "The new way." in line

    before = snapshot(root)
    brain.close(sent)
    assert snapshot(root) == before


def test_replacing_what_is_not_known_is_said(brain):
    assert "replaces nothing" in brain.close(report(replaces="ghost")).notes[0]


def test_a_fresh_rejection_shows_through_a_long_record(brain):
    vote(brain, "vvvvvvvvr")
    assert "rejected the last time" in briefing(brain).text
    vote(brain, "v")
    assert "rejected the last time" not in briefing(brain).text


def test_the_vote_that_makes_a_lesson_fail_says_so(brain):
    vote(brain, "vvv")
    assert [brain.close(report("rejected")).events[0].failing for _ in "123"] == [
        False,
        True,
        False,
    ]


@pytest.mark.parametrize("outcomes", ["vrr", "vvvrrr"])
@pytest.mark.parametrize("how", ["command", "by hand", "in format 1"])
def test_a_correction_is_not_blamed_for_the_old_words(brain, root, outcomes, how):
    vote(brain, outcomes)
    assert "WARNING" in briefing(brain).text
    if how == "by hand":
        entry = root / "toolkit/node/jitter.md"
        replace_in(entry if entry.exists() else root / SHOP / "kpi.yml", "The lesson", "Corrected")
    else:
        if how == "in format 1":
            replace_in(root / SHOP / "kpi.yml", "failed_as:", "#")
        brain.edit("jitter", lesson="Corrected.")
    text = briefing(brain).text
    assert "WARNING" not in text and "untried since a person corrected it" in text

    assert [vote(brain, "v", lesson="")[-1] for _ in "123"] == ["recorded", "recorded", "graduated"]
    assert counters(root)["rejections"] == outcomes.count("r")
    vote(brain, "rr", lesson="")
    assert "WARNING" in briefing(brain).text


def test_a_new_title_corrects_nothing(brain):
    vote(brain, "rr")
    brain.edit("jitter", title="Another title")
    assert "WARNING" in briefing(brain).text
