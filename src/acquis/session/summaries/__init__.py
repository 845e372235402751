"""Whether a test, build or lint run passed, read from its output when its status is hidden.

`pytest | tail` exits 0 whatever happened, but it ends in "2 failed" or in "9 passed". A failure is
believed wherever its runner reports it. A pass is believed only if a failure would have shown too.
In doubt the outcome is unknown. Nothing here runs anything.
"""

import re
from collections.abc import Sequence

from acquis import shell
from acquis.light_typing import NamedTuple
from acquis.session.summaries import filters
from acquis.session.summaries.owners import Headings, share_out
from acquis.session.summaries.printed import Printed, Summary
from acquis.session.summaries.runners import RUNNERS, TASKS
from acquis.session.summaries.runs import Run, runs
from acquis.shell import Command, wrappers

__all__ = ["Outcome", "outcome", "outcomes"]

_MAX_COMMANDS = 200
# With these, a package that failed may be followed by one that passes, and by no word of either.
_GOING_ON = {"--workspaces", "-ws", "--ws", "--no-bail"}
_TROUBLE = r"(?im)^(?!ok |\? |test result: ok|0 ).*?(\berrors?\b|\bfail(ed|ure)?\b|[✗✖❌]|no tests)"
_CRASH = r"(?m)^(Traceback|panic:|Killed|Terminated|Segmentation fault|Aborted|FATAL)"
_NEXT_STEP = r"^> \S+@\S+ "  # of npm, which says nothing when a script fails
_REFUSAL = (
    r".*(command not found|No module named|unrecognized subcommand|Missing script"
    r"|Script not found|: not found$)"
)


class Outcome(NamedTuple):
    command: Command  # one of `shell.commands(line)`
    passed: bool | None


def outcome(line: str, output: str) -> bool | None:
    """False if any run of the line failed, True if every one passed, and otherwise None."""
    results = [each.passed for each in outcomes(line, output)]
    if False in results:
        return False
    if results and all(results):
        return True
    return None


def outcomes(line: str, output: str) -> list[Outcome]:
    """Each test, build or lint run of a line that has ended, in order. No status is consulted."""
    commands = shell.commands(line)
    if len(commands) > _MAX_COMMANDS or not (found := list(runs(commands))):
        return []
    printed = Printed(output)
    summaries = [] if filters.prints_an_old_log(commands) else _summaries(found, printed)
    own = share_out(summaries, found, Headings(commands, printed))
    results = []
    for run in found:
        passed = _echoed_status(run, found, printed)
        if passed is None and run in own:
            passed = _verdict(run, own[run], printed, is_last=run is found[-1])
        results.append(Outcome(run.command, passed))
    return results


def _summaries(found: Sequence[Run], printed: Printed) -> list[Summary]:
    runners = {run.runner for run in found if run.runner}
    if not all(run.runner for run in found):
        runners.update(RUNNERS)
    if any(run.has_task_runner for run in found):
        runners.add(TASKS)
    each = [summary for runner in runners for summary in printed.summaries(runner)]
    return sorted(each, key=lambda summary: (summary.start, summary.runner.commands))


def _echoed_status(run: Run, found: Sequence[Run], printed: Printed) -> bool | None:
    if not run.status_echo:
        return None
    before, _, after = " ".join(run.status_echo.split()).partition("$?")
    statuses = printed.find(rf"{re.escape(before)}(\d{{1,3}}){re.escape(after)}$")
    alike = [other for other in found if other.status_echo == run.status_echo]
    if len(statuses) != len(alike):
        return None
    return next(s[1] == "0" for s, other in zip(statuses, alike, strict=True) if other is run)


def _verdict(run: Run, own: Sequence[Summary], printed: Printed, is_last: bool) -> bool | None:
    if not own:
        return False if _was_refused(run, printed) else None
    if not all(summary.passed for summary in own):
        return False
    last = max(own, key=lambda summary: summary.end)
    if not all(map(filters.keeps_lines_whole, run.filters)):
        return None
    if last.runner.conclusive and run.runner and _runs_once(run):
        return True
    if _may_hide_a_failure(run, last, printed):
        return None
    rest = printed.text[last.end :]
    if re.search(_CRASH, rest):
        return None
    # A task may go on to a step that no row knows.
    if run.runner is None and is_last and re.search(f"{_TROUBLE}|{_NEXT_STEP}", rest):
        return None
    return True


def _runs_once(run: Run) -> bool:
    """A variable among its words may be that of a loop."""
    words = run.command.words
    return wrappers.passes_status_on(words) and not any("$" in word for word in words)


def _may_hide_a_failure(run: Run, last: Summary, printed: Printed) -> bool:
    if printed.lacks_its_end or (">", "/dev/null") in run.command.redirections:
        return True
    if not run.ended and not last.runner.conclusive:
        return True
    words = run.command.words
    is_one_project = any(word.endswith("proj") for word in words)
    is_partial = any(found.start() == last.start for found in printed.find(last.runner.partial))
    goes_on = _GOING_ON.intersection(words) or (is_partial and not is_one_project)
    if goes_on and not all(filters.keeps_the_start(one, printed.lines) for one in run.filters):
        return True
    lines = printed.lines
    for one in reversed(run.filters):
        if not filters.keeps_a_failure(one, last.runner.alarm, lines):
            return True
        if filters.is_search(one) or not filters.keeps_the_start(one, lines):
            lines = float("inf")  # nobody knows how many reached this filter
    return False


def _was_refused(run: Run, printed: Printed) -> bool:
    """The shell or a wrapper says that a program or a task of this command does not exist."""
    names = {wrappers.program(layer) for layer in wrappers.layers(run.command.words)}
    if run.runner is None:
        names.update(run.command.words[1:3])
    refusals = (re.split(r"[ :'\"]+", found[0]) for found in printed.find(_REFUSAL))
    return any(names.intersection(words) for words in refusals)
