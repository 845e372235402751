"""Every form acts only on what it showed, once, and gives back what was typed when it refuses."""

import pytest
from support import replace_in, report, snapshot, vote

from acquis.layout import Layout
from acquis.names import digest
from acquis.store.lock import locked

RISKY = "Run rm -rf build first."
KPI = "agent-memory/debug/shop/kpi.yml"


def refused(visitor, root, form, **typed):
    before = snapshot(root)
    page = visitor.send(form, **typed)
    assert (page.status, snapshot(root)) == (409, before)
    return page


@pytest.mark.parametrize("field", ["title", "lesson", "context", "avoid", "use", "avoid_paths"])
def test_an_edit_overwrites_no_text_that_it_did_not_show(visitor, brain, root, field):
    vote(brain, "v")
    form = visitor.open("/pattern", id="jitter").form("edit")
    visitor.send(form, **{field: "first"})
    page = refused(visitor, root, form, **{field: "second"})
    assert ("first" in page.text, page.form("edit")[1][field]) == (True, "second")
    visitor.send(page.form("edit"))
    assert getattr(brain.why("jitter"), field) in ("second", ("second",))


def test_a_form_that_comes_back_does_not_undo_the_other_fields(visitor, brain, root):
    vote(brain, "v")
    form = visitor.open("/pattern", id="jitter").form("edit")
    brain.edit("jitter", title="Theirs", lesson="Theirs.")
    visitor.send(refused(visitor, root, form, lesson="Mine.").form("edit"))
    assert (brain.why("jitter").title, brain.why("jitter").lesson) == ("Theirs", "Mine.")


def test_text_that_a_form_cannot_hold_exactly_is_not_taken_for_an_edit(visitor, brain, root):
    vote(brain, "v", lesson=RISKY)
    replace_in(root / KPI, "About jitter", '"About\\n \\u202ejitter"')
    form = visitor.open("/pattern", id="jitter").form("edit")
    assert "Nothing was changed" in visitor.send(form).text
    assert visitor.send(form, title="Plain").status == 200


@pytest.mark.parametrize(("action", "field"), [("edit", "context"), ("withdraw", "reason")])
@pytest.mark.parametrize("since", ["merged", "broken", "given a namesake"])
def test_a_form_never_reaches_another_lesson(visitor, brain, root, action, field, since):
    vote(brain, "v")
    vote(brain, "v", "heir")
    form = visitor.open("/pattern", id="jitter").form(action)
    if since == "merged":
        brain.merge("jitter", "heir")
    elif since == "broken":
        replace_in(root / KPI, "validations: 1", "validations: many")
    else:
        vote(brain, "vvv", project="billing", lesson="Other advice.")
    before = snapshot(root)
    page = visitor.send(form, **{field: "Typed with care"})
    assert (page.status >= 400, snapshot(root)) == (True, before)
    assert "Typed with care" in page.text
    assert not any("Typed with care" in fields.values() for _, fields in page.forms)


def test_a_withdrawal_is_of_the_text_that_was_shown(visitor, brain, root):
    vote(brain, "v")
    form = visitor.open("/pattern", id="jitter").form("withdraw")
    brain.edit("jitter", lesson="Mended.")
    assert refused(visitor, root, form, reason="Wrong").form("withdraw")[1]["reason"] == "Wrong"


@pytest.mark.parametrize("since", ["reworded", "graduated"])
def test_a_merge_does_only_what_its_preview_showed(visitor, brain, root, since):
    vote(brain, "vvv", "one")
    vote(brain, "vv", "two", project="billing")
    form = visitor.open("/pattern", id="one", into="two").form("merge")
    if since == "reworded":
        brain.edit("two", lesson="Unread.")
    else:
        vote(brain, "v", "two", project="billing")
    page = refused(visitor, root, form)
    assert ("Unread." if since == "reworded" else "agents/debug.md") in page.text
    assert visitor.send(page.form("merge")).status == 200


def test_an_approval_is_of_the_triggers_that_were_shown(visitor, brain, root):
    told = brain.remember(RISKY, project="shop", quote="remove it", avoid=["make"])
    page = visitor.open("/review")
    assert "Do not run make" in page.text
    brain.edit(told.events[0].pattern_id, avoid=["git"])
    refused(visitor, root, page.form("approve"))


