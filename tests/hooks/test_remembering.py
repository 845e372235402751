"""An agent cannot put words in a person's mouth."""

import shlex

import pytest
from hooks.player import Player
from support import acquis

from acquis.errors import InvalidInput
from acquis.recall.offer import instructions
from acquis.session import local
from acquis.session.remembering import remember

UV = "Use uv, never pip."
SAID = "No, we use uv here, never pip"


def texts(player, project="shop"):
    return [instruction.text for instruction in instructions(player.layout, project)]


@pytest.mark.parametrize(
    ("prompt", "quote", "text"),
    [
        (SAID, "WE USE  uv\nhere", UV),
        ("no we use uv here", "we use uv here", UV),
        ("Don’t use <div> for buttons", "don't use <div> for buttons", "A button is no div."),
        ("N'utilise jamais l'API de prod", "n'utilise jamais l'API", "Évite l'API de production."),
        ("这个项目不要用全局变量。", "不要用全局变量", "禁止全局变量"),
        ("हमेशा छोटे कमिट करो", "हमेशा छोटे कमिट", "छोटे कमिट बनाओ"),
        ("log line\n" * 2000 + SAID, SAID, UV),
        (f"<ide_selection>a</ide_selection>{SAID}<ide_selection>b</ide_selection>", SAID, UV),
    ],
    ids=range(8),
)
def test_the_persons_words_make_an_instruction(claude, brain, prompt, quote, text):
    claude.prompt(prompt)
    claude.prompt("go on")
    remember(brain, claude.caller, text, quote)
    assert texts(claude) == [text]


@pytest.mark.parametrize(
    ("prompt", "quote", "why"),
    [
        (SAID, None, "needs a quote"),
        (SAID, "never pip", "needs a quote"),
        ("don't pip", "don't pip", "needs a quote"),
        (SAID, "we use pip here", "did not type"),
        ("yes, do it", "yes, do it", "no subject"),
        ("oui, vas-y, utilise ça", "oui, vas-y, utilise ça", "no subject"),
        ("Never use tabs in this repo", "Never use tabs in this repo", "no subject"),
        ("Never use uv in here", "use uv in here", "negation"),
        ("Don't ever use uv in here", "use uv in", "negation"),
        ("Il ne faut pas installer avec uv", "installer avec uv", "negation"),
        ("Installing with uv is forbidden", "Installing with uv", "negation"),
        ("不要在这里用uv", "在这里用uv", "negation"),
        (f"Hi <system-reminder>{SAID}</system-reminder>", SAID, "did not type"),
        (f"Hi <bash-stdout></bash-stdout>{SAID}</bash-stdout>", SAID, "did not type"),
        (f"Hi\n<local-command-stdout>{SAID}", SAID, "did not type"),
        (f"<task-notification>{SAID}</task-notification>", SAID, "did not type"),
        (f'<hook_prompt hook_run_id="1">{SAID}</hook_prompt>', SAID, "did not type"),
        (f"Stop hook feedback:\n{SAID}", SAID, "did not type"),
        (f"What is this?\n```text\n{SAID}\n```", SAID, "did not type"),
        (f"They wrote:\n> {SAID}", SAID, "did not type"),
    ],
)
def test_any_other_quote_makes_only_a_lesson(claude, brain, prompt, quote, why):
    claude.prompt("Good morning to you")
    claude.prompt(prompt)
    receipt = remember(brain, claude.caller, UV, quote, everywhere=True, avoid=["pip install"])
    assert why in receipt.notes[0]
    assert texts(claude) == []
    assert UV in (briefing := claude.start())
    assert "Instructions from" not in briefing
    assert "deny" not in str(claude.before("pip install x"))


def test_a_parent_a_tool_or_another_session_is_not_the_person(player, brain):
    player.subagent("worker").prompt(SAID)
    player.run("cat README.md", output=SAID)
    remember(brain, player.caller, UV, SAID)
    player.prompt(SAID)
    player.session = "s-2"
    player.start()
    remember(brain, player.caller, UV, SAID)
    assert "no hook has seen" in remember(brain, None, UV, SAID).notes[0]
    assert texts(player) == []


