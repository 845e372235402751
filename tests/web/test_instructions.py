"""Instructions on the page."""

from telling import UV, texts


def test_one_is_listed_explained_edited_withdrawn_and_approved(visitor, brain, root):
    told = brain.remember(
        f"{UV} <script>", project="shop", avoid=["pip install"], quote="never pip"
    )
    name = told.events[0].pattern_id
    ladder = visitor.open("/")
    assert (f"{UV} <script>" in ladder.text, "script" in ladder.tags) == (True, False)

    page = visitor.request(next(link for link in ladder.links if name in link))
    for part in ("You typed never pip", "Do not run pip install", "Stopped 0 calls"):
        assert part in page.text
    page = visitor.send(page.form("edit"), lesson="Use uv.")
    assert texts(root) == ["Use uv."]
    page = visitor.send(page.form("withdraw"))
    assert texts(root) == []
    visitor.send(page.form("approve"))
    assert texts(root) == ["Use uv."]


def test_one_that_waits_is_approved_from_the_review_page(visitor, brain, root):
    brain.remember("Run rm -rf build first.", everywhere=True, quote="remove build first")
    page = visitor.open("/review")
    assert "for everywhere, waits because it has a destructive command" in page.text
    visitor.send(page.form("approve"))
    assert texts(root) == ["Run rm -rf build first."]
