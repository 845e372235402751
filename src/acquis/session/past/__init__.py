"""`acquis learn`: past sessions go through the session core, as if the hooks had only watched."""

from collections.abc import Iterator
from typing import Protocol

from acquis.session.core.events import Event


class PastSession(Protocol):
    session: str  # the id that the hooks know it by
    folder: str  # where it began; empty if that is not known
    remote: str  # of that folder's repository, if it is known
    started: float

    @property
    def size(self) -> int:
        """Of its transcripts."""

    def events(self) -> Iterator[Event]: ...
