"""Conflicts that git leaves behind with no operation to continue, as when it applies a stash.

Choosing one side by hand would drop the other's votes, so they are merged by meaning.
"""

import re
from collections.abc import Mapping

from acquis.exchange.sync import paths
from acquis.exchange.sync.branch import Branch
from acquis.exchange.sync.checkout import Checkout
from acquis.exchange.sync.git import Blob
from acquis.exchange.sync.merge.files import Merged, merge_files
from acquis.exchange.sync.merge.sides import Keep, Sides, Versions
from acquis.exchange.sync.paths import Kind
from acquis.exchange.sync.working import Conflicted, write_merge
from acquis.flows.workspace import Workspace
from acquis.layout import CACHE, Layout
from acquis.results import Receipt
from acquis.store import disk
from acquis.store.lock import locked

_CONFLICT = re.compile(
    rb"(?ms)^<{7} [^\n]*\n(.*?)(?:^\|{7}[^\n]*\n.*?)?^={7}\r?\n(.*?)^>{7} [^\n]*(?:\n|\Z)"
)
_STASHED = b"\n>>>>>>> Stashed changes"
# In any other file, markers that git does not vouch for may be a person's example.
_RECORDS = (Kind.KPI, Kind.TRAIL, Kind.LEDGER, Kind.CLAIMS)


def merge_leftovers(work: Workspace, branch: Branch, keep: Keep | None) -> Receipt:
    checkout, layout = branch.checkout, work.layout
    unmerged = {
        p: blobs for p, blobs in checkout.unmerged().items() if _is_plain(checkout, p, blobs)
    }
    suspects = [path for path in checkout.containing("^<{7} ") if paths.kind_of(path) in _RECORDS]
    if not (unmerged or suspects):
        return Receipt()
    with locked(layout):
        working = {path: layout.read(path) for path in {*checkout.on_disk(), *unmerged}}
        marked = {path: data for path, data in working.items() if data and has_markers(data)}
        versions = {path: _from_markers(marked[path]) for path in suspects if path in marked}
        versions = {
            path: sides
            for path, sides in versions.items()
            if not any(paths.flaw(data, path, work.settings) for data in sides)
        }
        versions |= {path: _from_index(checkout, path, blobs) for path, blobs in unmerged.items()}
        if not versions:
            return Receipt()
        marked = {path: data for path, data in marked.items() if path in versions}
        from_stash = not marked or any(_STASHED in data for data in marked.values())
        if from_stash:  # then the checked-out side is the remote's, and the other the user's
            versions = {path: Sides(it.base, it.theirs, it.mine) for path, it in versions.items()}

        # What a person has resolved already stays, with what their side added and it left out.
        resolved = {
            p: Sides(it.base, working[p], it.mine) for p, it in versions.items() if p not in marked
        }
        for path, data in _merged(work, working, resolved, "mine").items():
            if path in resolved:
                versions[path] = versions[path]._replace(mine=data)
        merged = _merged(work, working, versions, keep)
        changes = {
            p: (working.get(p), data) for p, data in merged.items() if data != working.get(p)
        }
        notes = [
            "Merged the brain's files that git had left in conflict.",
            *keep_marked(layout, marked),
        ]
        write_merge(layout, Merged({}, changes, []))
        committed = checkout.tree(branch.head)
        checkout.git.stage({checkout.for_git(path): committed.get(path) for path in unmerged})
    if from_stash and branch.git.resolve("refs/stash"):
        notes.append("Git still has your stash. Do not apply it again for the brain's sake.")
    return Receipt(notes=tuple(notes))


def has_markers(data: bytes) -> bool:
    return b"\n<<<<<<<" in b"\n" + data


def keep_marked(layout: Layout, marked: Mapping[str, bytes]) -> list[str]:
    """Keep a copy of files with markers, as a person may have started on them; and say so."""
    for path, data in marked.items():
        disk.write(layout.cache("pull", path), data)
    return [f"The files with git's markers are kept in {CACHE}/pull/."] if marked else []


def _merged(
    work: Workspace,
    working: Mapping[str, bytes | None],
    versions: Mapping[str, Versions],
    keep: Keep | None,
) -> dict[str, bytes | None]:
    """The working files with these merged. Git has merged the others, so all sides have them."""

    def side(position: int) -> dict[str, bytes]:
        files = {**working, **{path: sides[position] for path, sides in versions.items()}}
        return {path: data for path, data in files.items() if data is not None}

    sides: Sides[Mapping[str, bytes]] = Sides(side(0), side(1), side(2))
    merged = merge_files(sides, work.settings, keep)
    if merged.conflicts and not keep:
        raise Conflicted(merged.conflicts)
    mine = {path: sides.mine.get(path) for path in working}
    return mine | {path: after for path, (_, after) in merged.changes.items()}


def _is_plain(checkout: Checkout, path: str, blobs: Sides[Blob | None]) -> bool:
    return checkout.can_touch(path, *({path: blob} for blob in blobs if blob))


def _from_index(checkout: Checkout, path: str, blobs: Sides[Blob | None]) -> Versions:
    return blobs.each(lambda blob: checkout.read({path: blob})[path] if blob else None)


def _from_markers(data: bytes) -> Versions:
    """Both sides of a file that was staged or committed with its markers."""
    return Sides(None, _CONFLICT.sub(rb"\1", data), _CONFLICT.sub(rb"\2", data))
