"""Which Claude Code is running. It tells no hook, but writes that on each row of a transcript."""

import re

from acquis.clients.latest_rows import end_of

_VERSION = re.compile(rb'"version": ?"(\d{1,4})\.(\d{1,4})\.(\d{1,4})", ?"gitBranch"')
_LAST_BYTES = 100_000


def last_version(transcript: str) -> tuple[int, ...]:
    """Empty if it cannot be told."""
    versions = _VERSION.findall(end_of(transcript, _LAST_BYTES))
    return tuple(map(int, versions[-1])) if versions else ()
