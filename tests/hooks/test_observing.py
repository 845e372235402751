"""Lessons and votes from what the hooks see, with no report."""

import subprocess
import sys
import threading
from itertools import count

import pytest
from hooks.player import Player
from support import acquis, git, report, vote

from acquis.session import local
from acquis.store.lock import locked

MISSING = 'npm error Missing script: "test"'
ID = "avoid-npm-test-c240"
GIST = "`npm test` does not exist. `npm run test:unit` worked."
RED, GREEN = "=== 1 failed, 2 passed in 0.1s ===", "=== 3 passed in 0.1s ==="


@pytest.fixture(params=["claude-code", "codex"])
def sessions(request, root, shop):
    """Starts the next session. Its briefing is kept as `briefing`."""
    numbers = count(1)

    def start():
        player = Player(root, shop, request.param, f"run-{next(numbers)}")
        player.briefing = player.start()
        return player

    yield start
    assert local.troubles(Player(root, shop).layout) == []


def stumble(player):
    heard = player.run("npm test", 1, MISSING)
    player.run("npm run test:unit")
    return heard


def told(player):
    return player.send("Stop").get("systemMessage", "")


def outcomes(brain, pattern_id=ID):
    return [(vote.outcome, vote.checked) for vote in brain.why(pattern_id).votes]


def test_a_mistake_is_seen_learned_avoided_and_dropped(sessions, brain):
    first = sessions()
    assert stumble(first) == ""
    assert first.send("Stop") == {"systemMessage": f'Acquis: learned "{GIST}" ({ID}).'}

    second = sessions()
    assert second.briefing == ""
    assert "`npm run test:unit` worked" in stumble(second)
    assert second.send("Stop") == {}

    third = sessions()
    assert ID in third.briefing
    third.run("npm run test:unit")
    third.send("SessionEnd")
    assert outcomes(brain) == [("validated", True)] * 3

    fourth = sessions()
    fourth.run("npm test")
    assert f"{ID} is obsolete" in told(fourth)

    fifth = sessions()
    assert fifth.briefing == ""
    fifth.run("npm test", 1, MISSING)
    fifth.stop()
    assert ID in sessions().briefing


def test_a_fix_that_is_refused_in_turn_is_a_rejection(sessions, brain):
    stumble(sessions())
    player = sessions()
    player.run("npm run test:unit", 1, 'npm error Missing script: "test:unit"')
    assert f"{ID} has started to fail" in told(player)
    assert [vote.outcome for vote in brain.why(ID).votes] == ["validated", "rejected"]


def gone(player, script):
    player.run(f"npm run {script}", 1, f'npm error Missing script: "{script}"')


@pytest.mark.parametrize("when", ["earlier", "in that session"])
def test_a_new_fix_replaces_one_that_is_refused(sessions, when):
    stumble(sessions())
    stumble(sessions())
    if when == "earlier":
        gone(sessions(), "test:unit")
    player = sessions()
    player.run("npm test", 1, MISSING)
    if when != "earlier":
        gone(player, "test:unit")
    player.run("npm run check")
    assert "`npm run check` worked" in told(player)
    briefing = sessions().briefing
    assert "`npm run check` worked" in briefing
    assert "test:unit" not in briefing


def test_a_fix_that_three_sessions_prefer_replaces_the_old_one(sessions):
    stumble(sessions())
    stumble(sessions())
    for _ in "123":
        player = sessions()
        assert "test:unit" in player.briefing
        player.run("npm test", 1, MISSING)
        player.run("npm run check")
    assert "test:unit" not in sessions().briefing


def test_the_fix_of_one_mistake_earns_another_lesson_nothing(sessions, brain):
    stumble(sessions())
    stumble(sessions())
    player = sessions()
    gone(player, "check")
    player.run("npm run test:unit")
    player.stop()
    assert len(outcomes(brain)) == 2


def test_another_error_of_its_program_does_not_bring_a_lesson(sessions):
    stumble(sessions())
    assert sessions().run("npm run lint", 1, 'npm error Missing script: "lint"') == ""


@pytest.mark.parametrize(("line", "output"), [("pytest -q | tail", GREEN), ("pytest", "")])
def test_a_mistake_that_was_mended_is_dropped(sessions, line, output):
    player = sessions()
    player.run("pytest -q | tail", 0, "E  ModuleNotFoundError: No module named 'shop'")
    player.run("PYTHONPATH=src pytest -q | tail", 0, GREEN)
    later = sessions()
    later.run(line, 0, output)
    assert "is obsolete" in told(later)


def test_a_pass_in_another_folder_says_nothing(root, shop):
    git(shop, "init")
    (shop / "web").mkdir()

    def session(name, folder, *lines):
        player = Player(root, folder, session=name)
        player.start()
        for line in lines:
            player.run(line)
        return player

    stumble(session("s-1", shop))
    assert told(session("s-2", shop / "web", "npm test")) == ""
    assert told(session("s-3", shop, "npm --prefix web test", "cd web && npm test")) == ""
    assert "is obsolete" in told(session("s-4", shop, "npm test"))


