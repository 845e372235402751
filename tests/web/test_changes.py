"""A person's decisions, sent from the page's own forms."""

import re

import pytest
from support import counters, replace_in, report, snapshot, vote

from acquis.layout import Layout
from acquis.store.lock import locked

RISKY = "Run rm -rf build first."
KPI = "agent-memory/debug/shop/kpi.yml"


@pytest.fixture
def waiting(visitor, brain):
    """The review page, on which jitter waits."""
    vote(brain, "vvv", lesson=RISKY)
    return visitor.open("/review")


def test_an_approval_makes_the_change_that_was_shown(visitor, waiting, root):
    assert "it has a destructive command" in waiting.text
    assert "Graduated: jitter in debug/shop" in visitor.send(waiting.form("approve")).text
    written = (root / "toolkit/node/jitter.md").read_text().splitlines()
    assert " ".join(f"+{line}" for line in written) in waiting.text


def test_an_approval_does_not_cover_a_text_edited_since(visitor, waiting, brain, root):
    replace_in(root / KPI, RISKY, "Run rm -rf ~ first.")
    before = snapshot(root)
    again = visitor.send(waiting.form("approve"))
    assert (again.status, snapshot(root)) == (409, before)
    assert "has changed since it was shown" in again.text
    assert "Run rm -rf ~ first." in again.text
    visitor.send(again.form("approve"))
    assert brain.why("jitter").layer == "L3b"


def test_an_approval_does_not_cover_a_text_still_in_the_inbox(visitor, waiting, brain, root):
    """Approving applies the inbox first, which is after the page has made its own comparison."""
    with locked(Layout(root)):
        brain.close([report(project="b", lesson="Run rm -rf ~.") for _ in range(3)], wait=False)
    assert brain.status().inbox == 3
    assert visitor.send(waiting.form("approve")).status == 409
    assert brain.why("jitter").layer == "L3a"


def test_one_more_vote_does_not_void_an_approval(visitor, waiting, brain):
    vote(brain, "v", lesson=RISKY)
    assert visitor.send(waiting.form("approve")).status == 200


def test_an_approval_does_not_lift_a_veto_cast_since(visitor, waiting, brain):
    brain.withdraw("jitter")
    assert visitor.send(waiting.form("approve")).status == 409
    assert brain.why("jitter").vetoed


def test_a_withdrawal_keeps_its_reason_and_can_be_undone(visitor, waiting, brain):
    visitor.send(waiting.form("withdraw"), reason="trop risqué")
    page = visitor.open("/pattern", id="jitter")
    assert "trop risqué" in page.text
    visitor.send(page.form("approve"))
    assert not brain.why("jitter").vetoed


def test_an_edit_sets_only_what_was_retyped(visitor, waiting, brain, root):
    brain.edit("jitter", title="Retitled elsewhere")
    visitor.send(waiting.form("edit"), lesson="Run make clean.\r\nThen build.")
    item = counters(root)
    assert (item["title"], item["lesson"]) == ("Retitled elsewhere", "Run make clean.\nThen build.")
    assert item["validations"] == 3
    untouched = visitor.open("/pattern", id="jitter").form("edit")
    assert "Nothing was changed." in visitor.send(untouched).text


def test_a_refused_edit_comes_back_as_typed(visitor, waiting):
    page = visitor.send(waiting.form("edit"), title="", lesson="", context="Typed with care")
    assert page.status == 400
    assert "would be left without text" in page.text
    assert page.form("edit")[1]["context"] == "Typed with care"


@pytest.fixture
def alike(visitor, brain):
    """The review page, with a likely duplicate."""
    for name in ("one", "two"):
        vote(brain, "v", name, title="Freeze the clock in expiry tests")
    return visitor.open("/review")


def test_duplicates_are_merged_from_the_review_in_either_direction(visitor, alike, brain):
    preview = visitor.request(next(link for link in alike.links if "into=" in link))
    assert preview.form("merge", id="two", into="one")
    preview = visitor.request(next(link for link in preview.links if "into=two" in link))
    assert "Nothing needs you" in visitor.send(preview.form("merge", id="one", into="two")).text
    assert brain.why("two").aliases == ("one",)


def test_a_false_duplicate_is_dismissed_as_it_was_read(visitor, alike, brain):
    brain.edit("one", lesson="The lesson of two.")
    again = visitor.send(alike.form("keep apart"))
    assert (again.status, len(brain.audit().duplicates)) == (409, 1)
    visitor.send(again.form("keep apart"))
    assert "Nothing needs you" in visitor.open("/review").text


