"""An outcome is read from the output only when a runner's summary settles it."""

import random
import re
from pathlib import Path

import pytest
import yaml

from acquis import shell
from acquis.session.summaries import outcome, outcomes
from acquis.session.summaries.runners import RUNNERS, TASKS

SAMPLES = yaml.safe_load(Path(__file__).with_name("summaries.yaml").read_text(encoding="utf-8"))
each_sample = pytest.mark.parametrize(
    "sample", SAMPLES, ids=[f"{sample['run']}: {sample['passed']}" for sample in SAMPLES]
)
PASSED, FAILED = "3 passed in 0.02s\n", "1 failed, 2 passed in 0.02s\n"
OK = "ok  \tshop/cart\t0.004s\n"
NOT_OK = "--- FAIL: TestTax (0.00s)\nFAIL\nFAIL\tshop/tax\t0.003s\nFAIL\n"
DOTNET = "Passed!  - Failed:     0, Passed:     4, Skipped:     0, Total:     4, Duration: 9 ms\n"
TOTAL = "Test run summary: {}\n  total: 12\n  failed: {}\n  succeeded: 9\n  skipped: 0\n"
PRETTIER = "All matched files use Prettier code style!\n"


@each_sample
@pytest.mark.parametrize("hiding", ["| tail -50", "| tee run.log", "; echo done", "|| true"])
def test_a_real_output_is_read(sample, hiding):
    assert outcome(f"{sample['run']} 2>&1 {hiding}", sample["output"]) is sample["passed"]


@each_sample
@pytest.mark.parametrize("task", ["make check", "npm run ci", "./scripts/test.sh"])
def test_it_is_read_through_a_task(sample, task):
    assert outcome(f"{task} 2>&1 | tail -50", sample["output"]) is sample["passed"]


@each_sample
def test_colours_line_ends_and_labels_change_nothing(sample):
    lines = sample["output"].splitlines()
    output = "".join(f"\x1b[35mshop:test: \x1b[0m\x1b[1m{line}\x1b[0m\r\n" for line in lines)
    assert outcome("npx turbo run test | tail -50", output) is sample["passed"]


@each_sample
def test_no_cut_turns_an_outcome_round(sample):
    lines = sample["output"].splitlines(keepends=True)
    for count in range(1, len(lines) + 1):
        for cut, kept in (("head", lines[:count]), ("tail", lines[-count:])):
            read = outcome(f"{sample['run']} 2>&1 | {cut} -{count}", "".join(kept))
            assert read in (sample["passed"], None)


@pytest.mark.parametrize(
    ("line", "output"),
    [
        ("go test ./... | grep ^ok", OK),
        ("go test ./... | grep -v FAIL", OK),
        ("go test ./... | grep -m 1 -e ok -e FAIL", OK),
        ("go test ./... | grep -E 'ok|FAIL' | head -2", OK * 2),
        ("go test ./... | head -3", OK * 3),
        ("go test ./... | head -50", f"{OK}... [90 lines truncated] ...\n{OK}"),
        ("go test ./... | head -9 | tail -1", OK),
        ("go test ./... | sort | tail -1", OK),
        ("go test ./... | sed -n 1p", OK),
        ("go test ./... | cat", f"<persisted-output>\n{OK}"),
        ("timeout 5 go test ./... | tail", OK),
        ("go test ./... > run.log & sleep 5; tail run.log", OK),
        ("go test ./a ./b | tail; go test ./c | tail", OK * 2),
        ("go build ./... 2>&1 | tail", ""),
        ("pytest | grep failed", ""),
        ("pytest | grep -o '[0-9]* passed.*'", PASSED),
        ("for d in a b; do pytest $d | grep passed; done", PASSED),
        ("pytest | tail", "no tests ran in 0.01s\n"),
        ("pytest | tail", "2 skipped in 0.01s\n"),
        ("pytest --version; echo $?", "pytest 9.0.0\n0\n"),
        ("pytest | tail -0; echo $?", "0\n"),
        ("pytest > new.log; cat old.log", PASSED),
        ("pytest >> all.log; tail all.log", PASSED),
        ("pytest | grep nothing; cat old.log", PASSED),
        ("pytest | grep nothing; echo '3 passed in 0.02s'", PASSED),
        ("cat old.log | tail", PASSED),
        ("npm install jest | tail", "Test Suites: 1 passed, 1 total\n"),
        ("python -m unittest 2>&1 | tail", "Ran 0 tests in 0.000s\n\nOK\n"),
        ("npm test | tail", f"{PASSED}\n> shop@1.0.0 schemas\n> node schemas.js\n"),
        ("npm test | tail", f"{PASSED}2 schemas failed validation\n"),
        ("npm test --workspaces | tail -1", PASSED),
        ("make test 2>/dev/null | tail", PASSED),
        ("dotnet test | tail -1", DOTNET),
        ("dotnet test | tail -5", TOTAL.format("Passed! - bin/Shop.dll (net8.0|x64)", 0)),
        ("dotnet test | tail -5", TOTAL.format("Zero tests ran", 0)),
        ("mvn test | tail", "[INFO] No tests to run.\n[INFO] BUILD SUCCESS\n"),
    ],
)
def test_in_doubt_it_stays_unknown(line, output):
    assert outcome(line, output) is None


