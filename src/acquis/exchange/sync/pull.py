"""Finishing a plain `git pull` that stopped on the brain's files."""

import os
from dataclasses import replace

from acquis.errors import AcquisError
from acquis.exchange.sync.branch import Branch
from acquis.exchange.sync.checkout import Checkout
from acquis.exchange.sync.git import Changes, Tree
from acquis.exchange.sync.leftovers import has_markers, keep_marked, merge_leftovers
from acquis.exchange.sync.merge.sides import Keep, Sides
from acquis.exchange.sync.privacy import Privacy
from acquis.exchange.sync.shared_rules import promote_by_shared_rules
from acquis.exchange.sync.working import Arrival, Conflicted, plan_merge, snapshot, write_merge
from acquis.flows.workspace import Workspace
from acquis.flows.writing import commit_plan, writing
from acquis.model import Edit
from acquis.results import Receipt
from acquis.store.commit import commit

# What git leaves in its folder while an operation is under way.
_OPERATIONS = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


def finish_pull(work: Workspace, branch: Branch, keep: Keep | None) -> Receipt:
    """Merge by meaning what git could not. Only a merge of nothing but memory is also committed."""
    git, checkout = branch.git, branch.checkout
    folder = git.run("rev-parse", "--absolute-git-dir")
    under_way = (it for mark, it in _OPERATIONS.items() if os.path.exists(f"{folder}/{mark}"))
    if not (operation := next(under_way, "")):
        return merge_leftovers(work, branch, keep)
    go_on = f"Finish it with `git {operation} --continue`, then sync again."
    replayed = git.resolve("REBASE_HEAD") if operation == "rebase" else ""
    other, unmerged = replayed or git.resolve("MERGE_HEAD"), checkout.unmerged()
    if not (other and unmerged):
        raise AcquisError(f"a git {operation} is under way in {git.folder}. {go_on}")
    base = git.resolve(f"{replayed}^") if replayed else branch.base(other)

    with writing(work):
        notes = _unmark(checkout, {path: it.mine for path, it in unmerged.items()})
        # In a rebase the working files are the remote's, and the other side is the user's.
        opposite: dict[Keep | None, Keep] = {"mine": "theirs", "theirs": "mine"}
        keep = opposite.get(keep) if replayed else keep
        merged = plan_merge(work, [Arrival.between(checkout, base, other)], keep)
        if merged.conflicts and not keep:
            swapped = [replace(it, mine=it.theirs, theirs=it.mine) for it in merged.conflicts]
            raise Conflicted(swapped if replayed else merged.conflicts)
        write_merge(work.layout, merged)
        receipt = commit_plan(work, promote_by_shared_rules)
        commits = Sides(base, branch.head, branch.head if replayed else other)
        tree = snapshot(work, checkout, commits).tree
        checkout.stage(tree, Privacy(work).covers)
        staged = git.listed("diff-index", "--cached", "--name-only", branch.head, "--")
        # Only git's own end of the merge gives back the changes that `--autostash` put aside.
        if replayed or git.resolve("MERGE_AUTOSTASH") or not all(map(checkout.own, staged)):
            raise AcquisError(
                f"the brain's files are merged and staged for your {operation}. {go_on}"
            )
        message = f"Merge {branch.remote}\n"
        merge = git.commit(checkout.write_tree(branch.head, tree), [branch.head, other], message)
        branch.move(merge, Privacy(work))
        git.run("merge", "--quit")
    return Receipt(events=receipt.events, notes=("Finished your `git pull`.", *notes))


def _unmark(checkout: Checkout, unmerged: Changes) -> list[str]:
    """Put back this branch's version of each file that git has left conflict markers in."""
    layout, marked = checkout.layout, {}
    ours: Tree = {}
    for path, blob in unmerged.items():
        if blob and checkout.can_touch(path, {path: blob}):
            data = layout.read(path) or b""
            if has_markers(data):
                ours[path], marked[path] = blob, data
    notes = keep_marked(layout, marked)
    commit(layout, [Edit("person", p, marked[p], data) for p, data in checkout.read(ours).items()])
    return notes
