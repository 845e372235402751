"""Writes that survive a crash: a synced sibling file, a rename, then a sync of the folder."""

import os
import stat
from contextlib import suppress

from acquis import filesystem

_SUFFIX = ".acquis-tmp"


def stage(path: str, data: bytes) -> str:
    """Put new content beside a file, with its permissions, and return where."""
    staged = os.path.join(os.path.dirname(path), f".{os.urandom(6).hex()}{_SUFFIX}")
    try:
        with open(staged, "xb") as file:
            with suppress(FileNotFoundError):
                os.chmod(staged, stat.S_IMODE(os.stat(path).st_mode))
            file.write(data)
            file.flush()
            filesystem.flush(file.fileno())
    except BaseException:
        discard(staged)
        raise
    return staged


def rename(source: str, target: str) -> None:
    filesystem.replace(source, target)
    sync_folder(os.path.dirname(target))


def write(path: str, data: bytes) -> None:
    """Replace one file, whole or not at all."""
    make_folder(os.path.dirname(path))
    staged = stage(path, data)
    try:
        rename(staged, path)
    except OSError:
        discard(staged)
        raise


def make_folder(path: str) -> list[str]:
    """Create a folder and its parents; return those that were missing, innermost first."""
    if os.path.isdir(path):
        return []
    parent = os.path.dirname(path)
    created = make_folder(parent)
    os.makedirs(path, exist_ok=True)
    sync_folder(parent)
    return [path, *created]


def sync_folder(path: str) -> None:
    if os.name == "nt":
        return  # Windows cannot open a folder
    descriptor = os.open(path, os.O_RDONLY)
    try:
        filesystem.flush(descriptor)
    finally:
        os.close(descriptor)


def discard(path: str) -> None:
    with suppress(OSError):
        filesystem.remove(path)


def leftovers(folder: str) -> list[str]:
    """Staged files that were never renamed."""
    return [os.path.join(folder, name) for name in os.listdir(folder) if name.endswith(_SUFFIX)]
