"""Reads a shell line as bash would, without running or expanding anything.

A hook does this before and after every command, so the work is bounded: a line that is too long
is passed over, and one that is too intricate is read only in part.
"""

from functools import lru_cache

from acquis.shell.command import Command, Redirection, Status
from acquis.shell.grammar import read

__all__ = ["Command", "Redirection", "Status", "commands"]

MAX_CHARACTERS = 200_000


def commands(line: str) -> list[Command]:
    """Every simple command of a line, with those of its substitutions and of `bash -c`.

    It never raises. A line with a syntax error is read as well as it can be, and its exit status
    then decides nothing.
    """
    if len(line) > MAX_CHARACTERS:
        return []
    return list(_read(line))


@lru_cache(maxsize=64)
def _read(line: str) -> tuple[Command, ...]:
    """Checks, triggers and lessons each ask about the same line."""
    return tuple(read(line))
