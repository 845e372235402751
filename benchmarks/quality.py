"""Whether the right lesson arrives, and the wrong ones stay away."""

import os
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from acquis import Brain
from benchmarks.brains import HERE, one_folder
from benchmarks.data import Data, Query
from benchmarks.figures import Figure

_WHO = {"agent": HERE.agent, "project": HERE.project}
_TARGETS = {  # by keyword, and hybrid
    "eslint-messages": (0.78, 0.84),
    "biome-eslint": (0.87, 0.92),
    "nl2bash-paraphrase": (0.75, 0.87),
    "tldr-fr-en": (None, None),
}
_NAMED = ("eslint-messages", "biome-eslint")  # their ids are words, as a pattern's usually is


class _Set:
    """A corpus as one folder of a brain. With `numbered`, its ids say nothing of the lessons."""

    def __init__(self, data: Data, name: str, scratch: Path, *, numbered: bool):
        corpus = data.corpus(name)
        ids = {d.pattern_id: f"p{n}" if numbered else d.pattern_id for n, d in enumerate(corpus)}
        lessons = [doc._replace(pattern_id=ids[doc.pattern_id]) for doc in corpus]
        self.brain = Brain(one_folder(scratch / f"{name}-{numbered}", lessons))
        self.queries = [
            Query(text, frozenset(map(ids.get, relevant))) for text, relevant in data.queries(name)
        ]

    def recall_at_5(self) -> float:
        def found(query: Query) -> float:
            hits = self.brain.recall(query.text, limit=5, **_WHO)
            return len(query.relevant & {hit.pattern_id for hit in hits}) / len(query.relevant)

        return mean(map(found, self.queries))

    def offered(self, task: str) -> tuple[str, ...]:
        return self.brain.context(task=task, **_WHO).patterns


def keyword(data: Data, scratch: Path) -> Iterator[Figure]:
    with patch.dict(os.environ, ACQUIS_SEMANTIC="0"):
        for name, (target, _) in _TARGETS.items():
            yield _recall_figure(name, _sets(data, name, scratch), target)


def hybrid(data: Data, scratch: Path) -> Iterator[Figure]:
    with patch.dict(os.environ, ACQUIS_SEMANTIC="1"):
        for name, (_, target) in _TARGETS.items():
            if target:
                sets = _sets(data, name, scratch)
                if not all(one.brain.index()["vectors"] for one in sets):
                    raise SystemExit("The hybrid figures need the 'semantic' extra and its model.")
                yield _recall_figure(name, sets, target)


def silence(data: Data, scratch: Path) -> Iterator[Figure]:
    sets = _sets(data, "eslint-messages", scratch)
    right = [
        mean(not q.relevant.isdisjoint(s.offered(q.text)[:3]) for q in s.queries) for s in sets
    ]
    yield _figure("The right lesson is in the top 3, eslint-messages", right, "{:.1%}", ("≥", 0.6))
    unrelated = data.queries("nl2bash-paraphrase")
    spoken = [mean(bool(one.offered(query.text)) for query in unrelated) for one in sets]
    yield _figure("Something is offered for an unrelated prompt", spoken, "{:.1%}", ("≤", 0.05))


def _sets(data: Data, name: str, scratch: Path) -> list[_Set]:
    kinds = (False, True) if name in _NAMED else (True,)
    return [_Set(data, name, scratch, numbered=numbered) for numbered in kinds]


def _recall_figure(name: str, sets: list[_Set], target: float | None) -> Figure:
    label = f"{name}, reworded" if name == "biome-eslint" else name
    what = f"{label}: {len(sets[0].queries):,} queries"
    values = [one.recall_at_5() for one in sets]
    return _figure(what, values, "{:.3f}", ("≥", target) if target else None)


def _figure(
    what: str, values: list[float], shown_as: str, target: tuple[str, float] | None
) -> Figure:
    detail = f"{shown_as.format(values[1])} with numbers for ids" if len(values) > 1 else ""
    return Figure(what, values[0], shown_as, target, detail)
