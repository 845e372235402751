"""Putting a folder away and bringing it back. Its files do not change, and still count as evidence."""

from acquis.errors import AcquisError, InvalidInput, did_you_mean
from acquis.flows.workspace import Workspace
from acquis.flows.writing import writing
from acquis.layout import Layout, folder_path
from acquis.names import safe_name
from acquis.place import Place
from acquis.store.commit import move


def find_folder(layout: Layout, agent: str, project: str, *, archived: bool) -> Place:
    agent, project = safe_name(agent, "agent"), safe_name(project, "project")
    if place := layout.find_place(agent, project, archived=archived):
        return place
    label = f"{agent}/{project}"
    if layout.find_place(agent, project, archived=not archived):
        raise AcquisError(f"{label} is {'not archived' if archived else 'archived already'}.")
    hint = did_you_mean(label, (place.label for place in layout.places(archived=archived)))
    kind = "archived folder" if archived else "folder"
    raise InvalidInput(f"there is no {kind} {label}.{hint}")


def move_folder(work: Workspace, agent: str, project: str, *, archived: bool) -> str:
    """Move a folder that is, or is not, archived to the other side, and return its new path."""
    find_folder(work.layout, agent, project, archived=archived)
    with writing(work):
        place = find_folder(work.layout, agent, project, archived=archived)
        return folder_path(move(work.layout, "person", place))
