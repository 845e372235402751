"""The order of the ladder, and its search."""

import pytest
from support import acquis, replace_in, report, vote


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
        ("retry kubernetes", set()),
        ("payment upload", set()),
        ("payment,upload", set()),
        ("retry, payment?", {"retry-with-jitter"}),
        ("retry " * 3 + "re ret retr et etr etry tr try ry retries retried retrying kafka", set()),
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


def test_each_word_narrows_the_instructions_too(brain):
    for text in ("Restart kafka by hand.", "Flush redis before kafka."):
        brain.remember(text, project="shop")
    found = [
        len(brain.status(search=it).instructions) for it in ("kafka", "kafka redis", "kafka x9")
    ]
    assert found == [2, 1, 0]


def test_what_is_failing_obsolete_or_out_of_the_toolkit_sinks_with_an_empty_bar(brain):
    vote(brain, "vvvvvvvvvrrr", "failing")
    vote(brain, "vvv", "outvoted")
    for project in ("a", "b"):
        vote(brain, "r", "outvoted", project=project)
    vote(brain, "vvv", "old")
    brain.close(report("obsolete", "old"))
    vote(brain, "vvvvvvvvvrrr", "vetoed")
    brain.withdraw("vetoed")
    vote(brain, "v", "young")
    first, *rest = brain.status(project="shop").patterns
    assert (first.pattern_id, first.have) == ("young", 1)
    assert {(it.pattern_id, it.state, it.have) for it in rest} == {
        ("failing", "failing", 0),
        ("outvoted", "withdrawn", 0),
        ("old", "obsolete", 0),
        ("vetoed", "withdrawn", 0),
    }


def test_a_bar_is_never_full_while_validations_are_needed(brain):
    vote(brain, "vrvvvvvr", scope="project")
    (rung,), (folder,) = brain.status().patterns, brain.why("jitter").folders
    assert (rung.need - rung.have, folder.needed, rung.stays) == (3, 3, True)


def test_an_agent_that_has_not_proven_a_spec_lesson_is_told_so(brain):
    for project in ("shop", "billing"):
        vote(brain, "vvv", project=project)
    vote(brain, "v", agent="ops")
    (rung,) = brain.status(agent="ops").patterns
    assert (rung.layer, rung.specs, rung.have < rung.need) == ("L3b", ("debug",), True)
    assert rung.next == "ops to prove it too: it is in debug's spec, not yet in ops's"


@pytest.mark.parametrize(("rejections", "steps"), [(2, 4), (4, 8), (6, 0)])
def test_a_bar_has_an_empty_step_for_each_validation_or_is_left_out(
    visitor, brain, root, rejections, steps
):
    vote(brain, "vvv" + "r" * rejections)
    assert visitor.open().html.count("<i></i>") == steps
    assert acquis("status", "--brain", root).stdout.count("○") == steps


@pytest.mark.parametrize("validations", [3, 2])
def test_a_broken_toolkit_file_is_the_next_step(brain, root, validations):
    vote(brain, "vvv")
    vote(brain, "v" * validations, project="billing")
    replace_in(root / "toolkit/node/jitter.md", "status: active", "status: [active")
    vote(brain, "v", project="billing")
    steps = [rung.next for rung in brain.status().patterns]
    assert steps == ["toolkit/node/jitter.md to be mended"] * 2


def test_a_spec_lesson_that_is_overdue_to_go_down_says_so(visitor, brain, root):
    for project in ("shop", "billing"):
        vote(brain, "vvv", project=project)
    replace_in(root / "agent-memory/debug/shop/kpi.yml", "graduation: 3", "graduation: 9")
    (rung,) = brain.status().patterns
    assert (rung.layer, rung.have) == ("L0", 1)
    assert "to withdraw it in debug/shop: it has too few validations" in visitor.open().text


def test_a_shared_lesson_is_marked_where_it_fails(visitor, brain, root):
    for project in ("shop", "blog", "docs", "wiki"):
        vote(brain, "vvv", project=project)
    for project in ("a", "b", "c", "billing"):
        vote(brain, "rr", project=project)
    assert "About jitter Failing in debug/billing" in visitor.open(project="billing").text
    assert "Failing in debug/billing" in visitor.open("/pattern", id="jitter").text
    listed = acquis("status", "--project", "billing", "--brain", root).stdout
    assert "failing in debug/billing" in " ".join(listed.split())


def test_a_filter_says_that_it_hides_shared_lessons(visitor, brain, root):
    vote(brain, "vvv")
    vote(brain, "v", "own", agent="ops")
    page = visitor.open(agent="ops")
    assert "Shared with every agent Listed only if tried by ops." in page.text
    rest = next(link for link in page.links if "layer=L3b" in link)
    assert "About jitter" in visitor.request(rest).text
    assert "only if it was tried by ops" in acquis("status", "--agent=ops", "--brain", root).stdout


def test_a_search_counts_instructions_and_says_that_archives_are_left_out(visitor, brain):
    brain.remember("Restart kafka by hand.", project="shop")
    vote(brain, "v", lesson="Restart kafka twice.")
    assert "archived" not in visitor.open(q="kafka").text
    brain.archive("debug", "shop")
    text = visitor.open(q="restart kafka").text
    assert "Found 1 instruction and no lesson with “restart” and “kafka”." in text
    assert ("archived folders are left out" in text, "Try one word" in text) == (True, False)


@pytest.mark.parametrize(
    ("query", "found"),
    [({"q": "pnpm"}, 1), ({"q": "pnpm pytest"}, 0), ({"q": "pnpm", "project": "shop"}, 0)],
)
def test_a_search_tells_namesakes_apart(brain, query, found):
    vote(brain, "v", "run", lesson="Use pytest.")
    vote(brain, "v", "run", lesson="Use pnpm test.", project="billing")
    listed = brain.status(search=query["q"], project=query.get("project", ""))
    assert len(listed.patterns) == found
