"""The test, build and lint runs of a shell line, and what the line does with their output."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from acquis.light_typing import NamedTuple
from acquis.session.summaries import filters
from acquis.session.summaries.runners import RUNNERS, TASK_RUNNERS, Job, Runner
from acquis.shell import Command, wrappers
from acquis.shell.wrappers import Words

_JOBS: dict[Job, set[str]] = {
    "test": {"test", "tests", "runtests", "t", "e2e", "coverage", "cov", "tox", "nox"},
    "lint": {"lint", "check", "checks", "typecheck", "vet", "verify", "validate", "ci"},
    "build": {"build", "compile", "tsc", "all"},
}
_NOT_TASKS = {"install", "i", "add", "remove", "uninstall", "update", "ls", "list", "view", "why"}
_INTERPRETERS = {"python", "node", "bash", "sh"}
_STOPPING = {"timeout", "gtimeout", "nohup"}
_ONLY_ASKING = {"--version", "--help", "-h", "--collect-only", "--co", "--dry-run", "--list"}
_BY_COMMAND = {
    tuple(command.split()): runner for runner in RUNNERS for command in runner.commands.split(",")
}


class Run(NamedTuple):
    command: Command
    runner: Runner | None  # None for a task or a script, which may start any runner
    job: Job
    place: int  # among the commands of the line
    filters: tuple[Words, ...]  # what its output went through before it was shown
    shown: bool  # False if its output went to a file that the line does not print
    ended: bool  # False if it may have been stopped, or may still be running
    status_echo: str  # the text of an `echo` of its exit status, with `$?` in it

    @property
    def has_task_runner(self) -> bool:
        """`pnpm exec jest` has one, which reports a failure in its own words too."""
        return self.runner is None or _program(self.command.words) in TASK_RUNNERS


def runs(commands: Sequence[Command]) -> Iterator[Run]:
    for at, command in enumerate(commands):
        if command.nested or not (kind := _kind(command.words)):
            continue
        later = commands[at + 1 :]
        pipe = _pipe(later)
        echo = _status_echo(pipe, later[len(pipe) :])
        if at and _kind(commands[at - 1].words):  # after `a && b`, `$?` may be that of either
            echo = ""
        if files := filters.files_written(command):
            reading = (n for n, one in enumerate(later) if files & filters.files_read(one.words))
            start = next(reading, None)
            pipe = () if start is None else (later[start].words, *_pipe(later[start + 1 :]))
        shown = bool(pipe) or not files
        yield Run(command, *kind, at, pipe, shown, _has_ended(command, later), echo)


def _has_ended(command: Command, later: Sequence[Command]) -> bool:
    if any(_program(layer) in _STOPPING for layer in wrappers.layers(command.words)):
        return False
    is_awaited = any(one.words[:1] == ("sleep",) for one in later)
    return not (is_awaited and filters.files_written(command))


def _pipe(later: Sequence[Command]) -> tuple[Words, ...]:
    return tuple(takewhile(filters.reads_a_pipe, (command.words for command in later)))


def _status_echo(pipe: Sequence[Words], later: Sequence[Command]) -> str:
    if not later or later[0].words[:1] != ("echo",):
        return ""
    text = " ".join(later[0].words[1:])
    if pipe and "$?" in text:  # the status of the last filter
        return ""
    text = text.replace("${PIPESTATUS[0]}", "$?").replace("${pipestatus[1]}", "$?")
    return text if text.count("$") == text.count("$?") == 1 else ""


def _kind(words: Words) -> tuple[Runner | None, Job] | None:
    if _ONLY_ASKING.intersection(words) or wrappers.inline_script(words) is not None:
        return None
    for layer in reversed(list(wrappers.layers(words))):
        layer = wrappers.without_global_options(layer)
        if runner := _runner(layer):
            return runner, runner.job
        if _program(layer) in TASK_RUNNERS:
            return _task(layer)
        if job := _job(_script(layer)):
            return None, job
    return None


def _program(words: Words) -> str:
    name = wrappers.program(words).rpartition("\\")[2].partition("@")[0]
    return name.removesuffix(".exe").removesuffix(".cmd").removesuffix(".bat")


def _runner(words: Words) -> Runner | None:
    if not words:
        return None
    name, operands = _program(words), [word for word in words[1:] if not word.startswith("+")]
    return _BY_COMMAND.get((name, *operands[:1])) or _BY_COMMAND.get((name,))


def _task(words: Words) -> tuple[Runner | None, Job] | None:
    name, rest = _program(words), words[1:]
    if (rest and rest[0] in _NOT_TASKS) or (name, *rest[:1]) == ("npm", "ci"):
        return None
    if rest and rest[0] in ("run", "exec"):
        rest = rest[1:]
    if runner := _runner(rest):  # `yarn jest`
        return runner, runner.job
    targets = [word for word in rest if not word.startswith("-")]
    if job := _job(" ".join([name, *targets[:4]])):
        return None, job
    if name in ("make", "gmake") and not targets:
        return None, "build"
    return None


def _script(words: Words) -> str:
    """The name of the project's own script that a command runs, as in `python manage.py test`."""
    if _program(words).rstrip("0123456789.") in _INTERPRETERS:
        words = words[1:]
    elif "/" not in words[0]:
        return ""
    if not words or words[0].startswith("-"):
        return ""
    if _program(words) == "manage.py":
        return " ".join(words[1:2])
    return _program(words)


def _job(name: str) -> Job | None:
    parts = name_parts(name)
    return next((job for job, names in _JOBS.items() if names & parts), None)


def name_parts(name: str) -> set[str]:
    """`lint` and `md` for `lint:md`."""
    return set(re.split(r"[^a-z0-9]+", name))
