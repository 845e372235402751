"""A trigger stops what it names, however that is wrapped, and nothing that only mentions it."""

import random
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from acquis.errors import InvalidInput
from acquis.triggers.checking import checked
from acquis.triggers.matching import ShellLine, Triggers, match_line, match_path


def stops(pattern, line, *use):
    return match_line(checked(Triggers(avoid=(pattern,), use=use)), ShellLine(line)) is not None


@pytest.mark.parametrize(
    ("pattern", "line"),
    [
        ("pip install", "cd api && .venv/bin/pip install x"),
        ("git push * --force", "git push --force"),
        ("git push * --force", "git push origin main --force"),
        ("git add .", "git add ."),
        ("pytest $", "pytest 2>&1 | tail"),
        ("git push * --force", "git -C dir -c a.b=c --no-pager push --force origin"),
        ("git push *", "git push"),
        ("git push * main $", "git push main main"),
        ("git * --force * main", "git push --force main"),
        ("* --no-verify", "git commit -m x --no-verify"),
        ("git commit *Co-Authored-By*", "git commit -m 'a\n\nCo-Authored-By: b'"),
        ("git commit *Co-Authored-By*", "git commit -m \"$(cat <<'E'\nCo-Authored-By: b\nE\n)\""),
        ("psql * DROP TABLE", "psql -c 'DROP  TABLE users'"),
        ("psql * DROP TABLE", "psql <<E\nDROP\nTABLE users;\nE"),
        ("git commit -m 'work in progress'", 'git commit -m "work in progress"'),
        ("cat *.env", "cat api/.env"),
        ("HUSKY=0 git commit", "A=1 HUSKY=0 B=2 git commit"),
        ("DATABASE_URL=*prod*", "DATABASE_URL=pg://prod/db make migrate"),
        ("bin/test", "/repo/bin/test a"),
        ("sudo", "env A=1 sudo ls"),
        ("python -m pytest", "timeout 5 /usr/bin/python -m pytest"),
    ],
)
def test_matches(pattern, line):
    assert stops(pattern, line)


@pytest.mark.parametrize(
    ("pattern", "line"),
    [
        ("pip install", "uv pip install x"),
        ("pip install", 'echo "pip install"'),
        ("git push * --force", "git push --force-with-lease"),
        ("git add .", "git add ./a.py"),
        ("pytest $", "pytest tests/a.py"),
        ("pip", "command -v pip"),
        ("pip", "pipx list; which pip; ls bin/pip; mypip; python a.py -m pip  # pip"),
        ("git push * --force", 'git commit -m "do not git push --force"'),
        ("git push * --force", "git push; rm --force a"),
        ("pip install", "cat > notes.md <<E\npip install x\nE"),
        ("git commit * --no-verify", "git commit -m 'never use --no-verify here'"),
        ("git commit * -n", "git commit -F - <<E\nexplain -n\nE"),
        ("cat *.env", "cat > a.md <<E\nsee .env for more\nE"),
        ("git push * main $", "git push main next"),
        ("pnpm test $", "pnpm --filter api test"),
        ("git stash", "git -C stash status"),
        ("python3 -m pytest", "python -m pytest; pytest"),
        ("HUSKY=0 git commit", "HUSKY=01 git commit; git commit"),
        ("DATABASE_URL=*prod*", "DATABASE_URL=pg://test/db make prod"),
        ("a.c", "abc"),
    ],
)
def test_does_not_match(pattern, line):
    assert not stops(pattern, line)


@pytest.mark.parametrize(
    "line",
    [
        *("A=1 {}", "sudo -u me -H {}", "env -u A B=1 {}", "timeout -k 1 5s {}", "nohup {} &"),
        *("python3.12 -m {}", "python -I -m {}", "uv run --with a {}", "uv --directory a run {}"),
        *("poetry run {}", "npx -y {}", "bunx {}", "pnpm exec {}", "pnpm --filter a exec {}"),
        *("command {}", "time {}", "/usr/bin/time -v {}", "ls | xargs -n 1 {}", "\\{}"),
        *("find . -exec {} \\;", "for a in b; do {}; done", "if a; then {}; fi", "a=$({})"),
        *("bash -c 'cd a && {}'", "sh <<E\n{}\nE", "sudo env A=1 nice -n 5 python -m {}"),
    ],
)
def test_a_command_is_seen_through_what_runs_it(line):
    assert stops("pip install", line.format("pip install x"))
    assert not stops("pip install", line.format("pip list"))


@pytest.mark.parametrize(
    ("avoid", "use", "stopped", "allowed"),
    [
        ("pytest", "TZ=UTC pytest", "uv run pytest -q", "TZ=UTC pytest -q"),
        ("pytest", "TZ=UTC pytest", "TZ=CET pytest", "A=1 TZ=UTC uv run pytest"),
        ("pytest", "TZ=UTC pytest", "TZ=UTC pytest a; pytest b", "env TZ=UTC pytest"),
        ("pytest", "TZ=UTC pytest", "(export TZ=UTC); pytest", "export TZ=UTC && pytest"),
        ("pytest", "TZ=UTC pytest", "export TZ=UTC; unset TZ; pytest", "TZ=UTC sh -c pytest"),
        ("pytest", ".venv/bin/pytest", "/usr/bin/pytest", "/repo/.venv/bin/pytest"),
        ("pytest", "python -m pytest", "pytest", "python -m pytest"),
        ("python -m pytest", "pytest", "python -m pytest", "pytest"),
        ("python", "uv run", "python a.py", "uv run python a.py"),
        ("* --no-verify", "git commit", "git commit --no-verify", "git commit"),
        ("go test", "go test * -race", "go test ./...", "go test ./... -race"),
    ],
)
def test_the_more_specific_pattern_wins(avoid, use, stopped, allowed):
    assert stops(avoid, stopped, use)
    assert not stops(avoid, allowed, use)