@pytest.fixture
def visit(root, tmp_path):
    """Starts a session in the repository of that name."""
    numbers = count(1)

    def start(name):
        git(tmp_path, "init", name)
        player = Player(root, tmp_path / name, session=f"visit-{next(numbers)}")
        player.briefing = player.start()
        return player

    return start


def test_a_fact_about_two_repositories_files_is_not_told_to_a_third(visit, root):
    for name in ("one", "one", "one", "two"):
        stumble(visit(name))
    third = visit("three")
    assert list(root.glob(f"toolkit/*/{ID}.md"))
    assert third.briefing == third.prompt("run npm test, the script is missing") == ""
    assert ID in visit("two").briefing


def test_a_shared_lesson_gives_way_to_what_is_seen_here(visit):
    def miss(player, fix):
        player.run("pytest", 1, "pytest: command not found")
        player.run(fix)
        player.stop()

    for name in ("one", "one", "one", "two"):
        miss(visit(name), "uv run pytest")

    passing = visit("passing")
    assert "uv run pytest" in passing.briefing
    passing.run("pytest")
    assert "learned" not in told(passing)
    again = visit("passing")
    assert again.briefing == ""
    miss(again, "uv run pytest")
    assert "uv run pytest" in visit("passing").briefing

    for _ in "12":
        miss(visit("other"), "poetry run pytest")
    briefing = visit("other").briefing
    assert "poetry run pytest" in briefing
    assert "uv run pytest" not in briefing


def test_a_killed_session_teaches_the_next(sessions):
    stumble(sessions())
    assert ID in stumble(sessions())
    assert ID in sessions().briefing


def test_a_report_that_met_a_writer_is_applied_at_the_next_start(claude, root, shop):
    claude.start()
    stumble(claude)
    with locked(claude.layout, wait=True):
        stop = threading.Thread(target=claude.stop)
        stop.start()
        stop.join()
    assert list(root.glob("agent-memory/_inbox/*.json"))
    following = Player(root, shop, session="s-2")
    following.chores = lambda *_: None
    following.start()
    assert ID in following.run("npm test", 1, MISSING)


def test_a_refusal_with_no_fix_is_a_lesson_from_its_second_session(sessions, brain):
    for is_lesson in (False, True):
        player = sessions()
        player.run("npm test | tail", 0, MISSING)
        player.run("npm test", 1, MISSING)
        assert ("learned" in told(player)) is is_lesson
    third = sessions()
    assert "Missing script" in third.briefing
    assert outcomes(brain) == [("noted", False)] * 2
    stumble(third)
    third.stop()
    assert "`npm run test:unit` worked" in sessions().briefing


def test_a_briefed_lesson_is_recalled_once_when_its_error_turns_up(sessions):
    stumble(sessions())
    stumble(sessions())
    player = sessions()
    assert ID in player.run("npm test 2>&1 | tail", 0, MISSING)
    assert player.run("npm test", 1, MISSING) == ""


def test_a_missing_setting_is_obsolete_only_when_the_same_command_passes(sessions):
    player = sessions()
    player.run("pytest tests/db", 1, "KeyError: 'SHOP_URL'")
    player.run("SHOP_URL=x pytest tests/db")
    player.stop()
    later = sessions()
    later.run("pytest tests/pure")
    assert told(later) == ""
    later.run("pytest tests/db")
    assert "is obsolete" in told(later)


def test_a_reported_lesson_earns_votes_once_its_mistake_was_seen(sessions, brain):
    vote(brain, "n", agent="default", avoid=["pytest"], use=["TZ=UTC pytest"])
    for fails in (False, True, False):
        player = sessions()
        if fails:
            player.run("pytest | tail", 0, RED)
        player.run("TZ=UTC pytest | tail", 0, GREEN)
        player.send("SessionEnd")
    _, *observed = brain.why("jitter").votes
    assert [(it.session, it.checked, it.from_output) for it in observed] == [
        ("run-2", True, True),
        ("run-3", True, True),
    ]


def test_a_hidden_outcome_checks_a_report_and_brings_lessons(claude, brain, root):
    problem = "the payment gateway answers 429 Too Many Requests"
    vote(brain, "n", agent="default", lesson=f"When {problem}, retry with jitter.")
    assert "jitter" in claude.start()
    assert "jitter" in claude.run("pytest 2>&1 | tail", 0, f"{problem}\n{RED}")
    assert claude.caller.checks["pytest"] is False
    claude.run("pytest 2>&1 | tail", 0, GREEN)
    said = ["--pattern-id", "jitter", "--outcome", "validated", "--check", "pytest"]
    acquis("close", *said, "--brain", root, env=claude.environment)
    assert brain.why("jitter").votes[-1].from_output
    claude.run("pytest")
    assert "pytest" not in claude.caller.read_from_output


