"""What earlier commands have changed in a shell: its folder, its variables, and how it reports failures."""

import posixpath
from collections.abc import Sequence
from itertools import pairwise

from acquis.light_typing import NamedTuple

_ROOTS = ("/", "~", "$", "`")  # a path that starts so does not depend on the current folder
_HERE = ("$PWD", "${PWD}", "$(pwd)", "`pwd`")
_MAX_PATH = 1_024
_MAX_EXPORTED = 32


class State(NamedTuple):
    folder: str | None = "."
    pipefail: bool = False
    errexit: bool = False
    exported: tuple[str, ...] = ()

    def after(self, words: Sequence[str]) -> "State":
        if not words:
            return self
        if words[0] == "set":
            return self.with_options(words[1:])
        if words[0] == "export":
            return self.exporting([word for word in words if "=" in word])
        if words[0] == "unset":
            kept = (text for text in self.exported if text.partition("=")[0] not in words)
            return self._replace(exported=tuple(kept))
        if words[0] in ("cd", "pushd", "popd"):
            return self._replace(folder=self._destination(words))
        return self

    def exporting(self, assignments: Sequence[str]) -> "State":
        return self._replace(exported=(*self.exported, *assignments)[-_MAX_EXPORTED:])

    def with_options(self, options: Sequence[str]) -> "State":
        """Those of `set`, or of a new shell."""
        pipefail, errexit = self.pipefail, self.errexit
        for option, following in pairwise([*options, ""]):
            if option == "--":
                break
            if option.startswith(("-", "+")) and not option.startswith("--"):
                if "o" in option and following == "pipefail":
                    pipefail = option[0] == "-"
                if "e" in option or ("o" in option and following == "errexit"):
                    errexit = option[0] == "-"
        return self._replace(pipefail=pipefail, errexit=errexit)

    def or_else(self, other: "State") -> "State":
        """What can be relied on after commands that may not have run."""
        return State(
            self.folder if self.folder == other.folder else None,
            self.pipefail and other.pipefail,
            self.errexit or other.errexit,
            tuple(text for text in self.exported if text in other.exported),
        )

    def _destination(self, words: Sequence[str]) -> str | None:
        operands = [word for word in words[1:] if word not in ("-L", "-P", "--")]
        if not operands:
            return "~" if words[0] == "cd" else None
        if operands[0].startswith(("-", "+")):
            return None
        return path_from(self.folder, operands[0])


def path_from(folder: str | None, path: str) -> str | None:
    """A path as seen from where the line began, or None if nobody can tell."""
    first, slash, rest = path.partition("/")
    if first in _HERE:
        path = f".{slash}{rest}"
    if not path.startswith(_ROOTS):
        if folder is None:
            return None
        path = posixpath.join(folder, path)
    if len(path) > _MAX_PATH:
        return None
    short = posixpath.normpath(path)
    if path.startswith(_ROOTS) and short[0] != path[0]:
        return None  # such as `$HOME/..`
    return short
