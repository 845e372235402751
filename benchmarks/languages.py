"""Searching in other languages than English, on the translations of the tldr pages."""

import os
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from acquis import Brain
from benchmarks import repositories
from benchmarks.brains import HERE, one_folder
from benchmarks.data import Data, Lesson
from benchmarks.figures import Figure

_TLDR = ("tldr-pages/tldr", "08e345f42639")
_LANGUAGES = ("de", "es", "fr", "id", "it", "nl", "pl", "pt_BR", "ru", "tr", "zh")
_PAGES = 300
_WHO = {"agent": HERE.agent, "project": HERE.project}


def languages(data: Data, scratch: Path) -> Iterator[Figure]:
    with patch.dict(os.environ, ACQUIS_SEMANTIC="0"):
        for language in _LANGUAGES:
            found, spoken = _measured(_pages(data, language), scratch / language)
            detail = f"speaks on {spoken:.1%} of the absent pages' examples"
            yield Figure(f"Recall@5, `{language}`", found, "{:.3f}", detail=detail)


def _pages(data: Data, language: str) -> list[tuple[Lesson, str]]:
    """Each page's prose less its last example, and that example. No command is named."""
    pages = []
    for text in repositories.files(data, *_TLDR, f"pages.{language}/common").values():
        lines = text.splitlines()
        summary = [line[2:] for line in lines if line.startswith("> ") and "<http" not in line]
        examples = [line[2:] for line in lines if line.startswith("- ")]
        if summary and len(examples) > 2:
            lesson = Lesson(f"p{len(pages)}", summary[0], " ".join(summary[1:] + examples[:-1]))
            pages.append((lesson, examples[-1]))
    return pages[:: len(pages) // _PAGES + 1]


def _measured(pages: list[tuple[Lesson, str]], root: Path) -> tuple[float, float]:
    """Two pages in three are in memory."""
    absent = pages[::3]
    held = [page for page in pages if page not in absent]
    brain = Brain(one_folder(root, [lesson for lesson, _ in held]))
    found = mean(
        lesson.pattern_id in [hit.pattern_id for hit in brain.recall(example, limit=5, **_WHO)]
        for lesson, example in held
    )
    return found, mean(bool(brain.context(task=example, **_WHO).patterns) for _, example in absent)