def test_observe_false_turns_it_all_off(sessions, root):
    (root / "acquis.local.toml").write_text("observe = false\n")
    for _ in "12":
        player = sessions()
        stumble(player)
        player.run("pytest | tail", 0, GREEN)
        assert "pytest" not in player.caller.checks
        assert told(player) == ""
    assert files_with("Missing", root) == []


def files_with(text, root):
    return [it for it in root.rglob("*") if it.is_file() and text.encode() in it.read_bytes()]


TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


@pytest.mark.parametrize(
    ("secret", "line", "error", "fix"),
    [
        ("Zebra7Horse42", "git Zebra7Horse42", "git: 'Zebra7Horse42' is not a git command", "ls"),
        ("swordfish", "acme swordfish", "it broke", "acme swordfish --again"),
        ("hunter2", "make seed", "KeyError: 'DB_PW'", "DB_PW=hunter2 make seed"),
        ("hunter2", "acme in --pw=hunter2", "unknown flag: --pw=hunter2", "acme in --key=hunter2"),
        ("hunter2", "mysql -phunter2", "unknown option '-phunter2'", "mysql -p"),
        ("swordfish", "mysql -pswordfish", "unknown option '-pswordfish'", "mysql -p"),
        ("hunter2", "psql pg://a:hunter2@db", "psql: command not found", "pgcli pg://a:hunter2@db"),
        ("hunter2", "npm test", f"{MISSING} (password hunter2)", "npm run test:unit -- hunter2"),
        (TOKEN, TOKEN, f"bash: {TOKEN}: command not found", "ls"),
        (TOKEN, f"acme {TOKEN}", f"unknown command '{TOKEN}'", f"acme login {TOKEN}"),
        ("hunter2", "pytest", "pytest: command not found", "uv run --index https://a:hunter2@x pytest"),
        ("hunter2", "pytest", "pytest: command not found", "env PW=hunter2 uv run pytest"),
    ],
)  # fmt: skip
def test_no_secret_reaches_a_file(root, shop, secret, line, error, fix):
    for session in ("s-1", "s-2"):
        player = Player(root, shop, session=session)
        player.start()
        player.run(line, 1, error)
        player.run(fix)
        player.stop()
    assert files_with(secret, root) == []
    assert local.troubles(player.layout) == []


def test_what_is_seen_after_a_private_project_is_filed_there(claude, root, shop, tmp_path):
    (root / "acquis.local.toml").write_text("[projects.vault]\nprivate = true\n")
    for name in ("shop", "vault"):
        git(tmp_path, "init", name)
    claude.start()
    claude.run("cd ../vault && pytest", 1, "pytest: command not found")
    claude.run("cd ../vault && uv run pytest")
    stumble(claude)
    claude.stop()
    assert [it.parent.name for it in files_with(ID, root / "agent-memory/default")] == ["vault"] * 2
    assert files_with("pytest", root / "agent-memory") == []


def test_the_person_is_told_when_a_lesson_starts_to_fail(claude, brain):
    vote(brain, "v")
    claude.start()
    claude.caller.reported(brain.close(report("rejected")))
    assert "jitter has started to fail" in told(claude)


@pytest.mark.parametrize("line", ["make test", "git log | head"])
def test_a_passing_command_loads_nothing_of_this(claude, root, line):
    claude.start()
    script = "import sys; from acquis.hooks import main; main(sys.argv[1:]); print(*sys.modules)"
    call = {"tool_input": {"command": line}, "tool_response": {"stdout": "fine"}}
    event = claude.event("PostToolUse", tool_name="Bash", **call)
    command = [sys.executable, "-c", script, "claude-code", "--brain", root]
    loaded = subprocess.run(command, input=event, capture_output=True, text=True).stdout.split()
    assert "acquis.session.core.commands" in loaded
    unwanted = {"acquis.session.watching", "acquis.session.summaries", "acquis.rules", "sqlite3"}
    assert unwanted.isdisjoint(loaded)


def test_a_fix_that_a_person_forbids_is_no_longer_advised(sessions, brain, shop):
    for _ in range(2):
        stumble(player := sessions())
        player.stop()
    brain.remember("Never run the unit script.", avoid=["npm run test:unit"], cwd=shop)
    player = sessions()
    assert ID not in player.briefing + player.run("npm test", 1, MISSING)
    player.run("npm run test:all")
    player.stop()
    assert outcomes(brain).count(("validated", True)) == 2


def test_another_package_does_not_outdate_a_fix(sessions, brain):
    for package, launcher in [("api", "poetry"), *[("ml", "uv")] * 3]:
        player = sessions()
        player.run(f"cd {package} && pytest", 127, "bash: pytest: command not found")
        player.run(f"cd {package} && {launcher} run pytest", 0, GREEN)
        player.stop()
    assert "`poetry run pytest` worked in `api/`." in sessions().briefing
