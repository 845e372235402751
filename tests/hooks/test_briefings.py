"""What a conversation is told once: not what its client loads, and not again when it resumes."""

import subprocess
import sys
from pathlib import Path

import pytest
from hooks.player import Player
from support import acquis, git, vote

from acquis.session import local

RULE = "Never push to the release branch."
LONG = "Change the schema first. " + "Then regenerate the client and its fixtures. " * 12


@pytest.fixture(autouse=True)
def checkout(shop, monkeypatch):
    git(shop, "init")
    monkeypatch.chdir(shop)


def put(path, text=f"- {RULE}\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def teach(brain, name="schema", outcomes="v", **fields):
    vote(brain, outcomes, name, agent="default", **fields)


@pytest.mark.parametrize("options", [[], ["--instructions"]], ids=["lessons", "instructions"])
def test_what_was_imported_is_left_out_while_the_client_loads_it(player, root, shop, options):
    put(shop / "AGENTS.md", f"## Git\n- {RULE}\n- Sign every\n  commit.\n")
    acquis("import", "AGENTS.md", *options, "--brain", root)
    assert player.start() == ""
    put(shop / "AGENTS.md", "1. Sign every\n   commit.\n")
    heard = player.start("clear")
    assert (RULE in heard, "Sign" in heard) == (True, False)


def test_a_loaded_lesson_that_fails_is_still_warned_of(player, brain, shop):
    put(shop / "AGENTS.md")
    teach(brain, outcomes="r", lesson=RULE)
    assert "WARNING" in player.start()


@pytest.mark.parametrize(
    ("files", "loaded_by"),
    [
        ({"CLAUDE.md": RULE}, "claude-code"),
        ({"CLAUDE.local.md": RULE}, "claude-code"),
        ({"../CLAUDE.md": RULE}, "claude-code"),
        ({"~/.claude/CLAUDE.md": RULE}, "claude-code"),
        ({".claude/rules/git/a.md": RULE}, "claude-code"),
        ({".claude/rules/a.md": f"---\npaths: [src]\n---\n{RULE}"}, ""),
        (
            {"CLAUDE.md": "See @docs/a.md", "docs/a.md": "@b.md @a.md", "docs/b.md": RULE},
            "claude-code",
        ),
        ({"CLAUDE.md": "See `@a.md`\n```\n@a.md\n```", "a.md": RULE}, ""),
        ({"CLAUDE.md": "@../a.md", "../a.md": RULE}, ""),
        ({"CLAUDE.md": f"<!--\n{RULE}\n-->"}, ""),
        (
            {"CLAUDE.md": RULE, ".claude/settings.json": '{"claudeMdExcludes": ["**/CLAUDE.md"]}'},
            "",
        ),
        ({"sub/CLAUDE.md": RULE, "sub/AGENTS.md": RULE, "CLAUDE.md/a": ""}, ""),
        ({"AGENTS.md": RULE}, "claude-code codex"),
        ({"AGENTS.md": RULE, "CLAUDE.md": "Hello."}, "codex"),
        ({"AGENTS.md": RULE, "CLAUDE.md": "@AGENTS.md"}, "claude-code codex"),
        ({"AGENTS.md": RULE, "AGENTS.override.md": "Hello."}, "claude-code"),
        ({"AGENTS.md": "Words.\n" * 5000 + RULE}, "claude-code"),
        ({"AGENTS.md": RULE, "~/.codex/config.toml": "project_doc_max_bytes = 0"}, "claude-code"),
        ({"~/.codex/AGENTS.md": RULE}, "codex"),
    ],
    ids=lambda value: "+".join(value) if isinstance(value, dict) else value,
)
def test_each_client_loads_its_own_files(player, brain, shop, files, loaded_by):
    for name, text in files.items():
        put(shop / Path(name).expanduser(), text)
    brain.remember(RULE, project="shop")
    assert (RULE in player.start()) is (player.client not in loaded_by)


def test_a_subagent_without_claude_md_is_told(claude, brain, shop):
    put(shop / "CLAUDE.md")
    brain.remember(RULE, project="shop")
    assert RULE in claude.subagent("Explore").start()
    assert claude.subagent("general-purpose").start() == ""


def test_what_was_exported_is_not_briefed_or_imported(player, brain, shop):
    brain.remember("Leave **@docs** alone", project="shop", avoid_paths=["docs/"])
    teach(brain, outcomes="vvv", lesson="Run:\n```sh\n# first\nmake <!-- x\n```", scope="project")
    teach(brain, "titled", "vvv", lesson="")
    teach(brain, "young")
    brain.export(into="AGENTS.md")
    assert player.start().splitlines()[2:-1] == [
        "- `young` (unproven here: 1 validation) About young — The lesson of young."
    ]
    assert brain.import_files("AGENTS.md").patterns == ()


def test_a_resumed_conversation_hears_only_what_is_new(player, brain):
    teach(brain, "old")
    brain.remember(RULE, project="shop")
    assert RULE in player.start()
    player.send("SessionEnd")
    teach(brain, "old")
    assert player.start("resume") == ""
    teach(brain, "new")
    brain.remember("Sign every commit.", project="shop")
    heard = player.start("resume")
    assert [word in heard for word in ("`new`", "Sign", "`old`", RULE)] == [
        True,
        True,
        False,
        False,
    ]
    teach(brain, "new", "r")
    assert "WARNING, do not rely on `new`" in player.start("resume")
    for source in ("compact", "clear"):
        assert RULE in player.start(source)
        assert player.start("resume") == ""


@pytest.mark.parametrize("client", ["gemini", "copilot"])
def test_a_client_that_drops_the_briefing_on_resuming_gets_it_again(brain, root, shop, client):
    teach(brain)
    player = Player(root, shop, client)
    for source in ("startup", "resume"):
        assert "`schema`" in str(player.send("SessionStart", source=source, transcript_path=""))


def test_resuming_does_not_bring_the_next_page(player, brain, root):
    (root / "acquis.toml").write_text("budget = 100\n")
    for name in "abcdef":
        teach(brain, name, "n")
    assert "more lessons" in player.start()
    assert player.start("resume") == ""


def test_a_conversation_that_was_never_briefed_is_when_it_resumes(player, brain):
    teach(brain)
    assert "`schema`" in player.start("resume")


@pytest.mark.parametrize(
    "touch",
    [
        lambda player: player.read(player.cwd / "api/models.py"),
        lambda player: player.edit("api/models.py"),
        lambda player: player.run("cd api && cat -n models.py | head"),
        lambda player: player.prompt("Explain @api/models.py."),
    ],
    ids=["read", "edit", "cat", "mention"],
)
def test_a_lesson_comes_once_with_its_file(player, brain, root, shop, touch):
    put(shop / "api/models.py")
    (root / "acquis.toml").write_text("budget = 150\n")
    teach(brain, lesson=f"{LONG} It is all in `api/models.py`.")
    assert LONG not in player.start()
    assert player.read(shop / "web/models.py") == player.run("ls api/models.py") == ""
    assert "`schema`" in touch(player)
    assert player.read(shop / "api/models.py") == player.edit("./api/models.py") == ""
    player.start("compact")
    assert LONG in player.edit("api/models.py")


@pytest.mark.parametrize(
    ("lesson", "path", "comes"),
    [
        ("Keep conftest.py free of imports.", "tests/unit/conftest.py", True),
        ("Keep conftest.py free of imports.", "tests/my_conftest.py", False),
        ("Keep conftest.py free of imports.", "../blog/conftest.py", False),
        ("Pin the image in the Dockerfile.", "Dockerfile", True),
        ("修改config.py时先停止服务。", "config.py", True),
        ("Do not trust ./bin/test.", "bin/test", True),
        ("Keep .env out of the image.", ".env", True),
        ("See https://example.com/setup.py first.", "setup.py", False),
        ("Keep README.md short.", "docs/README.md", False),  # it was about the one at the root
    ],
)
def test_which_file_a_lesson_names(claude, brain, shop, lesson, path, comes):
    put(shop / "README.md")
    git(shop.parent, "init", "blog")
    brain.close({"observations": [{"title": "Mind it", "lesson": lesson, "outcome": "noted"}]})
    claude.start()
    assert (lesson in claude.read(shop / path)) is comes


def test_a_file_brings_three_lessons_in_one_frame_the_best_proven_first(claude, brain):
    for name, outcomes in {"a": "n", "b": "vv", "c": "r", "d": "v", "e": "vvv"}.items():
        teach(brain, name, outcomes, lesson=f"Step {name} is in tasks.py.")
    claude.start()
    assert [line[3] for line in claude.edit("tasks.py").splitlines()[2:-1]] == ["e", "b", "d"]


@pytest.mark.parametrize("is_loaded", [False, True])
def test_a_lesson_that_was_given_is_recalled_in_a_line(player, brain, shop, is_loaded):
    teach(brain, outcomes="vvv", lesson=LONG, context="editing models.py")
    if is_loaded:
        brain.export(into="AGENTS.md")
    assert (LONG.strip() in player.start()) is not is_loaded
    [line] = player.read(shop / "models.py").splitlines()[2:-1]
    assert line.endswith("About schema — Change the schema first. — `recall` its id for the rest.")


def test_so_it_is_when_its_error_turns_up(player, brain):
    teach(brain, lesson=LONG, context="the generated client is out of date")
    assert LONG.strip() in player.start()
    [line] = player.run("make", 2, "the generated client is out of date").splitlines()[2:-1]
    assert "Change the schema first. — `recall`" in line


def test_reading_another_file_looks_nothing_up(claude, brain, root, shop):
    teach(brain, context="editing models.py")
    claude.start()
    script = "import sys; from acquis.hooks import main; main(sys.argv[1:]); print(*sys.modules)"
    event = claude.event("PostToolUse", tool_name="Read", tool_input={"file_path": "views.py"})
    command = [sys.executable, "-c", script, claude.client, "--brain", root]
    loaded = subprocess.check_output(command, input=event, text=True)
    assert "acquis.recall.guards" not in loaded
    assert local.troubles(claude.layout) == []
