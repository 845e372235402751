"""The one way that memory changes. Callers hold the lock.

Every new file is staged before the first is renamed, so a full disk or a read-only folder changes
nothing. Renames follow the order of the edits: data before whatever refers to it. After a crash
between two renames nothing is replayed from a journal; the report, still in the inbox, is planned
again on the files as they then are, which is why a hand edit made in between survives.
"""

import errno
import os
from collections.abc import Sequence
from contextlib import suppress

from acquis.errors import AcquisError, BrokenFile
from acquis.layout import Layout, folder_path
from acquis.model import Edit, Role
from acquis.place import Place
from acquis.store import disk
from acquis.store.zones import ZoneViolation, check_zone

_REMEDIES: dict[int | None, str] = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT), "Free some space."),
    **dict.fromkeys((errno.EEXIST, errno.ENOTDIR), "A file is where a folder must go: move it."),
    errno.EIO: "Check the disk.",
}


class ChangedMeanwhile(AcquisError):
    """A file was edited between the plan and its commit. Planning again is safe."""


def check_inside(layout: Layout, path: str) -> None:
    if not layout.holds(path):
        cause = "a link leads this path out of the brain, where Acquis does not write. Replace it."
        raise BrokenFile(path, None, cause)


def cannot_write(path: str, error: OSError) -> AcquisError:
    remedy = _REMEDIES.get(error.errno, "Make it writable.")
    return AcquisError(f"cannot write {path}: {error.strerror or error}. {remedy}")


def commit(layout: Layout, edits: Sequence[Edit]) -> None:
    for edit in edits:
        check_zone(edit)
        check_inside(layout, edit.path)
    targets = [os.path.realpath(layout.absolute(edit.path)) for edit in edits]
    created: list[str] = []
    staged: list[str] = []
    swept: set[str] = set()
    path = ""
    try:
        for edit, target in zip(edits, targets, strict=True):
            path, folder = edit.path, os.path.dirname(target)
            if os.path.exists(target) and not os.access(target, os.W_OK):
                raise PermissionError(errno.EACCES, "the file is read-only")
            created = disk.make_folder(folder) + created
            for leftover in disk.leftovers(folder) if folder not in swept else ():
                disk.discard(leftover)
            swept.add(folder)
            staged.append(disk.stage(target, edit.after))
        for edit, source, target in zip(edits, staged, targets, strict=True):
            path = edit.path
            if layout.read(path) != edit.before:
                raise ChangedMeanwhile(f"{path} was edited while Acquis was writing. Try again.")
            disk.rename(source, target)
    except BaseException as error:
        for source in staged:
            disk.discard(source)
        for folder in created:
            with suppress(OSError):
                os.rmdir(folder)
        if isinstance(error, OSError):
            raise cannot_write(path, error) from error
        raise


def move(layout: Layout, role: Role, source: Place) -> Place:
    """Move a folder into the archive or out of it. Only a person archives."""
    target = source._replace(archived=not source.archived)
    if role != "person" and (target.archived or role != "metabolism-scribe"):
        raise ZoneViolation(f"{role} may not move {source.label}.")
    old, new = folder_path(source), folder_path(target)
    check_inside(layout, old)
    check_inside(layout, new)
    if layout.find_place(source.agent, source.project, archived=target.archived):
        raise AcquisError(f"{new} exists already. Join it with {old} by hand, or rename one.")
    try:
        disk.make_folder(os.path.dirname(layout.absolute(new)))
        disk.rename(layout.absolute(old), layout.absolute(new))
    except OSError as error:
        raise cannot_write(new, error) from error
    with suppress(OSError):  # the agent's folder, if this was its last project
        os.rmdir(os.path.dirname(layout.absolute(old)))
    return target
