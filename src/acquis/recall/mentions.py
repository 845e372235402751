"""The files that a lesson names, so that it can come when one of them is read or edited."""

import re
from collections.abc import Iterable

from acquis.model import Text

_WORD = r"(?<![\w./~:@$\\-])[\w./@][\w./@+\[\]-]{1,200}"
_FILE = r"(?:.*/)?(?:[^/]*\.[A-Za-z]\w{0,11}|[A-Z]\w+file)|.+/.*[^/]"
_QUOTED_WITH_A_SPACE = r"""([`"'])([\w./@][^`"'\n]*? [^`"'\n]{1,100})\1"""
_MOST = 10


def names_in(text: Text, known: Iterable[str] = ()) -> tuple[str, ...]:
    """As in a .gitignore, one that starts with a slash counts from the root. Those are the paths
    `known` to be what it meant when it was recorded. Any other may lie in any folder."""
    said = " ".join(text)
    words = re.findall(_WORD, said)
    if not said.isascii():  # Chinese puts no space around a name
        words += re.findall(_WORD, said, re.ASCII)
    words += [it.replace("\\ ", " ") for _, it in re.findall(_QUOTED_WITH_A_SPACE, said)]
    names = [f"/{path}" for path in known]
    for word in words:
        name = word.rstrip(".]").removeprefix("./").lstrip("/")
        is_known = any(f"/{path}".endswith((f"/{name}", f" {name}")) for path in known)
        if len(name) > len("e.g") and re.fullmatch(_FILE, name) and not is_known:
            names.append(name)
    return tuple(dict.fromkeys(names))[:_MOST]


def is_among(names: Iterable[str], path: str, root: str) -> bool:
    """Whether the file at `path` from a checkout's `root` is one of these."""
    whole = f"/{root}/{path}"
    return any(it == f"/{path}" if it[0] == "/" else whole.endswith(f"/{it}") for it in names)
