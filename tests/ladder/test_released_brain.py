"""A brain that release 0.1 wrote opens whole. Its files are never regenerated."""

import shutil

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
