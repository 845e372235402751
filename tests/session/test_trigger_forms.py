"""The many ways to write one call, and one pattern."""

import pytest
from support import acquis, git

from acquis.errors import InvalidInput
from acquis.formats.triggers import read_triggers
from acquis.layout import Layout
from acquis.session.core.glance import Glance
from acquis.session.trying import try_call
from acquis.triggers.matching import ShellLine, Triggers, match_line

PATCH = "*** Begin Patch\n*** Update File: {}\n@@\n-x\n+y\n*** End Patch"


@pytest.fixture
def shop(tmp_path):
    git(tmp_path, "init", "-q", "shop")
    (tmp_path / "shop/src/generated").mkdir(parents=True)
    return tmp_path / "shop"


@pytest.mark.parametrize(
    ("avoid", "use", "line", "stopped"),
    [
        ("pytest", "uv run pytest", "uv run --extra dev pytest", False),
        ("pytest", "uv run pytest", "uv run --frozen pytest -q", False),
        ("pytest", "uv run pytest", "uv run python -m pytest", False),
        ("pytest", "uv run pytest", "timeout 9 ~/bin/uv -q run -- pytest", False),
        ("pytest", "uv run pytest", "python -m pytest", True),
        ("pytest", "uv run pytest", "poetry run pytest", True),
        ("pytest", "uv run pytest", "uv run ruff && pytest", True),
        ("pytest", "uv run --extra dev pytest", "uv run --frozen --extra=dev pytest", False),
        ("pytest", "uv run --extra dev pytest", "uv run --frozen pytest", True),
        ("pytest", "python -m pytest", "python3.12 -X dev -m pytest", False),
        ("pytest", "python3 -m pytest", "pytest", True),
        ("jest", "npx jest", "npx -y jest", False),
        ("uv * --pre", "uv run pytest", "uv run --pre pytest", True),
        ("pip install", "uv add", "pip3 install x", True),
        ("pip install", "", "sudo /usr/bin/pip3.12 -q install x", True),
        ("pip install", "pip install -e", "pip3 install -e .", False),
        ("pip $", "", "pip3", True),
        ("python3", "uv run", "python3.12 a.py", True),
        ("python", "uv run", "python3 a.py", True),
        ("python", "python3", "python3.12 a.py", False),
        ("python", "python3 -m pytest", "python3 a.py", False),
        ("python", "python3", "python a.py", True),
        ("python", "", "python3 a.py", False),
        ("python3", "python -m pytest", "python3 -m pytest", True),
        ("python manage.py flush", "", "python3 manage.py flush", True),
        ("python2", "", "python3 a.py", False),
        ("base", "", "base64 a", False),
        ("mvn deploy", "", "mvn -B -pl core -DskipTests -Prelease deploy", True),
        ("mvn deploy", "", "mvn -pl deploy test", False),
        ("./gradlew publish", "", "./gradlew --no-daemon -Pv=1 publish", True),
        ("./gradlew publish", "", "cd web && ../../gradlew publish", True),
        ("cargo publish", "", "cargo +nightly publish", True),
        ("docker compose down", "", "docker --context x compose -f a.yml down", True),
        ("docker compose down", "", "docker compose -p down up", False),
        ("gh pr merge", "", "gh -R acme/shop pr merge 3", True),
    ],
)
def test_a_command_is_judged_by_what_it_runs(avoid, use, line, stopped):
    triggers = Triggers(avoid=(avoid,), use=(use,) if use else ())
    assert bool(match_line(triggers, ShellLine(line))) == stopped
    assert Glance(line).may_match(avoid) or not stopped


