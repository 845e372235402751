"""Files that keep lessons out of sight, so that nothing is said to be absent when it is not."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from acquis.errors import BrokenFile
from acquis.flows.workspace import Workspace
from acquis.formats.saved import decode
from acquis.layout import KPI, TRAIL, folder_path
from acquis.names import canonical
from acquis.results import Problem
from acquis.rules.advice import Lesson

_ID = re.compile(r"""pattern(?:_id)?["']?[ \t]*:[ \t"']*([^"',}\n]{1,200})""")


def emptied_lists(work: Workspace, lessons: Sequence[Lesson]) -> Iterator[Problem]:
    """Each `kpi.yml` that is blank, or has no lesson though its folder has votes."""
    holding = {it.place for lesson in lessons for it in lesson.holdings}
    for place in work.layout.all_places():
        with suppress(BrokenFile):  # which is reported as such
            if place in holding or (file := work.kpi(place)).kpi.patterns:
                continue
            if work.trail(place).votes:
                message = f"this lists no lesson, though {TRAIL} has votes. Restore it from git."
            elif file.data is not None and not file.data.strip():
                message = "this file is empty. Restore it from git, or delete it."
            else:
                continue
            yield Problem(
                path=folder_path(place, KPI), line=None, message=message, severity="warning"
            )


def hiding(work: Workspace, key: str, lessons: Sequence[Lesson]) -> Problem | None:
    """The damaged file in which a lesson that cannot be found seems to be."""
    for problem in (*work.index.problems(), *emptied_lists(work, lessons)):
        paths = [problem.path]
        if problem.path.endswith(f"/{KPI}"):
            paths.append(problem.path.removesuffix(KPI) + TRAIL)
        if any(key in _names_in(work, path) for path in paths):
            return problem
    return None


def _names_in(work: Workspace, path: str) -> set[str]:
    """The file's own name, and whatever it may give as an id."""
    names = [path.rpartition("/")[2].removesuffix(".md")]
    with suppress(BrokenFile):
        names += _ID.findall(decode(work.layout.read(path), path).text)
    return set(map(canonical, names))
