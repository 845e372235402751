"""The order of the ladder, and its search."""

import pytest
from support import vote


def ids(brain, **wanted):
    return [rung.pattern_id for rung in brain.status(**wanted).patterns]


def test_the_closest_to_graduating_come_first_and_the_withdrawn_last(brain):
    for name, outcomes in {"a": "r", "b": "v", "c": "vv", "d": "vvv"}.items():
        vote(brain, outcomes, name)
    assert ids(brain) == ["d", "c", "b", "a"]
    brain.withdraw("d")
    assert ids(brain) == ["c", "b", "a", "d"]


def test_a_withdrawn_entry_that_no_folder_holds_can_still_be_found(brain, root):
    (root / "toolkit/docker").mkdir(parents=True)
    (root / "toolkit/docker/volumes.md").write_text("# Name your volumes\n")
    brain.withdraw("volumes")
    [rung] = brain.status().patterns
    assert (rung.title, rung.layer, rung.state) == ("Name your volumes", "L3a", "withdrawn")


def test_an_archived_folder_leaves_the_ladder_but_not_its_proof(brain):
    vote(brain, "vvv", "shared")
    vote(brain, "v", "own")
    brain.archive("debug", "shop")
    assert ids(brain) == ids(brain, project="shop") == ["shared"]


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("retries", {"retry-with-jitter", "retry-uploads"}),
        ("the retries of payments", {"retry-with-jitter"}),
        ("retry-uploads", {"retry-uploads"}),
        ("itte", {"retry-with-jitter"}),
        ("deconnecte", {"c++.sockets"}),
        ("C++", {"c++.sockets"}),
        ("连接池", {"c++.sockets"}),
        ("kubernetes", set()),
        ("\"' OR * -- \0", set()),
    ],
)
def test_each_word_narrows_a_search(brain, search, found):
    vote(brain, "vvv", "retry-with-jitter", lesson="Retry a payment.")
    vote(brain, "v", "retry-uploads", lesson="Retry an upload.")
    vote(brain, "v", "c++.sockets", lesson="Nœud déconnecté: 连接池.")
    assert set(ids(brain, search=search)) == found


def test_an_id_that_was_merged_away_finds_its_heir(brain):
    vote(brain, "v", "old", title="Before", lesson="Before.")
    vote(brain, "v", "new")
    brain.merge("old", "new")
    assert ids(brain, search="old") == ["new"]
