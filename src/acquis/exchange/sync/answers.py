"""What a person was asked and has answered, kept until a sync gets through.

A sync may stop twice, say for a loss and then for a conflict, and must not ask the first again.
Deleting the file only means being asked once more.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from acquis import filesystem
from acquis.layout import Layout
from acquis.names import digest


class Answers:
    def __init__(self, layout: Layout) -> None:
        self._file = Path(layout.cache("sync-answers"))
        self._digests: set[str] = set()
        with suppress(OSError):
            self._digests = set(self._file.read_text("ascii", "replace").split())

    def __contains__(self, answer: object) -> bool:
        return digest(repr(answer)) in self._digests

    def add(self, answers: Iterable[object]) -> None:
        self._digests |= {digest(repr(answer)) for answer in answers}
        with suppress(OSError):
            self._file.write_text("\n".join(self._digests), "ascii", "replace")

    def forget(self) -> None:
        with suppress(OSError):
            filesystem.remove(str(self._file))
