"""Moving the instructions of a project's former name to the project."""

import os
from collections.abc import Mapping
from contextlib import suppress

from acquis.flows.instructions import files
from acquis.flows.workspace import Workspace
from acquis.layout import instruction_path
from acquis.rules.instructions import Instruction, as_one
from acquis.store import disk
from acquis.store.commit import cannot_write, check_inside


def follow_projects(work: Workspace, renamed: Mapping[str, str]) -> None:
    """Callers hold the lock. A broken file stays where it is until it is mended."""
    for old in work.index.instructions():
        if old.project in renamed:
            try:
                with work.skipping_broken_files():
                    _follow(work.afresh(), old, renamed[old.project])
            except OSError as error:
                raise cannot_write(old.path, error) from error


def _follow(work: Workspace, old: Instruction, project: str) -> None:
    layout, is_local = work.layout, files.is_local(old)
    check_inside(layout, old.path)
    residents = [it for it in work.index.instructions(project) if it.project == project]
    twins = (it for it in residents if it.wording == old.wording and files.is_local(it) == is_local)
    if twin := next(twins, None):
        files.save(work, as_one(twin, old))
        work.draft.commit()
        target = layout.cache("joined", f"{os.urandom(4).hex()}-{old.id}.md")
    else:
        name, taken = old.id, {it.id for it in residents}
        while name in taken or os.path.lexists(layout.absolute(_path(name, project, is_local))):
            name = f"{name}-from-{old.project}"
        check_inside(layout, _path(name, project, is_local))
        target = layout.absolute(_path(name, project, is_local))
        disk.make_folder(os.path.dirname(target))
    disk.rename(layout.absolute(old.path), target)
    with suppress(OSError):  # its folder, if this was the last one
        os.rmdir(os.path.dirname(layout.absolute(old.path)))


def _path(name: str, project: str, is_local: bool) -> str:
    return instruction_path(name, project, "", local=is_local)
