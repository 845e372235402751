"""What one hook adds to the counts of `acquis stats`."""

import time
from collections.abc import Iterator

from acquis.layout import Layout
from acquis.names import shorter_id
from acquis.place import Place
from acquis.session.core.state import Note, State
from acquis.store import counts
from acquis.store.counts import Count


def count(layout: Layout, session: str, state: State, notes: list[Note], characters: int) -> None:
    """`characters` are those that the model is given."""
    found = [it for note in notes for it in _of_note(layout, session, state, note)]
    if characters:
        now = round(time.time(), 3)
        found.append(Count("characters", now, state.site.project, session, amount=characters))
    counts.add(layout, found)


def _of_note(layout: Layout, session: str, state: State, note: Note) -> Iterator[Count]:
    project = state.site.project
    match note["kind"]:
        case "entered":
            yield Count("session", note["at"], project, session)
        case "shown" if note["ids"]:
            yield Count("shown", note["at"], project, session, tuple(note["ids"]))
        case "asked":
            yield Count("asked", note["at"], project, session)
        case "found" if _is_repeated(layout, state, note):
            yield Count("repeated", note["at"], project, session, (note["finding"]["id"],))


def _is_repeated(layout: Layout, state: State, note: Note) -> bool:
    """Whether the call that has just ended made a mistake that a lesson was about already."""
    from acquis.recall.guards import guards

    finding = note["finding"]
    if finding["last_failure"] != len(state.runs):
        return False
    known = guards(layout, Place(note["agent"], note["project"]))
    return shorter_id(finding["id"]) in {shorter_id(guard.id) for guard in known}
