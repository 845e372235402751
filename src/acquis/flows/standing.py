"""Where a pattern stands and what it needs next, in the words that `status` and `why` share."""

from collections.abc import Collection, Sequence

from acquis.model import Decided, Holding
from acquis.phrases import counted
from acquis.results import Pending, State
from acquis.rules import is_failing, is_ready, is_stable, validations_needed
from acquis.rules.verdict import failing_places, projects, projects_needed
from acquis.settings import Settings


def more(number: int, noun: str) -> str:
    return counted(number, f"more {noun}")


def folder_state(
    holding: Holding, waiting: Collection[Pending], decided: Decided, settings: Settings
) -> tuple[State, str]:
    """A pattern's state in one folder, and its next step there."""
    place, pattern, _ = holding
    if pattern.key in decided.vetoes:
        return "withdrawn", "a person's approval, as a person withdrew it"
    for held in waiting:
        if (held.agent, held.project, held.pattern_id) == (*place[:2], pattern.pattern_id):
            return "waiting", f"a person's approval: {held.reason}"
    needed = more(validations_needed(pattern, settings), "validation")
    needed += " with a passing check" * settings.checked_only
    if is_failing(pattern, settings):
        return "failing", f"{needed} in a row, as it is failing"
    if settings.is_private(place.project):
        return "local", "nothing: it stays in its private project"
    if pattern.scope == "project":
        return "local", "nothing: it is a fact about this project"
    if pattern.graduated:
        return "graduated", ""
    if is_ready(pattern, settings):
        return "ready", "only `acquis promote`"
    return "unproven", needed + " in a row, after a recent rejection" * (
        not is_stable(pattern, settings)
    )


def toward_consensus(holdings: Sequence[Holding], settings: Settings) -> tuple[int, int, str]:
    """In how many projects a toolkit entry has graduated, how many it needs, and its next step."""
    have = len(projects(holding.place for holding in holdings if holding.pattern.graduated))
    need = projects_needed(failing_places(holdings, settings), settings)
    if have < need:
        return have, need, f"to graduate in {more(need - have, 'project')}"
    return have, need, "room in the agent's spec, or `acquis promote`"
