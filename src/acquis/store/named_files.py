"""The files of a project that a lesson names, and where on this machine to look for them."""

import os
import posixpath
import re
from collections.abc import Iterator

from acquis.layout import Layout
from acquis.store.checkouts import read_sightings
from acquis.store.repository import checkout_root, ignored

_PATH = re.compile(r"(?<![\w./~:@$-])[\w.@-][\w./@+-]{1,200}")
_SPACED = re.compile(r"[\w./@+ -]+")
_MOST, _MOST_WORDS = 10, 4


def named_in(text: str, folder: str) -> tuple[str, ...]:
    """The paths in a text that exist now, from the root. What git ignores comes and goes."""
    words = (word.rstrip(".") for word in (*_PATH.findall(text), *_with_spaces(text)))
    if not (path_like := dict.fromkeys(word for word in words if "/" in word or "." in word)):
        return ()
    folder = os.path.realpath(folder)
    root = checkout_root(folder) or folder
    found: dict[str, None] = {}
    for word in path_like:
        paths = (os.path.normpath(os.path.join(base, word)) for base in (folder, root))
        if path := next(filter(os.path.exists, paths), ""):
            relative = os.path.relpath(path, root).replace(os.sep, "/")
            if relative.partition("/")[0] not in (".", "..", ".git"):
                found[relative] = None
    paths_named = list(found)[:_MOST]
    left_out = ignored(root, paths_named) if paths_named else ()
    return tuple(path for path in paths_named if path not in left_out)


def _with_spaces(text: str) -> Iterator[str]:
    """Each few words in a row, as a path may have spaces. Only the disk can tell."""
    for run in _SPACED.findall(text.replace("\\ ", " ")):
        words = run.split()
        for end, last in enumerate(words, 1):
            if "/" in last or "." in last.rstrip("."):
                yield from (
                    " ".join(words[at:end]) for at in range(max(end - _MOST_WORDS, 0), end - 1)
                )


def root_of(layout: Layout, project: str) -> str:
    """The checkout of a project that this process is in, else the last one seen, else nothing."""
    seen = [it.root for it in read_sightings(layout.read) if it.project == project]
    roots = [root for root in seen if os.path.isdir(root)]
    try:
        if len(set(roots)) > 1 and (here := checkout_root(".")) in roots:
            return here
    except FileNotFoundError:  # the current folder has been removed
        pass
    return roots[-1] if roots else ""


def from_the_root(pattern: str) -> str:
    """A path pattern that was typed in a folder below the root, and can only be meant from there."""
    from glob import escape

    path = pattern.removeprefix("!")
    start = path.partition("/")[0]
    if "/" not in path.rstrip("/") or not os.path.isdir(start) or not (root := checkout_root(".")):
        return pattern
    if start not in (".", "..") and os.path.lexists(os.path.join(root, start)):
        return pattern
    folder = os.path.relpath(os.path.realpath("."), root).replace(os.sep, "/")
    meant = posixpath.normpath(f"{escape(folder)}/{path}") + "/" * path.endswith("/")
    is_outside = folder == "." or meant.startswith("..")
    return pattern if is_outside else f"{pattern.removesuffix(path)}/{meant}"
