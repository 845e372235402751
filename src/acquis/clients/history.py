"""What `learn` needs of a client: where its transcripts are, and what happened in one."""

import json
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from importlib import import_module
from typing import Any, BinaryIO, NamedTuple, Protocol

from acquis.clients.adapter import Payload
from acquis.errors import InvalidInput
from acquis.session.core.events import MAIN, Event
from acquis.session.past import PastSession

_UNPACKERS = {".gz": "gzip", ".zst": "compression.zstd"}
SUFFIXES = (".jsonl", *(f".jsonl{suffix}" for suffix in _UNPACKERS))
_LONGEST_ROW = 16_000_000  # what is longer holds pictures, and is read as damaged rows
_BUFFER = 256 * 1024
_LEADING_BLOCK = re.compile(r"\s*<([A-Za-z][\w-]*)[^<>]*>.*?</\1>", re.DOTALL)

Warn = Callable[[str], None]


class Transcript(NamedTuple):
    """One file, as its first rows describe it."""

    path: str
    session: str  # as the hooks know it
    started: float
    folder: str
    thread: str = MAIN
    agent: str = ""  # the name of a subagent that has a memory of its own
    remote: str = ""  # of the repository, if the client noted it


class Rows:
    """The lines of a transcript. Parsing is most of the cost, so a reader picks those it needs."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.damaged = 0

    def __iter__(self) -> Iterator[bytes]:
        with _open(self.path) as file:
            try:
                while row := file.readline(_LONGEST_ROW):
                    yield row
            except Exception:  # each kind of compression has errors of its own
                self.damaged += 1

    def parse(self, row: bytes) -> Payload:
        """A damaged row is counted, and has no fields."""
        fields = loaded(row.decode(errors="replace").removeprefix("\ufeff"))
        if not fields:
            self.damaged += 1
        return Payload(fields)


class History(Protocol):
    """A client's module `history` has one, as `HISTORY`."""

    def folders(self, environ: Mapping[str, str]) -> list[str]:
        """Where it keeps transcripts, at any depth."""

    def identify(self, rows: Rows) -> Transcript | None:
        """None if the file is not a transcript of this client's."""

    def events(self, transcript: Transcript, rows: Rows) -> Iterator[Event]:
        """What ran, was read and was edited, and as `Prompted` only what the person typed."""


class Database(Protocol):
    """For a client that keeps all its sessions in one file. Its module `database` has one."""

    def paths(self, environ: Mapping[str, str]) -> list[str]: ...

    def sessions(self, path: str, warn: Warn) -> Sequence[PastSession]:
        """Empty if the file is not this client's."""


def damage(rows: int) -> str:
    return "1 damaged row was skipped." if rows == 1 else f"{rows} damaged rows were skipped."


def loaded(text: str) -> dict[str, Any]:
    """The JSON object in a text; empty if it holds anything else."""
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return fields if isinstance(fields, dict) else {}


def inner(payload: Payload, *path: str) -> Payload:
    fields: object = payload.fields
    for key in path:
        fields = fields.get(key) if isinstance(fields, dict) else None
    return Payload(fields if isinstance(fields, dict) else {})


def blocks(content: object) -> list[Payload]:
    """The parts of a message, which may also be one plain text."""
    if isinstance(content, str):
        return [Payload({"type": "text", "text": content})]
    parts = content if isinstance(content, list) else []
    return [Payload(part) for part in parts if isinstance(part, dict)]


def text_of(content: object) -> str:
    return "\n".join(filter(None, (block.text("text") for block in blocks(content))))


def seconds(timestamp: str, otherwise: float) -> float:
    try:
        at = datetime.fromisoformat(timestamp)
    except ValueError:
        return otherwise
    return max(0, at.replace(tzinfo=at.tzinfo or UTC).timestamp())


def after_client_blocks(text: str) -> str:
    """A client puts what it has to say before the person's words, in tags."""
    start = 0
    while block := _LEADING_BLOCK.match(text, start):
        start = block.end()
    return text[start:].strip()


def _open(path: str) -> BinaryIO:
    if not (module := _UNPACKERS.get(os.path.splitext(path)[1])):
        return open(path, "rb", buffering=_BUFFER)
    try:
        file: BinaryIO = import_module(module).open(path)
    except ImportError:
        raise InvalidInput(
            f"{path} is compressed in a way that this Python cannot read: zstd needs 3.14. "
            "Unpack a copy, and name that."
        ) from None
    return file
