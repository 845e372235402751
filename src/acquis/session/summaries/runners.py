"""How each test runner, compiler and linter says that it passed or failed.

To add one, add a row here and a real output of each kind to `tests/session/summaries.yaml`.
An expression is matched at the start of a line that has lost its colours, its indentation and any
package's label, and has single spaces. Write `passed` so that a run of no tests does not match.
"""

from acquis.light_typing import Literal, NamedTuple

Job = Literal["test", "build", "lint"]


class Runner(NamedTuple):
    commands: str  # those that start it, with commas between them
    job: Job
    cues: tuple[str, ...]  # every summary holds one, so that other output costs no expression
    passed: str = ""  # none for a tool that passes in silence
    failed: str = ""
    alarm: str = ""  # words of every failing run: a `grep` that drops them can hide a failure
    conclusive: bool = False  # `passed` comes once, and only when all of the run has passed
    partial: str = ""  # the passes that sum up one project, and not all of them
    idle: str = ""  # it had nothing to check, whatever `passed` says
    tasks: str = ""  # words in the names of tasks that start it, which tell it from its neighbours


PYTHON = (
    Runner(
        "pytest, py.test",
        "test",
        (" passed", " failed", " error", "FAIL", "ERROR"),
        passed=r"(=+ )?\d+ passed(, \d+ (?!failed|error)[a-z ]+)* in [\d.]+ ?s",
        failed=r"(=+ )?(\d+ [a-z ]+, )*\d+ (failed|errors?)(, \d+ [a-z ]+)* in [\d.]+ ?s"
        r"|(FAILED|ERROR) \S+\.py(::| - |$)|FAIL Required test coverage"
        r"|ERROR: (file or directory not found|not found|usage):",
        alarm="1 failed",
        conclusive=True,
    ),
    Runner(
        "unittest, nose2",
        "test",
        ("Ran ", "FAILED ("),
        passed=r"Ran [1-9]\d* tests? in .*\nOK\b",
        failed=r"FAILED \((failures|errors|unexpected successes)=",
        alarm="FAILED",
        conclusive=True,
    ),
    Runner(
        "mypy, dmypy",
        "lint",
        ("Success: ", "Found ", ": error: "),
        passed=r"Success: no issues found in [1-9]",
        failed=r"Found \d+ errors? in \d+ files? \(|\S+\.pyi?:[\d:]+ error: ",
        alarm="error: Found 1 error",
        tasks="mypy typecheck types",
        conclusive=True,
    ),
    Runner(
        "pyright, basedpyright",
        "lint",
        (" information", " note"),
        passed=r"0 errors, \d+ warnings?, \d+ (information|note)",
        failed=r"[1-9]\d* errors?, \d+ warnings?, \d+ (information|note)",
        alarm="1 error",
        conclusive=True,
    ),
    Runner(
        "ruff format, black",
        "lint",
        ("formatted", "unchanged"),
        passed=r"\d+ files? (already formatted|(would be )?left unchanged\.?)$",
        failed=r"\d+ files? would (be reformatted|fail to reformat)",
        alarm="would be reformatted",
        tasks="format fmt",
        conclusive=True,
    ),
    Runner(
        "ruff, ty",
        "lint",
        ("All checks passed!", "Found "),
        passed=r"All checks passed!$|Found \d+ errors? \(\d+ fixed, 0 remaining",
        failed=r"Found \d+ errors?(\.$| \(\d+ fixed, [1-9])",
        alarm="Found 1 error",
        conclusive=True,
        idle=r"warning: No Python files found",
    ),
    Runner("flake8, pylint", "lint", (".py:",), failed=r"\S+\.py:\d+:\d+: [CEFRW]\d{3,4}:? "),
)

