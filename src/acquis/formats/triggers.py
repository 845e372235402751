"""Triggers as a report or a file gives them.

Only the disk can tell an absolute `/srv/shop/api/` from a `/src/api/` at the repository's root.
"""

import os
from pathlib import PurePath

from acquis.errors import InvalidInput
from acquis.triggers import Triggers, notations
from acquis.triggers.checking import checked


def read_triggers(given: Triggers) -> Triggers:
    """Tidied. Raises InvalidInput, which starts with the name of the field."""
    for text in map(notations.as_path, given.avoid_paths):
        path = text.removeprefix("!")
        if not path.startswith("/") or "\0" in path:
            continue
        if (root := _root_above(path)) or _is_deep_on_disk(path):
            below = path.removeprefix(root)
            is_known = root not in ("", os.path.expanduser("~")) and below.strip("/*")
            refusal = notations.absolute(text, below if is_known else "")
            raise InvalidInput(f"avoid_paths: {refusal}")
    return checked(given)


def _is_deep_on_disk(path: str) -> bool:
    """A repository may well have a `/bin/test` of its own, but hardly three such folders."""
    parts = path.split("/")
    return len(parts) > 4 and os.path.isdir("/".join(parts[:4]))


def _root_above(path: str) -> str:
    """The checkout, or else the home folder, that a pattern lies in if it is read as absolute."""
    folders = [str(it) for it in (PurePath(path), *PurePath(path).parents) if it.name]
    roots = [it for it in folders if os.path.exists(os.path.join(it, ".git"))]
    roots += [it for it in folders if it == os.path.expanduser("~")]
    # In a container, the repository may lie at /app and have a folder app/ of its own.
    return roots[0] if roots and not os.path.exists(roots[0] + folders[-1]) else ""
