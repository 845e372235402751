"""What hooks keep under `.acquis/hooks/`. None of it is memory, and all of it can be deleted.

Hooks run in parallel and never wait, so files here are only created, appended to, replaced whole
or removed.
"""

import os
import sys
import time
from contextlib import suppress

from acquis import filesystem
from acquis.layout import CACHE, Layout

FROM_SYNC = "from.sync"  # the name of the notices that an automatic sync leaves for any session
_DAY = 86_400
_KEPT_DAYS = {"calls": 1, "claims": 2, "notices": 2, "troubles": 7, "typed": 7, "guards": 30}
_KEPT_DAYS |= dict.fromkeys(("sessions", "silenced", "entries", "projects", "briefings"), 30)
_KEPT_DAYS |= dict.fromkeys(("unfiled", "refusals"), 30)
_KEPT_DAYS |= {"answered": 1, "memos": 2}
_MAX_TROUBLE_BYTES = 100_000


def path(layout: Layout, kind: str, name: str = "") -> str:
    return layout.absolute(f"{CACHE}/hooks/{kind}/{name}")


def day(at: float) -> str:
    """The person's own day, by which requests and notices are rationed."""
    return time.strftime("%Y-%m-%d", time.localtime(at))


def timestamp(at: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(at))


def python_module(module: str) -> list[str]:
    """The command that runs a module of this installation, whatever PATH holds. Without -E and -P,
    a `json.py` in the repository being worked on would be imported in place of Python's own."""
    return [sys.executable, "-E", "-P", "-m", module]


def append(layout: Layout, kind: str, name: str, text: str) -> None:
    """Add to a file in a single write, so that parallel writers never mix their lines."""
    with open(layout.cache("hooks", kind, name), "ab", buffering=0, opener=_private) as file:
        file.write(text.encode(errors="replace"))


def replace(layout: Layout, kind: str, name: str, text: str) -> None:
    append(layout, kind, draft := f"{name}.{os.urandom(4).hex()}", text)
    filesystem.replace(path(layout, kind, draft), path(layout, kind, name))


def read(layout: Layout, kind: str, name: str) -> str:
    try:
        with open(path(layout, kind, name), encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""


def take(layout: Layout, kind: str, name: str) -> str:
    """Read a file and remove it. Of several callers, one gets the text."""
    text = read(layout, kind, name)
    try:
        filesystem.remove(path(layout, kind, name))
    except OSError:
        return ""
    return text


def claim(layout: Layout, what: str, at: float, per_day: int = 1) -> bool:
    """Take one of a day's turns at something, if any is left."""
    for turn in range(per_day):
        with suppress(FileExistsError):
            open(layout.cache("hooks", "claims", f"{day(at)}.{what}.{turn}"), "x").close()
            return True
    return False


def mark_fired(layout: Layout, client: str, event: str) -> None:
    name = f"{client}.{event}"
    try:
        os.utime(path(layout, "fired", name))
    except OSError:
        with suppress(OSError):
            append(layout, "fired", name, "")


def last_fired(layout: Layout, client: str, event: str) -> float | None:
    try:
        return os.path.getmtime(path(layout, "fired", f"{client}.{event}"))
    except OSError:
        return None


class Attempt:
    """A block whose failure is logged for `doctor`, and stops nothing else."""

    def __init__(self, layout: Layout, doing: str) -> None:
        self.layout, self.doing = layout, doing

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> bool:
        if isinstance(error, Exception):
            _log(self.layout, self.doing, error)
        return isinstance(error, Exception)


def _log(layout: Layout, doing: str, error: Exception) -> None:
    """Only our own and the system's messages are kept. Another exception may quote a prompt or a
    command's output, so it is known by its type and place."""
    from traceback import extract_tb

    from acquis.errors import AcquisError
    from acquis.safety import redact

    if isinstance(error, AcquisError | OSError):
        cause = " ".join(redact(str(error))[0].split())[:500]
    else:
        frame = extract_tb(error.__traceback__)[-1]
        cause = f"{type(error).__name__} in {os.path.basename(frame.filename)}:{frame.lineno}"
    now = time.time()
    with suppress(OSError):
        if layout.exists() and len(read(layout, "troubles", day(now))) < _MAX_TROUBLE_BYTES:
            append(layout, "troubles", day(now), f"{timestamp(now)} {doing}: {cause}\n")


def troubles(layout: Layout) -> list[str]:
    """What went wrong in the last days, oldest first."""
    files = names(layout, "troubles")
    return [line for file in files for line in read(layout, "troubles", file).splitlines()]


def prune(layout: Layout) -> None:
    for kind, days in _KEPT_DAYS.items():
        for name in names(layout, kind):
            with suppress(OSError):
                if os.lstat(path(layout, kind, name)).st_mtime < time.time() - days * _DAY:
                    filesystem.remove(path(layout, kind, name))


def names(layout: Layout, kind: str) -> list[str]:
    folder = path(layout, kind)
    return sorted(os.listdir(folder)) if os.path.isdir(folder) and layout.holds(folder) else []


def _private(file: str, flags: int) -> int:
    return os.open(file, flags, 0o600)
