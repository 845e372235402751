"""The review page: the audit's lists, and what their buttons would do."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from acquis import Brain
from acquis.results import Pending
from acquis.web import seals
from acquis.web.pages import Page, Query, merge_preview
from acquis.web.paging import Paging

# How many of a list are shown beside the other lists, and how many on a page of its own.
_ROWS, _CARDS = (10, 50), (5, 10)


def review(brain: Brain, query: Query) -> Page:
    if query.get("into"):
        return merge_preview(brain, brain.why(query.get("id", "")), query["into"])
    audit, why = brain.audit(), cache(brain.why)
    lists: dict[str, Sequence[Any]] = {
        "waiting": _by_lesson(audit.waiting),
        "inbox": audit.inbox,
        "overdue": audit.overdue,
        "stale": audit.stale,
        "duplicates": audit.duplicates,
        "files": sorted(audit.problems, key=lambda problem: problem.severity != "error"),
        "miscounted": audit.miscounted,
        "vanished": audit.vanished,
        "crowded": audit.crowded_out,
        "withdrawn": audit.withdrawn,
        "obsolete": audit.obsolete,
        "archived": audit.archived,
    }
    only = query.get("section", "") if query.get("section") in lists else ""
    pagings, shown = {}, {}
    for name, listed in lists.items():
        glance, size = _CARDS if name in ("waiting", "duplicates") else _ROWS
        asked = query.get("page", "") if name == only else ""
        pagings[name] = Paging.nearest(asked, size if only else glance, len(listed))
        shown[name] = pagings[name].of(listed) if only in ("", name) else []
    waiting = [(held, why(held[0].exact_id)) for held in shown["waiting"]]
    shown["waiting"] = [(held, lesson, seals.approval(brain, lesson)) for held, lesson in waiting]
    shown["duplicates"] = [
        (it, why(it.pattern_id), why(it.similar_to)) for it in shown["duplicates"]
    ]
    return "review.html", {
        "lists": shown,
        "pagings": pagings,
        "only_section": only,
        "promotion": seals.promotion(brain) if shown["overdue"] else None,
        "stopped": audit.stopped,
    }


def _by_lesson(waiting: Sequence[Pending]) -> list[list[Pending]]:
    """One approval answers for every folder in which a lesson waits."""
    groups: dict[str, list[Pending]] = {}
    for held in waiting:
        groups.setdefault(held.exact_id, []).append(held)
    return [*groups.values()]