def test_the_rules_are_applied_only_to_the_moves_that_were_shown(visitor, brain, root):
    for name in ("one", "two"):
        vote(brain, "v", name)
    replace_in(root / KPI, "graduation: 3", "graduation: 1")
    form = visitor.open("/review").form("promote")
    replace_in(root / KPI, "graduation: 3", "graduation: 1")
    assert "About two" in refused(visitor, root, form).text


@pytest.fixture
def review(visitor, brain, root):
    """The review page, with most of its forms."""
    (root / "acquis.toml").write_text("stale_sessions = 1\n")
    vote(brain, "v", "dusty", project="old", at="2026-01-01")
    vote(brain, "vvv", lesson=RISKY)
    for name in ("one", "two"):
        vote(brain, "v", name, title="Freeze the clock in expiry tests")
    return visitor.open("/review")


@pytest.mark.parametrize("is_applied", [True, False])
def test_a_folder_in_use_again_is_not_archived(visitor, review, brain, root, is_applied):
    with locked(Layout(root), name="other" if is_applied else "lock"):
        brain.close(report(project="old"), wait=False)
    assert "in use again" in visitor.send(review.form("archive")).text
    assert brain.audit().archived == ()


@pytest.mark.parametrize(
    "action", ["approve", "edit", "withdraw", "archive", "keep apart", "merge"]
)
def test_a_form_sent_twice_is_applied_once_and_says_that_it_was(visitor, review, root, action):
    page = visitor.open("/review", id="one", into="two") if action == "merge" else review
    typed = {"title": "Retitled"} if action == "edit" else {}
    start = snapshot(root)
    visitor.send(page.form(action), **typed)
    before = snapshot(root)
    again = visitor.send(page.form(action), **typed)
    assert (again.status, "applied once" in again.text) == (200, True)
    assert snapshot(root) == before != start


def test_the_same_decision_can_be_made_again_from_a_new_page(visitor, review, brain):
    page = visitor.send(visitor.send(review.form("archive")).form("restore"))
    visitor.send(page.form("archive"))
    assert brain.audit().archived == ("debug/old",)


def test_a_form_of_an_earlier_run_gets_its_text_back_and_nothing_of_the_brain(visitor, review):
    _, fields = review.form("edit")
    page = visitor.request("/review?token=earlier", fields | {"lesson": "Typed with care"})
    assert (page.status, "Typed with care" in page.text, "jitter" in page.text) == (
        403,
        True,
        False,
    )


def test_an_approval_that_comes_with_an_unsaved_edit_gives_it_back(visitor, review, root):
    page = refused(visitor, root, review.form("approve"), lesson="Typed with care")
    assert page.form("edit")[1]["lesson"] == "Typed with care"


@pytest.mark.parametrize("between", ["try", "approve"])
def test_an_edit_that_is_shown_again_still_overwrites_nothing_unread(visitor, brain, root, between):
    name = brain.remember(RISKY, project="shop", quote="remove it").events[0].pattern_id
    page = visitor.open("/pattern", id=name)
    brain.edit(name, lesson="Theirs.")
    page = visitor.send(page.form(between), lesson="Mine.", call="ls")
    page = refused(visitor, root, visitor.send(page.form(between)).form("edit"))
    assert "edited elsewhere" in page.text
    visitor.send(visitor.send(page.form("try"), call="ls").form("edit"))
    assert brain.why(name).lesson == "Mine."


def test_a_trial_does_not_renew_the_seal_of_an_approval(visitor, brain, root):
    name = brain.remember(RISKY, project="shop", quote="remove it").events[0].pattern_id
    page = visitor.open("/pattern", id=name)
    brain.edit(name, lesson="Unread.")
    page = refused(visitor, root, visitor.send(page.form("try"), call="ls").form("approve"))
    assert "Approved" in visitor.send(page.form("approve")).text


def test_a_withdrawal_that_is_shown_again_keeps_its_seal(visitor, brain, root):
    vote(brain, "v")
    form = visitor.open("/pattern", id="jitter").form("withdraw")
    page = visitor.send(form, reason="Wrong. " * 9000)
    address = visitor.keys.link("/pattern", id="jitter", draft=digest(form[1]["load"]))
    assert page.status == 400
    brain.edit("jitter", lesson="Mended.")
    page = visitor.request(address)  # as after Back
    assert "That was not done" not in page.text
    refused(visitor, root, page.form("withdraw"), reason="Wrong")
