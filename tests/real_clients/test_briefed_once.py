"""What the model has from its client, or from earlier in its conversation, is not said again."""

import pytest
from real_clients.drivers import EVERY_CLIENT

from acquis import Brain

FILES = (
    *("CLAUDE.md", "CLAUDE.local.md", ".claude/rules/git.md", "imported.md", "../CLAUDE.md"),
    *("AGENTS.md", "GEMINI.md", ".github/copilot-instructions.md", "../home/.claude/CLAUDE.md"),
    *("../home/.codex/AGENTS.md", "../home/.gemini/GEMINI.md", "unread.md"),
)

pytestmark = pytest.mark.parametrize("client", EVERY_CLIENT, indirect=True)


def test_each_rule_is_heard_once_whichever_file_has_it(client, shop):
    rules = {name: f"Keep rule {number} in mind." for number, name in enumerate(FILES)}
    for name, rule in rules.items():
        (shop / name).parent.mkdir(parents=True, exist_ok=True)
        imports = "\nSee @imported.md\n" if name == "CLAUDE.md" else ""
        (shop / name).write_text(f"- {rule}\n{imports}")
        Brain(client.brain).remember(rule, project="shop")
    heard = client.session(shop, "Go", "Done.")
    assert {name: heard.count(rule) for name, rule in rules.items()} == dict.fromkeys(rules, 1)


def test_a_resumed_conversation_has_each_instruction_once(client, shop):
    first, second = "Sign every commit.", "Squash before merging."
    Brain(client.brain).remember(first, project="shop")
    client.session(shop, "Begin", "Begun.")
    Brain(client.brain).remember(second, project="shop")
    heard = client.session(shop, "Go on", "Done.", options=client.resuming)
    assert (heard.count("Begun."), heard.count(first), heard.count(second)) == (1, 1, 1)


def test_an_exported_lesson_is_heard_once_and_again_with_its_file(client, shop):
    advice, brain = "Keep check.sh free of bashisms.", Brain(client.brain)
    for session in "abc":
        observation = {"title": advice, "outcome": "validated", "scope": "project"}
        brain.close({"project": "shop", "session": session, "observations": [observation]})
    brain.export(into=shop / "AGENTS.md")
    assert client.session(shop, "Wait", "Done.").count(advice) == 1
    assert client.session(shop, "Look", client.read(shop / "check.sh"), "Done.").count(advice) == 2
