"""The end of a client's transcript or saved output, for what a client tells no hook."""

import json
import os
from collections.abc import Iterator

from acquis.clients.adapter import Payload

_MAX_BYTES = 256 * 1024


def end_of(path: str, size: int) -> bytes:
    """A file's last bytes; none if it cannot be read."""
    if not os.path.isfile(path):
        return b""
    try:
        with open(path, "rb") as file:
            file.seek(max(0, os.path.getsize(path) - size))
            return file.read()
    except OSError:
        return b""


def latest_rows(path: str, holding: bytes) -> Iterator[Payload]:
    """The last rows that have these bytes, the newest first."""
    for line in reversed(end_of(path, _MAX_BYTES).splitlines()):
        try:
            if holding in line:
                yield Payload(dict(json.loads(line)))
        except (ValueError, TypeError):
            continue  # cut short