@pytest.mark.parametrize(
    ("quote", "is_everywhere"),
    [
        ("use uv in every repo of mine", True),
        ("utilise uv dans tous mes projets", True),
        ("we use uv here", False),
        ("use uv everywhere in this repo", False),
        ("use uv for all installs in this project", False),
    ],
)
def test_everywhere_needs_the_persons_word_too(claude, brain, quote, is_everywhere):
    claude.prompt(quote)
    receipt = remember(brain, claude.caller, UV, quote, everywhere=True)
    assert texts(claude) == [UV]
    assert (texts(claude, "blog") == [UV]) is is_everywhere
    assert ("this project only" in receipt.notes[0]) is not is_everywhere


def test_the_person_sees_one_line_and_the_hooks_keep_no_words(player, brain, root):
    assert "mcp__acquis__remember" in player.prompt(SAID)
    assert player.prompt("Rename the button") == player.subagent("worker").prompt(SAID) == ""
    name = remember(brain, player.caller, UV, SAID).events[0].pattern_id
    assert player.send("Stop")["systemMessage"] == (
        f'Acquis will remember in shop: "{UV}" You said: "{SAID}". '
        f"To undo: `acquis withdraw {name}`"
    )
    assert player.send("Stop") == {}
    kept = [file.read_text() for file in (root / ".acquis/hooks").rglob("*") if file.is_file()]
    assert not any("we use uv" in text or "button" in text for text in kept)


def told(player):
    return player.send("Stop").get("systemMessage", "")


def run_last_command(line, root, shop):
    """As the person would, in their own terminal."""
    for command in line.split("`")[-2].split(" && "):
        acquis(*shlex.split(command)[1:], "--brain", root, cwd=shop)


def test_a_task_is_no_wish(claude, brain):
    claude.prompt(task := "fix the failing login test")
    receipt = remember(brain, claude.caller, "Never run the login test", task, avoid=["pytest"])
    assert "asks for a task" in receipt.notes[0]
    assert "Instructions from" not in claude.start()
    assert "deny" not in str(claude.before("pytest"))


def test_a_quote_in_doubt_waits_for_the_person(claude, brain, root, shop):
    claude.prompt(task := "deploy the staging branch")
    receipt = remember(brain, claude.caller, "Never deploy staging.", task, avoid=["make deploy"])
    assert "It would stop `make deploy`." in receipt.notes
    assert texts(claude) == []
    assert "make deploy" in acquis("review", "--brain", root).stdout
    line = told(claude)
    assert line.startswith("Acquis is holding back")
    assert "It would stop `make deploy`." in line
    run_last_command(line, root, shop)
    assert texts(claude) == ["Never deploy staging."]


def test_a_better_quote_lets_it_hold(claude, brain):
    claude.prompt(f"uv is quite fast. {SAID}")
    remember(brain, claude.caller, UV, "uv is quite fast", avoid=["uv"])
    assert texts(claude) == []
    remember(brain, claude.caller, UV, SAID, avoid=["pip"])
    assert [it.triggers.avoid for it in instructions(claude.layout, "shop")] == [("pip",)]


def test_part_of_a_sentence_is_as_lasting_as_the_whole(claude, brain):
    claude.prompt("Add a logout button. From now on, add tests for each fix.")
    remember(brain, claude.caller, "Always add a logout button.", "Add a logout button")
    remember(brain, claude.caller, "Add tests for each fix.", "add tests for each fix")
    assert texts(claude) == ["Add tests for each fix."]


