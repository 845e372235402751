"""The front page of `acquis ui`, on 10,000 lessons and after a year of sessions."""

import json
import signal
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from urllib.request import ProxyHandler, build_opener

from acquis.layout import Layout
from acquis.place import Place
from acquis.store import counts
from benchmarks.brains import long_trail
from benchmarks.data import Data
from benchmarks.figures import Figure
from benchmarks.speed import Commands
from benchmarks.timing import environment, run

_ROUNDS = 9
_SESSIONS, _PROMPTS, _YEAR = 3_650, 10, 365 * 86_400


def page(data: Data, scratch: Path) -> Iterator[Figure]:
    brain = Commands(data, scratch / "brain", 10_000)
    _work_for_a_year(brain)
    command = brain.acquis("ui", "--port", "0", "--no-browser", "--json")
    with subprocess.Popen(
        command.arguments, stdout=subprocess.PIPE, env=environment(command)
    ) as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            first, again, changed = _milliseconds(url), [], []
            for number in range(_ROUNDS):
                again.append(_milliseconds(url))
                run(brain.close(number))
                changed.append(_milliseconds(url))
        finally:
            server.send_signal(signal.SIGINT)
    yield Figure("The front page, first request", first, "{:.0f} ms", ("<", 300))
    yield Figure("The front page, after a close", median(changed), "{:.0f} ms", ("<", 300))
    yield Figure("The front page, reloaded", median(again), "{:.0f} ms", ("<", 300))


def _work_for_a_year(brain: Commands) -> None:
    """Ten sessions a day in one project, each with its vote and with what the hooks count."""
    place, lessons, now = Place("default", "busy"), brain.lessons[1:11], time.time()
    long_trail(brain.root, place, lessons, _SESSIONS)
    run(brain.acquis("promote"))
    for number in range(_SESSIONS):
        at, shown = (
            now - _YEAR * (1 - number / _SESSIONS),
            (lessons[number % len(lessons)].pattern_id,),
        )
        count = counts.Count("shown", at, place.project, f"long-{number}", shown)
        counts.add(Layout(brain.root), [count, count._replace(kind="characters")] * _PROMPTS)


def _milliseconds(url: str) -> float:
    opener = build_opener(ProxyHandler({}))
    start = time.perf_counter()
    with opener.open(url) as response:
        html = response.read()
    seconds = time.perf_counter() - start
    if b'href="/pattern?' not in html:
        raise SystemExit("The page shows no lesson, so its time would mean nothing.")
    return seconds * 1000
