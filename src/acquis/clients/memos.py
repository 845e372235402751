"""What one hook leaves for a later one, where a client does not say again what it said before."""

from contextlib import suppress

from acquis.layout import Layout
from acquis.names import digest
from acquis.session import local

_KIND = "memos"


class Memo:
    """A few lines under `.acquis/hooks/`. Without a brain that can be written, it stays empty."""

    def __init__(self, layout: Layout | None, *subject: str) -> None:
        self._layout, self._name = layout, digest(" ".join(subject))

    def read(self) -> str:
        return local.read(self._layout, _KIND, self._name) if self._layout else ""

    def take(self) -> str:
        return local.take(self._layout, _KIND, self._name) if self._layout else ""

    def put(self, text: str) -> None:
        if self._layout:
            with suppress(OSError):
                local.replace(self._layout, _KIND, self._name, text)

    def add(self, line: str) -> None:
        if self._layout:
            with suppress(OSError):
                local.append(self._layout, _KIND, self._name, f"{line}\n")
