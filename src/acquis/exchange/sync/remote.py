"""The other end: which branch of which remote, and the only two calls that use the network."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from acquis.errors import AcquisError, InvalidInput
from acquis.exchange.sync.git import Git, GitFailed

_HEADS = "refs/heads/"


class NoRemote(AcquisError):
    """There is nowhere to sync with yet."""

    def __init__(self, lack: str) -> None:
        super().__init__(
            f"{lack} To share it, create an empty private repository and run "
            "`acquis sync --remote URL`. Whoever can read that repository can read the whole brain."
        )


class OutOfReach(AcquisError):
    """The remote did not answer, or was too busy. That often passes by itself."""


class Tip(NamedTuple):
    commit: str
    was_pushed_here: bool


def address(url: str) -> str:
    """An address as git should be given it: never an option, and a path from anywhere."""
    if not url.strip() or url.lstrip().startswith("-") or not url.isprintable():
        raise InvalidInput(f"{url!r} is not the address of a git repository.")
    path = os.path.expanduser(url)
    return os.path.abspath(path) if os.path.exists(path) else url


def branches(git: Git, remote: str) -> list[str]:
    """A remote's branches, the default one first."""
    listed = git.run("ls-remote", "--symref", "--", remote, "HEAD", f"{_HEADS}*", may_ask=True)
    names = re.findall(rf"(?m)^\w+\t{_HEADS}(.+)", listed)
    preferred = [*re.findall(rf"(?m)^ref: {_HEADS}(.+)\tHEAD", listed), "main", "master"]
    return [*dict.fromkeys([*(name for name in preferred if name in names), *names])]


class Remote:
    """The branch that the current one follows, or should."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self.local = git.ask("symbolic-ref", "--quiet", "HEAD").removeprefix(_HEADS)
        names = git.run("remote").split()
        followed = git.ask("config", f"branch.{self.local}.remote")
        self._is_set = followed in names
        self.name = (
            followed if self._is_set else "origin" if "origin" in names else min(names, default="")
        )
        upstream = git.ask("config", f"branch.{self.local}.merge") if self._is_set else ""
        self.branch = upstream.removeprefix(_HEADS) or self.local
        self.tip = git.resolve(self._tracking) if self.name and self.branch else ""

    def __str__(self) -> str:
        return f"{self.name}/{self.branch}"

    @property
    def _tracking(self) -> str:
        return f"refs/remotes/{self}"

    def fetch(self) -> None:
        if self._is_set:
            try:
                return self._fetch()
            except GitFailed:
                if self.branch in (known := branches(self._git, self.name)):
                    raise
        else:
            known = branches(self._git, self.name)
        if known:
            self._choose(known)
        else:
            self.tip = ""
        if self.local:
            self._git.run("config", f"branch.{self.local}.remote", self.name)
            self._git.run("config", f"branch.{self.local}.merge", _HEADS + self.branch)
            self._is_set = True
        return None

    def past(self) -> list[Tip]:
        """Where the branch has been seen before, by any fetch or push of this clone; latest first."""
        log = self._git.ask(
            "log", "-g", "--no-show-signature", "--format=%H %gs", self._tracking, "--"
        )
        tips = [Tip(line.split()[0], line.endswith("by push")) for line in log.splitlines()]
        # The log does not list where the branch stood when it was cloned, but a date finds that.
        first = self._git.resolve(f"{self._tracking}@{{1971-01-01}}")
        return [*tips, Tip(first, was_pushed_here=False)] if first else tips

    def push(self, commit: str) -> bool:
        """Publish a commit. False if another machine pushed first, and its work is now fetched."""
        options = ("--quiet", "--no-follow-tags", "--recurse-submodules=no")
        try:
            target = f"{commit}:{_HEADS}{self.branch}"
            self._git.run("push", *options, "--", self.name, target, may_ask=True)
        except GitFailed:
            seen = self.tip
            self.fetch()
            if self.tip == seen:
                raise
            return False
        self.tip = commit
        return True

    def _choose(self, known: list[str]) -> None:
        """Two machines may call their first branch differently. A branch of work is another matter."""
        is_elsewhere = self.branch not in known
        self.branch = known[0] if is_elsewhere else self.branch
        self._fetch()
        if not (is_elsewhere and self.local):
            return
        if not (head := self._git.resolve("HEAD")):
            self.local = self.branch
            self._git.run("symbolic-ref", "HEAD", _HEADS + self.local)
        elif self._git.merge_base(head, self.tip):
            raise AcquisError(
                f"the branch {self.local} is not on {self.name}, and sync does not publish a branch. "
                f"Switch to {self.branch}, or run `git push -u {self.name} {self.local}` first."
            )

    def _fetch(self) -> None:
        options = ("--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head")
        wanted = f"+{_HEADS}{self.branch}:{self._tracking}"
        self._keep_log()
        self._git.run("fetch", *options, "--", self.name, wanted, may_ask=True)
        self.tip = self._git.resolve(self._tracking)

    def _keep_log(self) -> None:
        """`past` needs git's log of the branch, which a setting can turn off until one exists."""
        if self.tip and self._git.ask("config", "--type=bool", "core.logAllRefUpdates") == "false":
            log = self._git.run("rev-parse", "--git-path", f"logs/{self._tracking}")
            Path(self._git.folder, log).parent.mkdir(parents=True, exist_ok=True)
            Path(self._git.folder, log).touch()
