"""Whole processes, timed in turn so that a busy moment weighs on all of them alike."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

ACQUIS = str(Path(sys.executable).with_name("acquis"))

# A child's peak memory starts at its parent's, so a very small parent has to measure it.
_PEAK = """
import os, sys
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ)
_, status, usage = os.wait4(child, 0)
print("", usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
sys.exit(bool(status))
"""


class Command(NamedTuple):
    arguments: Sequence[str | Path]
    stdin: str = ""
    environment: Mapping[str, str] = {}
    prints: str = ""  # what shows that it did its work: doing nothing also exits 0, and sooner


def floor(_round: int) -> Command:
    return Command([sys.executable, "-c", "import sqlite3, json"])


def environment(command: Command) -> dict[str, str]:
    """This one, without the user's brain or an agent's session, and with keyword search only."""
    foreign = ("ACQUIS_", "CLAUDE", "CODEX_")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
    return inherited | {"ACQUIS_SEMANTIC": "0", **command.environment}


def run(command: Command, pass_fds: Sequence[int] = ()) -> str:
    """What a command prints. One that fails ends the benchmark: its time would mean nothing."""
    done = subprocess.run(
        command.arguments,
        input=command.stdin,
        capture_output=True,
        encoding="utf-8",
        env=environment(command),
        pass_fds=pass_fds,
    )
    shown = " ".join(map(str, command.arguments))
    if done.returncode:
        raise SystemExit(f"{shown} failed:\n{done.stderr[-2000:]}")
    if command.prints not in done.stdout:
        said = (done.stdout + done.stderr)[-2000:]
        raise SystemExit(f"{shown} did not print {command.prints!r}:\n{said}")
    return done.stdout


def wall_seconds(command: Command) -> float:
    start = time.perf_counter()
    run(command)
    return time.perf_counter() - start


def processor_seconds(command: Command) -> float:
    """What a command uses, with the children that it waits for.

    A process that it detaches is not counted, but is waited for so that it disturbs nothing.
    """
    ended, inherited = os.pipe()
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with _on_one_core():
        run(command, pass_fds=(inherited,))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    os.close(inherited)
    with open(ended, "rb") as pipe:
        pipe.read()
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


@contextmanager
def _on_one_core() -> Iterator[None]:
    """The cores of a shared machine may run at different paces. Only Linux lets one be chosen."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


class Comparison(NamedTuple):
    """Three medians. A shared machine changes its pace, so the ratio is taken within each round."""

    ratio: float
    seconds: float
    reference: float


def compare(
    rounds: int,
    timed: Callable[[int], Command],
    reference: Callable[[int], Command],
    measure: Callable[[Command], float] = wall_seconds,
) -> Comparison:
    """Each command is made anew for each round."""
    pairs = [(measure(timed(number)), measure(reference(number))) for number in range(rounds)]
    ratio = median(seconds / against for seconds, against in pairs)
    return Comparison(ratio, *map(median, zip(*pairs, strict=True)))


def peak_mib(command: Command) -> float:
    measured = command._replace(arguments=[sys.executable, "-S", "-c", _PEAK, *command.arguments])
    return float(run(measured).split()[-1])
