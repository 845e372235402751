"""The writers' lock. The system releases it when its holder dies, and readers never take it."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from acquis.errors import AcquisError
from acquis.layout import CACHE, Layout
from acquis.store.commit import cannot_write

_PATIENCE = 300  # seconds


class Busy(AcquisError):
    """Another process holds the lock."""


@contextmanager
def locked(layout: Layout, *, wait: bool = True) -> Iterator[None]:
    try:
        lock = FileLock(layout.cache("lock"))
        lock.acquire(timeout=_PATIENCE if wait else 0, poll_interval=0.02)
    except Timeout:
        raise Busy(f"another acquis is writing and holds {CACHE}/lock. Try again later.") from None
    except OSError as error:
        raise cannot_write(f"{CACHE}/lock", error) from error
    try:
        yield
    finally:
        lock.release()