def test_a_match_names_its_pattern_and_its_command():
    match = match_line(Triggers(("npm i", "pip install")), ShellLine("ls && sudo pip install x"))
    assert (match.pattern, match.command.words) == ("pip install", ("sudo", "pip", "install", "x"))


def test_many_stars_on_a_long_command_come_to_an_end():
    assert not stops("echo " + "*a" * 90 + "*b", "echo " + "a" * 150_000)
    assert not match_path(
        Triggers(avoid_paths=("**/a/" * 20 + "*a" * 40 + "b",)), "a/" * 99 + "a" * 99
    )


def test_a_megabyte_is_passed_over():
    assert not stops("echo", "echo " + "a" * 2**20)


@pytest.mark.parametrize(
    ("field", "pattern", "cause"),
    [
        *(("avoid", p, "everything") for p in ("*", "* *", "**", "$", "* $", "'*'", "*-*", "''")),
        *(("avoid", p, "any command") for p in ("sudo *", "env *", "timeout * *")),
        *(("avoid", p, "unclosed") for p in ("git commit -m 'a", 'echo "a', "a $(b")),
        *(("avoid", p, "one simple command") for p in ("curl * | sh", "a && b", "a > b", "a\nb")),
        *(
            ("avoid_paths", p, "everything")
            for p in ("*", "**", "/", "/*", "**/*", "./", ".", "*.*")
        ),
        *(("avoid_paths", p, "leaves") for p in ("../a", "~/.ssh")),
        *((field, " ", "empty") for field in Triggers._fields),
        *((field, "a" * 201, "limit is 200") for field in Triggers._fields),
        ("use", "*", "everything"),
        ("avoid_paths", "[a", "unclosed"),
        ("avoid_paths", "# a", "not a path pattern"),
        ("avoid_paths", "!a", "exception"),
    ],
)
def test_a_bad_pattern_is_refused_and_stops_nothing(field, pattern, cause):
    triggers = Triggers(**{field: (pattern,)})
    with pytest.raises(InvalidInput, match=f"^{field}: .*{cause}"):
        checked(triggers)
    assert match_line(triggers, ShellLine("sudo a b")) is None
    assert match_path(triggers, "a/b.c") is None


def test_patterns_that_cancel_out_or_are_too_many_are_refused():
    with pytest.raises(InvalidInput, match="both avoid and use"):
        checked(Triggers(avoid=("pytest",), use=("pytest ",)))
    with pytest.raises(InvalidInput, match="too many"):
        checked(Triggers(avoid=tuple(f"tool{n}" for n in range(21))))


def test_patterns_are_tidied():
    sent = Triggers((" pip ", "pip"), ("./dist", ".*"), ("uv run *",))
    assert checked(sent) == Triggers(("pip",), ("/dist", ".*"), ("uv run *",))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(*[st.text("a *$'\"\\/[]!-=(\n.", max_size=8)] * 2)
def test_any_pattern_is_either_refused_or_matched_without_error(pattern, text):
    triggers = Triggers((pattern,), (pattern,))
    match = match_line(triggers, ShellLine(text))
    assert match is None or match.pattern == pattern
    assert match_path(triggers, text) in (None, pattern)


@pytest.mark.parametrize("path", ["../dist/a", "/dist/a", "dist/../a", "dist", ""])
def test_a_path_that_is_not_in_the_folder(path):
    assert match_path(Triggers(avoid_paths=("dist/",)), path) is None


NAMES = ["a", "b", "ab", "a.py", "b.js", ".env", "A", "a b", "*", "-"]
PARTS = [*NAMES, "**", "**", "*.py", "a*", "?", "*b*", "[ab]", "[!a]*", "[a-b].??", "\\*"]


def test_paths_are_matched_as_git_does(tmp_path):
    chance, ignored_in_all = random.Random(0), 0
    git = ["git", "-c", "core.ignoreCase=false", "-c", "core.excludesFile=", "-C", tmp_path]
    subprocess.run([*git, "init", "-q"], check=True)
    paths = {"/".join(chance.choices(NAMES, k=chance.randint(1, 4))) for _ in range(150)}
    for _ in range(150):
        patterns = tuple(
            chance.choice(["", "", "", "/", "!"])
            + "/".join(chance.choices(PARTS, k=chance.choice([1, 1, 2, 3])))
            + chance.choice(["", "", "/"])
            for _ in range(3)
        )
        try:
            triggers = checked(Triggers(avoid_paths=patterns))
        except InvalidInput:
            continue
        (tmp_path / ".gitignore").write_text("\n".join(triggers.avoid_paths))
        told = subprocess.run(
            [*git, "check-ignore", "--no-index", "--stdin", "-z"],
            input="\0".join(paths),
            capture_output=True,
            text=True,
        )
        ignored = set(told.stdout.split("\0")[:-1])
        assert {path for path in paths if match_path(triggers, path)} == ignored, patterns
        ignored_in_all += len(ignored)
    assert ignored_in_all > 1000
