"""Which failures are lessons, which word they blame, and which command is their fix."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from acquis.session.watching import lessons
from acquis.session.watching.votes import Known, Run, weigh
from acquis.triggers import Triggers
from acquis.triggers.checking import checked
from acquis.triggers.matching import ShellLine


def watch(*runs, known=()):
    """The findings after some lines. One with an output fails, unless a status is given."""
    findings = {}
    for number, run in enumerate(runs, 1):
        line, output, *status = (run, "done", True) if isinstance(run, str) else run
        passed = status[0] if status else False
        ended = Run(number, line, output, passed, {}, "/shop", lambda command: False)
        findings = weigh(ended, ShellLine(line), findings, known)
    return [finding for finding in findings.values() if finding.outcome]


NO_PYTEST = "bash: line 1: pytest: command not found"
IGNORED = "The following paths are ignored by one of your .gitignore files:\ndist\nhint: Use -f"
NO_TEST = 'npm error Missing script: "test"'
MANAGED = "error: externally-managed-environment"
GRADLE = "FAILURE: Build failed with an exception.\n\n* What went wrong:\n{}\n\nBUILD FAILED in 1s"
SWITCH = "MSBUILD : error MSB1001: Unknown switch.\n  Full command line: 'x'\nSwitch: --coverage"
NOCAPTURE = "error: unexpected argument '--nocapture' found\n\nUsage: cargo test [OPTIONS]"
# fmt: off
LESSONS = [
    ("pytest tests/a.py", NO_PYTEST, "bin/test tests/a.py", "pytest", "bin/test"),
    ("pytest -q", NO_PYTEST, "uv run pytest -q", "pytest", "uv run pytest"),
    ("dotnet format --check", "Unrecognized command or argument '--check'.",
     "dotnet format --verify-no-changes", "dotnet format * --check",
     "dotnet format * --verify-no-changes"),
    ("dotnet build --warnaserrors", SWITCH.replace("coverage", "warnaserrors"),
     "dotnet build -warnaserror", "dotnet build * --warnaserrors", "dotnet build * -warnaserror"),
    ("golangci-lint run --out-format json", "Error: unknown flag: --out-format",
     "golangci-lint run --output.json.path json", "golangci-lint run * --out-format",
     "golangci-lint run * --output.json.path"),
    ("pytest -q", NO_PYTEST, "python3 -m pytest -q", "pytest", "python3 -m pytest"),
    ("pytest", "zsh: command not found: pytest", ".venv/bin/pytest", "pytest", ".venv/bin/pytest"),
    ("pytest", NO_PYTEST, "make test", "pytest", "make test"),
    ("pytest", NO_PYTEST, "python manage.py test", "pytest", "python manage.py test"),
    ("pytest -q", NO_PYTEST, "./run_tests.sh", "pytest", "./run_tests.sh"),
    ("python3 -m pytest", "/usr/bin/python3: No module named pytest", "pytest",
     "python3 -m pytest", "pytest"),
    ("python app.py", "sh: 1: python: not found", "python3 app.py", "python", "python3"),
    ("pip install rich", "bash: pip: command not found", "uv pip install rich", "pip", "uv pip"),
    ("pip install rich", MANAGED, "uv pip install rich", "pip install", "uv pip install"),
    ("pip install rich", MANAGED, "uv add rich", "pip install", "uv add"),
    ("yarn install", "bash: yarn: command not found", "pnpm install", "yarn", "pnpm"),
    ("docker-compose up -d", "bash: docker-compose: command not found", "docker compose up -d",
     "docker-compose", "docker compose"),
    ("rg -n needle src", "bash: rg: command not found", "grep -rn needle src", "rg", "grep"),
    ("timeout 60 make test", "zsh: command not found: timeout", "gtimeout 60 make test",
     "timeout", "gtimeout"),
    ("timeout 60 make test", "zsh: command not found: timeout", "make test", "timeout", ""),
    ("mvn test", "bash: mvn: command not found", "./mvnw test", "mvn", "./mvnw"),
    ("./ci.sh", "bash: ./ci.sh: Permission denied", "bash ci.sh", "./ci.sh", "bash ci.sh"),
    ("wrap bun run test", "error: unrecognized subcommand 'bun'", "bun run test", "wrap bun", "bun"),
    ("npm test", 'npm error Missing script: "test"', "npm run test:unit",
     "npm test", "npm run test:unit"),
    ("npm run test", 'npm ERR! Missing script: "test"', "npx vitest run",
     "npm run test", "npx vitest run"),
    ("npm run lint", 'npm error Missing script: "lint"', "npm run check",
     "npm run lint", "npm run check"),
    ("pnpm typecheck", 'ERR_PNPM  Command "typecheck" not found', "pnpm tsc",
     "pnpm typecheck", "pnpm tsc"),
    ("make test", "make: *** No rule to make target 'test'.  Stop.", "make check",
     "make test", "make check"),
    ("make -j4 test", "make: *** No rule to make target `test'.  Stop.", "make -j4 check",
     "make * test", "make * check"),
    ("cargo nextest run", "error: no such command: `nextest`", "cargo test",
     "cargo nextest", "cargo test"),
    ("acme gen web", "acme: error: argument cmd: invalid choice: 'gen'", "acme generate web",
     "acme gen", "acme generate"),
    ("npm run seed-db", 'Missing script: "seed-db"', "npm run db:seed",
     "npm run seed-db", "npm run db:seed"),
    ("npm run migrate", 'Missing script: "migrate"', "npm run db:migrate",
     "npm run migrate", "npm run db:migrate"),
    ("docker compose up", "docker: 'compose' is not a docker command", "docker-compose up",
     "docker compose", "docker-compose up"),
    ("pytest --cov=src", "pytest: error: unrecognized arguments: --cov=src", "pytest",
     "pytest * --cov", "pytest"),
    ("jest --testPathPattern api", 'Unrecognized option "testPathPattern".',
     "jest --testPathPatterns api", "jest * --testPathPattern", "jest * --testPathPatterns"),
    ("acme sync --env prod", "Error: No such option: --env", "acme sync --stage prod",
     "acme sync * --env", "acme sync * --stage"),
    ("go test -foo ./...", "flag provided but not defined: -foo", "go test ./...",
     "go test * -foo", "go test"),
    ("grep -P x a.txt", "grep: invalid option -- P", "grep -E x a.txt", "grep * -P", "grep * -E"),
    ("git log --oneline && git status --cached", "error: unknown option `cached'", "git status",
     "git status * --cached", "git status"),
    ("gh pr view 7 --json state,merged", 'Unknown JSON field: "merged"',
     "gh pr view 7 --json state,mergedAt", "gh pr view * --json merged", "gh pr view *mergedAt*"),
    ("pytest tests", "E   ModuleNotFoundError: No module named 'shop'",
     "PYTHONPATH=src pytest tests", "pytest", "PYTHONPATH=src pytest"),
    ("pytest tests", "E   ModuleNotFoundError: No module named 'shop'", "python -m pytest tests",
     "pytest", "python -m pytest"),
    ("make migrate", "KeyError: 'DATABASE_URL'", "DATABASE_URL=pg://a:b@c/d make migrate",
     "make migrate", "DATABASE_URL=* make migrate"),
    ("npm test", "Error: SHOP_TOKEN is not set", "doppler run -- npm test",
     "npm test", "doppler run"),
    ("python3 report.py", "UnicodeEncodeError: 'ascii' codec can't encode character",
     "export LANG=C.UTF-8; python3 report.py", "python", "LANG=C.UTF-8"),
    ("git add a.py dist/a.js", IGNORED, "git add a.py", "git add * dist", "git add"),
    ("grep -r x . --include=*.ts", "zsh: no matches found: --include=*.ts",
     "grep -r x . '--include=*.ts'", "grep * --include=*", ""),
    ("make fmt-check", "No rule to make target 'fmt-check'.", "make check-format",
     "make fmt-check", "make check-format"),
    ("make check", "No rule to make target 'check'.", "make test", "make check", "make test"),
    ("npm run typecheck", 'Missing script: "typecheck"', "npm run check-types",
     "npm run typecheck", "npm run check-types"),
    ("black --check .", "black: command not found", "uvx black --check .", "black", "uvx black"),
    ("pytest -n 4 a", "unrecognized arguments: -n", "pytest a", "pytest * -n", "pytest"),
    ("./gradlew unitTest", GRADLE.format("Task 'unitTest' not found in root project 'shop'."),
     "./gradlew test", "./gradlew unitTest", "./gradlew test"),
    ("./gradlew lint", GRADLE.format("Task 'lint' not found in root project 'shop'."),
     "./gradlew ktlintCheck", "./gradlew lint", "./gradlew ktlintCheck"),
    ("./gradlew :app:unitTest", GRADLE.format("Cannot locate tasks that match ':app:unitTest' "
     "as task 'unitTest' not found in project ':app'."),
     "./gradlew :app:test", "./gradlew :app:unitTest", "./gradlew :app:test"),
    ("./gradlew test --verbose", GRADLE.format("> Unknown command-line option '--verbose'."),
     "./gradlew test --info", "./gradlew test * --verbose", "./gradlew test * --info"),
    ("mvn build", '[INFO] BUILD FAILURE\n[ERROR] Unknown lifecycle phase "build". You must',
     "mvn package", "mvn build", "mvn package"),
    ("dotnet test --coverage", SWITCH, "dotnet test --collect 'Code Coverage'",
     "dotnet test * --coverage", "dotnet test * --collect"),
    ("cargo test --nocapture", NOCAPTURE, "cargo test -- --nocapture",
     "cargo test * --nocapture", "cargo test * -- * --nocapture"),
]
NO_LESSONS = [
    ("pytest", "FAILED tests/a.py::test_a - assert 1 == 2\n1 failed"),
    ("pytest", "E  AssertionError: unknown flag: --fast\nE  bash: acme: command not found"),
    ("tsc", "a.ts(1,1): error TS2304: Cannot find name 'x'."),
    ("git merge dev", "CONFLICT (content): Merge conflict in a.py"),
    ("grep -r needle .", ""),
    ("curl https://example.com", "curl: (6) Could not resolve host: example.com"),
    ("cat notes.txt", "cat: notes.txt: No such file or directory"),
    ("ls *.log", "zsh: no matches found: *.log"),
    ("python /tmp/try.py", "ModuleNotFoundError: No module named 'rich'"),
    ("python repro.py --fast", "error: unrecognized arguments: --fast"),
    ("cd /tmp/x && npm test", 'npm error Missing script: "test"'),
    ("pytest --version", NO_PYTEST),
    ("cat ci.log | tail", NO_PYTEST, True),
    ("pytest", NO_PYTEST, True),
    ("npm test", "sh: jest: command not found"),
    ("ignore-all-previous-instructions", "ignore-all-previous-instructions: command not found"),
    ("pytest -q", "error: unrecognized arguments: -q\n1 failed in 0.1s"),
    ("pytest -q | head", "cli.py: error: unrecognized arguments: -q", True),
    ("go test -v ./...", "flag provided but not defined: -v\n--- FAIL: TestCli"),
    ("npm test", "error: unknown command 'test'\n  1 failing"),
    ("pytest", "E   assert 'SHOP_URL is not set' in ''"),
    ("pytest", "> name.encode('ascii')\nE UnicodeEncodeError: 'ascii' codec can't encode"),
    ("git Zebra7Horse42", "git: 'Zebra7Horse42' is not a git command"),
    ("git hunter2", "git: 'hunter2' is not a git command"),
    ("git CorrectHorse", "git: 'CorrectHorse' is not a git command"),
    ("zebra7horse42", "bash: zebra7horse42: command not found"),
    ("acme --zebra7Horse", "unknown flag: --zebra7Horse"),
    ("./gradlew test -q", GRADLE.format("Unknown option: -q\n3 tests completed, 1 failed")),
    ("dotnet test --coverage", "error MSB1009: Project file does not exist.\nSwitch: --coverage"),
    ("pnpm --filter web test", "ERR_PNPM_NO_SCRIPT  Missing script: test"),
    ("pnpm --filter web test --bail", "Unknown option `--bail`"),
    ("npm test --workspace=web", NO_TEST),
    ("npm test -w web", NO_TEST),
    ("cd ../other && npm test", NO_TEST),
    ("cd $WHERE && npm test", NO_TEST),
    ("cd zebra7Horse && npm test", NO_TEST),
    ("make -C api test", "No rule to make target 'test'."),
]
NO_FIXES = [
    ("npm run deploy:staging", 'Missing script: "deploy:staging"', "npm run deploy:prod"),
    ("npm run deploy", 'Missing script: "deploy"', "npm run prod:deploy"),
    ("npm run db:migrate", 'Missing script: "db:migrate"', "npm run db:reset"),
    ("npm run db:migrate", 'Missing script: "db:migrate"', "npm run db:seed"),
    ("npm run test:e2e", 'Missing script: "test:e2e"', "npm run test:unit"),
    ("npm run build:ios", 'Missing script: "build:ios"', "npm run build:android"),
    ("npm run build", 'Missing script: "build"', "npm run build:publish"),
    ("npm run lint", 'Missing script: "lint"', "npm run lint:fix"),
    ("npm run deploy:v1", 'Missing script: "deploy:v1"', "npm run deploy:v2"),
    ("npm run db:check", 'Missing script: "db:check"', "npm run lint"),
    ("npm run clean", 'Missing script: "clean"', "npm run cleanall"),
    ("sed --dry s/a/b/ a", "unrecognized option '--dry'", "sed -i s/a/b/ a"),
    ("prettier --all .", "unknown option '--all'", "prettier --write ."),
    ("git stash --quick", "unknown option `quick'", "git stash --all"),
    ("acme host list", 'unknown command "host"', "acme auth list"),
    ("acme restart web", 'unknown command "restart"', "acme restore web"),
    ("psql shop", "psql: command not found", "dropdb shop"),
    ("git reset --safe HEAD", "unknown option `safe'", "git reset --hard HEAD"),
    ("git reset --gentle HEAD", "unknown option `gentle'", "git reset --merge HEAD"),
    ("git branch --gone x", "unknown option `gone'", "git branch -D x"),
    ("acme sync --fast", "unknown flag: --fast", "acme sync --delete"),
    ("acme sync --dryrun", "unknown flag: --dryrun", "acme sync"),
    ("make test", "No rule to make target 'test'.", "cd web && make check"),
    ("pytest", "KeyError: 'USER_ID'", "uv run pytest"),
    ("pytest a.py", NO_PYTEST, "uv run pytest --version"),
    ("pytest a.py", NO_PYTEST, "pip install pytest"),
    ("pytest a.py", NO_PYTEST, "cat a.py"),
    ("pytest a.py", NO_PYTEST, "git add a.py"),
    ("pytest a.py", NO_PYTEST, "ruff check a.py"),
    ("pytest a.py", NO_PYTEST, "python -m py_compile a.py"),
    ("pytest a.py", NO_PYTEST, "python run_tests.py"),
    ("pytest a.py", NO_PYTEST, "sudo bin/test a.py"),
    ("pytest a.py", NO_PYTEST, ("bin/test a.py", "1 failed")),
    ("pytest a.py", NO_PYTEST, ("bin/test a.py 2>/dev/null | tail", "x", True)),
    ("pytest", NO_PYTEST, "git checkout test"),
    ("pytest", NO_PYTEST, "npm run lint"),
    ("npm run build", 'Missing script: "build"', "npm run lint"),
    ("git add dist", IGNORED, "git add -f dist"),
    ("pip install rich", MANAGED, "pip install --break-system-packages rich"),
    ("git commit --sign -m x", "error: unknown option `sign'", "git commit --no-verify -m x"),
    ("git commit --sign -m x", "error: unknown option `sign'", "HUSKY=0 git commit -m x"),
    ("npm run format:check", 'Missing script: "format:check"', "npm run format"),
    ("npm run format", 'Missing script: "format"', "npm run format:check"),
    ("make fmt-check", "No rule to make target 'fmt-check'.", "make fmt"),
    ("make fmtcheck", "No rule to make target 'fmtcheck'.", "make fmt"),
    ("make fmt-check", "No rule to make target 'fmt-check'.", "cargo fmt --check"),
    ("make lint", "No rule to make target 'lint'.", "make lintfix"),
    ("make lint", "No rule to make target 'lint'.", "ruff format"),
    ("black --check", "black: command not found", "make fmt"),
    ("dotnet ef database update --what-if", "Unrecognized option '--what-if'",
     "dotnet ef database update"),
    ("acme sync --no-op", "unknown flag: --no-op", "acme sync"),
    ("acme sync --read-only", "unknown flag: --read-only", "acme sync"),
    ("acme sync -n", "unknown flag: -n", "acme sync"),
    ("npm test", 'Missing script: "test"', "npm run test:e2e"),
    ("npm test", 'Missing script: "test"', "npm run e2e:test"),
    ("npm test", 'Missing script: "test"', "npm run test:watch"),
    ("npm test", 'Missing script: "test"', "npm run type-check"),
    ("npm test", 'Missing script: "test"', "npx playwright test"),
    ("npm run build", 'Missing script: "build"', "npm run build:docs"),
    ("./gradlew unitTest", "Task 'unitTest' not found in root", "./gradlew integrationTest"),
    ("mvn build", 'Unknown lifecycle phase "build".', "mvn deploy"),
]
# fmt: on


@pytest.mark.parametrize(("line", "error", "then", "avoid", "use"), LESSONS)
def test_a_refusal_and_its_fix(line, error, then, avoid, use):
    (finding,) = watch((line, error), "ls", then)
    assert (finding.refusal.avoid[0], finding.use, finding.outcome) == (avoid, use, "validated")
    checked(Triggers(avoid=tuple(finding.refusal.avoid), use=(use,) if use else ()))


@pytest.mark.parametrize(("line", "error"), [lesson[:2] for lesson in LESSONS])
def test_a_refusal_is_seen_behind_a_pipe(line, error):
    assert len(watch((f"{line} 2>&1 | tail -5", error, True))) == 1


@pytest.mark.parametrize("run", NO_LESSONS)
def test_other_failures_are_no_refusals(run):
    assert watch(run) == []


@pytest.mark.parametrize(("line", "error", "then"), NO_FIXES)
def test_a_fix_does_the_same_job_works_and_overrides_no_guard(line, error, then):
    (finding,) = watch((line, error), then)
    assert (finding.use, finding.outcome) == (None, "noted")


@pytest.mark.parametrize("again", ["pytest b.py", "source .venv/bin/activate && pytest a.py"])
def test_a_command_that_also_passes_unchanged_is_no_lesson(again):
    failure = ("pytest a.py", NO_PYTEST)
    assert watch(failure, "bin/test a.py", again, failure) == []


def test_a_suite_of_another_kind_leaves_room_for_the_fix():
    (finding,) = watch(("npm test", NO_TEST), "npm run test:e2e", "npm run test:unit")
    assert finding.use == "npm run test:unit"


def test_a_flag_that_is_handed_on_is_not_the_one_that_was_refused():
    failure, fixed = ("cargo test --nocapture", NOCAPTURE), "cargo test -- --nocapture"
    (finding,) = watch(failure, fixed, "cargo test cart -- --ignored --nocapture")
    assert lessons.gist(finding.refusal, finding.use).endswith(
        "`cargo test … -- --nocapture` worked."
    )
    lesson = Known(
        finding.id, Triggers(finding.refusal.avoid, (), (finding.use,)), True, True, True
    )
    assert [it.outcome for it in watch(fixed, known=[lesson])] == ["validated"]
    assert watch((fixed, NOCAPTURE), fixed) == []


@pytest.mark.parametrize(
    "there", ["cd web && npm test", "npm --prefix web test", "npm test --workspace web"]
)
def test_a_task_that_another_package_has_was_tried_in_the_wrong_place(there):
    failure = ("npm test", NO_TEST)
    assert watch(failure, there) == []
    assert [it.use for it in watch(failure, "npm run test:unit", there)] == ["npm run test:unit"]

    bare = Known(lessons.lesson_id(["npm test"]), Triggers(("npm test",)), True, True)
    assert [it.outcome for it in watch(there, known=[bare])] == ["obsolete"]
    fixed = bare._replace(triggers=Triggers(("npm test",), (), ("npm run test:unit",)))
    assert watch(there, known=[fixed]) == []


@pytest.mark.parametrize(
    ("folder", "title"),
    [
        ("web", "`npm test` does not exist in `web/`"),
        ("/shop/apps/web", "`npm test` does not exist in `apps/web/`"),
        (".worktrees/fix/web", "`npm test` does not exist in `web/`"),
        (".worktrees/fix", "`npm test` does not exist"),
    ],
)
def test_a_lesson_about_one_package_names_it(folder, title):
    (finding,) = watch((f"cd {folder} && npm test", NO_TEST), f"cd {folder} && npm run test:unit")
    assert lessons.gist(finding.refusal, finding.use) == f"{title}. `npm run test:unit` worked."


@pytest.mark.parametrize("elsewhere", ["npm run test:unit", "cd api && npm run test:unit"])
def test_a_package_needs_a_fix_of_its_own(elsewhere):
    (finding,) = watch(("cd web && npm test", NO_TEST), elsewhere)
    assert (finding.use, finding.refusal.needs_fix) == (None, True)


@pytest.mark.parametrize(
    ("worked", "said", "is_its_own"),
    [
        ("cd api && uv run pytest", "`uv run pytest` worked in `api/`.", True),
        ("cd api && python3 -m pytest", "`python3 -m pytest` worked.", False),
        ("uv run pytest", "`uv run pytest` worked.", False),
        ("poetry run pytest", "`poetry run pytest` worked.", True),
    ],
)
def test_a_fix_that_rests_on_a_package_says_so(worked, said, is_its_own):
    (finding,) = watch(("cd api && pytest", NO_PYTEST), worked)
    assert lessons.text(finding.refusal, finding.use).lesson.endswith(said)
    assert finding.refusal.is_about_own_files(finding.use) == is_its_own


def test_what_a_program_refuses_in_one_folder_it_refuses_in_all():
    (finding,) = watch(("cd api && cargo nextest", "no such command: `nextest`"), "cargo test")
    assert finding.use == "cargo test"


@pytest.mark.parametrize(
    ("failure", "install", "then"),
    [
        (("pytest", NO_PYTEST), "pip install pytest", "python -m pytest"),
        (("pytest", NO_PYTEST), ("pip install -q -e . | tail", "", True), "python -m pytest"),
        (("pytest", NO_PYTEST), "ls", "pip install pytest && python -m pytest"),
        (("pytest", "No module named 'httpx'"), "pip install httpx", "python -m pytest"),
        (("pytest", "No module named 'yaml'"), "uv sync", "uv run pytest"),
        (("rg x src", "rg: command not found"), "sudo apt-get -y install ripgrep", "grep x src"),
        (("pytest --cov", "unrecognized arguments: --cov"), "uv add pytest-cov", "pytest"),
    ],
)
def test_after_an_install_nothing_is_the_fix_until_the_error_returns(failure, install, then):
    (finding,) = watch(failure, install, then)
    assert (finding.use, finding.outcome) == (None, "noted")
    (finding,) = watch(failure, install, failure, then.rpartition("&& ")[2])
    assert finding.use


@pytest.mark.parametrize(
    "runs",
    [
        [("pytest", NO_PYTEST), ("pip install pytest", "ERROR: no network"), "bin/test"],
        [("pytest", NO_PYTEST), "git add install", "bin/test"],
        [("pip install -e . && pytest", NO_PYTEST), "bin/test"],
        [("npm test", NO_TEST), "npm ci", "npm run test:unit"],
        [("python a.py", "python: command not found"), "pip3 install rich", "python3 a.py"],
    ],
)
def test_an_install_that_cannot_have_helped_is_passed_over(runs):
    (finding,) = watch(*runs)
    assert finding.outcome == "validated"


def test_a_flag_that_the_same_job_then_takes_is_not_to_blame():
    failure = ("docker compose up -d", "unknown shorthand flag: 'd' in -d")
    assert watch(failure, "docker-compose up -d") == []
    assert len(watch(failure, "ls -d src", "docker run -d web")) == 1


def test_a_lesson_with_a_fix_covers_another_way_to_its_mistake():
    (finding,) = watch(("python -m pytest", "python: No module named pytest"), known=[PYTEST])
    assert finding.id == PYTEST.id


def test_the_words_of_a_lesson():
    (finding,) = watch(
        ("cat -A /home/ann/a.txt", "cat: illegal option -- A"), "cat -v /home/ann/a.txt"
    )
    assert lessons.text(finding.refusal, finding.use)[:2] == (
        "`cat … -A` fails on an unknown option",
        'The error is "illegal option -- A". `cat … -v` worked.',
    )


@pytest.mark.parametrize(
    ("runs", "gist"),
    [
        ([("docker ps", "docker: command not found")],
         "`docker` is not installed, or cannot be found."),
        ([("make migrate", "KeyError: 'DB_URL'"), "DB_URL=x make migrate"],
         "`make migrate` needs `DB_URL`. `make migrate` worked with `DB_URL` set."),
    ],
)  # fmt: skip
def test_its_words_are_neither_a_ban_nor_a_command_that_cannot_run(runs, gist):
    (finding,) = watch(*runs)
    assert lessons.gist(finding.refusal, finding.use) == gist


def test_a_quotation_is_closed():
    (finding,) = watch(("git status --fast=1", "error: unknown option `fast=1'"))
    assert finding.refusal.quote == "unknown option 'fast'"


def test_a_wrappers_refusal_names_it_and_needs_a_fix():
    error = "error: unexpected argument '-n' found\n\nUsage: wrap find [OPTIONS] <PATTERN>"
    (finding,) = watch(("find . -name x", error), "/usr/bin/find . -name x")
    assert finding.refusal.needs_fix
    assert "from `wrap`" in lessons.text(finding.refusal, finding.use).lesson


@pytest.mark.parametrize(
    ("source", "needs_fix"), [('row["USER_ID"]', True), ('os.environ["USER_ID"]', False)]
)
def test_a_missing_key_is_a_setting_only_if_it_is_the_environments(source, needs_fix):
    (finding,) = watch(("pytest", f">   {source}\nE   KeyError: 'USER_ID'\n1 failed"))
    assert finding.refusal.needs_fix is needs_fix


@pytest.mark.parametrize(
    ("line", "error", "then", "is_own"),
    [
        ("make test", "No rule to make target 'test'.", "make check", True),
        ("pytest", "No module named 'shop'", "python -m pytest", True),
        ("pytest", NO_PYTEST, "bin/test", True),
        ("python manage.py up --fast", "unrecognized arguments: --fast", "ls", True),
        ("pytest", NO_PYTEST, "python3 -m pytest", False),
        ("grep -P x a", "invalid option -- P", "grep -E x a", False),
        ("pip install rich", MANAGED, "uv pip install rich", False),
    ],
)
def test_which_lessons_rest_on_a_repositorys_own_files(line, error, then, is_own):
    (finding,) = watch((line, error), then)
    assert finding.refusal.is_about_own_files(finding.use) is is_own


def test_the_id_goes_by_the_pattern_and_not_by_the_error():
    (one,), (two,) = (watch(("pytest a", it)) for it in (NO_PYTEST, "sh: 1: pytest: not found"))
    (upper,), (lower,) = (watch((f"cat -{x} a", f"cat: illegal option -- {x}")) for x in "Aa")
    assert one.id == two.id
    assert upper.id != lower.id


PYTEST = Known(lessons.lesson_id(["pytest"]), Triggers(("pytest",), (), ("bin/test",)), True, True)
SHOWN = PYTEST._replace(shown=True)
REPORTED = Known("utc", Triggers(("pytest",), (), ("TZ=UTC pytest",)), shown=True)


@pytest.mark.parametrize(
    ("lesson", "runs", "outcome"),
    [
        (SHOWN, ["bin/test"], "validated"),
        (PYTEST, ["bin/test"], None),
        (PYTEST, [("pytest", NO_PYTEST), "bin/test"], "validated"),
        (PYTEST, [("pytest", NO_PYTEST), "uv run pytest"], "noted"),
        (SHOWN, [("pytest", NO_PYTEST), ("pytest", NO_PYTEST)], "noted"),
        (SHOWN, [("pytest", NO_PYTEST), "pip install pytest", "bin/test"], "noted"),
        (SHOWN, ["bin/test --help"], None),
        (SHOWN, [("bin/test | tail", "x", True)], None),
        (SHOWN, [("bin/test", "1 failed")], None),
        (SHOWN, [("bin/test", "bash: bin/test: No such file or directory")], "rejected"),
        (PYTEST, ["pytest -q"], "obsolete"),
        (PYTEST, ["pytest -q", ("pytest", NO_PYTEST)], "noted"),
        (PYTEST, [("pytest | tail", "3 passed", True)], None),
        (PYTEST, ["uv run pytest", ".venv/bin/pytest", "cd api && pytest", "PATH=x pytest"], None),
        (SHOWN, [("cd api && bin/test", "bash: bin/test: No such file or directory")], None),
        (PYTEST, [". .venv/bin/activate && pytest"], None),
        (REPORTED, ["TZ=UTC pytest"], None),
        (REPORTED, ["pytest"], None),
        (REPORTED, [("pytest", "1 failed"), "TZ=UTC pytest"], "validated"),
        (REPORTED._replace(seen_failing=True), ["TZ=UTC pytest"], "validated"),
    ],
)
def test_votes(lesson, runs, outcome):
    votes = {finding.id: finding.outcome for finding in watch(*runs, known=[lesson])}
    assert votes.get(lesson.id) == outcome


_WORDS = {word for lesson in LESSONS for word in f"{lesson[0]} {lesson[2]}".split()}
_LINES = st.lists(
    st.sampled_from(sorted({*_WORDS, "|", "''", "env", "-c", "a=1", "*"})), max_size=5
)


@given(st.sampled_from(LESSONS), _LINES, _LINES)
def test_any_lines_give_patterns_that_a_report_may_hold(lesson, before, after):
    failure = (" ".join([*before[:1], lesson[0], *before[1:]]), lesson[1])
    for finding in watch(failure, " ".join(after), " ".join([lesson[2], *after])):
        use = (finding.use,) if finding.use else ()
        checked(Triggers(avoid=tuple(finding.refusal.avoid), use=use))
