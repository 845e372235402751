"""Who may write what. The commit refuses any edit outside its role's zone."""

import re

from acquis.errors import AcquisError
from acquis.formats.block import BlockFile
from acquis.formats.markdown import split_frontmatter
from acquis.formats.saved import decode
from acquis.formats.toolkit import parse_entry
from acquis.model import Edit, Role

_FOLDER = "agent-memory/(?:_archive/)?[^/_][^/]*/[^/]+"
_ZONES: dict[Role, str] = {
    "metabolism-scribe": rf"{_FOLDER}/(?:kpi\.yml|observations\.md)"
    r"|agent-memory/(?:_sessions/[^/]+|_projects(?:\.local)?\.yml)",
    "toolkit-scribe": rf"{_FOLDER}/validated\.md|toolkit/.+\.(?i:md)",
    "scribe": r"agents/[^/]+\.md",
    "agent-review": "(?!)",
    "person": ".+",
}


class ZoneViolation(AcquisError):
    """A scribe tried to write what is not its to write: a bug in Acquis, stopped in time."""


def check_zone(edit: Edit) -> None:
    inside = re.fullmatch(_ZONES[edit.role], edit.path) and ".." not in edit.path.split("/")
    if not inside:
        raise ZoneViolation(f"{edit.role} may not write {edit.path}.")
    if edit.before and edit.role != "person" and not _keeps_what_is_peoples(edit):
        raise ZoneViolation(f"{edit.role} may not change what people wrote in {edit.path}.")


def _keeps_what_is_peoples(edit: Edit) -> bool:
    if edit.path.endswith("/observations.md") and edit.role == "metabolism-scribe":
        return edit.after.startswith(edit.before or b"")
    if edit.role == "scribe":
        old, new = (BlockFile(data, edit.path) for data in (edit.before, edit.after))
        return old.with_lines([]) == new.with_lines([])
    if edit.path.startswith("toolkit/"):
        if not any(parse_entry(edit.before, edit.path).text):
            return True  # it graduated without a text, and may be given one
        texts = (decode(data, edit.path).text for data in (edit.before, edit.after))
        return len({split_frontmatter(text)[2] for text in texts}) == 1
    return True
