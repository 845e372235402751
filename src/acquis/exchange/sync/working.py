"""Between the working files and git's trees: what a commit takes, and how a merge is written."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from acquis import filesystem
from acquis.errors import AcquisError, BrokenFile
from acquis.exchange.sync import paths
from acquis.exchange.sync.checkout import Checkout
from acquis.exchange.sync.git import Tree
from acquis.exchange.sync.leaks import new_secret
from acquis.exchange.sync.merge.files import Merged, merge_files
from acquis.exchange.sync.merge.sides import Keep, Sides
from acquis.exchange.sync.privacy import Privacy
from acquis.exchange.sync.purged import emptied
from acquis.flows.init import template
from acquis.flows.workspace import Workspace
from acquis.layout import KPI, MEMORY, SETTINGS, TOOLKIT, TRAIL, VALIDATED, Layout, folder_path
from acquis.model import Edit
from acquis.results import Conflict, Problem
from acquis.store import disk
from acquis.store.commit import ChangedMeanwhile, cannot_write, commit


class Conflicted(AcquisError):
    """Two people changed one thing differently. Nothing was merged."""

    ADVICE = (
        "Nothing was merged and nothing is lost: yours is here, and theirs is on the remote. Edit "
        "yours if you wish, then run `acquis sync --keep mine` or `acquis sync --keep theirs`."
    )

    def __init__(self, conflicts: list[Conflict]) -> None:
        super().__init__(" ".join([*map(str, conflicts), self.ADVICE]))
        self.conflicts = conflicts


class Arrival(NamedTuple):
    """The brain's files on a remote: as this machine last had them, and as they are now."""

    checkout: Checkout
    base: Tree
    theirs: Tree
    is_rewritten: bool = False  # `base` is no longer in the remote's history

    @classmethod
    def between(cls, checkout: Checkout, base: str, theirs: str) -> "Arrival":
        return cls(checkout, checkout.tree(base), checkout.tree(theirs))


class Snapshot(NamedTuple):
    tree: Tree
    held_back: list[BrokenFile]


def snapshot(work: Workspace, checkout: Checkout, commits: Sides[str]) -> Snapshot:
    """The brain's files for a new commit on `mine`, once all of `theirs` has been merged.

    What is private, broken or has gained a secret stays as the remote has it, if it has it at all.
    """
    trees = commits.each(checkout.tree)
    privacy = Privacy(work)
    privacy.shield(checkout)

    def is_private(path: str) -> bool:
        return privacy.covers(path) or (path in privacy.entries and path not in trees.theirs)

    working = [path for path in checkout.on_disk(*trees[1:]) if not is_private(path)]
    tree = checkout.stored(working, trees.theirs | trees.mine)
    unsent = [path for path in tree if tree[path] != trees.theirs.get(path)]
    flaws = [
        error
        for path in unsent
        if (error := flaw_on_disk(work, path) or new_secret(work.layout, path, checkout, trees))
    ]
    for error in flaws:
        message = f"{error.cause} It is not shared until then."
        work.warn(Problem(path=error.path, line=error.line, message=message))
    broken = {paths.unit_of(error.path) for error in flaws}
    for path in tree | trees.mine | trees.theirs:
        if paths.is_local(path):
            continue
        if is_private(path) or paths.unit_of(path) in broken:
            blob = trees.theirs.get(path)
        elif not checkout.can_touch(path, *trees[1:]):
            blob = Sides(*(side.get(path) for side in trees)).changed
        else:
            continue
        tree.pop(path, None)
        if blob:
            tree[path] = blob
    return Snapshot(tree, flaws)


def plan_merge(work: Workspace, arrivals: Sequence[Arrival], keep: Keep | None) -> Merged:
    """How the working files take in what has changed in the brain's remote and the toolkit's."""
    if all(arrival.base == arrival.theirs for arrival in arrivals):
        return Merged({}, {}, [])
    sides: Sides[dict[str, bytes]] = Sides({}, {}, {})
    for arrival in arrivals:
        for side, files in zip(sides, _contents(work, arrival), strict=True):
            side |= files
    return merge_files(Sides(*sides), work.settings, keep)


def _contents(work: Workspace, arrival: Arrival) -> Sides[dict[str, bytes]]:
    checkout, base, theirs, is_rewritten = arrival
    if _has_memory(base) and not _has_memory(theirs):
        raise AcquisError(
            f"the remote no longer has a brain in {checkout.prefix or 'its top folder'}, and sync will "
            "not empty this one to match. If it was moved, follow it with `git pull`."
        )
    for path, blob in theirs.items():
        is_toolkits = path.partition("/")[0] == TOOLKIT and not blob.mode.startswith("12")
        if blob != base.get(path) and not is_toolkits and not checkout.can_touch(path, theirs):
            message = "not taken from the remote: it is a link, lies behind one, or is not shared."
            work.warn(Problem(path=path, line=None, message=message))
    base, theirs = (
        {path: blob for path, blob in tree.items() if checkout.can_touch(path, base, theirs)}
        for tree in (base, theirs)
    )
    old, new = checkout.read(base), checkout.read(theirs)
    error = paths.flaw(new.get(SETTINGS), SETTINGS, work.settings)
    if error and new[SETTINGS] != old.get(SETTINGS):  # it would stop every close on this machine
        raise paths.on_the_remote(error)

    places = work.layout.all_places()  # git does not list the private ones
    folders = (folder_path(place, name) for place in places for name in (KPI, TRAIL, VALIDATED))
    held = {*checkout.on_disk(base, theirs), *filter(checkout.can_touch, folders)}
    mine = {path: data for path in held if (data := work.layout.read(path)) is not None}
    # Taking a private project off the remote must not take it off this machine.
    privacy = Privacy(work)
    old = {path: data for path, data in old.items() if path in new or not privacy.covers(path)}
    # Two brains that were started apart still started from the same templates.
    old = {path: data for path in mine.keys() & new if (data := template(path))} | old
    if is_rewritten:
        new |= emptied(Sides(old, mine, new), work.settings)
    return Sides(old, mine, new)


def write_merge(layout: Layout, merged: Merged) -> None:
    """Moves first and removals last, so that no memory is absent at any moment."""
    path = ""
    try:
        for path, target in merged.moves.items():
            disk.make_folder(os.path.dirname(layout.absolute(target)))
            disk.rename(layout.absolute(path), layout.absolute(target))
            _prune(layout, path)
        changes = merged.changes.items()
        commit(
            layout, [Edit("person", p, old, new) for p, (old, new) in changes if new is not None]
        )
        for path, (old, new) in reversed(changes):
            if new is None:
                if layout.read(path) != old:
                    raise ChangedMeanwhile(f"{path} was edited during the sync. Try again.")
                filesystem.remove(layout.absolute(path))
                _prune(layout, path)
    except OSError as error:
        raise cannot_write(path, error) from error


def _prune(layout: Layout, path: str) -> None:
    """Remove the folders that a file's going leaves empty, short of the brain's main ones."""
    with suppress(OSError):
        while "/" in (path := path.rpartition("/")[0]):
            os.rmdir(layout.absolute(path))


def _has_memory(tree: Tree) -> bool:
    return any(path.startswith(f"{MEMORY}/") for path in tree)


def flaw_on_disk(work: Workspace, path: str) -> BrokenFile | None:
    try:
        return paths.flaw(work.layout.read(path), path, work.settings)
    except BrokenFile as unreadable:
        return unreadable
