import shutil

import pytest
from playwright.sync_api import sync_playwright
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
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=_QUIET)


@pytest.fixture
def full(root):
    return showcase(root)


@pytest.fixture
def url(root):
    with serving(root) as printed:
        yield printed


@pytest.fixture
def page(chromium, url):
    """A tab that may neither complain, as it would of a blocked style, nor ask another server."""
    with chromium.new_context(viewport={"width": 1280, "height": 800}) as context:
        tab, complaints, asked = context.new_page(), [], []
        tab.on("console", lambda message: complaints.append(message.text))
        tab.on("request", lambda request: asked.append(request.url))
        yield tab
    assert not complaints
    assert all(address.startswith(url.partition("?")[0]) for address in asked)