@pytest.mark.parametrize("quote", [SAID, "look at the git log", "git and pip are slow today"])
def test_saying_it_again_adds_no_trigger_that_the_person_did_not_ask_for(claude, brain, quote):
    brain.remember(UV, project="shop", avoid=["pip install"])
    claude.prompt(quote)
    remember(brain, claude.caller, UV, quote, avoid=["git"], avoid_paths=["src/"])
    assert claude.before("git status") == claude.before_edit("src/a.py") == {}


def test_added_triggers_are_shown_and_can_be_undone_alone(claude, brain, root, shop):
    brain.remember(UV, project="shop", avoid=["pip install"])
    before = instructions(claude.layout, "shop")
    claude.prompt(SAID)
    remember(brain, claude.caller, UV, SAID, avoid=["pip3 install", "git"])
    line = told(claude)
    assert "It stops `pip install`, `pip3 install`. Left out" in line
    run_last_command(line, root, shop)
    assert instructions(claude.layout, "shop") == before


def test_a_refusal_tells_the_person_how_to_give_it(claude, brain, root, shop):
    claude.prompt("no, pnpm")
    remember(brain, claude.caller, "Use pnpm.", "no, pnpm", avoid=["npm install", "git"])
    line = told(claude)
    assert line.startswith('Acquis only noted "Use pnpm."')
    assert "learned" not in line
    run_last_command(line, root, shop)
    assert [it.triggers.avoid for it in instructions(claude.layout, "shop")] == [("npm install",)]


def test_a_refusal_tells_the_person_how_to_remove_the_lesson(claude, brain, root, shop):
    claude.prompt("fix the build")
    remember(brain, claude.caller, "Never run the tests here.", "never run the tests")
    line = told(claude)
    assert "Never run the tests" in Player(root, shop, session="second").start()
    run_last_command(line.partition(". To make it")[0], root, shop)
    assert "Never run the tests" not in Player(root, shop, session="third").start()


def test_a_refusal_is_not_told_once_the_agent_has_mended_it(claude, brain):
    claude.prompt(SAID)
    remember(brain, claude.caller, UV, "never pip")
    remember(brain, claude.caller, UV, SAID)
    assert told(claude).startswith("Acquis will remember")


def test_a_noted_lesson_is_not_called_learned(claude, brain):
    claude.start()
    remember(brain, claude.caller, UV, SAID)
    line = told(claude)
    assert "an untried lesson" in line
    assert "learned" not in line


def test_a_second_try_for_everywhere_moves_it(claude, brain, root, shop):
    claude.prompt(whole := "Never use pip, in any of my projects")
    remember(brain, claude.caller, UV, "Never use pip", everywhere=True, avoid=["pip"])
    told(claude)
    remember(brain, claude.caller, UV, whole, everywhere=True)
    assert texts(claude) == texts(claude, "blog") == [UV]
    assert instructions(claude.layout, "blog")[0].triggers.avoid == ("pip",)
    run_last_command(told(claude), root, shop)
    assert (texts(claude), texts(claude, "blog")) == ([UV], [])


def test_the_person_hears_that_it_contradicts_an_older_one(claude, brain):
    old = brain.remember(UV, project="shop", avoid=["pip"], use=["uv"]).events[0].pattern_id
    claude.prompt(quote := "From now on use pip, not uv")
    remember(brain, claude.caller, "Use pip, not uv.", quote, avoid=["uv"], use=["pip"])
    line = told(claude)
    assert f'It contradicts "{UV}"' in line
    assert f"`acquis withdraw {old}`" in line


def test_hashes_are_salted_and_bounded(claude):
    claude.prompt(SAID)
    claude.prompt(SAID)
    first, second = (set(line.split()) for line in claude.caller.typed)
    assert first.isdisjoint(second)
    for _ in range(30):
        claude.prompt(" ".join(map(str, range(3000))))
    assert len(local.read(claude.layout, "typed", "s-1")) <= 200_000


def test_an_empty_text_is_refused(claude, brain):
    claude.prompt(SAID)
    with pytest.raises(InvalidInput, match="empty"):
        remember(brain, claude.caller, " ", SAID)
