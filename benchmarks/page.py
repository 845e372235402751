"""The front page of `acquis ui`, on 10,000 patterns."""

import json
import signal
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from urllib.request import ProxyHandler, build_opener

from benchmarks.data import Data
from benchmarks.figures import Figure
from benchmarks.speed import Commands
from benchmarks.timing import environment, run

_ROUNDS = 9


def page(data: Data, scratch: Path) -> Iterator[Figure]:
    brain = Commands(data, scratch / "brain", 10_000)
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


def _milliseconds(url: str) -> float:
    opener = build_opener(ProxyHandler({}))
    start = time.perf_counter()
    with opener.open(url) as response:
        html = response.read()
    seconds = time.perf_counter() - start
    if b'href="/pattern?' not in html:
        raise SystemExit("The page shows no pattern, so its time would mean nothing.")
    return seconds * 1000
