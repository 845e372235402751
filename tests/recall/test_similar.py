from support import counters, report, vote

RETRY = {
    "title": "Retry the payment API with jitter",
    "lesson": "Back off exponentially, up to 5 tries.",
}
AGAIN = {"title": "Add jitter when retrying payment calls", "lesson": "Use exponential backoff."}


def pairs(similar):
    return [(pair.pattern_id, pair.similar_to) for pair in similar]


def test_a_receipt_names_the_known_pattern_that_a_new_one_resembles(brain):
    vote(brain, "v", "retry-with-jitter", **RETRY)
    vote(brain, "v", "pin-node", title="Pin the Node version", lesson="Write it in .nvmrc.")
    receipt = brain.close(report("validated", "payment-backoff", **AGAIN))
    assert pairs(receipt.similar) == [("payment-backoff", "retry-with-jitter")]


def test_a_receipt_shows_nothing_that_its_agent_may_not_see(brain):
    vote(brain, "v", "private", agent="other", **RETRY)
    vote(brain, "vvv", "vetoed", project="blog", **RETRY)
    brain.withdraw("vetoed")
    vote(brain, "vvv", "shared", project="wiki", **RETRY)
    assert pairs(brain.close(report("noted", "new", **RETRY)).similar) == [("new", "shared")]


def test_two_in_one_report_are_named_once(learn):
    assert pairs(learn(one=RETRY["title"], two=RETRY["title"]).similar) == [("one", "two")]


def test_audit_finds_duplicates_across_folders_and_points_to_the_better_proven(brain):
    vote(brain, "n", "a-copy", agent="other", project="blog", **RETRY)
    vote(brain, "vv", "retry", **RETRY)
    vote(brain, "vv", "retry", project="wiki", **RETRY)
    vote(brain, "v", "pin-node", title="Pin the Node version", lesson="Write it in .nvmrc.")
    assert pairs(brain.audit().duplicates) == [("a-copy", "retry")]
    brain.merge("a-copy", "retry")
    assert pairs(brain.audit().duplicates) == []


def test_opposite_advice_looks_alike_and_so_is_never_merged(brain, root, learn):
    learn("validated", spaces="Require spaces inside the curly braces of a template")
    receipt = learn("validated", no_spaces="Forbid spaces inside the curly braces of a template")
    assert pairs(receipt.similar) == [("no-spaces", "spaces")]
    brain.promote()
    assert [counters(root, name)["validations"] for name in ("spaces", "no-spaces")] == [1, 1]
