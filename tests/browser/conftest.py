import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from showcase import showcase
from visiting import serving

_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="session")
def chromium():
    found = shutil.which("chromium") or shutil.which("chromium-browser")
    if not found:
        pytest.fail("These tests need `chromium` on PATH.", pytrace=False)
    expect.set_options(timeout=30_000)  # for a busy machine
    with sync_playwright() as playwright:
        # People's browsers keep a page for Back, and Playwright would switch that off.
        yield playwright.chromium.launch(
            executable_path=found, args=_QUIET, ignore_default_args=["--disable-back-forward-cache"]
        )


@pytest.fixture
def full(root):
    return showcase(root)


@pytest.fixture
def url(root):
    with serving(root, as_a_user=True) as printed:
        yield printed


@pytest.fixture
def at(url):
    """The whole address of a view such as "/review?section=stale"."""
    site, token = url.split("/?")
    return lambda view: f"{site}{view}{'&' if '?' in view else '?'}{token}"


@pytest.fixture
def page(chromium, url):
    """A tab that may neither complain, as it would of a blocked style, nor ask another server."""
    with chromium.new_context(viewport={"width": 1280, "height": 800}) as context:
        tab, complaints, asked = context.new_page(), [], []
        tab.on("console", lambda message: complaints.append(message.text))
        tab.on("request", lambda request: asked.append(request.url))
        yield tab
    assert [it for it in complaints if "responded with a status of 4" not in it] == []
    assert all(address.startswith(url.partition("?")[0]) for address in asked)
