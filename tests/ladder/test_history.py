"""The scores that `why` gives are those that the lesson had at the time."""

import pytest
from hypothesis import given, settings, strategies
from support import acquis, report, vote

from acquis import Brain

_OUTCOMES = {"v": "validated", "r": "rejected", "n": "noted", "p": "partial"}


def play(brain, votes, *, keep_time=False):
    """ "Av Ar" is session A validating, then changing its mind. Returns the score after each."""
    scores, began = [], {}
    for day, (session, letter) in enumerate(votes.split(), 1):
        day = began.setdefault(session, day) if keep_time else day
        brain.close(report(_OUTCOMES[letter], session=session, at=f"2026-03-{day:02}", note=letter))
        scores.append(brain.why("jitter").folders[0].kpi_score)
    return scores


@pytest.mark.parametrize("keep_time", [False, True])
@pytest.mark.parametrize(
    ("votes", "history", "standing"),
    [
        ("Av Bv Cv Ar", [0.33, 0.67, 1, 0], [("B", 0.67), ("C", 1), ("A", 0)]),
        ("An Bv Cv Av", [0, 0.33, 0.67, 1], [("B", 0.33), ("C", 0.67), ("A", 1)]),
    ],
)
def test_a_changed_vote_counts_from_when_it_changed(
    brain, root, votes, history, standing, keep_time
):
    assert play(brain, votes, keep_time=keep_time) == history
    why = acquis("why", "jitter", "--json", "--brain", root).json
    assert [(it["session"], it["score"]) for it in why["votes"]] == standing
    assert [it["score"] for it in why["history"]] == history
    assert [it["replaced"] for it in why["history"]] == [True, False, False, False]


@settings(max_examples=12)
@given(
    strategies.lists(
        strategies.from_regex("[ABCD][vvrnp]", fullmatch=True), min_size=3, max_size=8
    ),
    strategies.booleans(),
)
def test_the_history_retraces_the_folders_score(tmp_path_factory, votes, keep_time):
    brain = Brain.init(tmp_path_factory.mktemp("brain"))
    scores = play(brain, " ".join(votes), keep_time=keep_time)
    told = [it.score for it in brain.why("jitter").history]

    def moves(listed):
        return [now for then, now in zip([0, *listed], listed, strict=False) if now != then]

    assert moves(told) == moves(scores)


def test_a_correction_by_a_person_leaves_earlier_scores_as_they_were(brain):
    vote(brain, "vvrr")
    brain.edit("jitter", lesson="Corrected.")
    vote(brain, "nv", lesson="Corrected.")
    assert [it.score for it in brain.why("jitter").votes] == [0.33, 0.67, 0, 0, 0, 0.33]


def test_a_failed_check_is_not_self_reported(brain):
    brain.close(report(check="make test"), checks={"make test": False})
    vote(brain, "p")
    assert [it.proof for it in brain.why("jitter").votes] == ["check failed", "self-reported"]
