"""How often a hidden outcome is read from the output, and how often the reading is wrong."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from acquis import shell
from acquis.session import summaries
from acquis.shell import wrappers
from benchmarks import recorded
from benchmarks.data import Data
from benchmarks.figures import Figure
from benchmarks.replay import is_check

_HELD_OUT = ("agent-swarm", "cipher-box", "git-sync")
_LAST_LINES = 20


def hidden_outcomes(data: Data, _scratch: Path) -> Iterator[Figure]:
    hidden: defaultdict[str, list[bool | None]] = defaultdict(list)  # by history
    known: dict[bool, list[bool | None]] = {True: [], False: []}  # by the true outcome
    for event in recorded.events(data, "command"):
        line, output = event["command"], event.get("output", "")
        checks = [c for c in shell.commands(line) if any(map(is_check, wrappers.layers(c.words)))]
        if not checks or event["ok"] is None:
            continue
        if checks[-1].status == "decides":
            end = "\n".join(output.splitlines()[-_LAST_LINES:])
            known[event["ok"]].append(summaries.outcome(line, end))
        else:
            hidden[event["history"]].append(dict(summaries.outcomes(line, output)).get(checks[-1]))

    every = [result for results in hidden.values() for result in results]
    yield _read("Runs with a hidden status whose outcome is read", every, ("≥", 0.7))
    yield _read("… in the histories held out", [r for name in _HELD_OUT for r in hidden[name]])
    yield _misread("Failures read as passes", known[False], True, 0.01)
    yield _misread("Passes read as failures", known[True], False, 0.03)


def _read(what: str, results: list[bool | None], target: tuple[str, float] | None = None) -> Figure:
    read = len(results) - results.count(None)
    return Figure(what, read / len(results), "{:.1%}", target, f"{read:,} of {len(results):,}")


def _misread(what: str, results: list[bool | None], wrong: bool, limit: float) -> Figure:
    count = results.count(wrong)
    detail = f"{count} of {len(results):,}; {results.count(None):,} unknown"
    return Figure(what, count / len(results), "{:.1%}", ("≤", limit), detail)