@pytest.mark.parametrize(
    ("line", "stopped"),
    [
        ("pip3 install x", True),
        ("cp /tmp/a.py src/generated", True),
        ("cp -r /tmp/generated src/", True),
        ("mv /tmp/uv.lock src", True),
        ("cp uv.lock backup", False),
        ("cp src/generated/a.py src", False),
        ('echo x > "$PWD/src/generated/a.py"', True),
        ('cd src && tee "$(pwd)/generated/a.py"', True),
        ('cd src && echo x > "${PWD}/src/generated/a.py"', False),
        ('echo x > "$HOME/shop/src/generated/a.py"', True),
        (f"apply_patch <<EOF\n{PATCH.format('src/generated/a.py')}\nEOF", True),
        (f"cd src && apply_patch '{PATCH.format('generated/a.py')}'", True),
        (f"apply_patch <<EOF\n{PATCH.format('src/a.py')}\nEOF", False),
        (f"cat <<EOF\n{PATCH.format('src/generated/a.py')}\nEOF", False),
    ],
)
def test_a_line_is_judged_by_what_it_writes(brain, root, shop, monkeypatch, line, stopped):
    monkeypatch.setenv("HOME", str(shop.parent))
    brain.remember("No pip.", avoid=["pip install"], cwd=shop)
    brain.remember("Generated.", avoid_paths=["src/generated/", "*.lock"], cwd=shop)
    assert try_call(Layout(root), str(shop), line=line).stopped == stopped
    glance = Glance(line)
    assert not stopped or not glance.folders() or glance.may_match("pip install")


def test_permission_rules_are_converted():
    given = Triggers(("Bash(cargo publish:*)", "Bash(rm *)"), ("Edit(./api/**)", "$PWD/db/"))
    assert read_triggers(given) == Triggers(("cargo publish", "rm"), ("/api/**", "/db/"))


@pytest.mark.parametrize(
    ("field", "pattern", "shown"),
    [
        ("avoid", "pip3? install.*", "as in 'pip install'"),
        ("avoid", r"^git\s+push.*--force", "as in 'git push * --force'"),
        ("avoid", "/pip install/", "as in 'pip install'"),
        ("avoid", "pytest$", "as in 'pytest $'"),
        ("use", "npm (i|install)", "as in 'npm i'"),
        ("avoid", "Edit(api/**)", "permission rule"),
        ("avoid_paths", "Read(.env)", "permission rule"),
        ("avoid_paths", r".*\.lock", "'*.lock'"),
        ("avoid_paths", "*.{js,ts}", "a trigger of its own"),
        ("avoid_paths", "SHOP/api/", "as in '/api/'"),
        ("avoid_paths", "SHOP-without-git/api/", "absolute path"),
        ("avoid_paths", "/Users/someone/shop/api/", "absolute path"),
        ("avoid_paths", "$HOME/shop/api/", "absolute path"),
    ],
)
def test_another_notation_is_refused_with_the_right_form(shop, field, pattern, shown):
    with pytest.raises(InvalidInput) as refusal:
        read_triggers(Triggers(**{field: (pattern.replace("SHOP", str(shop)),)}))
    assert shown in str(refusal.value)


def test_what_only_looks_like_another_notation_is_kept():
    commands = ("cat .env.*", "cat 'secrets.*'", "g++", "python3.* -m pip", "npm run test:*")
    given = Triggers(commands, ("/tmp/", "/home/page.tsx", "/lib/", ".*", "app/(shop)/"))
    assert read_triggers(given) == given


def test_a_stored_file_in_another_notation_stops_nothing_else(brain, root, shop):
    brain.remember("No pip.", avoid=["pip install"], cwd=shop)
    folder = root / "agent-memory/_instructions/shop"
    (folder / "a.md").write_text("---\navoid: ['npm i.*']\n---\nNo npm.\n")
    (folder / "b.md").write_text("---\navoid: ['Bash(cargo publish:*)']\n---\nDo not publish.\n")
    for line in ("pip install x", "cargo publish"):
        assert try_call(Layout(root), str(shop), line=line).stopped
    assert "regular expression" in str(brain.check())


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("./generated/", "/src/generated/"),
        ("generated/*.ts", "/src/generated/*.ts"),
        ("../docs/api.md", "/docs/api.md"),
        ("src/generated/", "src/generated/"),
        ("generated/", "generated/"),
        ("dist/*.js", "dist/*.js"),
    ],
)
def test_a_path_that_is_typed_below_the_root(brain, root, shop, typed, stored):
    acquis("remember", "Leave it alone.", "--avoid-path", typed, "--brain", root, cwd=shop / "src")
    assert brain.status().instructions[0].avoid_paths == (stored,)
