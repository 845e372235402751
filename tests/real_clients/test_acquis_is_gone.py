"""Removing or moving Acquis stops nobody's agent."""

import sys
import venv

import pytest
from real_clients.drivers import ClaudeCode, Codex, Copilot, Gemini


@pytest.mark.parametrize("gone", ["python", "package"])
@pytest.mark.parametrize("client", [ClaudeCode, Codex, Gemini, Copilot], indirect=True)
def test_the_agent_works_on(client, gone):
    shop, old = client.repository("shop"), client.folder / "old"
    client.acquis("install", client.name)
    if client.name == "copilot":  # which runs these hooks too
        client.acquis("install", "claude-code", "--scope", "project", cwd=shop)
    settings = [
        *client.home.glob(".*/**/*.*"),
        *client.home.glob(".*.json"),
        *shop.glob("**/*.json"),
    ]
    pinning = [it for it in settings if it.is_file() and sys.executable.encode() in it.read_bytes()]
    assert pinning
    for path in pinning:
        path.write_text(path.read_text().replace(sys.executable, f"{old}/bin/python"))
    if gone == "package":
        venv.create(old, symlinks=True)

    client.session(shop, "Go", client.shell("touch ran"), client.write(shop / "written"), "Done.")
    assert (shop / "ran").exists()
    assert (shop / "written").exists()
