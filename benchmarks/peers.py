"""Acquis beside basic-memory (AGPL) and mem0 (Apache-2.0), on the same lessons and questions.

Each peer is installed from PyPI in its own environment, outside the project, and runs with a home
folder of its own. The environments and the peers' stores are kept: building them takes minutes.
"""

import json
import os
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple
from unittest.mock import patch

from acquis import Brain
from acquis.names import digest
from benchmarks.brains import HERE, one_folder
from benchmarks.data import Data, Lesson
from benchmarks.figures import Figure
from benchmarks.timing import ACQUIS, Command, run, wall_seconds

_LESSONS, _QUESTIONS, _WARM_UP = 1000, 200, 20
_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "acquis-benchmarks"
_QUIET = {
    "MEM0_TELEMETRY": "False",
    "BASIC_MEMORY_NO_PROMOS": "1",  # which is also its switch for analytics
    "BASIC_MEMORY_AUTO_UPDATE": "false",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "HF_HUB_DISABLE_TELEMETRY": "1",
}


class Peer(NamedTuple):
    name: str
    driver: str
    python: str
    requirements: tuple[str, ...]

    @property
    def folder(self) -> Path:
        return _CACHE / self.name.replace(" ", "-")

    def command(self, action: str) -> Command:
        store = self.folder / "store"
        own = {"HOME": str(store), "FASTEMBED_CACHE_PATH": str(store / "models")}
        if action != "build":
            own["HF_HUB_OFFLINE"] = "1"
        driver = Path(__file__).with_name("drivers") / self.driver
        return Command([self.folder / "env/bin/python", driver, action, store], "", _QUIET | own)

    def prepare(self, lessons: list[Lesson], questions: list[str]) -> None:
        uv, env, store = Path(ACQUIS).with_name("uv"), self.folder / "env", self.folder / "store"
        ready = self.folder / f"ready-{digest(repr(lessons))}"
        if not ready.exists():
            shutil.rmtree(self.folder, ignore_errors=True)
            store.mkdir(parents=True)
            run(Command([uv, "venv", "--python", _interpreter(self.python), env]))
            install = (uv, "pip", "install", "--compile-bytecode", "--python", env)
            run(Command([*install, *self.requirements]))
            (store / "lessons.json").write_text(json.dumps(lessons))
            run(self.command("build"))
            ready.touch()
        (store / "questions.json").write_text(json.dumps(questions))


_PEERS = (
    Peer(
        "basic-memory 0.24.1",
        "run_basic_memory.py",
        "3.12",
        ("basic-memory==0.24.1", "--prerelease=allow"),
    ),
    Peer("mem0 2.2.1", "run_mem0.py", sys.executable, ("mem0ai==2.2.1", "fastembed")),
)


def peers(data: Data, scratch: Path) -> Iterator[Figure]:
    lessons, questions = data.lessons(_LESSONS), data.questions()[: _WARM_UP + _QUESTIONS]
    root = one_folder(scratch / "brain", lessons)
    warm, ours = {}, []
    for peer in _PEERS:
        peer.prepare(lessons, questions)
        warm[peer.name] = _typical(json.loads(run(peer.command("warm")).splitlines()[-1]))
        ours.append(_typical(_warm_recalls(root, questions)))  # right after each: the same weather
    for name, seconds in {**warm, "Acquis": median(ours)}.items():
        yield Figure(f"Warm search, {name}", seconds * 1000, "{:.1f} ms")
    speedup = min(warm.values()) / median(ours)
    yield Figure("Warm search, against the faster peer", speedup, "{:.1f}× faster", ("≥", 10))

    who = ("--brain", root, "--agent", HERE.agent, "--project", HERE.project)
    cold = {peer.name: peer.command("cold") for peer in _PEERS}
    cold["Acquis"] = Command([ACQUIS, "recall", questions[0], *who])
    for name, command in cold.items():
        seconds = median(wall_seconds(command) for _ in range(3))
        yield Figure(f"Search in a new process, {name}", seconds * 1000, "{:,.0f} ms")


def _warm_recalls(root: Path, questions: list[str]) -> list[tuple[float, int]]:
    brain, timings = Brain(root), []
    with patch.dict(os.environ, ACQUIS_SEMANTIC="0"):
        for question in questions:
            start = time.perf_counter()
            hits = brain.recall(question, agent=HERE.agent, project=HERE.project, limit=5)
            timings.append((time.perf_counter() - start, len(hits)))
    return timings


def _typical(timings: list[tuple[float, int]]) -> float:
    """The median time of the searches that found something: a refusal is quick for no good reason."""
    return median(seconds for seconds, hits in timings[_WARM_UP:] if hits)


def _interpreter(wanted: str) -> str:
    """uv finds or fetches a version by itself, but does not look among those of pyenv."""
    installed = (Path.home() / ".pyenv/versions").glob(f"{Path(wanted).name}.*/bin/python")
    return str(next(installed, wanted))