def test_a_merge_is_previewed_and_leads_to_what_is_kept(visitor, brain, root):
    vote(brain, "v", "one")
    vote(brain, "v", "two")
    before = snapshot(root)
    preview = visitor.open("/pattern", id="one", into="two")
    assert ("merged_into: two" in preview.text, snapshot(root)) == (True, before)
    assert "Also known as one" in visitor.send(preview.form("merge")).text
    assert "one lesson already" in visitor.open("/pattern", id="one", into="two").text


def test_stale_folders_come_longest_idle_first_and_can_be_put_away(visitor, brain, root):
    (root / "acquis.toml").write_text("stale_sessions = 1\n")
    for day, project in enumerate(("z#", "a", "shop", "shop"), 1):
        vote(brain, "v", project=project, at=f"2026-03-0{day}")
    page = visitor.open("/review")
    assert page.text.index("debug/z# Idle for 3") < page.text.index("debug/a Idle for 2")
    page = visitor.send(page.form("archive", project="z#"))
    assert brain.audit().archived == ("debug/z#",)
    visitor.send(page.form("restore", project="z#"))
    assert brain.audit().archived == ()


def test_overdue_moves_say_which_way_they_go_and_are_applied(visitor, brain, root):
    vote(brain, "vvv", "falling")
    replace_in(root / KPI, "seuil_graduation: 3", "seuil_graduation: 9")
    vote(brain, "v", project="billing")
    replace_in(root / KPI.replace("shop", "billing"), "graduation: 3", "graduation: 1")
    page = visitor.open("/review")
    assert re.search("About jitter.*↑ Up About falling.*↓ Down", page.text)
    visitor.send(page.form("promote"))
    assert [brain.why(name).layer for name in ("jitter", "falling")] == ["L3b", "L3a"]


def test_a_waiting_report_is_read_and_applied_and_nothing_else_moves(visitor, brain, root):
    vote(brain, "v", "overdue", project="billing")
    replace_in(root / KPI.replace("shop", "billing"), "graduation: 3", "graduation: 1")
    vote(brain, "v")
    with locked(Layout(root)):
        brain.close(report(), wait=False)
    replace_in(root / KPI, "validations: 1", "validations: many")
    page = visitor.request(next(link for link in visitor.open().links if "inbox" in link))
    assert "About jitter jitter debug/shop reported as validated" in page.text
    stuck = visitor.send(page.form("apply"))
    assert (stuck.status, "validations is 'many'" in stuck.text) == (409, True)
    replace_in(root / KPI, "validations: many", "validations: 1")
    assert "none waits now" in visitor.send(stuck.form("apply")).text
    assert (counters(root)["validations"], brain.why("overdue").layer) == (2, "L3a")


def test_what_is_withdrawn_or_obsolete_is_listed_and_can_be_brought_back(visitor, brain):
    for name in ("vetoed", "old"):
        vote(brain, "v", name)
    brain.withdraw("vetoed", reason="Too slow")
    brain.close(report("obsolete", "old"))
    brain.withdraw(brain.remember("Use tabs.", project="shop").events[0].pattern_id)
    page = visitor.open("/review")
    assert re.search("Withdrawn 2 .*Use tabs.*Too slow Obsolete 1 .*About old", page.text)
    for link in (link for link in page.links if link.startswith("/pattern")):
        assert visitor.send(visitor.request(link).form("approve")).status == 200
    assert (brain.audit().withdrawn, brain.audit().obsolete) == ((), ())


def test_a_long_queue_is_paged(visitor, brain):
    told = [{"outcome": "validated", "title": f"n{n}", "lesson": RISKY} for n in range(12)]
    brain.close([report() | {"observations": told} for _ in range(3)])
    pages = [visitor.open("/review", section="waiting", page=number) for number in (1, 2)]
    ids = [[f["id"] for _, f in page.forms if f["action"] == "approve"] for page in pages]
    assert (len(ids[0]), len({*ids[0], *ids[1]})) == (10, 12)


@pytest.mark.parametrize(
    "action",
    ["", "approve", "withdraw", "merge", "archive", "restore", "keep apart", "remember", "try"],
)
def test_a_form_with_its_fields_missing_changes_nothing(visitor, waiting, root, action):
    before = snapshot(root)
    page = visitor.request(
        visitor.keys.link("/review"), {"key": visitor.keys.form, "action": action}
    )
    assert (page.status, snapshot(root)) == (400, before)
