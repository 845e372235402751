"""A rule that one machine sets for itself makes no commit."""

import pytest
from support import acquis, counters, git, vote


@pytest.mark.parametrize(
    ("setting", "named"),
    [
        ("checked_only = true", "checked_only"),
        ("rejection_weight = 9", "rejection_weight"),
        ("consensus_projects = 3", "consensus_projects"),
        ("spec_characters = 0", "spec_characters"),
        ('language = "fr"', "language"),
        ('review = "none"', "review"),
        ("[stacks.node]\nthreshold = 1", "[stacks.node]"),
    ],
)
def test_a_local_rule_is_named_and_the_machines_rest(one, two, remote, settle, setting, named):
    vote(one, "rvvvvv")
    vote(one, "vvv", project="blog")
    vote(one, "vvv", "held", domain="security")
    settle(one, two)
    tip = git(remote, "rev-parse", "main")
    (two.root / "acquis.local.toml").write_text(f"budget = 9\n{setting}\n")
    [note] = two.sync().notes
    assert named in note and "acquis.local.toml" in note
    one.sync()
    assert git(remote, "rev-parse", "main") == two.git("rev-parse", "HEAD") == tip

    vote(two, "v")
    two.promote()
    settle(two, one)
    assert one.sync().sent == two.sync().sent == ()
    assert (counters(one.root)["validations"], counters(one.root)["graduated"]) == (6, True)


def test_a_private_table_that_matches_nothing_is_named_before_the_push(one, remote):
    (one.root / "acquis.local.toml").write_text("[projects.portal]\nprivate = true\n")
    assert "[projects.portal]" in one.sync().notes[0]
    remote.rename(remote.with_name("away"))
    said = acquis("sync", "--brain", one.root, expect=1).stderr
    assert said.index("[projects.portal]") < said.index("cannot be reached")