@pytest.mark.parametrize(
    ("line", "output", "passed"),
    [
        ("go test ./... | grep -E '^(ok|FAIL)'", OK, True),
        ("go test ./... | grep -v 'no test files'", OK, True),
        ("go test ./... | head -50", OK, True),
        ("go test ./... | head -5", OK + NOT_OK, False),
        ("uv run pytest | grep passed", PASSED, True),
        ("uv run pytest | grep passed", FAILED, False),
        ("pytest > run.log 2>&1; tail -3 run.log", FAILED, False),
        ("pnpm --filter api exec vitest run | tail", " Test Files  2 passed (2)\n", True),
        ("tox | tail", f"{PASSED}{FAILED}", False),
        ("make test | tail", f"{PASSED}make: *** [Makefile:2: test] Error 1\n", False),
        ("turbo build | tail", " Tasks:    10 successful, 10 total\n", True),
        ("turbo build | tail", " Tasks:    1 successful, 10 total\n", False),
        ("pnpm -F web tsc | tail", " ERR_PNPM_RECURSIVE_RUN_NO_SCRIPT  None of them\n", False),
        ("dotnet test Shop.csproj | tail -1", DOTNET, True),
        ("dotnet test | tail -5", TOTAL.format("Passed!", 0), True),
        ("dotnet test | tail", "Test run summary: Passed!\n total: 12\n failed: 0", True),
        ("dotnet test | tail -5", TOTAL.format("Failed!", 3), False),
        ("dotnet test | tail -4", TOTAL.format("Failed!", 3).partition("\n")[2], False),
        ("dotnet test | tail", f"Failed!  - Failed:     1, Passed:     3\n{DOTNET}", False),
        ("python -m pytest 2>&1 | tail", "python: No module named pytest\n", False),
        ('tsc; echo "exit=$?"', "exit=0\n", True),
        ('tsc > run.log; echo "exit=$?"', "exit=2\n", False),
        ('tsc | tail; echo "exit=${PIPESTATUS[0]}"', "exit=0\n", True),
    ],
)
def test_what_settles_it(line, output, passed):
    assert outcome(line, output) is passed


@pytest.mark.parametrize(
    ("line", "output", "expected"),
    [
        ("ruff check | tail; pytest | tail", f"All checks passed!\n{FAILED}", [True, False]),
        ("tsc | tail; pytest | tail", PASSED, [None, True]),
        ("npm run lint | tail; npm test | tail", FAILED, [None, False]),
        ("npm run lint | tail; npm run format:check | tail", PRETTIER, [None, True]),
        ("pytest a | tail; pytest b | tail", PASSED, [None, None]),
        ("pytest a | tail; pytest b | tail", PASSED * 2, [True, True]),
        ("pytest a | tail -1; pytest b | tail -1", FAILED + PASSED, [False, True]),
        ("go test ./a | tail; go test ./b | tail", NOT_OK + OK, [None, None]),
        (
            "go test ./a 2>&1 | tail; echo ---; go test ./b 2>&1 | tail",
            f"{NOT_OK}---\n{OK}",
            [False, True],
        ),
        ("tsc; echo rc=$?; eslint .; echo rc=$?", "rc=0\nrc=1\n", [True, False]),
        ("tsc && eslint .; echo rc=$?", "rc=1\n", [None, None]),
    ],
)
def test_each_run_of_a_line_has_its_own_outcome(line, output, expected):
    assert [each.passed for each in outcomes(line, output)] == expected


def test_an_outcome_names_its_command():
    line = "cd api && uv run pytest -q | tail -1"
    assert outcomes(line, PASSED) == [(shell.commands(line)[1], True)]


@pytest.mark.parametrize("runner", [*RUNNERS, TASKS], ids=lambda runner: runner.cues[0])
def test_every_row_is_well_formed(runner):
    for expression in filter(None, (runner.passed, runner.failed, runner.idle)):
        assert re.match(expression, "") is None
    assert runner.alarm or not runner.passed


def test_any_line_can_be_read():
    pieces = ["pytest", "npm", "run", "python", "./test.sh", "echo", "grep", "sed", "tail", "-e"]
    pieces += ["|", ";", "&&", ">", ">>", "(", ")", "'", "$?"]
    pick = random.Random(0)
    for _ in range(2000):
        line = " ".join(pick.choices(pieces, k=pick.randint(0, 8)))
        assert outcome(line, "nothing that a runner says\n") is None


def test_an_error_beside_a_passing_count_is_a_failure():
    output = "73 pass\n0 fail\n2 errors\n373 expect() calls\nRan 73 tests across 13 files. [7.77s]"
    assert outcome("bun test", output) is False
