"""What each page asks of the brain: a template's name, and its values."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import Any, get_args

from acquis import AcquisError, Brain
from acquis.model import Layer
from acquis.names import canonical
from acquis.results import Explanation, Pending
from acquis.web.approval import propose
from acquis.web.paging import Paging, page_number
from acquis.web.plot import plot

Query = Mapping[str, str]
Page = tuple[str, dict[str, Any]]

_FILTERS = ("agent", "project", "domain")
PARAMETERS = (*_FILTERS, "q", "layer", "id", "into", "section", "page")

# How many of a list are shown beside the other lists, and how many on a page of its own.
_GLANCE, _ROWS = 10, 50
_CARDS_GLANCE, _CARDS = 5, 10
_VOTES = 25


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
    known = {"agent": status.agents, "project": status.projects, "domain": status.domains}
    return "ladder.html", {
        "status": status,
        "words": words,
        "filters": {name: _choice(filters[name], known[name]) for name in _FILTERS},
        "is_narrowed": bool(words or any(filters.values())),
        "only_layer": layer or "",
        "paging": paging,
    }


def pattern(brain: Brain, query: Query) -> Page:
    found = brain.why(query.get("id", ""))
    if found.instruction:
        return "instruction.html", {"pattern": found, "proposal": propose(brain, found)}
    values: dict[str, Any] = {"pattern": found, "into": query.get("into", "").strip()}
    if values["into"]:
        try:
            return "merge.html", values | _merger(brain, found, values["into"])
        except AcquisError as error:
            values["merge_problem"] = str(error)
    paging = Paging.nearest(query.get("page", ""), _VOTES, len(found.votes))
    return "pattern.html", values | {
        "proposal": propose(brain, found),
        "plot": plot(found.votes),
        "grid": {(folder.project, folder.agent): folder for folder in found.folders},
        "votes": paging.of(found.votes[::-1]),
        "paging": paging,
    }


def review(brain: Brain, query: Query) -> Page:
    audit, why = brain.audit(), cache(brain.why)
    lists: dict[str, Sequence[Any]] = {
        "waiting": _by_pattern(audit.waiting),
        "overdue": audit.overdue,
        "stale": audit.stale,
        "duplicates": audit.duplicates,
        "files": sorted(audit.problems, key=lambda problem: problem.severity != "error"),
        "crowded": audit.crowded_out,
        "archived": audit.archived,
    }
    only = query.get("section", "") if query.get("section") in lists else ""
    pagings, shown = {}, {}
    for name, listed in lists.items():
        glance, size = (
            (_CARDS_GLANCE, _CARDS) if name in ("waiting", "duplicates") else (_GLANCE, _ROWS)
        )
        asked = query.get("page", "") if name == only else ""
        pagings[name] = Paging.nearest(asked, size if only else glance, len(listed))
        shown[name] = pagings[name].of(listed) if only in ("", name) else []
    shown["waiting"] = [(held, propose(brain, why(held[0].exact_id))) for held in shown["waiting"]]
    shown["duplicates"] = [(why(p.pattern_id), why(p.similar_to)) for p in shown["duplicates"]]
    return "review.html", {"lists": shown, "pagings": pagings, "only_section": only}


def _choice(asked: str, known: Sequence[str]) -> tuple[str, Sequence[str]]:
    """A filter's value as its menu spells it, and the menu. An unknown value stays in sight."""
    chosen = (
        next((name for name in known if canonical(name) == canonical(asked)), "") if asked else ""
    )
    return (asked, [*known, asked]) if asked and not chosen else (chosen, known)


def _merger(brain: Brain, old: Explanation, into: str) -> dict[str, Any]:
    return {
        "kept": brain.why(into),
        "changes": brain.merge(old.exact_id, into, dry_run=True).changes,
    }


def _by_pattern(waiting: Sequence[Pending]) -> list[list[Pending]]:
    """One approval answers for every folder in which a pattern waits."""
    groups: dict[str, list[Pending]] = {}
    for held in waiting:
        groups.setdefault(held.exact_id, []).append(held)
    return [*groups.values()]
