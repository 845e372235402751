"""Slips of the hand: a slow double click, a button pressed beside typed text, and Back."""

import pytest
from playwright.sync_api import expect
from support import snapshot, vote

# Stops a click from doing anything, and remembers what it was on.
CATCH_CLICK = """() => addEventListener("click", (event) => {
  event.preventDefault();
  window.clicked = event.target.tagName;
}, {once: true})"""
SET_CLOCK = "(ms) => document.getAnimations().forEach((it) => { it.currentTime = ms; })"


@pytest.fixture
def queues(brain, root):
    """Two lessons that wait, two stale folders, and two lessons that look alike."""
    (root / "acquis.toml").write_text("stale_sessions = 1\n")
    for name in ("a", "b"):
        vote(brain, "v", f"dusty-{name}", project=f"old-{name}", at="2026-01-01")
        vote(brain, "vvv", name, lesson=f"Run rm -rf {name} first.")
    for name in ("one", "two"):
        vote(brain, "v", name, title="Freeze the clock in expiry tests")
    return brain


def press(page, target):
    """A click where it is, whether or not it would take one."""
    target.evaluate("(it) => it.scrollIntoView({block: 'center'})")
    box = target.evaluate("(it) => it.getBoundingClientRect().toJSON()")
    page.mouse.click(box["x"] + 9, box["y"] + 9)


def takes_a_click(page, target):
    page.evaluate(CATCH_CLICK)
    press(page, target)
    return page.evaluate("window.clicked") == target.evaluate("(it) => it.tagName")


def labelled(page, text):
    return page.locator(":is(button, a, summary)", has_text=text)


def type_in(page, drawer, field):
    labelled(page, drawer).first.click()
    (box := page.locator(f"[name={field}]").first).fill("Typed with care")
    return box


@pytest.mark.parametrize(
    ("first", "then"),
    [("Approve", "Approve"), ("Archive", "Archive"), ("Preview the merge", "Merge into")],
)
def test_a_page_that_loads_within_a_double_click_ignores_its_second_half(
    queues, page, at, first, then
):
    page.goto(at("/review"))
    clock = page.context.new_cdp_session(page)
    clock.send("Animation.enable")
    clock.send("Animation.setPlaybackRate", {"playbackRate": 0})  # the test says what time it is
    page.evaluate(SET_CLOCK, 2000)
    with page.expect_navigation():
        press(page, page.locator(".actions, .rows form").locator(labelled(page, first)).first)
    for milliseconds, is_taken in ((0, False), (900, False), (1100, True)):
        page.evaluate(SET_CLOCK, milliseconds)
        assert takes_a_click(page, page.get_by_role("button", name=then).first) == is_taken


@pytest.mark.parametrize(
    ("view", "drawer", "field", "other"),
    [
        ("/pattern?id=a", "Edit", "lesson", "Merge"),
        ("/pattern?id=a", "Edit", "avoid", "Withdraw it"),
        ("/pattern?id=a", "Withdraw", "reason", "Approve"),
        ("/review", "Edit", "title", "Approve"),
        ("/review", "Edit", "lesson", "Archive"),
        ("/review", "Edit", "lesson", "Preview the merge"),
    ],
)
def test_no_other_button_drops_what_is_typed(queues, root, page, at, view, drawer, field, other):
    before = snapshot(root)
    page.goto(at(view))
    target = labelled(page, other).last
    if other == "Withdraw it":
        labelled(page, "Withdraw").first.click()
    box = type_in(page, drawer, field)
    page.evaluate(SET_CLOCK, 2000)
    press(page, target)
    expect(page.get_by_text("What you typed is not saved")).to_be_visible()
    expect(target).to_be_hidden()
    expect(box).to_have_value("Typed with care")
    assert snapshot(root) == before
    page.get_by_role("link", name="discard it").click()
    expect(box).not_to_have_value("Typed with care")
    expect(page.get_by_role("button", name="Approve").last).to_be_visible()


