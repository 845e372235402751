"""What the memory did in this machine's sessions, for `acquis stats`.

The log is `.acquis/counts.jsonl`. It holds ids and numbers, is never pruned, and can be deleted.
"""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BufferedReader

from acquis.layout import CACHE, Layout
from acquis.light_typing import Literal, NamedTuple

_LOG = "counts.jsonl"
_BLOCK = 64_000  # bytes
Kind = Literal["session", "shown", "repeated", "characters", "asked"]


class Count(NamedTuple):
    kind: Kind
    at: float  # seconds since 1970
    project: str
    session: str
    ids: tuple[str, ...] = ()  # of the lessons that were shown, or whose mistake was made again
    amount: int = 1


def add(layout: Layout, counts: Iterable[Count]) -> None:
    """In a single write, so that parallel hooks never mix their lines. It never fails a call."""
    if lines := "".join(json.dumps(count) + "\n" for count in counts):
        with suppress(OSError), open(layout.cache(_LOG), "ab", buffering=0) as file:
            file.write(lines.encode())


def read(layout: Layout, since: float = 0) -> Iterator[Count]:
    """Oldest first, without the lines that a crash has cut short."""
    with suppress(OSError), open(layout.absolute(f"{CACHE}/{_LOG}"), "rb") as file:
        file.seek(_start_of(file, since) if since else 0)
        for line in file:
            with suppress(ValueError, TypeError):
                kind, at, project, session, ids, amount = json.loads(line)
                if float(at) >= since:
                    ids = tuple(map(str, ids))
                    yield Count(kind, float(at), str(project), str(session), ids, int(amount))


def _start_of(file: BufferedReader, since: float) -> int:
    """Where the counts since then begin. Lines are only roughly in order, so it goes by blocks."""
    for start in range(file.seek(0, os.SEEK_END) - _BLOCK, 0, -_BLOCK):
        file.seek(start)
        times = re.findall(rb'\n\["\w+", (\d{1,20})', file.read(_BLOCK))
        if times and max(map(int, times)) + 1 < since:
            return start
    return 0
