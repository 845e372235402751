"""The few file operations that differ from one system to another."""

import os
import sys
import time
from collections.abc import Callable

from acquis.light_typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import TypeVar

    Result = TypeVar("Result")

_PAUSES = (0.001, 0.005, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)  # seconds


def replace(source: str, target: str) -> None:
    _patiently(lambda: os.replace(source, target))


def write_whole(path: str, data: bytes) -> None:
    """For a cache: a reader sees all of it or none, and nothing is flushed."""
    with open(draft := f"{path}.{os.urandom(4).hex()}", "xb") as file:
        file.write(data)
    replace(draft, path)


def remove(path: str) -> None:
    _patiently(lambda: os.unlink(path))


def read(path: str) -> bytes:
    with _patiently(lambda: open(path, "rb")) as file:
        return file.read()


def flush(descriptor: int) -> None:
    """Return once what was written is on the disk. On macOS, `fsync` leaves it in the drive's cache."""
    if sys.platform == "darwin":
        import fcntl

        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
        except OSError:
            pass  # a network drive, for one, has only `fsync`
    os.fsync(descriptor)


def _patiently(operation: "Callable[[], Result]") -> "Result":
    """Windows will not replace or remove a file that is open, nor open one that is being replaced.
    Readers here hold a file for a moment only, as virus scanners do."""
    for pause in _PAUSES if sys.platform == "win32" else ():
        try:
            return operation()
        except PermissionError:
            time.sleep(pause)
    return operation()
