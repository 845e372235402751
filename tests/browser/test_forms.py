"""The forms under a person's hands: two tabs, a double click, a reload, a brain that is read-only."""

import pytest
from hooks.player import Player
from playwright.sync_api import expect
from support import replace_in, report, snapshot, vote

from acquis.layout import Layout
from acquis.store.lock import locked

RISKY = "Run rm -rf build first."


def button(page, name):
    return page.get_by_role("button", name=name)


def retype(page, text, label="Lesson"):
    page.get_by_text("Edit", exact=True).click()
    page.get_by_role("textbox", name=label, exact=True).fill(text)


@pytest.fixture
def busy(brain, root):
    """A lesson that waits, a stale folder, and two lessons that look alike."""
    (root / "acquis.toml").write_text("stale_sessions = 1\n")
    vote(brain, "v", "dusty", project="old", at="2026-01-01")
    vote(brain, "vvv", lesson=RISKY)
    for name in ("one", "two"):
        vote(brain, "v", name, title="Freeze the clock in expiry tests")
    return brain


def test_an_old_tab_changes_nothing_that_it_did_not_show(busy, page, at):
    views = ["/pattern?id=one", "/pattern?id=one", "/review?id=one&into=two", "/review"]
    second, third, preview, review = tabs = [page.context.new_page() for _ in views]
    for tab, view in zip(tabs, views, strict=True):
        tab.goto(at(view))
    page.goto(at(views[0]))
    for tab, text in ((page, "The first\ntext."), (second, "The second text.")):
        retype(tab, text)
        button(tab, "Save").click()
    expect(second.get_by_role("alert")).to_contain_text("edited elsewhere")
    expect(second.get_by_role("textbox", name="Lesson")).to_have_value("The second text.")
    assert busy.why("one").lesson == "The first\ntext."

    button(preview, "Merge into two").click()
    expect(preview.get_by_role("alert")).to_contain_text("has changed since it was shown")
    button(preview, "Merge into two").click()
    expect(preview.get_by_role("status")).to_contain_text("another name for two")

    retype(third, "The third text.")
    button(third, "Save").click()
    kept = third.get_by_role("region", name="What you typed").get_by_role("textbox")
    expect(kept).to_have_value("The third text.")
    assert busy.why("two").lesson == "The lesson of two."

    vote(busy, "v", "dusty", project="old")
    button(review, "Archive debug/old").click()
    expect(review.get_by_role("alert")).to_contain_text("in use again")


def test_a_double_click_is_one_change_and_a_reload_shows_no_receipt(busy, root, page, at):
    for view, name, said in (
        ("/review", "Approve", "jitter is approved"),
        ("/review", "Archive debug/old", "Archived to"),
        ("/review?id=one&into=two", "Merge into two", "another name for two"),
    ):
        page.goto(at(view))
        page.evaluate("document.getAnimations().forEach((it) => it.finish())")
        button(page, name).scroll_into_view_if_needed()
        box = button(page, name).bounding_box()
        with locked(Layout(root)):  # so that the first is still unanswered at the second
            for _ in range(2):
                with page.expect_request(lambda request: request.method == "POST"):
                    page.mouse.click(box["x"] + 9, box["y"] + 9)
        expect(page.get_by_role("status")).to_contain_text(said)
        expect(page.get_by_role("alert")).to_have_count(0)
    page.reload()
    expect(page.get_by_role("status")).to_have_count(0)


def test_approve_neither_drops_an_open_edit_nor_shares_the_old_text(busy, page, at):
    for view in ("/pattern?id=jitter", "/review"):
        page.goto(at(view))
        retype(page, "Run rm -rf build/tmp first.")
        page.get_by_role("heading", level=1).click()
        expect(button(page, "Approve")).to_have_count(0)
        assert busy.why("jitter").layer == "L3a"
    button(page, "Save").click()
    button(page, "Approve").click()
    expect(page.get_by_role("status")).to_contain_text("is approved")
    shared = busy.why("jitter")
    assert (shared.layer, shared.lesson) == ("L3b", "Run rm -rf build/tmp first.")


