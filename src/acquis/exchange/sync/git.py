"""Running git, and the few plumbing commands that build commits without the user's index."""

import hashlib
import os
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from acquis.errors import AcquisError
from acquis.safety import redact

_LEAST_VERSION = (2, 29)  # for `fetch --no-write-fetch-head`
_SECONDS = 300
_SHA1_DIGITS = 40
# Inside a git hook these name the hook's repository, and the last four change what a path matches.
_INHERITED = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_INDEX_FILE"),
    *(f"GIT_{style}_PATHSPECS" for style in ("LITERAL", "GLOB", "NOGLOB", "ICASE")),
)
_UNATTENDED = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}
FILE, SUBMODULE = "100644", "160000"


class GitFailed(AcquisError):
    """Git refused, in its own words."""


class Blob(NamedTuple):
    mode: str
    id: str

    @property
    def is_file(self) -> bool:
        return self.mode.startswith("100")

    def holds(self, data: bytes) -> bool:
        name = hashlib.sha1 if len(self.id) == _SHA1_DIGITS else hashlib.sha256
        return name(b"blob %d\0" % len(data) + data).hexdigest() == self.id


Tree = dict[str, Blob]
Changes = Mapping[str, Blob | None]


def difference(old: Tree, new: Tree) -> dict[str, Blob | None]:
    return {path: new.get(path) for path in old | new if old.get(path) != new.get(path)}


def require_git() -> None:
    """An older git fails halfway, and in words that blame the remote."""
    said = Git(os.sep).run("version")
    found = re.search(r"(\d+)\.(\d+)", said)
    if found and (int(found[1]), int(found[2])) < _LEAST_VERSION:
        least = ".".join(map(str, _LEAST_VERSION))
        raise AcquisError(
            f"sharing a brain needs git {least} or later, and this is {said}. Install a newer one."
        )


class Git:
    """One repository. A commit is its id, and the empty string where there is none yet."""

    def __init__(self, folder: str) -> None:
        self.folder = folder

    def run(
        self, *arguments: str, feed: str = "", may_ask: bool = False, env: Mapping[str, str] = {}
    ) -> str:
        """What git prints. Only with `may_ask`, and on a terminal, can it ask for a password."""
        attended = may_ask and sys.stdin is not None and sys.stdin.isatty()
        environment = {name: value for name, value in os.environ.items() if name not in _INHERITED}
        try:
            process = subprocess.Popen(
                ["git", "-C", self.folder, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=environment | ({} if attended else _UNATTENDED) | {**env},
                # No terminal to prompt on; and if we are killed, git lives to remove its locks.
                start_new_session=not attended,
            )
        except FileNotFoundError:
            raise AcquisError("sharing a brain needs git, which is not installed.") from None
        try:
            out, err = process.communicate(os.fsencode(feed), None if attended else _SECONDS)
        except subprocess.TimeoutExpired:
            process.terminate()
            raise GitFailed(f"git {arguments[0]} had no answer in {_SECONDS} seconds.") from None
        if process.returncode:
            lines = err.decode(errors="replace").splitlines()
            said = " ".join(line.strip() for line in lines if line and not line.startswith("hint:"))
            raise GitFailed(f"git {arguments[0]} failed: {redact(said)[0].rstrip('.')}.")
        return os.fsdecode(out).removesuffix("\n")

    def ask(self, *arguments: str) -> str:
        """What git prints; empty if its answer is no."""
        try:
            return self.run(*arguments)
        except GitFailed:
            return ""

    def listed(self, command: str, *arguments: str, feed: str = "") -> list[str]:
        return [item for item in self.run(command, "-z", *arguments, feed=feed).split("\0") if item]

    def resolve(self, name: str) -> str:
        return self.ask("rev-parse", "--quiet", "--verify", f"{name}^{{commit}}")

    @cached_property
    def exclude_file(self) -> Path:
        """The ignore file that is never shared."""
        return Path(self.folder, self.run("rev-parse", "--git-path", "info/exclude"))

    def merge_base(self, one: str, other: str) -> str:
        if one == other or not (one and other):
            return one and other
        return self.ask("merge-base", one, other)

    def tree(self, commit: str) -> Tree:
        items = (
            (item.split("\t", 1) for item in self.listed("ls-tree", "-r", commit)) if commit else ()
        )
        return {path: Blob(*about.split()[::2]) for about, path in items}

    def read(self, tree: Tree) -> dict[str, bytes]:
        """These files as a checkout would write them, with its line ends and filters."""
        if not tree:
            return {}
        with self._index("", tree) as index:
            folder = Path(index).with_name("files")
            self.run(
                "checkout-index", "--all", f"--prefix={folder}/", env={"GIT_INDEX_FILE": index}
            )
            return {path: (folder / path).read_bytes() for path in tree}

    def store(self, paths: list[str]) -> list[str]:
        """Put working files in the repository, and return their ids."""
        feed = "".join(f"{path}\n" for path in paths)
        return self.run("hash-object", "-w", "--stdin-paths", feed=feed).split() if paths else []

    def write_tree(self, start: str, changes: Changes) -> str:
        with self._index(start, changes) as index:
            return self.run("write-tree", env={"GIT_INDEX_FILE": index})

    def commit(self, tree: str, parents: Iterable[str], message: str) -> str:
        options = [word for parent in parents if parent for word in ("-p", parent)]
        if not self._signs:
            return self.run("commit-tree", *options, tree, feed=message, env=self._identity)
        try:
            return self.run(
                "commit-tree", "-S", *options, tree, feed=message, may_ask=True, env=self._identity
            )
        except GitFailed as error:
            raise AcquisError(
                "commit.gpgSign is set, and git could not sign a commit. Unlock your key in its "
                f"agent, or run `git config commit.gpgSign false` in {self.folder}; then sync "
                f"again. Nothing is lost. {error}"
            ) from None

    def stage(self, changes: Changes, env: Mapping[str, str] = {}) -> None:
        if changes:
            removals_first = sorted(changes.items(), key=lambda change: change[1] is not None)
            feed = "".join(
                f"{' '.join(it or self._nothing)}\t{path}\0" for path, it in removals_first
            )
            self.run("update-index", "-z", "--index-info", feed=feed, env=env)

    @contextmanager
    def _index(self, start: str, changes: Changes) -> Iterator[str]:
        with TemporaryDirectory(prefix="acquis-") as folder:
            index = os.path.join(folder, "index")
            if start:
                self.run("read-tree", start, env={"GIT_INDEX_FILE": index})
            self.stage(changes, env={"GIT_INDEX_FILE": index})
            yield index

    @cached_property
    def _nothing(self) -> Blob:
        return Blob("0", "0" * len(self.run("hash-object", "--stdin")))

    @cached_property
    def _signs(self) -> bool:
        """Git's plumbing does not read this setting by itself."""
        return self.run("config", "--type=bool", "--default=false", "commit.gpgSign") == "true"

    @cached_property
    def _identity(self) -> dict[str, str]:
        """A stand-in identity, for a machine on which git has been given none."""
        return {
            f"GIT_{role}_{part}": value
            for role in ("AUTHOR", "COMMITTER")
            if not self.ask("var", f"GIT_{role}_IDENT")
            for part, value in (("NAME", "Acquis"), ("EMAIL", "acquis@localhost"))
        }
