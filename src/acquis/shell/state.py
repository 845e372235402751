"""What earlier commands have changed in a shell: its folder, and how it reports failures."""

import posixpath
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

_ROOTS = ("/", "~", "$", "`")  # a path that starts so does not depend on the current folder
_MAX_PATH = 1_024


class State(NamedTuple):
    folder: str | None = "."
    pipefail: bool = False
    errexit: bool = False

    def after(self, words: Sequence[str]) -> "State":
        if not words:
            return self
        if words[0] == "set":
            return self.with_options(words[1:])
        if words[0] in ("cd", "pushd", "popd"):
            return self._replace(folder=self._destination(words))
        return self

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
        return State(self.folder, pipefail, errexit)

    def or_else(self, other: "State") -> "State":
        """What can be relied on after commands that may not have run."""
        folder = self.folder if self.folder == other.folder else None
        return State(folder, self.pipefail and other.pipefail, self.errexit or other.errexit)

    def _destination(self, words: Sequence[str]) -> str | None:
        operands = [word for word in words[1:] if word not in ("-L", "-P", "--")]
        if not operands:
            return "~" if words[0] == "cd" else None
        if operands[0].startswith(("-", "+")):
            return None
        return path_from(self.folder, operands[0])


def path_from(folder: str | None, path: str) -> str | None:
    """A path as seen from where the line began, or None if nobody can tell."""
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
