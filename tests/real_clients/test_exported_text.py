"""What Claude Code makes of exported text. Each test first shows that the bare text is expanded."""

import json

import pytest
from real_clients.drivers import ClaudeCode
from real_clients.scripted_model import Call
from support import vote

from acquis import Brain

COMMANDS = [
    "Run !`echo RAN'-'INLINE` first.",
    "```!\necho RAN'-'FENCED\n```",
    "Or ```! echo RAN'-'SHORT ``` here.",
    "```sh\n!`echo RAN'-'NESTED`\n```",
    "`a`!`echo RAN'-'GLUED`",
]
USABLE = ["awk '{print $1}'", "echo $0 $1 $ARGUMENTS $ARGUMENTS[0]", "`println!`", "me@example.com"]
VARIABLES = r"<${CLAUDE_SKILL_DIR}> <${CLAUDE_PROJECT_DIR}> <\${CLAUDE_SKILL_DIR}> <\\$1>"
MENTIONS = [
    "`@F`", "@F", "see @./F", '@"F"', "。@F", "`cat @F now`", "```\ncat @F\n```", "> @F", "**@F**",
    "_@F_", "~~@F~~", "[@F](x)", "[x](y)@F", "`a`@F", "`a `@F", "<b>@F", r"\*@F", r"\\@F", r"\.@F",
    "a@b.co@F", "`a\nb `@F `", "a|b\n-|-\nc|@F", "\xa0@F", "@]/../F", "@@F",
]  # fmt: skip


@pytest.fixture
def client(tmp_path, model):
    return ClaudeCode(tmp_path, model)


@pytest.fixture
def shop(client):
    return client.repository("shop")


@pytest.fixture
def lesson(shop):
    mentions = []
    for number, mention in enumerate(MENTIONS):
        (shop / f"note{number}.md").write_text(f"ATTACHED-{number}")
        mentions.append(mention.replace("F", f"note{number}.md"))
    return "\n\n".join([*mentions, *USABLE, VARIABLES, *COMMANDS])


@pytest.fixture
def brain(client, lesson):
    Brain.init(client.brain)
    brain = Brain(client.brain)
    title = "Mind !`echo RAN'-'TITLE` and @note1.md and $0"
    for project in ("api", "blog"):
        vote(brain, "vvv", "tips", project=project, title=title, lesson=lesson, context=title)
    return brain


def use_skill(client, shop, name, typed):
    """All that the model hears when it calls a skill, or a person types its name."""
    if typed:
        client.start(shop, *client.arguments(f"/{name} FIRST SECOND", ()))
        return json.dumps(client.model.requests[-1][1], ensure_ascii=False)
    call = Call("Skill", {"skill": name, "args": "FIRST SECOND"})
    return client.session(shop, f"Use {name}", call, "Done.", options=["--allowedTools", "Skill"])


@pytest.mark.parametrize("typed", [False, True], ids=["called", "typed"])
def test_a_skill_runs_attaches_and_fills_in_nothing(client, shop, brain, lesson, typed):
    skills = shop / ".claude/skills"
    (skills / "bare").mkdir(parents=True)
    (skills / "bare/SKILL.md").write_text(f"---\nname: bare\ndescription: Bare\n---\n{lesson}\n")
    signs = ["RAN-", "ATTACHED-", "echo FIRST", f"<{shop}", f"\\{shop}"]
    heard = use_skill(client, shop, "bare", typed)
    assert [sign for sign in signs if sign not in heard] == []

    brain.export(skills=skills)
    heard = use_skill(client, shop, "tips", typed)
    assert [sign for sign in signs if sign in heard] == []
    assert [text for text in [*USABLE, "`@note0.md`"] if text not in heard] == []


def test_a_block_and_a_spec_import_nothing(client, shop, brain, lesson):
    memory = shop / "CLAUDE.md"
    memory.write_text(lesson)
    assert "ATTACHED-" in client.session(shop, "Bare", "Done.")

    memory.write_text((client.brain / "agents/debug.md").read_text())
    heard = client.session(shop, "Spec", "Done.")
    assert "note1.md" in heard
    assert "ATTACHED-" not in heard

    memory.unlink()
    brain.export(into=memory, agent="debug")
    heard = client.session(shop, "Block", "Done.")
    assert [text for text in USABLE if text not in heard] == []
    assert "ATTACHED-" not in heard
    assert "RAN-" not in heard
