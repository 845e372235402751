"""A repository as a sync sees it: which of its paths are the brain's, and what they hold."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property

from acquis.errors import BrokenFile
from acquis.exchange.sync import paths
from acquis.exchange.sync.git import FILE, Blob, Git, GitFailed, Tree, difference
from acquis.exchange.sync.merge.sides import Sides
from acquis.flows.init import template
from acquis.layout import MEMORY, TOOLKIT, Layout
from acquis.store.repository import checkout_root

_IGNORE = ".gitignore"


class Checkout:
    """The brain's repository, or its toolkit's. Paths are the brain's unless said to be git's."""

    def __init__(self, layout: Layout, top: str, *, is_toolkit: bool = False) -> None:
        self.layout, self.git, self.is_toolkit = layout, Git(top), is_toolkit
        self._root = os.path.realpath(layout.root)
        below = "." if is_toolkit else os.path.relpath(self._root, top)
        self.prefix = "" if below == "." else below.replace(os.sep, "/") + "/"
        self._pathspec = f":(literal){self.prefix}" if self.prefix else "."
        self._mount = f"{TOOLKIT}/" if is_toolkit else ""
        self._contents: dict[tuple[str, str], bytes] = {}
        self._trees: dict[str, tuple[Tree, Tree]] = {}

    @classmethod
    def of_brain(cls, layout: Layout) -> "Checkout | None":
        """The repository around a brain, unless it ignores the brain."""
        if not (top := checkout_root(layout.root)):
            return None
        checkout = cls(layout, top)
        ignored = checkout.prefix and checkout.git.ask(
            "check-ignore", f"./{checkout.prefix}{MEMORY}/"
        )
        return None if ignored else checkout

    @classmethod
    def of_toolkit(cls, layout: Layout) -> "Checkout | None":
        top = os.path.join(os.path.realpath(layout.root), TOOLKIT)
        return cls(layout, top, is_toolkit=True) if checkout_root(top) == top else None

    def for_git(self, path: str) -> str:
        return self.prefix + path.removeprefix(self._mount)

    def own(self, git_path: str) -> str:
        """The brain's path for one of git's; empty if that is other work."""
        if not git_path.startswith(self.prefix):
            return ""
        path = self._mount + git_path.removeprefix(self.prefix)
        return path if paths.is_own(path) or (path == _IGNORE and self._owns_ignore_file) else ""

    def tree(self, commit: str) -> Tree:
        """The brain's files in a commit."""
        return self._split(commit)[0]

    def others(self, commit: str) -> Tree:
        """Everything else in a commit, by git's paths."""
        return self._split(commit)[1]

    def can_touch(self, path: str, *trees: Tree) -> bool:
        """Whether a path is a plain file here and in these trees, with no link on the way to it."""
        absolute = os.path.normpath(os.path.join(self._root, path))
        return (
            paths.is_fit(path)
            and not paths.is_local(path)
            and all(tree[path].is_file for tree in trees if path in tree)
            and path != TOOLKIT
            and not (self._lends_toolkit and path.startswith(f"{TOOLKIT}/"))
            and os.path.realpath(absolute) == absolute
        )

    def read(self, tree: Tree) -> dict[str, bytes]:
        """These files' content. Most are the working files themselves, which spares asking git."""
        found = {p: data for p, blob in tree.items() if (data := self._known(p, blob)) is not None}
        rest = self.git.read({self.for_git(p): blob for p, blob in tree.items() if p not in found})
        found |= {path: rest[self.for_git(path)] for path in tree.keys() - found.keys()}
        self._contents |= {(path, tree[path].id): data for path, data in found.items()}
        return found

    def on_disk(self, *trees: Tree) -> list[str]:
        """The brain's working files: those that these trees have, and those not ignored."""
        listed = self.git.listed("ls-files", "-co", "--exclude-standard", "--", self._pathspec)
        known = {*filter(None, map(self.own, listed)), *(path for tree in trees for path in tree)}
        return [
            path
            for path in sorted(known)
            if self.can_touch(path, *trees) and os.path.isfile(self.layout.absolute(path))
        ]

    def ignored(self) -> list[str]:
        """Files of memory that git ignores, and that a sync therefore leaves out."""
        listed = self.git.listed("ls-files", "-oi", "--exclude-standard", "--", self._pathspec)
        own = filter(None, map(self.own, listed))
        return [p for p in own if paths.kind_of(p) < paths.Kind.GIT and self.can_touch(p)]

    def unmerged(self) -> dict[str, Sides[Blob | None]]:
        """The brain's files that git could not merge. `mine` is the checked-out commit's version."""
        stages: dict[str, dict[str, Blob]] = {}
        for item in self.git.listed("ls-files", "--unmerged"):
            about, git_path = item.split("\t", 1)
            mode, blob, stage = about.split()
            if path := self.own(git_path):
                stages.setdefault(path, {})[stage] = Blob(mode, blob)
        return {path: Sides(*map(found.get, "123")) for path, found in stages.items()}

    def containing(self, pattern: str) -> list[str]:
        """The brain's tracked files in which a line matches."""
        found = self.git.ask("grep", "-z", "-l", "--no-color", "-E", pattern, "--", self._pathspec)
        return [path for path in map(self.own, found.split("\0")) if path and self.can_touch(path)]

    def stored(self, working: list[str], like: Tree) -> Tree:
        """The working files as a tree. `like` is one that probably has most of them."""
        tree = {p: like[p] for p in working if p in like and self._if_same(p, like[p]) is not None}
        changed = [path for path in working if path not in tree]
        ids = self.git.store([self.for_git(path) for path in changed])
        modes = (like[path].mode if path in like else FILE for path in changed)
        return tree | dict(zip(changed, map(Blob, modes, ids), strict=True))

    def write_tree(
        self, start: str, tree: Tree, others: Iterable[tuple[str, Blob | None]] = ()
    ) -> str:
        """The tree of a commit with the brain's files replaced."""
        changes = {self.for_git(p): blob for p, blob in difference(self.tree(start), tree).items()}
        return self.git.write_tree(start, changes | dict(others))

    def stage(self, tree: Tree, is_private: Callable[[str], bool]) -> None:
        """Make the user's index agree on the brain's files. Nothing else in it changes."""
        staged, hidden = {}, set()
        for item in self.git.listed("ls-files", "--stage", "-t", "--", self._pathspec):
            about, git_path = item.split("\t", 1)
            tag, mode, blob, stage = about.split()
            if path := self.own(git_path):
                staged[path] = Blob(mode, blob if stage == "0" else "")
                hidden |= {path} if tag == "S" else set()
        changes = difference(staged, tree)
        self.git.stage({self.for_git(path): blob for path, blob in changes.items()})
        # Ignoring does not hide a file that was committed before its project became private.
        hidden, private = hidden - changes.keys(), set(filter(is_private, tree))
        for flag, chosen in (("--skip", private - hidden), ("--no-skip", hidden - private)):
            if feed := "".join(f"{self.for_git(path)}\0" for path in chosen):
                self.git.run("update-index", f"{flag}-worktree", "-z", "--stdin", feed=feed)
        if changes:
            with suppress(GitFailed):  # it only spares the next `git status` some reading
                self.git.run("update-index", "-q", "--refresh")

    def _known(self, path: str, blob: Blob) -> bytes | None:
        return self._contents.get((path, blob.id)) or self._if_same(path, blob)

    def _if_same(self, path: str, blob: Blob) -> bytes | None:
        with suppress(BrokenFile):
            if (data := self.layout.read(path)) is not None and blob.holds(data):
                return data
        return None

    def _split(self, commit: str) -> tuple[Tree, Tree]:
        if commit not in self._trees:
            own, others = self._trees[commit] = {}, {}
            for git_path, blob in self.git.tree(commit).items():
                path = self.own(git_path)
                (own if path else others)[path or git_path] = blob
        return self._trees[commit]

    @cached_property
    def _lends_toolkit(self) -> bool:
        return not self.is_toolkit and Checkout.of_toolkit(self.layout) is not None

    @cached_property
    def _owns_ignore_file(self) -> bool:
        """At the top of a repository it is the brain's only as `init` wrote it."""
        with suppress(BrokenFile):
            own, first = self.layout.read(_IGNORE) or b"", template(_IGNORE)
            return bool(self.prefix) or own.split() == first.split()
        return False
