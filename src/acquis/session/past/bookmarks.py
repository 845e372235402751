"""What `learn` has read on this machine, so that no session and no call counts twice.

The file is `.acquis/learned.json`: for each session, its size and a hash of each of its calls.
"""

import json
from contextlib import suppress

from acquis.layout import CACHE, Layout
from acquis.names import digest
from acquis.session.core.events import CommandEnded
from acquis.store import disk
from acquis.store.commit import cannot_write

FILE = "learned.json"
_RANDOM_ID = 20  # characters. A provider that counts its calls gives every session the same ids


class Bookmarks:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.sizes: dict[str, int] = {}  # of the sessions that were replayed
        self._owners: dict[str, str] = {}  # the session of each call
        with (
            suppress(OSError, ValueError, TypeError, LookupError, AttributeError),
            open(layout.absolute(f"{CACHE}/{FILE}"), "rb") as file,
        ):
            saved = json.load(file)
            self.sizes = {session: int(size) for session, size in saved["sizes"].items()}
            for session, calls in saved["calls"].items():
                self._owners.update(dict.fromkeys(calls.split(), session))

    def claim(self, call: str, session: str) -> bool:
        """Whether a call is this session's own, and not one that it copied when it was resumed."""
        return self._owners.setdefault(call, session) == session

    def save(self) -> None:
        calls: dict[str, list[str]] = {}
        for call, session in self._owners.items():
            calls.setdefault(session, []).append(call)
        saved = {"sizes": self.sizes, "calls": {it: " ".join(own) for it, own in calls.items()}}
        try:
            disk.write(self._layout.cache(FILE), json.dumps(saved).encode())
        except OSError as error:
            raise cannot_write(f"{CACHE}/{FILE}", error) from error


def mark(command: CommandEnded) -> str:
    """The same in every copy of a call. It is made of nothing that the command or its output says."""
    return digest(
        command.call if len(command.call) >= _RANDOM_ID else f"{command.call} {command.at}"
    )
