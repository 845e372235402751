"""How an agent got past a failure, which decides whether a report is worth asking for."""

from collections.abc import Mapping, Sequence

from acquis import shell
from acquis.light_typing import NamedTuple
from acquis.names import digest
from acquis.session import checks
from acquis.session.core.state import Reason
from acquis.session.watching import forms
from acquis.shell import Command, wrappers
from acquis.shell.writes import files_written

# These change what is shown, or how much is run, and so fix nothing.
_IDLE_FLAGS = {*forms.DISPLAY_FLAGS, "-k", "-t", "-run", "-count", "--lf", "--filter", "--grep"}
_IDLE_FLAGS |= {"--reporter", "--fix", "--maxfail", "--write"}
_TASK_RUNNERS = forms.TASK_RUNNERS | {"cargo"}
# What these need is the same everywhere, and known to every agent.
_EVERYDAY = forms.CHORES | forms.LOOKING | {"rmdir", "ln", "chown", "tar", "zip", "unzip", "pkill"}
_MOST_MARKS = 12


class Attempt(NamedTuple):
    """A command, as short hashes."""

    job: str  # the same for `pip install x` and `uv pip install -q x`
    means: Sequence[str]  # its launcher, variables and flags
    operands: Sequence[str]
    is_routine: bool  # what it needs to pass is seldom news


def outcomes(line: str, passed: bool | None, read: Mapping[Command, bool]) -> dict[Command, bool]:
    """The commands of a line that do some work and whose outcome is known, with that outcome."""
    known = dict(read)
    deciding = [it for it in shell.commands(line) if it.status == "decides" and checks.is_work(it)]
    if passed is not None:
        known |= dict.fromkeys(deciding if passed else deciding[-1:], passed)
    return {it: known[it] for it in known if _program(it) not in _EVERYDAY}


def name(passed: Command) -> str:
    """Its program, with its task or script. Having passed, it has shown those to be real."""
    inner = forms.innermost(forms.own_words(passed))
    head = forms.head(inner)
    # Of any other program, the next word may as well be a password.
    is_known = head[0] in (*_TASK_RUNNERS, "git", "go", "pip") or forms.is_interpreter(head[0])
    length = 1 if not is_known else 3 if head[1:2] == ("run",) else 2
    said = " ".join(word for word in head[:length] if "*" not in word)
    return said if forms.are_names(said) else ""


def recovery(failed: Attempt, passed: Attempt, *, edited: bool) -> Reason:
    """What it means that a job passes after it failed. It may only have been given less to do."""
    if set(passed.means) - set(failed.means) and set(failed.operands) <= set(passed.operands):
        return "repair" if passed.is_routine else "discovery"
    if list(failed.operands) != list(passed.operands):
        return ""
    return "repair" if edited or passed.is_routine else "discovery"


def writes_files(line: str) -> bool:
    return any(not path.startswith("/tmp/") for path in files_written(shell.commands(line)))


def attempt(command: Command) -> Attempt:
    words = forms.own_words(command)
    inner = forms.innermost(words)
    if inner[:2] == ("uv", "pip"):
        inner = inner[1:]
    if inner[0] in _TASK_RUNNERS:  # whose options may come before the task
        inner = tuple(word for word in inner if not word.startswith("-"))
    first, *task = forms.head(inner)
    inputs = [target for operator, target in command.redirections if operator == "<"]
    flags = [flag for flag in forms.flags(words) if flag not in _IDLE_FLAGS]
    launcher = " ".join(forms.launcher(words))
    operands = [*forms.operands(inner), *inputs, *command.here_documents]
    program = wrappers.program(inner).rstrip("0123456789.")
    return Attempt(
        job=digest(" ".join([program, *task])),
        means=[*map(forms.mark, [launcher, *forms.variables(command), *flags][:_MOST_MARKS])],
        operands=[*map(forms.mark, operands[:_MOST_MARKS])],
        is_routine=first in ("git", "gh", "curl") or forms.is_scratch(forms.script_of(words)),
    )


def _program(command: Command) -> str:
    return wrappers.program(forms.innermost(command.words))
