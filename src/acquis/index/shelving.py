"""Keep the search terms of one file's patterns, touching only those whose words changed."""

import re
import sqlite3
from collections.abc import Mapping

from acquis.index.words import spaced_terms
from acquis.model import Text

_CUE_CHARACTERS = 200
_MAX_CHARACTERS = 200_000  # of one pattern: the rest of a longer file is not searched
_SENTENCE_END = re.compile(r"[.!?]\s|[。\n]")


def shelve(
    db: sqlite3.Connection, shelf: str, path: str, patterns: Mapping[str, tuple[str, Text, str]]
) -> None:
    """`patterns` gives, by key, the id as spelled, the text, and any further remarks."""
    db.execute("INSERT OR IGNORE INTO shelves (path) VALUES (?)", (shelf,))
    [(number,)] = db.execute("SELECT id FROM shelves WHERE path = ?", (shelf,))
    terms = spaced_terms([part for pattern in patterns.values() for part in fields(*pattern)])
    wanted = {
        (key, cue, body): cue.count(" ") + body.count(" ")
        for key, cue, body in zip(patterns, terms[::2], terms[1::2], strict=True)
    }

    def on_shelf(words: str) -> str:
        return words.replace(" ", f" {number}:")

    query = "SELECT id, key, cue, body FROM documents WHERE path = ?"
    for document, key, cue, body in db.execute(query, (path,)).fetchall():
        if wanted.pop((key, cue, body), None) is None:
            db.execute("DELETE FROM documents WHERE id = ?", (document,))
            remove = "INSERT INTO search (search, rowid, cue, body) VALUES ('delete', ?, ?, ?)"
            db.execute(remove, (document, on_shelf(cue), on_shelf(body)))
    [(first,)] = db.execute("SELECT coalesce(max(id), 0) + 1 FROM documents")
    db.executemany(
        "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?)",
        [(n, number, size, path, *row) for n, (row, size) in enumerate(wanted.items(), first)],
    )
    db.executemany(
        "INSERT INTO search (rowid, cue, body) VALUES (?, ?, ?)",
        [(n, on_shelf(cue), on_shelf(body)) for n, (_, cue, body) in enumerate(wanted, first)],
    )


def fields(pattern_id: str, text: Text, remarks: str = "") -> tuple[str, str]:
    """The cue, which says what a pattern is about and when it applies, and the body."""
    title, lesson, context = text
    if not title:
        end = _SENTENCE_END.search(lesson)
        title, lesson = _cut(lesson, min(end.end() if end else len(lesson), _CUE_CHARACTERS))
    when, details = _cut(context, _CUE_CHARACTERS)
    name = pattern_id.replace("-", " ")  # as words: nobody searches for a slug run together
    return f"{name} {title} {when}"[:_MAX_CHARACTERS], f"{lesson} {details} {remarks}"[
        :_MAX_CHARACTERS
    ]


def _cut(text: str, length: int) -> tuple[str, str]:
    """Text in two parts, cut at a space when that is possible."""
    if len(text) > length and not text[length - 1].isspace():
        length = text.rfind(" ", 0, length + 1) + 1 or length
    return text[:length], text[length:]
