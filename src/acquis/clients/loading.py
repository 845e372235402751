"""Reading instruction files as clients do, for `Adapter.loaded`. What cannot be read is empty."""

import os
import re
from collections.abc import Iterable, Iterator

_MAX_BYTES = 1 << 20
_CODE = r"(?ms)^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|`[^`\n]*`"
_FOR_SOME_PATHS = r"\A---\s*\n(?:(?!---).*\n)*?paths\s*:"
_IMPORT = r"(?<!\S)@((?:\\ |[^\s\\#])+)"


def text_of(path: str, max_bytes: int = _MAX_BYTES) -> str:
    """The whole lines in a file's first bytes."""
    try:
        if not os.path.isfile(path):
            return ""
        with open(path, "rb") as file:
            data = file.read(max_bytes + 1)
    except (OSError, ValueError):
        return ""
    if len(data) > max_bytes:
        data = data[:max_bytes].rpartition(b"\n")[0]
    return data.decode(errors="replace").removeprefix("\ufeff")


def folders_down_to(folder: str, *, from_checkout: bool = False) -> list[str]:
    """A folder and those above it, the topmost first: the file system's root, or the checkout's."""
    found = [os.path.abspath(folder)]
    while not (from_checkout and os.path.lexists(os.path.join(found[0], ".git"))):
        if (parent := os.path.dirname(found[0])) == found[0]:
            return found[-1:] if from_checkout else found
        found.insert(0, parent)
    return found


def rules_in(folder: str) -> list[str]:
    """The files in a folder's `rules/`, but for those with `paths`, which wait for such a file."""
    tree = os.walk(os.path.join(folder, "rules"))
    paths = (os.path.join(at, name) for at, _, names in tree for name in names)
    return [it for it in paths if it.endswith(".md") and not re.match(_FOR_SOME_PATHS, text_of(it))]


def with_imports(paths: Iterable[str], *, depth: int, inside: str = os.sep) -> Iterator[str]:
    """The texts of some files, and of those in the folder `inside` that they name as `@path`."""
    inside = os.path.join(os.path.realpath(inside), "")
    seen: set[str] = set()
    for _ in range(depth + 1):
        named = []
        for path in paths:
            if path not in seen and (text := text_of(path)):
                seen.add(path)
                yield text
                named += _imports(path, text)
        paths = [path for path in named if path.startswith(inside)]


def _imports(path: str, text: str) -> list[str]:
    if "@" not in text:
        return []
    names = re.findall(_IMPORT, re.sub(_CODE, " ", text).replace("\0", ""))
    paths = (os.path.expanduser(name.replace("\\ ", " ")) for name in names)
    return [os.path.realpath(os.path.join(os.path.dirname(path), it)) for it in paths]