JAVASCRIPT = (
    Runner(
        "jest",
        "test",
        ("Test Suites:", "Tests:", "Jest:"),
        passed=r"Test Suites: (\d+ skipped, )?\d+ passed",
        failed=r"(Test Suites|Tests): \d+ failed|Jest: .*threshold",
        alarm="FAIL Test Suites: Tests: 1 failed",
        conclusive=True,
    ),
    Runner(
        "vitest",
        "test",
        ("Test Files ", "Tests ", "Errors ", "ERROR: Coverage"),
        passed=r"Test Files \d+ passed",
        failed=r"(Test Files|Tests) \d+ failed|Errors \d+ error|ERROR: Coverage for ",
        alarm="FAIL Test Files Tests 1 failed",
    ),
    Runner(
        "mocha",
        "test",
        (" passing", " failing"),
        passed=r"[1-9]\d* passing \(",
        failed=r"[1-9]\d* failing$",
        alarm="1 failing",
    ),
    Runner(
        "bun test",
        "test",
        (" fail", "(fail)"),
        passed=r"0 fail$",
        failed=r"[1-9]\d* fail$|0 fail\n\d+ errors?$|\(fail\) ",
        alarm="1 fail",
        idle=r"0 pass$|Ran 0 tests",
    ),
    Runner(
        "node --test, tsx --test",
        "test",
        ("# fail", "ℹ fail"),
        passed=r"[#ℹ] fail 0$",
        failed=r"[#ℹ] (fail|cancelled) [1-9]|✖ failing tests:",
        alarm="# fail 1",
        idle=r"[#ℹ] pass 0$",
    ),
    Runner(
        "playwright test",
        "test",
        (" passed (", " failed\n"),
        passed=r"\d+ passed \([\d.]+m?[smh]\)$",
        failed=r"[1-9]\d* failed\n.* › ",
        alarm="1 failed",
    ),
    Runner(
        "tsc, vue-tsc, tsgo",
        "build",
        ("error TS", "Found "),
        failed=r"(\S.*[:-] )?error TS\d+: |Found \d+ errors? in (the same file|\S+:\d|\d+ files\.)",
        tasks="tsc typecheck types",
    ),
    Runner(
        "eslint",
        "lint",
        (" problem", "ESLint", "Oops!"),
        passed=r"✖ \d+ problems? \(0 errors",
        failed=r"✖ \d+ problems? \([1-9]|ESLint found too many warnings|Oops! Something went",
        alarm="1 problem (1 error",
    ),
    Runner(
        "biome",
        "lint",
        ("Checked ", "were emitted"),
        passed=r"Checked [1-9]\d* files? in ",
        failed=r"Checked .*\nFound \d+ errors?\.|[×✖] Some (errors|warnings) were emitted",
        alarm="Found 1 error",
    ),
    Runner(
        "prettier",
        "lint",
        ("Prettier", "code style"),
        passed=r"All matched files use Prettier code style",
        failed=r"\[warn\] Code style issues|Error occurred when checking code style",
        alarm="[warn] Code style issues",
        tasks="prettier format fmt",
    ),
    Runner(
        "markdownlint-cli2, markdownlint",
        "lint",
        ("Summary: ", " MD0"),
        passed=r"Summary: 0 (error|issue)",
        failed=r"Summary: [1-9]\d* (error|issue)|\S+:\d+ (error )?MD0\d\d/",
        alarm="Summary: 1 error",
        tasks="md markdown markdownlint",
        conclusive=True,
        idle=r"Linting: 0 file",
    ),
    Runner(
        "vite build, next build, astro build, docusaurus build, webpack, tsup",
        "build",
        ("built in", "uild", "compile", "prerendered", "Generated static"),
        passed=r"✓ built in |webpack \S+ compiled successfully|\[SUCCESS\] Generated static files"
        r"|○ \(Static\) prerendered|\S+ \[build\] Complete!|(ESM|CJS|DTS) \S+ Build success",
        failed=r"error during build:|Failed to compile|> Build (error occurred|failed)"
        r"|webpack \S+ compiled with \d+ error|\[ERROR\] .*Unable to build|DTS Build error",
        alarm="error",
    ),
)

GO = (
    Runner(
        "go test, gotestsum",
        "test",
        ("ok ", "PASS", "FAIL", "DONE "),
        passed=r"ok \S+ ([\d.]+s|\(cached\))(?!.*no tests to run)( |$)"
        r"|--- PASS: .*\nPASS$(?!\nok )|DONE [1-9]\d* tests?(, \d+ skipped)? in ",
        failed=r"FAIL($| \S+ ([\d.]+s|\[\w+ failed\]))|--- FAIL: |DONE \d+ .*\d (failure|error)",
        alarm="--- FAIL",
    ),
    Runner(
        "go build, go vet, go install, staticcheck",
        "build",
        (".go:", "go: ", "pattern ", "import cycle"),
        failed=r"(vet(\.exe)?: )?\S+\.go:\d+:\d+: (?!can inline|inlining|.* escape)"
        r"|go: (cannot find main module|go\.mod file not found|updates to go\.mod needed)"
        r"|pattern \S+: directory prefix|.*: import cycle not allowed",
    ),
    Runner(
        "golangci-lint",
        "lint",
        (" issues", ".go:"),
        passed=r"0 issues\.$",
        failed=r"[1-9]\d* issues:$|\S+\.go:[\d:]+ .* \([a-z]\w+\)$|level=error ",
        alarm="1 issues:",
        conclusive=True,
    ),
)

RUST = (
    Runner(
        "cargo test, cargo t, cargo nextest",
        "test",
        ("test result: ", "error", " run: "),
        passed=r"test result: ok\. [1-9]|Summary \[.*\] \d+ tests? run: [1-9]\d* passed",
        failed=r"test result: FAILED|Summary \[.*\] .* \d+ (failed|timed out)"
        r"|error: (could not compile|(doc)?test (run )?failed|\d+ targets? failed)|error\[E\d+\]",
        alarm="test result: FAILED",
    ),
    Runner(
        "cargo build, cargo b, cargo check, cargo c, cargo clippy, rustc",
        "build",
        ("Finished ", "error"),
        passed=r"Finished (?!`?test).* target\(s\) in ",
        failed=r"error: (could not compile|aborting due to|failed to )|error\[E\d+\]",
        alarm="error: could not compile",
        conclusive=True,
    ),
)

