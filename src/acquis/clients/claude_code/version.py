"""Which Claude Code is running. It tells no hook, but writes that on each row of a transcript."""

import os
import re

_VERSION = re.compile(rb'"version": ?"(\d{1,4})\.(\d{1,4})\.(\d{1,4})", ?"gitBranch"')
_LAST_BYTES = 100_000


def last_version(transcript: str) -> tuple[int, ...]:
    """Empty if it cannot be told."""
    if not os.path.isfile(transcript):
        return ()
    try:
        with open(transcript, "rb") as file:
            file.seek(max(0, os.path.getsize(transcript) - _LAST_BYTES))
            versions = _VERSION.findall(file.read())
    except OSError:
        return ()
    return tuple(map(int, versions[-1])) if versions else ()
