"""What each page asks of the brain: a template's name, and its values."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from functools import partial
from typing import Any, get_args

from acquis import AcquisError, Brain, InvalidInput
from acquis.layout import Layout
from acquis.model import Layer
from acquis.names import canonical
from acquis.recall.listing import search_words
from acquis.results import Explanation, Stats, Status, Usage
from acquis.store.repository import checkout_root
from acquis.web import seals
from acquis.web.paging import Paging, page_number
from acquis.web.plot import plot

Query = Mapping[str, str]
Page = tuple[str, dict[str, Any]]

_FILTERS = ("agent", "project", "domain")
PARAMETERS = (*_FILTERS, "q", "layer", "id", "into", "section", "page")

# How many of a list are shown beside the other lists, and how many on a page of its own.
_GLANCE, _ROWS = 10, 50
_VOTES = 25
_DAYS = 30  # of the counts: all of them would take longer to read with every session


def ladder(brain: Brain, query: Query) -> Page:
    filters: dict[str, Any] = {name: query.get(name, "") for name in _FILTERS}
    words, asked = query.get("q", "").strip(), query.get("page", "")
    look = partial(brain.status, **filters, search=words)
    layer = next((name for name in get_args(Layer) if name == query.get("layer")), None)
    if layer:
        status = look(limit=_ROWS, offset=(page_number(asked) - 1) * _ROWS)
        paging = Paging.nearest(asked, _ROWS, status.totals[layer])
        if paging.number != page_number(asked):
            status = look(limit=_ROWS, offset=paging.start)
    else:
        status, paging = look(limit=_GLANCE), None
    projects = sorted({*status.projects, *(it.project for it in status.instructions)} - {""})
    known = {"agent": status.agents, "project": projects, "domain": status.domains}
    sought, left_out = search_words(words)
    stats = _recent_stats(brain)
    return "ladder.html", {
        "status": status,
        "usage": _usage(stats, filters["project"]),
        "hooks_count": bool(stats.projects),
        "days": _DAYS,
        "words": words,
        "sought": sought,
        "left_out": left_out,
        "filters": {name: _choice(filters[name], known[name]) for name in _FILTERS},
        "is_narrowed": bool(words or any(filters.values())),
        "has_archives": bool(Layout(brain.path).places(archived=True)),
        "only_layer": layer or "",
        "paging": paging,
    }


def lesson(brain: Brain, query: Query) -> Page:
    found = brain.why(query.get("id", ""))
    into, merge_problem = query.get("into", "").strip(), ""
    if into and not found.instruction:
        try:
            return merge_preview(brain, found, into)
        except AcquisError as error:
            merge_problem = str(error)
    values: dict[str, Any] = {"lesson": found, "proposal": seals.approval(brain, found)}
    if found.instruction:
        return "instruction.html", values
    paging = Paging.nearest(query.get("page", ""), _VOTES, len(found.history))
    return "lesson.html", values | {
        "into": into,
        "merge_problem": merge_problem,
        "plot": plot(found.history, found.folders),
        "grid": {(folder.project, folder.agent): folder for folder in found.folders},
        "votes": paging.of(found.history[::-1]),
        "paging": paging,
    }


def merge_preview(brain: Brain, old: Explanation, into: str) -> Page:
    kept = brain.why(into)
    if kept.namesakes:
        ids = "\n".join([kept.exact_id, *kept.namesakes])
        raise InvalidInput(f"{into} stands for several lessons. Give one of these ids:\n{ids}")
    proposal = seals.merger(brain, old, kept)
    if proposal.obstacle:
        raise AcquisError(proposal.obstacle)
    return "merge.html", {"old": old, "kept": kept, "proposal": proposal}


def instructions(brain: Brain, query: Query) -> Page:
    told = (status := brain.status(limit=0)).instructions
    paging = Paging.nearest(query.get("page", ""), _ROWS, len(told))
    return "instructions.html", {
        "instructions": paging.of(told),
        "paging": paging,
        "projects": [*filter(brain._settings().records, known_projects(brain, status))],
    }


def known_projects(brain: Brain, status: Status) -> list[str]:
    """The folder that the page was started in is one only if it is a repository, or was worked in."""
    projects = {*status.projects, *(it.project for it in status.instructions)}
    projects |= {it.project for it in _recent_stats(brain).projects}
    if checkout_root("."):
        projects.add(brain.project())
    return sorted(set(map(canonical, projects)) - {""})


def _recent_stats(brain: Brain) -> Stats:
    return brain.stats(since=date.today() - timedelta(_DAYS - 1))


def _usage(stats: Stats, project: str) -> Usage | None:
    """What `stats` says of a project, or of all; None if the hooks have counted nothing there."""
    if project:
        return next((it for it in stats.projects if it.project == canonical(project)), None)
    return stats.total if stats.projects else None


def _choice(asked: str, known: Sequence[str]) -> tuple[str, Sequence[str]]:
    """A filter's value as its menu spells it, and the menu. An unknown value stays in sight."""
    chosen = (
        next((name for name in known if canonical(name) == canonical(asked)), "") if asked else ""
    )
    return (asked, [*known, asked]) if asked and not chosen else (chosen, known)
