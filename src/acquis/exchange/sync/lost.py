"""Memory that has gone from this machine is not taken from the others until a person says so."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Literal

from acquis.errors import AcquisError, BrokenFile
from acquis.exchange.sync import paths
from acquis.exchange.sync.answers import Answers
from acquis.exchange.sync.branch import Branch
from acquis.exchange.sync.checkout import Checkout
from acquis.exchange.sync.git import Git, Tree, difference
from acquis.exchange.sync.losses import Losses, find_losses, listed
from acquis.exchange.sync.privacy import Privacy
from acquis.exchange.sync.restoring import restore
from acquis.flows.workspace import Workspace
from acquis.layout import KPI, TRAIL, folder_path, ledger_path
from acquis.store.projects import former_names

Lost = Literal["restore", "delete"]
_CHECKED_STASH = "acquis.checkedStash"  # in the repository's own configuration


def hold_back_losses(
    work: Workspace, bases: Mapping[Branch, str], lost: Lost | None, answers: Answers
) -> list[str]:
    """Stop if memory has gone, unless `lost` says what to do. Returns notes on what was done."""
    found: Losses = {}
    stashes = {branch: _autostash(branch.git) for branch in bases}
    for branch, base in bases.items():
        # The last commit may hold what was never pushed, or may itself be the one that lost it.
        for commit in filter(None, dict.fromkeys((branch.head, base, stashes[branch]))):
            losses = _gone_since(work, branch, commit, base)
            if losses and commit == stashes[branch]:
                stashed = lost_between(work, branch.checkout, commit, f"{commit}^")
                losses = {loss: path for loss, path in losses.items() if loss in stashed}
            if lost == "restore":
                restore(work, branch.checkout, branch.checkout.tree(commit), losses)
            found |= losses
    if lost == "delete":
        answers.add(found)
    if not lost and (unconfirmed := {it: path for it, path in found.items() if it not in answers}):
        message = (
            f"memory has gone from this machine, so nothing was sent: {listed(unconfirmed)}. "
            "Run `acquis sync --lost restore` to bring it back, or `acquis sync --lost delete` to "
            "delete it on every machine."
        )
        if any(_is_sparse(branch.checkout) for branch in bases):
            message += " This is a sparse checkout: `git sparse-checkout disable` ends that."
        raise AcquisError(message)
    for branch, stash in stashes.items():
        if stash:
            branch.git.run("config", _CHECKED_STASH, stash)
    done = "Restored" if lost == "restore" else "Deleted"
    return [f"{done}: {listed(found)}."] if lost and found else []


def lost_between(work: Workspace, checkout: Checkout, old: str, new: str) -> Losses:
    """What one commit has and another lacks."""
    trees = checkout.tree(old), checkout.tree(new)
    changed = set(map(paths.unit_of, difference(*trees)))
    before, after = (checkout.read(_within(checkout, tree, changed)) for tree in trees)
    return find_losses(before, after, work.settings, every_file=True)


def _gone_since(work: Workspace, branch: Branch, commit: str, base: str) -> Losses:
    checkout, privacy = branch.checkout, Privacy(work)
    tree = {path: blob for path, blob in checkout.tree(commit).items() if not privacy.covers(path)}
    tree = {path: blob for path, blob in tree.items() if checkout.can_touch(path, tree)}
    working = dict(_working(work, checkout, tree))
    unchanged = {path for path in tree if path in working and tree[path].holds(working[path])}
    changed = set(map(paths.unit_of, (tree.keys() | working.keys()) - unchanged))
    old = checkout.read(_within(checkout, tree, changed))
    new = {path: data for path, data in working.items() if paths.unit_of(path) in changed}
    losses = find_losses(old, new, work.settings, every_file=_is_sparse(checkout))
    # A sync that was stopped halfway may have taken in the remote's own deletions.
    theirs = branch.remote.tip
    deleted = lost_between(work, checkout, base, theirs) if losses and theirs else {}
    joined = _joined(work, {*losses.values()})
    return {it: path for it, path in losses.items() if it not in deleted and path not in joined}


def _joined(work: Workspace, gone: set[str]) -> set[str]:
    """The files of a project's former name whose heir is there. It may have had all they held."""
    renamed = former_names(work.layout, work.settings) if gone else {}
    found = set()
    for path in gone:
        if not (project := renamed.get(paths.project_of(path))):
            continue
        if paths.kind_of(path) is paths.Kind.INSTRUCTION:
            found.add(path)  # it has moved, or has become one with its twin
            continue
        if not (place := paths.place_of(path)):
            heir = ledger_path(project)
        elif folder := work.find_place(place.agent, project):
            heir = folder_path(folder, TRAIL if paths.kind_of(path) is paths.Kind.TRAIL else KPI)
        else:
            continue
        with suppress(BrokenFile):
            if work.layout.read(heir) and heir not in gone:
                found.add(path)
    return found


def _working(work: Workspace, checkout: Checkout, tree: Tree) -> Iterator[tuple[str, bytes]]:
    """The working files, with the private folders, which git does not list."""
    places = [] if checkout.is_toolkit else work.layout.all_places()
    private = (place for place in places if work.settings.is_private(place.project))
    unlisted = (folder_path(place, name) for place in private for name in (KPI, TRAIL))
    for path in {*checkout.on_disk(tree), *unlisted}:
        data: bytes | None = b"\xff\0"  # what cannot be read is broken, not gone
        with suppress(BrokenFile):
            data = work.layout.read(path)
        if data is not None:
            yield path, data


def _within(checkout: Checkout, tree: Tree, units: set[object]) -> Tree:
    return {
        path: blob
        for path, blob in tree.items()
        if paths.unit_of(path) in units and checkout.can_touch(path, tree)
    }


def _is_sparse(checkout: Checkout) -> bool:
    return checkout.git.ask("config", "--type=bool", "core.sparseCheckout") == "true"


def _autostash(git: Git) -> str:
    """A stash that a pull could not apply, if no sync has looked at it. It may hold new votes."""
    log = git.ask("log", "-g", "-1", "--no-show-signature", "--format=%H %gs", "refs/stash", "--")
    stash, _, subject = log.partition(" ")
    return stash if subject == "autostash" and stash != git.ask("config", _CHECKED_STASH) else ""
