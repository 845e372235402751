"""The labelled sets, and synthetic lessons made of their sentences."""

import json
import random
import re
from pathlib import Path
from typing import NamedTuple

LESSON_WORDS = 60


class Lesson(NamedTuple):
    pattern_id: str
    title: str
    lesson: str


class Query(NamedTuple):
    text: str
    relevant: frozenset[str]


class Missing(Exception):
    """What a section needs is not there. The others can run without it."""


class Data:
    """A folder with `<set>/corpus.jsonl` and `<set>/queries.jsonl`, or its parent."""

    def __init__(self, folder: Path, repositories: Path | None = None):
        self.folder = folder / "retrieval" if (folder / "retrieval").is_dir() else folder
        self.repositories = repositories or self.folder.parent / "repositories"

    def corpus(self, name: str) -> list[Lesson]:
        return [Lesson(row["id"], row["title"], row["text"]) for row in self._rows(name, "corpus")]

    def queries(self, name: str) -> list[Query]:
        """Those that have an answer, less those that nearly copy it."""
        return [
            Query(row["text"], frozenset(row["relevant"]))
            for row in self._rows(name, "queries")
            if row["relevant"] and row.get("wording") != "near-copy"
        ]

    def lessons(self, count: int) -> list[Lesson]:
        """Distinct lessons with the vocabulary of real ones. Always the same for one count."""
        real = self.corpus("eslint-messages") + self.corpus("tldr-fr-en")
        sentences = [s.split() for doc in real for s in re.split(r"(?<=\.) ", doc.lesson)]
        chance, lessons = random.Random(count), []
        for number in range(count):
            title, words = " ".join(chance.choice(sentences)[:10]), []
            while len(words) < LESSON_WORDS:
                words += chance.choice(sentences)
            slug = "-".join([*re.findall("[a-z]+", title.lower())[:3], str(number)])
            lessons.append(Lesson(slug, title, " ".join(words[:LESSON_WORDS])))
        return lessons

    def questions(self) -> list[str]:
        """Distinct error messages, in a fixed random order."""
        texts = sorted({query.text for query in self.queries("eslint-messages")})
        random.Random(0).shuffle(texts)
        return texts

    def _rows(self, name: str, file: str) -> list[dict]:
        lines = (self.folder / name / f"{file}.jsonl").read_text(encoding="utf-8").splitlines()
        return [json.loads(line) for line in lines]
