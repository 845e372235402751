"""The local page in a real browser. With SCREENSHOTS=DIR, every view is also saved there."""

import os
import re
from itertools import product

import pytest
from playwright.sync_api import expect
from support import vote

VIEWS = {
    "ladder": "/",
    "lesson": "/pattern?id=retry-with-jitter",
    "waiting": "/pattern?id=reset-test-database",
    "merge": "/pattern?id=fixed-clock-for-expiry&into=freeze-the-clock",
    "review": "/review",
    "instructions": "/instructions",
}

# The lowest contrast between any text and the backgrounds under it, as WCAG defines it.
LOWEST_CONTRAST = """() => {
  const pixel = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
  const luminance = (colours) => {
    for (const colour of colours) { pixel.fillStyle = colour; pixel.fillRect(0, 0, 1, 1); }
    const [r, g, b] = [...pixel.getImageData(0, 0, 1, 1).data].map((v) => v / 255)
      .map((v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const under = (e) => (e ? [...under(e.parentElement), getComputedStyle(e).backgroundColor] : []);
  return Math.min(...[...document.querySelectorAll("body *")]
    .filter((e) => [...e.childNodes].some((n) => n.nodeType == Node.TEXT_NODE && n.data.trim()))
    .map((e) => luminance(under(e)) / luminance([getComputedStyle(e).color]))
    .map((ratio) => Math.max(ratio, 1 / ratio)));
}"""


def tab_to(page, target):
    for _ in range(80):
        page.keyboard.press("Tab")
        if target.evaluate("(element) => element === document.activeElement"):
            expect(target).to_have_css("outline-style", "solid")
            return
    pytest.fail(f"The Tab key never reaches {target}.")


def test_every_view_is_legible_light_and_dark_wide_and_narrow(full, page, at):
    papers = set()
    for (name, view), scheme, width in product(VIEWS.items(), ("light", "dark"), (1280, 320)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 720})
        page.goto(at(view))
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(
                path=f"{folder}/{name}-{scheme}-{width}.png", full_page=True, animations="disabled"
            )
        assert page.evaluate("document.documentElement.scrollWidth") == width, name
        assert page.evaluate(LOWEST_CONTRAST) >= 4.5, (name, scheme)
        papers.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(papers) == 2


def test_from_the_ladder_to_a_lesson_by_filter_and_search(full, page, at):
    page.goto(at("/"))
    expect(page.get_by_role("region", name="Spec").get_by_role("listitem")).to_have_count(2)
    page.get_by_label("Agent", exact=True).select_option("debug")
    page.get_by_role("searchbox").fill("idempotency")
    page.keyboard.press("Enter")
    expect(page.get_by_role("listitem")).to_have_count(1)
    expect(page.get_by_label("Agent", exact=True)).to_have_value("debug")
    page.get_by_role("link", name="Retry the payment API").click()
    expect(
        page.get_by_role("img", name="debug/shop: a score of 1.00 after 5 votes")
    ).to_be_visible()
    expect(page.get_by_role("row", name=re.compile("^mobile-api"))).to_contain_text("Failing")


def test_a_review_is_edited_and_approved_by_keyboard_alone(full, page, at):
    page.goto(at("/"))
    tab_to(page, page.get_by_role("link", name="Review"))
    page.keyboard.press("Enter")
    tab_to(page, page.get_by_text("Edit", exact=True))
    page.keyboard.press("Enter")
    tab_to(page, page.get_by_label("Title"))
    page.keyboard.type("Start from an empty database")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Reworded")
    expect(page.get_by_text("+# Start from an empty database")).to_be_visible()
    tab_to(page, page.get_by_role("button", name="Approve"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Graduated")
    approved = full.why("reset-test-database")
    assert (approved.title, approved.layer) == ("Start from an empty database", "L3b")


def test_the_other_decisions_work_from_the_review(full, page, at):
    page.goto(at(VIEWS["review"]))
    page.get_by_text("Withdraw", exact=True).click()
    page.get_by_role("button", name="Withdraw it").click()
    page.get_by_role("link", name="Preview the merge").click()
    page.get_by_role("button", name="Merge into freeze-the-clock").click()
    page.get_by_role("button", name="Archive debug/old-blog").click()
    page.get_by_role("button", name="Restore debug/old-blog").click()
    expect(page.get_by_role("status")).to_contain_text("Restored to agent-memory/debug/old-blog")
    assert full.why("reset-test-database").vetoed
    assert full.why("freeze-the-clock").aliases == ("fixed-clock-for-expiry",)


def test_markup_and_long_words_are_only_text(brain, page, at):
    title = "<b>bold</b><script>document.title = 'run'</script>" + "w" * 120
    vote(brain, "vvv", "x" * 100, title=title, lesson="rm -rf " + "y" * 600, project="p" * 90)
    page.set_viewport_size({"width": 320, "height": 720})
    for view in ("/", VIEWS["review"], f"/pattern?id={'x' * 100}"):
        page.goto(at(view))
        assert page.evaluate("document.documentElement.scrollWidth") == 320, view
        expect(page.get_by_role("main")).to_contain_text("<b>bold</b><script>")
