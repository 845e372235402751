"""Brains of every format open whole. Their files are never regenerated."""

import shutil

import pytest
from support import BY_HAND, kinds, snapshot

from acquis import Brain


def test_a_brain_of_release_0_1(tmp_path):
    root = shutil.copytree(BY_HAND.with_name("brain-0.1"), tmp_path / "brain")
    brain = Brain(root)

    assert {r.pattern_id: (r.layer, r.state, r.have) for r in brain.status().patterns} == {
        "jitter": ("L0", "graduated", 2),
        "keys": ("L3b", "graduated", 1),
        "wipe": ("L3a", "waiting", 3),
        "fact": ("L3a", "local", 3),
        "clock": ("L3a", "unproven", 2),
        "cache": ("L3a", "failing", 0),
        "vetoed": ("L3a", "withdrawn", 1),
    }
    jitter = brain.why("jitter")
    assert jitter.lesson == "Back off:\n```sh\nsleep 1\n```"
    assert [vote.note for vote in jitter.votes if vote.checked] == ["Held.\nTwice."]
    assert brain.why("freeze").pattern_id == "clock"
    assert [(f.archived, f.threshold) for f in brain.why("plan").folders] == [(True, 5)]

    (waiting,) = brain.check()
    assert "_inbox" in waiting.path
    assert kinds(brain.promote()) == ["recorded", "graduated"]
    settled = snapshot(root)
    assert (kinds(brain.promote()), brain.check(), snapshot(root)) == ([], [], settled)


@pytest.fixture
def namesakes(tmp_path):
    """Release 0.1 counted a vote for its id, whatever its advice."""
    return Brain(shutil.copytree(BY_HAND.with_name("brain-0.1-namesakes"), tmp_path / "brain"))


def test_the_audit_names_the_votes_that_were_for_other_advice(namesakes):
    named = {(it.project, it.reason.split()[1]): it.reason for it in namesakes.audit().miscounted}
    assert sorted(named) == [
        *(("api", session) for session in ("s-5", "s-6", "s-7")),
        *(("cli", session) for session in ("s-1", "s-8", "s-9")),
        ("web", "s-10"),
    ]
    assert "Never use pnpm; use pytest" in named["api", "s-5"]
    assert kinds(namesakes.promote()) == []


def test_a_veto_of_release_0_1_gives_back_what_it_took(namesakes):
    assert kinds(namesakes.approve("pin-versions")) == ["graduated", "graduated", "enriched"]


def test_a_merge_of_release_0_1_can_be_undone(tmp_path):
    brain = Brain(shutil.copytree(BY_HAND.with_name("brain-0.1"), tmp_path / "brain"))
    brain.promote()
    together = brain.why("clock").folders[0].validations
    brain.unmerge("freeze")
    apart = [brain.why(key).folders[0].validations for key in ("freeze", "clock")]
    assert (sum(apart), apart[0]) == (together, 1)
