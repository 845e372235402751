"""Claude Code's PowerShell tool. The statuses here are those that the real client gives."""

import json
import random

import pytest

from acquis import Brain, shell
from acquis.shell.powershell import as_posix
from acquis.shell.writes import files_removed, files_written

NOT_FOUND = (
    "pytest: The term 'pytest' is not recognized as a name of a cmdlet, function, or program."
)


def run(player, line, code=0, output=""):
    return player.run(line, code, output, tool="PowerShell")


@pytest.mark.parametrize(
    ("line", "check", "is_known"),
    [
        ("pytest -q", "pytest -q", True),
        ("pytest -q 2>&1 | Select-Object -Last 20", "pytest -q", True),
        ("pytest -q *>&1 | Where-Object { $_ -match 'FAIL' } | Out-String", "pytest -q", True),
        ('pytest -q; Write-Host "exit $LASTEXITCODE"', "pytest -q", True),
        ("$out = pytest -q 2>$null; $out | select -Last 4", "pytest -q", True),
        ("$env:TZ = 'UTC'; Set-Location api; pytest `\n  -q", "pytest -q", True),
        ("Remove-Item out -Recurse && pytest -q", "pytest -q", True),
        (r"& '.\my env\Scripts\pytest.exe' -q", r"& '.\my env\Scripts\pytest.exe' -q", True),
        (r".\check.ps1 tests\unit", r".\check.ps1 tests\unit", True),
        (r"npm.cmd test", "npm test", True),
        ("pytest -q | Select-Object -First 5", "pytest -q", False),
        ("pytest -q; git status", "pytest -q", False),
        ("pytest -q | tail -5", "pytest -q", False),
        ("pytest -q; exit 0", "pytest -q", False),
        ("if (Test-Path tests) { pytest -q }", "pytest -q", False),
        ("pytest -q &", "pytest -q", False),
        ("pytest -q 'unclosed", "pytest -q", False),
        ("Invoke-Pester", "Invoke-Pester", False),
        ("Write-Host 'pytest -q' # pytest -q", "pytest -q", False),
    ],
)
@pytest.mark.parametrize("code", [0, 1])
def test_the_status_is_that_of_the_last_program(claude, line, check, is_known, code):
    claude.start()
    run(claude, line, code)
    assert claude.caller.checks.get(check) is ((code == 0) if is_known else None)


def test_a_program_that_is_missing_has_not_passed(claude):
    claude.start()
    run(claude, "git status; pytest", 0, NOT_FOUND)
    assert claude.caller.checks.get("pytest") is None


def test_a_mistake_is_observed(claude, root):
    claude.start()
    run(claude, "pytest -q 2>&1 | Select-Object -Last 5", 1, NOT_FOUND)
    run(claude, "uv run pytest -q 2>&1 | Select-Object -Last 5")
    claude.stop()
    [lesson] = Brain(root).recall("pytest", project="shop")
    assert "`uv run pytest`" in lesson.lesson


@pytest.mark.parametrize(
    ("line", "is_denied"),
    [
        (r"Set-Location api; & .\.venv\Scripts\pip.exe install rich | Out-Null", True),
        ("foreach ($name in $names) { pip install $name }", True),
        ("Stop-Process -Name node", True),
        ("@'\nx = 'a'\n'@ | Set-Content -Encoding utf8 src\\generated\\api.py", True),
        (r"'x' > src\generated\api.py", True),
        (r"Copy-Item api.py -Destination src\generated\api.py -Force", True),
        (r"Get-Content src\generated\api.py", False),
        (r"Set-Content src\generated\api.py x -WhatIf", False),
        ("Write-Host 'pip install'", False),
        ("uv pip install rich", False),
    ],
)
def test_an_instruction_stops_it(claude, root, line, is_denied):
    triggers = {"avoid": ["pip install", "Stop-Process"], "avoid_paths": ["src/generated/"]}
    Brain(root).remember("Leave these alone.", project="shop", **triggers)
    assert ("Leave these alone." in json.dumps(claude.before(line, "PowerShell"))) is is_denied


def test_files_are_named_by_position_or_by_option():
    commands = shell.commands(
        as_posix(r"ri -Recurse a,b; move -Path c\d e; 1 | Out-File -Append f")
    )
    assert files_removed(commands)[:3] == ["a", "b", "c/d"]
    assert {"e", "f"} <= set(files_written(commands))


def test_a_text_never_becomes_a_command():
    chance = random.Random(1)
    signs = ["'", '"', "`", "$(", "(", ")", "{", "}", "\n", ";", "|", "&", "#", " ", "\\", "rm x"]
    for _ in range(500):
        text = "".join(chance.choices(signs, k=8))
        as_posix(text)
        quoted = text.replace("'", "''")
        [command] = shell.commands(as_posix(f"git commit -m '{quoted}'"))
        assert command.words == ("git", "commit", "-m", text.replace("\\", "/"))
