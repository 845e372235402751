"""The commits of a sync: one line of them for this machine's branch, and one to publish.

In a repository that is only a brain they are the same commits. Beside other work they part: what is
published is a commit of the brain alone, on top of the remote, and the branch gets the same files.
"""

from contextlib import suppress

from acquis.exchange.sync import paths
from acquis.exchange.sync.checkout import Checkout
from acquis.exchange.sync.git import Blob, GitFailed, Tree, difference
from acquis.exchange.sync.message import describe
from acquis.exchange.sync.privacy import Privacy
from acquis.exchange.sync.remote import Remote

# On a commit that holds the brain's files of a remote commit which it cannot have as a parent.
_TRAILER = "Acquis-Merged"


class Branch:
    def __init__(self, checkout: Checkout) -> None:
        self.checkout, self.git = checkout, checkout.git
        self.remote = Remote(self.git)
        self.head = self.git.resolve("HEAD")
        self.notes: list[str] = []

    def base(self, theirs: str) -> str:
        """The latest commit of theirs whose memory this branch has."""
        base = self.git.merge_base(self.head, theirs)
        if base in (self.head, theirs) or not (self.head and theirs):
            return base
        trailers = f"--format=%(trailers:key={_TRAILER},valueonly)"
        for named in self.git.run("log", trailers, f"{theirs}..{self.head}", "--").split():
            if named.isalnum() and self.git.merge_base(named, theirs) == named:
                return base if self.git.merge_base(named, base) == named else named
        return base

    def record(self, tree: Tree, privacy: Privacy) -> None:
        """Commit this machine's changes, before anything is merged into them."""
        changed = tree != self.checkout.tree(self.head)
        self.move(self._on_top(self.head, tree) if changed else self.head, privacy)

    def conclude(self, tree: Tree, privacy: Privacy) -> str:
        """Commit the merged files, and return the commit that the remote should have."""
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
                trailers = "".join(
                    f"\n{_TRAILER}: {it}" for it in dict.fromkeys((published, theirs))
                )
                self.move(self._merge(tree, [head], trailers), privacy)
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

    def _unpublished(self, theirs: str) -> list[str]:
        """Each path that a commit of this branch touches which the remote does not have."""
        options = (
            "--format=",
            "--name-only",
            "--no-renames",
            "--no-show-signature",
            "--root",
            "-c",
        )
        commits = f"{theirs}..{self.head}" if theirs else self.head
        return self.git.listed("log", *options, commits, "--")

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