def test_a_draft_is_still_kept_when_closed_or_refused(queues, page, at):
    page.goto(at("/review"))
    approve = page.get_by_role("button", name="Approve")
    box = type_in(page, "Edit", "context")
    labelled(page, "Edit").first.click()
    press(page, labelled(page, "Approve").last)
    expect(approve).to_have_count(0)
    labelled(page, "Edit").first.click()
    queues.edit("a", context="Theirs")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("edited elsewhere")
    expect(box).to_have_value("Typed with care")
    expect(approve).to_have_count(0)
    page.get_by_role("button", name="Save").click()
    expect(approve).to_have_count(2)


def test_a_save_after_back_is_no_conflict_with_the_first(brain, page, at):
    vote(brain, "v")
    page.goto(at("/pattern?id=jitter"))
    for text in ("The first text.", "The second text."):
        type_in(page, "Edit", "lesson").fill(text)
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_role("status")).to_contain_text("Reworded")
        page.go_back()
        expect(page.locator("p.lesson")).to_have_text(text)


def test_a_form_that_is_being_sent_is_not_taken_for_a_draft(queues, page, at):
    page.goto(at("/review"))
    page.evaluate("addEventListener('submit', (event) => event.preventDefault())")  # a slow answer
    page.get_by_role("button", name="Approve").first.click()
    expect(page.get_by_text("What you typed is not saved")).to_be_hidden()


@pytest.fixture
def told(brain):
    return brain.remember("Use uv.", project="shop", avoid=["pip install"]).events[0].pattern_id


def send(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


def leave_and_come_back(page):
    page.get_by_role("link", name="Ladder").click()
    page.get_by_role("searchbox").fill("uv")
    send(page, "Show")  # after which the browser has kept no page
    page.go_back()
    page.go_back()


def test_a_trial_does_not_hide_another_tabs_edit(brain, told, page, at):
    page.goto(at(f"/pattern?id={told}"))
    box = type_in(page, "Edit", "lesson")
    brain.edit(told, lesson="Theirs.")
    page.get_by_label("Command or path").fill("pip install x")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    send(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("edited elsewhere")
    expect(box).to_have_value("Typed with care")
    assert brain.why(told).lesson == "Theirs."


def test_back_returns_to_a_refused_edit_until_it_is_saved(brain, told, page, at):
    page.goto(at(f"/pattern?id={told}"))
    box = type_in(page, "Edit", "lesson")
    brain.edit(told, lesson="Theirs.")
    send(page, "Save")
    leave_and_come_back(page)
    expect(box).to_have_value("Typed with care")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("edited elsewhere")
    send(page, "Save")
    expect(page.get_by_role("status")).to_contain_text("Edited")
    page.go_back()
    expect(page.locator("p.lesson")).to_have_text("Typed with care")
    expect(page.get_by_text("What you typed is not saved")).to_be_hidden()


@pytest.mark.parametrize("is_tried", [False, True])
def test_back_returns_to_a_new_instruction_as_it_was_typed(told, page, at, is_tried):
    page.goto(at("/instructions"))
    (box := page.get_by_label("What agents should do")).fill("Typed with care")
    (menu := page.get_by_label("Where it holds")).select_option("shop")
    if is_tried:
        page.get_by_label("Command or path").fill("pip install x")
        send(page, "Try")
    leave_and_come_back(page)
    expect(box).to_have_value("Typed with care")
    expect(menu).to_have_value("shop")
    expect(page.get_by_text("It would be stopped")).to_have_count(int(is_tried))


def test_back_does_not_bring_a_receipt_back(brain, page, at):
    page.goto(at("/instructions"))
    page.get_by_label("What agents should do").fill("Use uv.")
    send(page, "Add the instruction")
    page.get_by_role("link", name="Use uv.").click()
    expect(page.get_by_text("It holds in every project")).to_be_visible()
    brain.withdraw(brain.status().instructions[0].id)
    page.go_back()
    expect(page.get_by_text("Withdrawn")).to_be_visible()
    expect(page.get_by_text("To undo")).to_have_count(0)


def test_the_reminder_leaves_the_links_and_the_form_within_reach(told, page, at):
    page.goto(at(f"/pattern?id={told}"))
    type_in(page, "Edit", "lesson")
    page.get_by_label("Command or path").fill("pip install x")
    send(page, "Try")
    expect(page.get_by_text("What you typed is not saved")).to_be_visible()
    for name in ("Ladder", "Instructions", "Review"):
        assert takes_a_click(page, page.get_by_role("link", name=name).first)
    send(page, "Save")
