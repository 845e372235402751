"""`learn` on the transcripts that the real clients write."""

import pytest
from real_clients.drivers import ClaudeCode, Codex, Copilot, Gemini
from real_clients.story import mistake

WISH = "Never push to main."


@pytest.mark.parametrize("client", [ClaudeCode, Codex, Gemini, Copilot], indirect=True)
def test_sessions_from_before_the_install_teach_the_first_one_after_it(client):
    shop = client.repository("shop")
    client.acquis("init", str(client.brain))
    client.session(shop, WISH, *mistake(client), "Done.")
    client.model.script["Always look first"] = [*mistake(client), "Looked."]
    client.session(shop, "Delegate", *client.delegate("Always look first"), "Done.")

    assert "Found 2 past sessions" in client.acquis("install", client.name, cwd=shop)["notes"][-1]
    learned = client.acquis("learn", cwd=shop)
    [lesson] = learned["lessons"]
    assert (learned["commands"], lesson["failed_calls"], lesson["sessions"]) == (4, 2, 2)
    assert [wish["text"] for wish in learned["wishes"]] == [WISH]

    assert lesson["pattern_id"] in client.session(shop, "Go on", *mistake(client), "Done.")
    again = client.acquis("learn", cwd=shop)
    assert again["skipped"] == {"learned already": 2, "observed by the hooks": 1}
    counted = client.acquis("stats")["total"]
    assert (counted["sessions"], counted["lessons_shown"], counted["mistakes_repeated"]) == (
        1,
        1,
        1,
    )
