"""Who gets the page, and whose forms are taken."""

import pytest
from support import snapshot, vote


@pytest.mark.parametrize("path", ["/", "/review", "/pattern", "/elsewhere"])
@pytest.mark.parametrize("query", ["", "&token=", "&token=wrong", "&token=%C3%A9%FF"])
def test_nothing_is_shown_without_the_token(visitor, brain, root, path, query):
    vote(brain, "v")
    page = visitor.request(f"{path}?id=jitter{query}")
    assert page.status == 403
    assert "address that acquis ui printed" in page.text
    assert not any(known in page.html for known in ("jitter", str(root), *visitor.keys))


def test_only_the_loopback_names_are_answered(visitor):
    def status(host):
        return visitor.request(visitor.keys.link("/"), headers={"Host": host}).status

    port = visitor.port
    assert status(f"localhost:{port}") == status(f"127.0.0.1:{port}") == 200
    others = [f"example.test:{port}", f"localhost.example.test:{port}", "127.0.0.1:1", ""]
    assert {*map(status, others)} == {403}


def test_a_change_must_come_from_the_page(visitor, brain, root):
    vote(brain, "v")
    form = visitor.open("/pattern", id="jitter").form("withdraw")
    before = snapshot(root)
    refused = [
        visitor.send(form, {"Origin": "https://example.test"}),
        visitor.send(form, {"Origin": "http://127.0.0.1:1"}),
        visitor.send(form, {"Origin": "null"}),
        visitor.send(form, {"Sec-Fetch-Site": "same-site"}),
        visitor.send(form, key=""),
        visitor.send(form, key=visitor.keys.token),
        visitor.request("/pattern?id=jitter", form[1]),
    ]
    assert [page.status for page in refused] == [403] * len(refused)
    assert visitor.open("/pattern", **form[1]).status == 200  # a link only ever looks
    assert snapshot(root) == before

    own = {"Origin": f"http://127.0.0.1:{visitor.port}", "Sec-Fetch-Site": "same-origin"}
    assert visitor.send(form, own).status == 200
    assert brain.why("jitter").vetoed


def test_the_browser_is_told_to_load_nothing_and_keep_nothing(visitor):
    headers = visitor.open().headers
    policy = headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
    assert (headers["Cache-Control"], headers["Set-Cookie"]) == ("no-store", None)