DOTNET = (
    Runner(
        "dotnet test",
        "test",
        ("Passed!", "Failed!", "Test summary", "Test Run", "Test run", ": error ", "succeeded: "),
        passed=r"Passed! - Failed: 0, Passed: [1-9]|Test Run Successful"
        r"|Test summary: total: \d+, failed: 0, succeeded: [1-9]|Test run summary: Passed!",
        failed=r"Failed! - Failed: |Test summary: total: \d+, failed: [1-9]"
        r"|Test Run (Failed|Aborted)|Test run summary: Failed!|.*: error [A-Z]+\d+: "
        r"|failed: [1-9]\d*\nsucceeded: ",
        alarm="Failed! error",
        partial=r"(?!Test run summary: Passed!$)",
    ),
    Runner(
        "dotnet build, dotnet publish, dotnet pack, msbuild",
        "build",
        ("Build ", "Error(s)", ": error "),
        passed=r"Build succeeded( in| with)|0 Error\(s\)$|Build succeeded\.(?!\n.*Warning)",
        failed=r"Build (FAILED|failed with)|[1-9]\d* Error\(s\)$|.*: error (?!TS)[A-Z]+\d+: ",
        alarm="Build FAILED error 1 Error(s)",
        conclusive=True,
    ),
)

JVM = (
    Runner(
        "mvn, mvnw",
        "build",
        ("BUILD ", "[ERROR] "),
        passed=r"\[INFO\] BUILD SUCCESS$",
        failed=r"\[INFO\] BUILD FAILURE|\[ERROR\] (Failed to execute goal|COMPILATION ERROR"
        r"|Tests run: |\[Help 1\]|Re-run Maven)",
        alarm="BUILD FAILURE [ERROR]",
        conclusive=True,
        idle=r"\[INFO\] (No tests to run|Tests run: 0,)",
    ),
    Runner(
        "gradle, gradlew, ant",
        "build",
        ("BUILD ", "FAILURE: "),
        passed=r"BUILD SUCCESSFUL",
        failed=r"BUILD FAILED|FAILURE: Build (failed|completed with)",
        alarm="BUILD FAILED",
        idle=r"> Task :test NO-SOURCE",
    ),
    Runner(
        "sbt",
        "build",
        ("] Total time",),
        passed=r"\[success\] Total time",
        failed=r"\[error\] Total time",
        alarm="[error]",
    ),
    Runner(
        "javac, kotlinc, gcc, g++, cc, clang, clang++",
        "build",
        (" error: ",),
        failed=r"\S+\.(java|kt|c|cc|cpp|h|hpp):[\d:]+ (fatal )?error: |collect2: error: ",
    ),
)

# What projects' own test scripts tend to print.
SCRIPTS = (
    Runner(
        "",
        "test",
        ("tests finished: ", "Failed: ", "tests passed"),
        passed=r"=* ?tests finished: [1-9]\d* passed, (\d+ (skipped|expected to fail), )*in "
        r"|Passed: [1-9]\d*\nFailed: 0$|(\S )?All [\w ]{0,40}tests passed",
        failed=r"=* ?tests finished: .*\d (failed|exceptions)|Passed: \d+\nFailed: [1-9]",
        alarm="Failed: 1 failed",
    ),
)

RUNNERS = (*PYTHON, *JAVASCRIPT, *GO, *RUST, *DOTNET, *JVM, *SCRIPTS)

# Programs that run the tasks of a project, and so any of the runners above.
TASK_RUNNERS = {"npm", "pnpm", "yarn", "bun", "deno", "turbo", "nx", "lerna", "rtk"}
TASK_RUNNERS |= {"make", "gmake", "just", "task", "mise", "tox", "nox", "hatch", "pdm", "poe"}

# Their own last words.
TASKS = Runner(
    "",
    "build",
    ("Tasks:", "ERR", "error", "rror ", "***", "ELIFECYCLE", "congrat", "failed", "NX", "Session"),
    passed=r"Tasks: (?P<all>[1-9]\d*) successful, (?P=all) total|congratulations :\)"
    r"|NX Successfully ran target",
    failed=r"Tasks: (?P<good>\d+) successful, (?!(?P=good) )\d+ total|ERROR run failed"
    r"|error: script \".*\" (exited|was terminated)|error: Recipe .* failed"
    r"|npm (error|ERR!) (Lifecycle script|code ELIFECYCLE|Test failed)"
    r"|\[?(ELIFECYCLE|ERR_PNPM_(RECURSIVE_|NO_SCRIPT))|error Command failed with exit code"
    r"|g?make(\[\d+\])?: (\*\*\* |Target .* not remade)|(mise )?ERROR task failed"
    r"|task: Failed to run task|evaluation failed :\(|nox > Session \S+ failed"
    r"|NX (Running|Ran) targets? .*failed",
    alarm="Tasks: ERROR error failed",
)
