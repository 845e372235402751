"""Which instruction an id means, if it means one rather than a lesson."""

from collections.abc import Sequence
from contextlib import suppress

from acquis.errors import InvalidInput
from acquis.flows.instructions import files
from acquis.flows.workspace import Workspace
from acquis.formats.report import Accepted
from acquis.layout import INSTRUCTIONS
from acquis.names import canonical
from acquis.rules.instructions import Instruction
from acquis.store.projects import locate


def named(work: Workspace, name: str, project: str | None = None) -> Instruction | None:
    """By its id or its path. Of files with one name, that of `project`, else of this folder."""
    found = [it for it in files.own(work) if name == it.path or canonical(name) == it.id]
    if project:
        found = [it for it in found if it.project in ("", canonical(project))]
    elif len(found) > 1:
        with suppress(FileNotFoundError):  # the current folder has been removed
            here = locate(work.layout, work.settings, ".").project
            found = [it for it in found if it.project in ("", here)] or found
    if len(found) > 1:
        opening = f"{name} stands for {len(found)} instructions. Give its path instead:"
        raise InvalidInput("\n".join([opening, *(f"  {it.path}" for it in found)]))
    return found[0] if found else None


def without_votes_on_instructions(work: Workspace, reports: list[Accepted]) -> list[Accepted]:
    """A report that names an instruction would otherwise start a lesson that speaks for it."""
    if not work.layout.exists(INSTRUCTIONS):
        return reports
    reported = {heard.pattern_id for report in reports for heard in report.observations}
    ids = reported & {instruction.id for instruction in work.index.instructions()}
    if not ids:
        return reports
    ids -= {name for lesson in work.lessons(ids) for name in lesson.ids}
    return [_without(report, sorted(ids)) for report in reports]


def _without(report: Accepted, ids: Sequence[str]) -> Accepted:
    kept = tuple(heard for heard in report.observations if heard.pattern_id not in ids)
    notes = [
        f"{heard.pattern_id} is a person's instruction, and takes no votes. If it is in the way, "
        "tell them."
        for heard in report.observations
        if heard.pattern_id in ids
    ]
    return report._replace(observations=kept, notes=(*report.notes, *notes))
