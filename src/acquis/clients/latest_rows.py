"""The end of a transcript that is being written, for what a client tells no hook."""

import json
import os
from collections.abc import Iterator

from acquis.clients.adapter import Payload

_MAX_BYTES = 256 * 1024


def latest_rows(path: str, holding: bytes) -> Iterator[Payload]:
    """The last rows that have these bytes, the newest first."""
    try:
        with open(path, "rb") as file:
            file.seek(max(0, os.path.getsize(path) - _MAX_BYTES))
            lines = file.read().splitlines()
    except (OSError, ValueError):
        return
    for line in reversed(lines):
        try:
            if holding in line:
                yield Payload(dict(json.loads(line)))
        except (ValueError, TypeError):
            continue  # cut short
