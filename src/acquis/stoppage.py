"""What has stopped by itself, and stays stopped until a person acts.

A hook asks this when a session starts. With an empty inbox it reads only the settings and the
decisions, from the index, and the note that a failed sync leaves.
"""

import json
import os
import sqlite3
import time
from collections.abc import Iterable
from contextlib import closing, suppress

from acquis import filesystem
from acquis.errors import AcquisError, BrokenFile
from acquis.index.database import Database
from acquis.index.freshness import Refresh
from acquis.index.view import View
from acquis.layout import (
    CACHE,
    DECISIONS,
    INBOX,
    KPI,
    MEMORY,
    TRAIL,
    VALIDATED,
    Layout,
    folder_path,
    ledger_path,
)
from acquis.light_typing import NamedTuple
from acquis.place import Place

_SYNC_NOTE, _RECORDING_NOTE = "sync-stopped.json", "recording-stopped.txt"
# A remote that is out of reach is worth a word only after this many syncs, or this many seconds.
_PASSING_TRIES, _PASSING_SECONDS = 3, 86_400


class _SyncNote(NamedTuple):
    """The latest of some failed syncs in a row."""

    sentence: str
    may_pass: bool
    tries: int
    since: float


def stoppages(layout: Layout) -> list[str]:
    """A sentence for each thing that has stopped, with its cause and its remedy."""
    if not layout.exists():
        return []
    return [*filter(None, (_recording(layout), _promotion(layout), sync_stoppage(layout)))]


def broken_instructions(layout: Layout, project: str | None = None) -> list[str]:
    """A sentence for each file that would hold in this project, or in any, if it could be read."""

    def broken(db: sqlite3.Connection) -> list[BrokenFile]:
        Refresh(layout, db).instructions(project)
        return [problem for problem in View(db).problems() if problem.path in files]

    with suppress(AcquisError):  # recording has then stopped too, and says why
        if files := set(layout.instruction_files(project)):
            with closing(Database(layout, wait=False)) as database:
                return [f"An instruction does not hold: {it}" for it in database.run(broken)]
    return []


def note_recording(layout: Layout, failure: str) -> None:
    """Remember why a report could not be applied, where no file shows it; or forget, if empty."""
    with suppress(OSError):
        if not failure:
            filesystem.remove(layout.absolute(f"{CACHE}/{_RECORDING_NOTE}"))
            return
        with open(layout.cache(_RECORDING_NOTE), "wb") as file:
            file.write(failure.encode(errors="replace"))


def sync_stoppage(layout: Layout) -> str:
    note = _read_note(layout)
    return note.sentence if note and not note.may_pass else ""


def note_sync_stopped(layout: Layout, sentence: str, *, may_pass: bool = False) -> None:
    """Remember a failed sync. One that `may_pass`, as the network's do, is told only if it lasts."""
    now, last = time.time(), _read_note(layout)
    tries, since = (last.tries + 1, last.since) if last else (1, now)
    if tries >= _PASSING_TRIES or now - since > _PASSING_SECONDS:
        may_pass = False
    if may_pass and last and not last.may_pass:
        sentence, may_pass = last.sentence, False  # being offline has not mended that
    with suppress(OSError), open(layout.cache(_SYNC_NOTE), "w") as file:
        json.dump(_SyncNote(sentence, may_pass, tries, since), file)


def note_sync_worked(layout: Layout) -> None:
    with suppress(OSError):
        filesystem.remove(layout.cache(_SYNC_NOTE))


def _read_note(layout: Layout) -> _SyncNote | None:
    try:
        sentence, may_pass, tries, since = json.loads(layout.read(f"{CACHE}/{_SYNC_NOTE}") or b"")
        return _SyncNote(str(sentence), bool(may_pass), int(tries), float(since))
    except (BrokenFile, ValueError, TypeError, OverflowError):
        return None


def _recording(layout: Layout) -> str:
    try:
        _require_writable(layout, (MEMORY, INBOX, CACHE))
        _require_sound(layout, [])
    except AcquisError as error:
        return f"Recording has stopped: {error}"
    try:
        waiting = layout.files(INBOX, ".json")
        for agent, project in {_sender(layout, path) for path in waiting}:
            _require_open(layout, agent, project)
        if not waiting or (note := layout.read(f"{CACHE}/{_RECORDING_NOTE}")) is None:
            return ""
        # A full disk takes the note's name, but not its text.
        cause = note.decode(errors="replace") or "the disk may be full."
        cause += " `acquis promote` tries again."
    except BrokenFile as error:
        cause = str(error)
    return f"Recording has stopped for one folder, where a report waits in the inbox: {cause}"


def _promotion(layout: Layout) -> str:
    """A decision that cannot be read may be a veto, so the rules move nothing up."""

    def broken(db: sqlite3.Connection) -> BrokenFile | None:
        Refresh(layout, db).decisions()
        return next((it for it in View(db).problems() if it.path in decisions), None)

    if not (decisions := set(layout.files(DECISIONS, ".yml"))):
        return ""
    # If the index cannot be used, recording has stopped too, and says why.
    with suppress(AcquisError), closing(Database(layout, wait=False)) as database:
        if error := database.run(broken):
            return f"No lesson moves up while a decision cannot be read: {error}"
    return ""


def _sender(layout: Layout, path: str) -> tuple[str, str]:
    """The agent and project of a waiting report; empty if it has been applied meanwhile."""
    if (data := layout.read(path)) is None:
        return "", ""
    try:
        report = json.loads(data)
        return str(report["agent"]), str(report["project"])
    except (ValueError, TypeError, KeyError, RecursionError):
        raise BrokenFile(path, 1, "this is not a saved report. Move it away.") from None


def _require_open(layout: Layout, agent: str, project: str) -> None:
    """Raise what would keep a report out of its folder. One that merely waits is no stoppage."""
    from acquis.formats.block import BlockFile
    from acquis.formats.ledger import parse_ledger
    from acquis.formats.saved import decode
    from acquis.formats.votes import check_not_emptied, read_votes

    ledger = ledger_path(project)
    parse_ledger(layout.read(ledger), ledger)
    _require_writable(layout, [ledger])
    place = layout.find_place(agent, project) or layout.find_place(agent, project, archived=True)
    if place:
        kpi, trail, validated = (folder_path(place, name) for name in (KPI, TRAIL, VALIDATED))
        _require_writable(layout, (folder_path(place), kpi, trail))
        _require_sound(layout, [place])
        votes = read_votes(decode(layout.read(trail), trail).text, trail)
        check_not_emptied(layout.read(kpi), kpi, has_votes=bool(votes))
        BlockFile(layout.read(validated), validated)


def _require_writable(layout: Layout, paths: Iterable[str]) -> None:
    for absolute in map(layout.absolute, paths):
        if os.path.exists(absolute) and not os.access(absolute, os.W_OK):
            raise BrokenFile(absolute, None, "this is read-only. Make it writable.")


def _require_sound(layout: Layout, places: list[Place]) -> None:
    """The settings and these folders' counters. The index spares parsing what has not changed."""
    kpis = [folder_path(place, KPI) for place in places]

    def broken(db: sqlite3.Connection) -> BrokenFile | None:
        files = Refresh(layout, db)
        files.settings()
        files.folders(kpis)
        view = View(db)
        return view.settings_problem() or next((f for f in view.problems() if f.path in kpis), None)

    with closing(Database(layout, wait=False)) as database:
        if error := database.run(broken):
            raise error
