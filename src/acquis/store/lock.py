"""The writers' lock. The system releases it when its holder dies, and readers never take it.

The system calls are made directly: `filelock` loads asyncio, which would be a quarter of a close.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from acquis.errors import AcquisError
from acquis.layout import CACHE, Layout
from acquis.store.commit import cannot_write

_PATIENCE = 300  # seconds
_POLL = 0.02


class Busy(AcquisError):
    """Another process holds the lock."""


@contextmanager
def locked(layout: Layout, *, wait: bool = True, name: str = "lock") -> Iterator[None]:
    deadline = time.monotonic() + (_PATIENCE if wait else 0)
    while (descriptor := _acquire(layout, name)) is None:
        if time.monotonic() >= deadline:
            raise Busy(f"another acquis is writing and holds {CACHE}/{name}. Try again later.")
        time.sleep(_POLL)
    try:
        yield
    finally:
        os.close(descriptor)


def _acquire(layout: Layout, name: str) -> int | None:
    """The open lock file, held until it is closed; None if another has it."""
    try:
        descriptor = os.open(layout.cache(name), os.O_RDWR | os.O_CREAT, 0o666)
    except OSError as error:
        raise cannot_write(f"{CACHE}/{name}", error) from error
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        os.close(descriptor)
        if isinstance(error, BlockingIOError | PermissionError):
            return None
        raise cannot_write(f"{CACHE}/{name}", error) from error
    return descriptor
