"""Lessons whose files are gone. Another branch may have them, so this is never stored."""

import os
from collections.abc import Iterable

from acquis.model import Pattern


def files_of(pattern: Pattern) -> tuple[str, ...]:
    """Those that it still names: a person may have reworded it since."""
    if not pattern.files:
        return ()
    said = " ".join((*pattern.text, *pattern.use))
    return tuple(path for path in pattern.files if path.rpartition("/")[2] in said)


def gone(paths: Iterable[str], root: str) -> list[str]:
    """Those that a checkout lacks. Without a checkout, none is known to be gone."""
    paths = list(paths)
    if not (paths and os.path.isabs(root) and os.path.isdir(root)):
        return []
    return [path for path in paths if not os.path.lexists(os.path.join(root, path))]


def remark(paths: list[str]) -> str:
    return f"names {', '.join(paths)}, which {'is' if len(paths) == 1 else 'are'} gone"
