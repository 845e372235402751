"""After a forced push: the files follow the remote, and keep what this machine has added since."""

from itertools import pairwise

from acquis.errors import AcquisError
from acquis.exchange.sync.answers import Answers
from acquis.exchange.sync.branch import Branch, Rewrite
from acquis.exchange.sync.git import Tree
from acquis.exchange.sync.losses import Losses, listed
from acquis.exchange.sync.lost import lost_between
from acquis.exchange.sync.merge.sides import Keep
from acquis.exchange.sync.purged import repeating
from acquis.exchange.sync.working import Arrival
from acquis.flows.workspace import Workspace


def arrival(
    work: Workspace, branch: Branch, base: str, keep: Keep | None, answers: Answers
) -> Arrival:
    """What to merge from a remote. If its new history may be an accident, a person decides.

    `--keep mine` may have been meant for a conflict, so it counts only after the question.
    """
    checkout, rewrite, theirs = branch.checkout, branch.rewrite, branch.remote.tip
    if not rewrite or rewrite.is_merged:
        return Arrival.between(checkout, base, theirs)
    if keep == "mine" and ("asked", base) in answers and ("theirs", base) not in answers:
        answers.add([("mine", base)])
    elif keep == "theirs":
        answers.add([("theirs", base)])
    if ("mine", base) in answers:
        return Arrival.between(checkout, branch.base(theirs), theirs)
    if ("theirs", base) not in answers and (doubtful := _doubtful(work, branch, rewrite)):
        answers.add([("asked", base)])
        raise AcquisError(
            f"the history of {branch.remote} was rewritten, and lacks memory that this machine had "
            f"shared: {listed(doubtful)}. Nothing was sent. `acquis sync --keep theirs` drops it "
            "here too, and keeps what was never sent. `acquis sync --keep mine` sends everything "
            "again, even what was removed on purpose."
        )
    return Arrival.between(checkout, base, theirs)._replace(is_rewritten=True)


def hold_back_purged(
    work: Workspace, branch: Branch, tree: Tree, keep: Keep | None, answers: Answers
) -> None:
    """New work may carry a purged text: a vote for that lesson does, and so does its graduation."""
    checkout, rewrite = branch.checkout, branch.rewrite
    if not rewrite or rewrite.is_merged or ("mine", rewrite.base) in answers:
        return
    if keep == "mine" and ("repeated", rewrite.base) in answers:
        return

    def read(files: Tree, but: Tree) -> dict[str, bytes]:
        changed = {path: blob for path, blob in files.items() if blob != but.get(path)}
        return checkout.read({p: it for p, it in changed.items() if checkout.can_touch(p, files)})

    old, theirs = checkout.tree(rewrite.base), checkout.tree(branch.remote.tip)
    if found := repeating(read(old, theirs), read(theirs, {}), read(tree, theirs), work.settings):
        answers.add([("repeated", rewrite.base)])
        raise AcquisError(
            f"the history of {branch.remote} was rewritten, and text that it dropped is still in "
            f"{', '.join(found)}. Nothing was sent. Take the text out and sync again, or run "
            "`acquis sync --keep mine` if it may be shared."
        )


def _doubtful(work: Workspace, branch: Branch, rewrite: Rewrite) -> Losses:
    """What went that this machine had pushed itself; or all that went, if the histories share nothing.

    Whoever forced the push may never have seen the first. The second may be another brain.
    """
    checkout, theirs = branch.checkout, branch.remote.tip
    losses = lost_between(work, checkout, rewrite.base, theirs)
    losses = {loss: path for loss, path in losses.items() if loss.noun != "file"}
    if not losses or not branch.git.merge_base(rewrite.base, theirs):
        return losses
    pushed: Losses = {}
    tips = branch.remote.past()
    for tip, before in pairwise(tips):
        if tip.was_pushed_here and tip.commit in rewrite.dropped:
            pushed |= lost_between(work, checkout, tip.commit, before.commit)
    return {loss: path for loss, path in losses.items() if loss in pushed}
