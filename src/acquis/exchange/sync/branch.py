"""The commits of a sync: one line of them for this machine's branch, and one to publish.

In a repository that is only a brain they are the same commits. Beside other work they part: what is
published is a commit of the brain alone, on top of the remote, and the branch gets the same files.
"""

from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from acquis.exchange.sync import paths
from acquis.exchange.sync.checkout import Checkout
from acquis.exchange.sync.git import Blob, GitFailed, Tree, difference
from acquis.exchange.sync.message import describe
from acquis.exchange.sync.privacy import Privacy
from acquis.exchange.sync.remote import Remote

# On a commit that holds the brain's files of a remote commit which it cannot have as a parent.
_TRAILER = "Acquis-Merged"
_MERGED = f"%(trailers:key={_TRAILER},valueonly)"


class Rewrite(NamedTuple):
    """This branch holds commits that a forced push has taken off the remote."""

    base: str  # the latest of the remote's commits, dropped or not, whose memory this branch has
    dropped: list[str]  # latest first
    is_merged: bool  # the files have followed already, though the branch could not


class Branch:
    def __init__(self, checkout: Checkout) -> None:
        self.checkout, self.git = checkout, checkout.git
        self.remote = Remote(self.git)
        self.head = self.git.resolve("HEAD")
        self.notes: list[str] = []
        self.rewrite: Rewrite | None = None

    def look(self) -> str:
        """See where the branch and its remote stand now, and return what to merge them from."""
        self.head = self.git.resolve("HEAD")
        self.rewrite = self._rewrite()
        return self.rewrite.base if self.rewrite else self.base(self.remote.tip)

    def base(self, theirs: str) -> str:
        """The latest commit of theirs whose memory this branch has."""
        base = self.git.merge_base(self.head, theirs)
        if base in (self.head, theirs) or not (self.head and theirs):
            return base
        for named in self._log(_MERGED, theirs):
            if named.isalnum() and self.git.merge_base(named, theirs) == named:
                return base if self.git.merge_base(named, base) == named else named
        return base

    def record(self, tree: Tree, privacy: Privacy) -> None:
        """Commit this machine's changes, before anything is merged into them."""
        changed = tree != self.checkout.tree(self.head)
        self.move(self._on_top(self.head, tree) if changed else self.head, privacy)

    def conclude(self, tree: Tree, privacy: Privacy) -> str:
        """Commit the merged files, and return the commit that the remote should have."""
        if self.rewrite:
            return self._start_over(tree, self.rewrite, privacy)
        checkout, head, theirs = self.checkout, self.head, self.remote.tip
        fork = self.git.merge_base(head, theirs)
        unpublished = self._unpublished(theirs) if fork != head else []
        other_work = not all(map(checkout.own, unpublished))
        traces = any(
            paths.is_local(path) or privacy.covers(path) or path in privacy.entries
            for path in filter(None, map(checkout.own, unpublished))
        )
        incoming = self._incoming(fork, theirs)
        if incoming and (other_work or not self._follow(incoming)):
            self.notes.append(f"{self.remote} has changes outside the brain: `git pull` gets them.")
            published = self._alone(tree)
            if tree != checkout.tree(head) or tree != checkout.tree(self.base(theirs)):
                self._note_merged(tree, published, privacy)
        elif other_work:
            self.notes.append(
                "Your commits outside the brain were not pushed: `git push` sends them."
            )
            published = self._alone(tree)
            if published != fork or tree != checkout.tree(head):
                self.move(self._merge(tree, [head, published]), privacy)
        elif traces or fork == head:  # commits made before a project became private are left behind
            self.move(published := self._alone(tree), privacy)
        elif fork == theirs:
            self.record(tree, privacy)
            published = self.head
        else:
            message = f"Merge {self.remote}\n\n{self._news(tree)}"
            merged = checkout.write_tree(head, tree, incoming.items())
            self.move(published := self.git.commit(merged, [head, theirs], message), privacy)
        if traces and self.head != published:
            self.notes.append(
                "Commits that you have not pushed hold private files. Do not push them."
            )
        return published

    def move(self, commit: str, privacy: Privacy) -> None:
        self.checkout.stage(self.checkout.tree(commit), privacy.covers)
        if commit != self.head:
            self.git.run("update-ref", "-m", "acquis sync", "HEAD", commit, self.head)
            self.head = commit

    def _rewrite(self) -> Rewrite | None:
        git, theirs = self.git, self.remote.tip
        if not (self.head and theirs) or self.head == theirs:
            return None
        feed = "".join(f"{tip.commit}\n" for tip in self.remote.past()) + f"^{theirs}\n"
        dropped = git.run("rev-list", "--topo-order", "--stdin", feed=feed).split()
        held = self._log(f"%H {_MERGED}", theirs) if dropped else []
        if not (both := set(dropped).intersection(held)):
            return None
        later = set(takewhile(lambda commit: commit not in both, held))
        for named in self._log(_MERGED, theirs):
            if named in later and named.isalnum() and git.merge_base(named, theirs) == named:
                return Rewrite(named, dropped, is_merged=True)
        return Rewrite(next(it for it in dropped if it in both), dropped, is_merged=False)

    def _start_over(self, tree: Tree, rewrite: Rewrite, privacy: Privacy) -> str:
        """Go on from the remote's new history. No commit made on top of the old one is published."""
        checkout, theirs = self.checkout, self.remote.tip
        published = self._alone(tree)
        other_work = not all(map(checkout.own, self._unpublished(theirs, *rewrite.dropped)))
        incoming = difference(checkout.others(self.head), checkout.others(theirs))
        said = f"The history of {self.remote} was rewritten, and what it dropped is not sent again."
        if not other_work and (not incoming or self._follow(incoming)):
            self.notes.append(
                f"{said} Git keeps the old one here for a while, as {self.head[:12]}."
            )
            self.move(published, privacy)
            return published
        self.notes.append(
            f"{said} Your branch still holds it, beside other work: do not push the branch, but "
            f"move that work onto {self.remote}, as `git cherry-pick` does."
        )
        if not rewrite.is_merged or not tree == checkout.tree(self.head) == checkout.tree(
            rewrite.base
        ):
            self._note_merged(tree, published, privacy)
        return published

    def _note_merged(self, tree: Tree, published: str, privacy: Privacy) -> None:
        """Commit the merged files on this branch alone, and name the commits that they include."""
        merged = dict.fromkeys((published, self.remote.tip))
        trailers = "".join(f"\n{_TRAILER}: {commit}" for commit in merged)
        self.move(self._merge(tree, [self.head], trailers), privacy)

    def _log(self, form: str, theirs: str) -> list[str]:
        """These words about each commit of this branch that theirs lacks, latest first."""
        options = (f"--format={form}", "--topo-order", "--no-show-signature")
        return self.git.run("log", *options, f"{theirs}..{self.head}", "--").split()

    def _alone(self, tree: Tree) -> str:
        """The remote's commit with the brain's files, and nothing else of this machine's."""
        theirs = self.remote.tip
        return theirs if tree == self.checkout.tree(theirs) else self._on_top(theirs, tree)

    def _on_top(self, parent: str, tree: Tree) -> str:
        message = describe(self.checkout, self.checkout.tree(parent), tree)
        return self.git.commit(self.checkout.write_tree(parent, tree), [parent], message)

    def _merge(self, tree: Tree, parents: list[str], trailers: str = "") -> str:
        message = f"Merge the memory of {self.remote}\n{trailers}\n"
        return self.git.commit(self.checkout.write_tree(self.head, tree), parents, message)

    def _news(self, tree: Tree) -> str:
        theirs = self.checkout.tree(self.remote.tip)
        return describe(self.checkout, theirs, tree) if tree != theirs else ""

    def _unpublished(self, *published: str) -> list[str]:
        """Each path that a commit of this branch touches, short of these commits."""
        options = (
            "--format=",
            "--name-only",
            "--no-renames",
            "--no-show-signature",
            "--root",
            "-c",
        )
        feed = "".join(f"^{commit}\n" for commit in published if commit)
        return self.git.listed("log", *options, "--stdin", self.head, "--", feed=feed)

    def _incoming(self, fork: str, theirs: str) -> dict[str, Blob | None]:
        """The remote's changes outside the brain that this branch does not have."""
        if fork == theirs:
            return {}
        others, mine = self.checkout.others, self.checkout.others(self.head)
        changes = difference(others(fork), others(theirs))
        return {path: blob for path, blob in changes.items() if blob != mine.get(path)}

    def _follow(self, incoming: dict[str, Blob | None]) -> bool:
        """Take the other files of a brain's own repository, such as a README, if it is at rest."""
        git, checkout = self.git, self.checkout
        if checkout.prefix or any(blob and not blob.is_file for blob in incoming.values()):
            return False
        dirty = (item[3:] for item in git.listed("status", "--porcelain", "-uno", "--no-renames"))
        if not all(checkout.own(path) or path in incoming for path in dirty):
            return False
        ignored = git.listed("ls-files", "--others", "--ignored", "--exclude-standard")
        if incoming.keys() & ignored:  # git would overwrite these without a word
            return False
        with suppress(GitFailed):  # it refuses to overwrite any other change
            old, new = (git.write_tree(self.head, changes) for changes in ({}, incoming))
            git.ask("update-index", "-q", "--refresh")
            git.run("read-tree", "-m", "-u", old, new)
            return True
        return False
