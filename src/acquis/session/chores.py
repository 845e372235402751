"""The slow work that a hook hands to a detached process, so that nobody waits for it."""

import json
import os
import sys
import time
from collections.abc import Sequence
from contextlib import suppress

from acquis.layout import INBOX, Layout
from acquis.light_typing import TYPE_CHECKING, NamedTuple
from acquis.place import Place
from acquis.session import local
from acquis.session.core.events import Site

if TYPE_CHECKING:
    from acquis.brain import Brain

AUDIT, LEDGER, REPORTS, SYNC = "audit", "ledger", "inbox", "sync"
_BRIEFING = "briefing:"
_SETTLING_SECONDS = 0.11  # until then, the index reads a new file again at every question


class WaitingSession(NamedTuple):
    """A session that is to be entered in the ledger."""

    session: str
    agent: str
    project: str
    folder: str
    at: float


def briefing_for(place: Place) -> str:
    """The chore of preparing the next session's briefing."""
    return _BRIEFING + place.label


def due(layout: Layout, at: float, *, auto_sync: bool, starting: bool) -> list[str]:
    wanted = {
        REPORTS: bool(layout.files(INBOX, ".json")),
        SYNC: auto_sync,
        AUDIT: starting and local.claim(layout, AUDIT, at),
    }
    return [chore for chore, is_due in wanted.items() if is_due]


def start(layout: Layout, chores: Sequence[str]) -> None:
    # A client kills a hook's process group, and waits for whoever holds the hook's output open.
    command = [*local.python_module(__name__), layout.root, *chores]
    if sys.platform == "linux":  # which spares the hook importing `subprocess`
        streams = [(os.POSIX_SPAWN_OPEN, number, os.devnull, os.O_RDWR, 0) for number in range(3)]
        with suppress(NotImplementedError):
            os.posix_spawn(command[0], command, os.environ, file_actions=streams, setsid=True)
            return

    import subprocess

    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    null = subprocess.DEVNULL
    subprocess.Popen(
        command, stdin=null, stdout=null, stderr=null, start_new_session=True, creationflags=flags
    )


def run(layout: Layout, chores: Sequence[str]) -> None:
    """Every run writes the entries that wait, also those of a run that was killed."""
    from acquis.brain import Brain
    from acquis.session.wording import audit_line, sync_lines

    if not layout.exists():
        return
    brain = Brain(layout.root)
    named = (chore.removeprefix(_BRIEFING) for chore in chores if chore.startswith(_BRIEFING))
    places = {Place(agent, project) for agent, project in (name.split("/") for name in named)}
    for name in local.names(layout, "entries"):
        with local.Attempt(layout, "entering a session in the ledger"):
            places.update(_enter(brain, layout, name))
    if REPORTS in chores:
        with local.Attempt(layout, "applying the inbox"):
            brain.close([])
    if SYNC in chores:
        with local.Attempt(layout, "automatic sync"):
            for line in sync_lines(brain.sync().events):
                local.append(layout, "notices", local.FROM_SYNC, line + "\n")
    with local.Attempt(layout, "preparing a briefing"):
        _prepare(layout, places)
    if AUDIT in chores:
        with local.Attempt(layout, "daily audit"):
            local.prune(layout)
            audit = brain.audit()
            if line := audit_line(len(audit.waiting), len(audit.stale)):
                local.append(layout, "notices", local.day(time.time()), line)


def _enter(brain: "Brain", layout: Layout, name: str) -> list[Place]:
    from acquis.formats.settings import load_settings
    from acquis.session import sites

    try:
        entry = WaitingSession(*json.loads(local.read(layout, "entries", name)))
    except (ValueError, TypeError):
        return []  # half written, or another process has entered it
    report = {"session": entry.session, "agent": entry.agent, "at": local.timestamp(entry.at)}
    # The project is left to the folder, so that its repository gets claimed, unless that is gone.
    if not os.path.isdir(entry.folder):
        report["project"] = entry.project
    settings = load_settings(layout)  # while they are broken, the entry waits here
    try:
        brain.close(report, cwd=entry.folder)
    finally:
        local.take(layout, "entries", name)  # if the close failed, the inbox has it
    if "project" not in report:
        sites.remember(layout, settings, Site(root="", folder=entry.folder))
    return [Place(entry.agent, entry.project)]


def _prepare(layout: Layout, places: set[Place]) -> None:
    """Bring the index, the briefings and the guards up to date, or the next hook would have to."""
    from acquis.recall import MAX_CONTEXT_BYTES, offer
    from acquis.recall.guards import guards

    time.sleep(_SETTLING_SECONDS)
    for agent, project, _ in places:
        guards(layout, Place(agent, project))
        offer.briefing(layout, agent=agent, project=project, max_bytes=MAX_CONTEXT_BYTES)


if __name__ == "__main__":
    run(Layout(sys.argv[1]), sys.argv[2:])
