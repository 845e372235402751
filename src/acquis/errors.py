"""The errors that Acquis raises on purpose. Each message names the cause and the remedy."""

from collections.abc import Iterable


class AcquisError(Exception):
    """A refusal or a failure."""


class InvalidInput(AcquisError, ValueError):
    """A report, a name or an argument that cannot be accepted. Nothing was changed."""


class BrokenFile(AcquisError):
    """A file that cannot be read with certainty, and is therefore never rewritten."""

    def __init__(self, path: str, line: int | None, cause: str) -> None:
        super().__init__(path, line, cause)
        self.path, self.line, self.cause = path, line, cause

    def __str__(self) -> str:
        return (
            f"{self.path}:{self.line}: {self.cause}" if self.line else f"{self.path}: {self.cause}"
        )


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """A sentence to append to a message about a mistyped name; empty when nothing is close."""
    from difflib import get_close_matches

    names = sorted(set(known))
    close = get_close_matches(typed, names, n=3) or [name for name in names if typed in name][:3]
    return f" Did you mean {' or '.join(repr(name) for name in close)}?" if close else ""
