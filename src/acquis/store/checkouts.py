"""Where this machine has seen each project. It holds paths, so it never leaves the machine.

It is how a checkout is known again once its remote has moved, and how a table that names a folder
finds a project that was filed under another name.
"""

import json
from collections.abc import Callable, Iterable
from typing import NamedTuple

from acquis.errors import BrokenFile
from acquis.layout import CACHE, Layout
from acquis.store.repository import Repository

_FILE = "checkouts.json"
Read = Callable[[str], bytes | None]


class Sighting(NamedTuple):
    """One checkout or plain folder, as it was when a session closed in it."""

    project: str
    root: str
    mark: str = ""
    remote: str = ""
    first_commit: str = ""
    names: tuple[str, ...] = ()  # all that a table may call it by
    around: tuple[str, ...] = ()  # and the names of what it lies inside
    addresses: tuple[str, ...] = ()  # its remotes and paths and theirs, as a table may name them
    twin: str = ""  # another project that had its history, and was at its remote too

    @property
    def answers_to(self) -> tuple[str, ...]:
        """Every name under which a table reaches it."""
        return (*self.names, *self.around, *self.addresses)

    @property
    def is_anonymous(self) -> bool:
        """Whether nothing but its place tells it from a namesake."""
        return not (self.remote or self.first_commit)

    def is_of(self, repository: Repository) -> bool:
        """The same checkout, or one that has taken its place and has nothing to tell them apart."""
        if self.mark and self.mark == repository.mark:
            return True
        if self.root != repository.root:
            return False
        same_history = bool(self.first_commit) and self.first_commit == repository.first_commit
        return same_history or self.is_anonymous or repository.is_plain


def read_sightings(read: Read) -> list[Sighting]:
    """Oldest first. A damaged file is as good as none."""
    try:
        rows = json.loads(read(f"{CACHE}/{_FILE}") or b"[]")
        found = [Sighting(*row[:5], *map(tuple, row[5:8]), *row[8:]) for row in rows]
        for seen in found:
            "".join([*seen[:5], *seen.answers_to, seen.twin])  # which proves that all is text
    except (BrokenFile, ValueError, TypeError, LookupError):
        return []
    return found


def remember(layout: Layout, sightings: Iterable[Sighting]) -> None:
    """Under a lock of its own, so that it is known even if the report has to wait."""
    from acquis.store import disk
    from acquis.store.commit import cannot_write
    from acquis.store.lock import locked

    if {*(sightings := list(sightings))} <= {*read_sightings(layout.read)}:
        return
    with locked(layout, name="checkouts.lock"):
        known = dict.fromkeys([*read_sightings(layout.read), *sightings])
        try:
            disk.write(layout.cache(_FILE), json.dumps(list(known)).encode())
        except OSError as error:
            raise cannot_write(f"{CACHE}/{_FILE}", error) from error
