"""Vectors, cached by content in `.acquis/vectors.db`: a rebuild of the index does not lose them."""

import re
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from hashlib import sha256

import numpy as np

from acquis import filesystem
from acquis.errors import AcquisError
from acquis.index.database import error_code
from acquis.layout import Layout
from acquis.model import Progress, Text
from acquis.recall.encoder import Encoder, Vector, load, unit
from acquis.recall.model_files import ModelFiles

Document = tuple[str, Text]
"""A pattern's id and text."""

_TITLE_SHARE = 0.3  # a title says in a few words what a long lesson dilutes
_MOST_ON_DEMAND = 3000  # a search does not stop to encode more than these
_SAVE_EVERY = 200
_QUERY_END = 500  # characters taken from each end of a long query


def cosines(
    layout: Layout, files: ModelFiles, documents: Sequence[Document], query: str
) -> list[float]:
    encoder = load(files)
    names = [_name(encoder, document) for document in documents]
    vectors = _read(layout, encoder, names)
    missing = {n: d for n, d in zip(names, documents, strict=True) if n not in vectors}
    if len(missing) > _MOST_ON_DEMAND:
        raise AcquisError("many lessons have no vector yet. 'acquis index' computes them.")
    vectors |= _compute(layout, encoder, missing, None)
    matrix = np.frombuffer(b"".join(vectors[name] for name in names), dtype=np.float32)
    if len(query) > 2 * _QUERY_END:
        query = f"{query[:_QUERY_END]}\n{query[-_QUERY_END:]}"
    return [*map(float, matrix.reshape(-1, encoder.size) @ encoder.encode(query))]


def keep_only(
    layout: Layout, files: ModelFiles, documents: Sequence[Document], progress: Progress | None
) -> None:
    """Make the cache hold the vectors of these documents, and no others."""
    encoder = load(files)
    wanted = {_name(encoder, document): document for document in documents}
    known = _read(layout, encoder, [*wanted]).keys()
    _compute(layout, encoder, {n: d for n, d in wanted.items() if n not in known}, progress)
    with _cache(layout) as db:
        unused = [row for row in db.execute("SELECT name FROM vectors") if row[0] not in wanted]
        db.executemany("DELETE FROM vectors WHERE name = ?", unused)


def _name(encoder: Encoder, document: Document) -> bytes:
    return sha256(repr((encoder.identity, document[0], *document[1])).encode()).digest()[:16]


def _encode(encoder: Encoder, document: Document) -> Vector:
    pattern_id, text = document
    # An id is often a summary of its own, unless it is a serial number or a hash.
    words = re.sub(r"[-_.]+|(?<=[a-z])(?=[A-Z])", " ", pattern_id).split()
    name = " ".join(word for word in words if word.isalpha())
    whole = encoder.encode(
        " ".join([f"{name}." if name else "", text.title, text.context, text.lesson])
    )
    if not text.title:
        return whole
    return unit((1 - _TITLE_SHARE) * whole + _TITLE_SHARE * encoder.encode(text.title))


def _read(layout: Layout, encoder: Encoder, names: Sequence[bytes]) -> dict[bytes, bytes]:
    found: dict[bytes, bytes] = {}
    query = "SELECT name, vector FROM vectors WHERE name = ? AND length(vector) = ?"
    with _cache(layout) as db:
        db.execute("BEGIN")
        for name in names:
            found.update(db.execute(query, (name, 4 * encoder.size)))
    return found


def _compute(
    layout: Layout, encoder: Encoder, documents: Mapping[bytes, Document], progress: Progress | None
) -> dict[bytes, bytes]:
    """Saves as it goes, so that an interrupted run is not lost."""
    vectors: dict[bytes, bytes] = {}
    names = [*documents]
    for start in range(0, len(names), _SAVE_EVERY):
        batch = names[start : start + _SAVE_EVERY]
        computed = {name: _encode(encoder, documents[name]).tobytes() for name in batch}
        with _cache(layout) as db:
            db.executemany("REPLACE INTO vectors VALUES (?, ?)", computed.items())
        vectors |= computed
        if progress:
            progress(len(vectors), len(names))
    return vectors


@contextmanager
def _cache(layout: Layout) -> Iterator[sqlite3.Connection]:
    """The cache. When it cannot be used, what was being done with it is simply left undone."""
    try:
        path = layout.cache("vectors.db")
    except OSError:
        path = ":memory:"
    try:
        db = _connect(path)
    except sqlite3.Error as error:
        _discard_if_damaged(path, error)
        db = _connect(":memory:")
    try:
        with closing(db), db:
            yield db
    except sqlite3.Error as error:
        _discard_if_damaged(path, error)


def _connect(path: str) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=1)
    db.execute("CREATE TABLE IF NOT EXISTS vectors (name BLOB PRIMARY KEY, vector BLOB)")
    return db


def _discard_if_damaged(path: str, error: sqlite3.Error) -> None:
    if error_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
        with suppress(OSError):
            filesystem.remove(path)