def test_review_answers_for_all_that_it_lists(busy, root, page, at):
    busy.withdraw("dusty", reason="Out of date")
    vote(busy, "vv", "late", project="billing")
    replace_in(root / "agent-memory/debug/billing/kpi.yml", "graduation: 3", "graduation: 2")
    with locked(Layout(root)):
        busy.close(report(pattern_id="new"), wait=False)
    page.goto(at("/review"))
    expect(page.locator("#withdrawn")).to_contain_text("Out of date")
    expect(page.locator("#overdue").get_by_role("listitem")).to_contain_text("↑ Up")
    for section, name in (
        ("inbox", "Apply the reports"),
        ("duplicates", "They are different"),
        ("overdue", "Apply the rules"),
    ):
        button(page, name).click()
        expect(page.locator(f"#{section}")).to_have_count(0)
    (root / "agent-memory/debug/billing/kpi.yml").write_text("")
    page.reload()
    expect(page.locator("#files")).to_contain_text("debug/billing/kpi.yml")


def test_an_instruction_is_tried_added_obeyed_edited_and_withdrawn(brain, root, page, at, tmp_path):
    (shop := tmp_path / "shop").mkdir()
    page.goto(at("/instructions"))
    page.get_by_label("What agents should do").fill("Use uv, never pip.")
    page.get_by_label("Commands not to run").fill("pip install")
    page.get_by_label("every time").check()
    page.get_by_label("Command or path").fill("cd api && pip install x")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("It would be stopped")
    assert brain.status().instructions == ()
    button(page, "Add the instruction").click()
    page.get_by_role("link", name="Use uv, never pip.").click()
    (agent := Player(root, shop)).start()
    assert "has blocked this" in str(agent.before("pip install x"))

    retype(page, "pipx", "Commands not to run")
    page.get_by_label("Command or path").fill("pip install x")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("It would run")
    assert brain.status().instructions[0].avoid == ("pip install",)
    button(page, "Save").click()
    page.get_by_text("Withdraw", exact=True).click()
    button(page, "Withdraw it").click()
    expect(button(page, "Approve")).to_be_visible()
    (told,) = brain.status().instructions
    assert (told.avoid, told.block, told.status) == (("pipx",), True, "withdrawn")


def test_a_read_only_brain_is_shown_and_each_form_says_why_it_cannot(busy, root, page, at):
    before = snapshot(root)
    for path in (*root.rglob("*"), root):
        path.chmod(0o555 if path.is_dir() else 0o444)

    def press(name):
        with page.expect_navigation():
            button(page, name).click()
        expect(page.get_by_role("alert")).to_contain_text("Make it writable")

    page.goto(at("/review"))
    for name in ("Approve", "Archive debug/old", "They are different"):
        press(name)
    page.get_by_text("Withdraw", exact=True).click()
    page.get_by_label("Reason").fill("A reason")
    press("Withdraw it")
    expect(page.get_by_label("Reason")).to_have_value("A reason")
    page.get_by_role("link", name="discard it").click()
    retype(page, "Typed with care")
    press("Save")
    expect(page.get_by_role("textbox", name="Lesson")).to_have_value("Typed with care")
    page.get_by_role("link", name="discard it").click()
    page.get_by_role("link", name="Preview the merge").click()
    press("Merge into")
    page.goto(at("/instructions"))
    page.get_by_label("What agents should do").fill("Use uv.")
    page.get_by_label("Commands not to run").fill("pip")
    page.get_by_label("Command or path").fill("pip list")
    button(page, "Try").click()
    expect(page.get_by_role("status")).to_contain_text("It would be stopped")
    press("Add the instruction")
    expect(page.get_by_label("What agents should do")).to_have_value("Use uv.")
    assert snapshot(root) == before
