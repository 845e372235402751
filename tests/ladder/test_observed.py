"""What the hooks saw is an ordinary report, with a few rules of its own."""

from support import counters, kinds, report


def observe(brain, outcome, use=("bin/test",), error="No module named pytest", **fields):
    fields = {"avoid": ["pytest"], "use": use, "check": "bin/test", "source": "observed", **fields}
    sent = report(outcome, "pytest", title="pytest fails", lesson=f"{error}. {use}", **fields)
    return brain.close(sent, checks={"bin/test": True}, read_from_output=["bin/test"])


def briefed(brain, project="shop"):
    return brain.context(agent="debug", project=project).patterns


def test_it_is_found_after_one_session_and_briefed_after_two(brain):
    observe(brain, "noted", session="first")
    observe(brain, "validated", session="first")
    assert briefed(brain) == ()
    found = brain.context(agent="debug", project="shop", task="No module named pytest")
    assert found.patterns == ("pytest",)

    observe(brain, "noted", error="Worded otherwise")
    assert briefed(brain) == ("pytest",)


def test_a_fix_found_later_completes_it_and_another_fix_is_another_lesson(brain, root):
    observe(brain, "noted", use=())
    observe(brain, "validated")
    observe(brain, "noted", use=())
    kept = counters(root, "pytest")
    assert (kept["use"], kept["validations"], kept["sessions_seen"]) == (["bin/test"], 1, 3)

    first, again = (observe(brain, "validated", use=["tox"]).events[0] for _ in "12")
    assert first.pattern_id == again.pattern_id != "pytest"


def test_it_stays_in_its_project_until_it_is_seen_in_a_second(brain):
    assert [kinds(observe(brain, "validated")) for _ in "1234"] == [["recorded"]] * 4
    assert (kinds(brain.promote()), brain.audit().overdue) == ([], ())
    observe(brain, "noted", use=["tox"], project="other-fix")
    assert briefed(brain, "new") == ()

    assert "graduated" in kinds(observe(brain, "noted", error="Not found", project="billing"))
    assert briefed(brain, "new") == briefed(brain, "billing") == ("pytest",)


def test_an_agents_own_word_stands_over_what_was_observed(brain):
    observe(brain, "validated", session="s")
    brain.close(report("rejected", "pytest", title="", lesson="", session="s"))
    assert observe(brain, "validated", session="s").events == ()
    assert [vote.outcome for vote in brain.why("pytest").votes] == ["rejected"]


def test_the_return_of_its_error_brings_it_back(brain):
    for outcome in ("validated", "validated", "obsolete"):
        observe(brain, outcome)
    assert briefed(brain) == ()
    observe(brain, "noted")
    assert briefed(brain) == ("pytest",)


def test_an_edit_for_one_project_stays_there_and_says_what_still_earns_votes(brain):
    for project in ("shop", "shop", "blog", "blog"):
        observe(brain, "noted", project=project)
    receipt = brain.edit("pytest", project="blog", lesson="Run `tox`.")
    assert "`use` is still `bin/test`" in receipt.notes[-1]
    said = {it: brain.context(agent="debug", project=it).text for it in ("shop", "blog")}
    assert ("tox" in said["shop"], "tox" in said["blog"]) == (False, True)
    assert len(brain.edit("pytest", project="blog", lesson="Use tox.", use=["tox"]).notes) == 1


def test_why_tells_an_outcome_that_was_read_from_the_output(brain):
    observe(brain, "validated")
    (vote,) = brain.why("pytest").votes
    assert (vote.checked, vote.observed, vote.from_output) == (True, True, True)
