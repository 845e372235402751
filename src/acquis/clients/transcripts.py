"""Finds the clients' transcripts, and puts the files of each session together."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from heapq import merge
from importlib import import_module
from importlib.util import find_spec
from operator import attrgetter
from typing import Any

from acquis import clients
from acquis.clients.history import SUFFIXES, Database, History, Rows, Transcript, Warn, damage
from acquis.errors import InvalidInput
from acquis.session.core.events import MAIN, Event, Started
from acquis.session.past import PastSession

_SQLITE = b"SQLite format 3\0"
_File = tuple[History, Transcript]


class Recording:
    """A past session. Its files are opened when its events are asked for, and only for reading."""

    def __init__(self, session: str, files: Sequence[_File], warn: Warn) -> None:
        self._files = sorted(files, key=lambda file: (file[1].thread != MAIN, file[1].started))
        self._warn = warn
        first = self._files[0][1]
        self.session, self.started = session, first.started
        self.folder, self.remote = first.folder, first.remote
        stats = [os.stat(transcript.path) for _, transcript in self._files]
        self.size = sum(stat.st_size for stat in stats)
        self.written = max(stat.st_mtime for stat in stats)

    def events(self) -> Iterator[Event]:
        return merge(*(self._read(*file) for file in self._files), key=attrgetter("at"))

    def _read(self, history: History, transcript: Transcript) -> Iterator[Event]:
        """The start comes before the file is opened, so that hundreds are not open at once."""
        path, _, at, folder, thread, agent, _ = transcript
        yield Started(at=at, thread=thread, cwd=folder, agent=agent)
        rows = Rows(path)
        try:
            yield from history.events(transcript, rows)
        except OSError as error:
            self._warn(_unreadable(path, error))
        if rows.damaged:
            self._warn(f"{path}: {damage(rows.damaged)}")


def histories() -> dict[str, History]:
    """Those of the clients whose past can be read. One that knows a file by its first rows comes
    before Claude Code's, which may have to look far."""
    return _of_each_client("history")


def databases() -> dict[str, Database]:
    return _of_each_client("database")


def _of_each_client(part: str) -> dict[str, Any]:
    modules = {
        name: f"{clients.__name__}.{name.replace('-', '_')}.{part}" for name in clients.NAMES
    }
    return {
        name: getattr(import_module(module), part.upper())
        for name, module in reversed(modules.items())
        if find_spec(module)
    }


def on_this_machine(environ: Mapping[str, str], warn: Warn) -> list[PastSession]:
    files: list[_File] = []
    for history in histories().values():
        for folder in history.folders(environ):
            files += _identified(_files_under(folder), [history], warn)
    paths = [path for database in databases().values() for path in database.paths(environ)]
    return _oldest_first(_sessions(files, warn), _stored(paths, warn))


def named(paths: Iterable[str], warn: Warn) -> list[PastSession]:
    """The sessions in these files and folders. A session's file brings those of its subagents."""
    known = histories()
    files: list[_File] = []
    stored: list[PastSession] = []
    for path in paths:
        if not os.path.exists(path):
            raise InvalidInput(f"{path} does not exist. Name a transcript, or a folder of them.")
        candidates = _files_under(path, (".db",)) if os.path.isdir(path) else [path]
        in_databases = _stored(filter(_is_a_database, candidates), warn)
        if os.path.isdir(path):
            found = _identified(_files_under(path), known.values(), warn)
        elif _is_a_database(path):
            found = []
        elif os.path.isfile(path) and (file := _identify(path, known.values())):
            beside = _identified(_files_under(path.partition(".jsonl")[0]), [file[0]], warn)
            found = [file, *(it for it in beside if it[1].session == file[1].session)]
        else:
            found = []
        if not (found or in_databases):
            raise InvalidInput(
                f"{path} holds no transcript of {' or '.join(sorted(known | databases()))}. "
                "Without a path, `acquis learn` finds this repository's."
            )
        files += found
        stored += in_databases
    return _oldest_first(_sessions(files, warn), stored)


def _is_a_database(path: str) -> bool:
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            return file.read(len(_SQLITE)) == _SQLITE
    return False


def _stored(paths: Iterable[str], warn: Warn) -> list[PastSession]:
    known = databases().values()
    return [it for path in paths for database in known for it in database.sessions(path, warn)]


def _oldest_first(recorded: list[Recording], stored: list[PastSession]) -> list[PastSession]:
    """A session that is in two databases counts once."""
    once = {session.session: session for session in stored}
    sessions: list[PastSession] = [*recorded, *once.values()]
    return sorted(sessions, key=attrgetter("started"))


def _files_under(folder: str, suffixes: tuple[str, ...] = SUFFIXES) -> Iterator[str]:
    for parent, _, names in os.walk(folder):
        paths = (os.path.join(parent, name) for name in sorted(names) if name.endswith(suffixes))
        yield from filter(os.path.isfile, paths)


def _identified(paths: Iterable[str], candidates: Iterable[History], warn: Warn) -> list[_File]:
    files = []
    for path in paths:
        try:
            if file := _identify(path, candidates):
                files.append(file)
        except OSError as error:
            warn(_unreadable(path, error))
        except InvalidInput as error:
            warn(str(error))
    return files


def _identify(path: str, candidates: Iterable[History]) -> _File | None:
    for history in candidates:
        if transcript := history.identify(Rows(path)):
            return history, transcript
    return None


def _sessions(files: Sequence[_File], warn: Warn) -> list[Recording]:
    """Oldest first. A resumed session starts with the rows that it copied, and was written later."""
    # Of several copies of one conversation, the longest has all that the others have.
    by_size = sorted(files, key=lambda file: os.path.getsize(file[1].path))
    threads = {(file[1].session, file[1].thread): file for file in by_size}
    # A subagent's own subagent may name only its parent.
    parents = {thread: session for session, thread in threads if thread}
    grouped: dict[str, list[_File]] = {}
    for (session, _), file in threads.items():
        root, passed = session, set()
        while root in parents and root not in passed:
            passed.add(root)
            root = parents[root]
        grouped.setdefault(root, []).append(file)
    sessions = (Recording(session, own, warn) for session, own in grouped.items())
    return sorted(sessions, key=attrgetter("started", "written", "session"))


def _unreadable(path: str, error: OSError) -> str:
    return f"{path} cannot be read: {error.strerror or error}."
