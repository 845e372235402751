"""Whole commands on brains of 10,000 and 100,000 patterns."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path

from acquis.place import Place
from benchmarks.brains import HERE, long_trail, many_folders
from benchmarks.data import Data, Lesson
from benchmarks.figures import Figure, duration
from benchmarks.timing import ACQUIS, Command, Comparison, compare, floor, peak_mib, run

_ROUNDS = 21
_FLOORS, _TIMES, _MIB = "{:.1f}× the floor", "{:.2f}×", "{:.0f} MiB"


class Commands:
    """An indexed brain, and the commands that are timed on it. No round repeats another's input."""

    def __init__(self, data: Data, root: Path, patterns: int):
        self.lessons = data.lessons(patterns)
        self.root = many_folders(root, self.lessons)
        self._questions, self._unseen = data.questions(), data.lessons(500)
        self._serial = count()
        indexed = json.loads(run(self.acquis("index", "--json")))["patterns"]
        if indexed != patterns:
            raise SystemExit(f"Only {indexed:,} of {patterns:,} patterns were indexed.")
        shared = self.lessons[0].pattern_id
        run(self._recall(shared)._replace(prints=f"{shared}.md"))

    def acquis(self, *arguments: str, stdin: str = "", prints: str = "") -> Command:
        return Command([ACQUIS, *arguments, "--brain", self.root], stdin, prints=prints)

    def recall(self, number: int) -> Command:
        return self._recall(self._questions[number])

    def close(self, number: int, place: Place = HERE) -> Command:
        """A vote for a known pattern, and a new pattern, for which similar ones are sought."""
        serial = next(self._serial)
        unseen = self._unseen[serial]
        new = unseen._replace(pattern_id=f"new-{unseen.pattern_id}")
        return self._report(place, serial, self.lessons[1 + number], new)

    def vote(self, number: int, place: Place, among: list[Lesson]) -> Command:
        return self._report(place, next(self._serial), among[number % len(among)])

    def rebuild(self, _number: int) -> Command:
        return self.acquis("index", "--rebuild")

    def _recall(self, question: str) -> Command:
        return self.acquis("recall", question, "--agent", HERE.agent, "--project", HERE.project)

    def _report(self, place: Place, serial: int, *lessons: Lesson) -> Command:
        observations = [{**lesson._asdict(), "outcome": "validated"} for lesson in lessons]
        report = {"session": f"bench-{serial}", "agent": place.agent, "project": place.project}
        sent = json.dumps(report | {"observations": observations})
        return self.acquis("close", "-", stdin=sent, prints=f"recorded  {lessons[-1].pattern_id}")


def commands(data: Data, scratch: Path) -> Iterator[Figure]:
    brain = Commands(data, scratch / "brain", 10_000)

    def against_floor(what: str, make, target: float, rounds: int = _ROUNDS) -> Figure:
        found = compare(rounds, make, floor)
        detail = f"{duration(found.seconds)}; floor {duration(found.reference)}"
        return Figure(what, found.ratio, _FLOORS, ("≤", target), detail)

    yield against_floor("`acquis recall`", brain.recall, 6)
    yield Figure("`acquis recall`, peak memory", peak_mib(brain.recall(0)), _MIB, ("≤", 60))
    yield against_floor("`acquis close`", brain.close, 10)
    yield against_floor("`acquis index --rebuild`", brain.rebuild, 80, rounds=7)

    old = Place(HERE.agent, "long-lived")
    proven, unproven = brain.lessons[-5:], brain.lessons[-10:-5]
    long_trail(brain.root, old, proven, sessions=5000)
    for number in range(len(proven)):  # each graduates, as it would have long ago
        run(brain.vote(number, old, proven)._replace(prints="graduated"))
    found = compare(
        _ROUNDS,
        partial(brain.vote, place=old, among=proven),
        lambda number: brain.vote(number, Place(HERE.agent, f"new-{number}"), unproven),
    )
    what = "`acquis close` after 5,000 sessions, against one into a new folder"
    yield _ratio(what, found, 1.5)


def scale(data: Data, scratch: Path) -> Iterator[Figure]:
    small, large = (Commands(data, scratch / str(size), size) for size in (10_000, 100_000))
    for name, action, rounds, target in (
        ("recall", "recall", _ROUNDS, 2.5),
        ("close", "close", _ROUNDS, 2.5),
        ("index --rebuild", "rebuild", 3, 12),
    ):
        found = compare(rounds, getattr(large, action), getattr(small, action))
        yield _ratio(f"`acquis {name}`", found, target)
    peak = peak_mib(large.rebuild(0))
    yield Figure("`acquis index --rebuild`, peak memory", peak, _MIB, ("≤", 500))


def _ratio(what: str, found: Comparison, target: float) -> Figure:
    detail = f"{duration(found.seconds)} against {duration(found.reference)}"
    return Figure(what, found.ratio, _TIMES, ("≤", target), detail)
