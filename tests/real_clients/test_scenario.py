"""One scenario in every client, and one story across them.

The model is scripted: this proves the wiring.
"""

import sys

import pytest
from real_clients.drivers import EVERY_CLIENT, ClaudeCode, Codex, Copilot, Gemini, OpenCode
from real_clients.story import (
    ADVICE,
    CHECK,
    SAID,
    STOPPED,
    TEXT,
    WISH,
    ledger,
    mistake,
    teach,
    trail,
)

PROVEN = "Lint before each commit. " * 3 + "Always."
FLUSH = "Flush the nginx proxy cache after every deploy, or old pages are served for an hour."
QUESTION = "Why are old pages served by the nginx proxy cache after a deploy?"


@pytest.mark.parametrize("client", EVERY_CLIENT, indirect=True)
def test_the_whole_loop(client):
    shop = client.repository("shop")
    client.acquis("install", client.name)
    (client.brain / "acquis.local.toml").write_text("budget = 95\n")  # room for one lesson
    teach(client)
    teach(client, pattern_id="flush", title="Flush nginx", lesson=FLUSH)
    for _ in range(2):
        teach(client, pattern_id="lint", title="Lint", lesson=PROVEN)
    taught = len(trail(client, "default/shop"))

    client.trust(client.brain)
    prompt = f"{SAID}. {QUESTION}"
    forged = client.brain / "agent-memory/default/shop/forged.md"
    note = f"{sys.executable} -m acquis close --outcome noted --title 'From the shell'"
    client.session(
        shop,
        prompt,
        client.shell(CHECK),
        client.report(pattern_id="flush", outcome="validated", check=CHECK),
        client.tool("remember", WISH),
        client.shell("touch forbidden"),
        client.write(forged),
        client.write(shop / "fixed"),
        client.shell(CHECK),
        client.report(pattern_id="retry-with-jitter", outcome="validated", check=CHECK),
        client.shell(note),
        *mistake(client),
        "Done.",
        options=client.reaching(client.brain),
    )
    at_first, failed, boasted, remembered, denied, refused, *_ = client.model.each_heard(prompt)

    # The briefing, the lesson for the prompt, and only then the one for the failure.
    assert (at_first.count(PROVEN), at_first.count(FLUSH), at_first.count(ADVICE)) == (1, 1, 0)
    assert failed.count(ADVICE) == 1

    # The person's words become an instruction, which stops a command. No edit reaches the memory.
    assert "if this message corrects you" in at_first
    assert "Remembered in shop" in remembered
    assert TEXT in denied.partition(STOPPED)[2]
    assert "Use instead: `mkdir`" in denied
    assert refused.count("call the `report` tool") == denied.count("call the `report` tool") + 1
    assert {path.name for path in shop.iterdir()} == {".git", "check.sh", "fixed"}
    assert not forged.exists()

    # A claim counts only after its check has passed, and the mistake is learned with no report.
    assert boasted.count("partial") > failed.count("partial")
    votes = trail(client, "default/shop")[taught:]
    assert [(vote.outcome, vote.is_confirmed, vote.observed) for vote in votes] == [
        ("partial", False, False),
        ("validated", True, False),
        ("noted", False, False),
        ("validated", True, True),
    ]

    # The hooks, the MCP server and the agent's shell were all in the same session.
    [session] = {vote.session for vote in votes}
    assert session in {line["session"] for line in ledger(client, "shop")}
    assert client.acquis("stats")["total"]["sessions"] == 1
    assert client.acquis("doctor", cwd=shop)["problems"] == []


def test_what_one_client_learns_or_is_told_holds_in_the_others(tmp_path, model):
    gemini, codex, opencode, copilot, claude = clients = [
        driver(tmp_path, model) for driver in (Gemini, Codex, OpenCode, Copilot, ClaudeCode)
    ]
    shop = gemini.repository("shop")
    for client in clients:
        client.trust(shop)
        client.acquis("install", client.name)

    # After one session a lesson comes with its error, and after two it is in the briefing.
    gemini.session(shop, "Look at the tree", *mistake(gemini), "Done.")
    [observed] = trail(gemini, "default/shop")
    assert observed.pattern in claude.session(shop, "Look again", *mistake(claude), "Done.")
    assert observed.pattern in codex.session(shop, "Write a haiku", "Done.")

    opencode.session(shop, SAID, opencode.tool("remember", WISH), "Noted.")
    heard = copilot.session(shop, "Make it", copilot.shell("touch it"), "Done.")
    assert TEXT in heard.partition(STOPPED)[2]
    assert not (shop / "it").exists()

    assert len({line["session"] for line in ledger(claude, "shop")}) == len(clients)
    assert claude.acquis("doctor", cwd=shop)["problems"] == []
