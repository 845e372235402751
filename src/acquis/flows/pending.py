"""What the ladder has not moved yet. It is worked out from the files each time: there is no queue."""

from collections.abc import Collection
from typing import NamedTuple

from acquis.flows.climb import judge_all
from acquis.flows.workspace import Workspace
from acquis.model import Holding, Text
from acquis.results import Pending
from acquis.rules import review
from acquis.rules.verdict import may_graduate, why_not_shared


class Backlog(NamedTuple):
    waiting: list[Pending]  # for a person
    overdue: list[Pending]  # for `promote`


def backlog(work: Workspace, holdings: Collection[Holding]) -> Backlog:
    decided, settings = work.decided, work.settings
    graduated = {holding.pattern.key for holding in holdings if holding.pattern.graduated}
    shared = work.index.entry_paths(graduated) if graduated else {}
    asking = [
        holding
        for holding in holdings
        if (
            holding.pattern.key not in shared
            if holding.pattern.graduated
            else may_graduate(holding, decided, settings)
        )
    ]
    judged = judge_all(work, {holding.pattern.key for holding in asking}, asking)
    found = Backlog([], [])
    for holding in holdings:
        place, pattern, _ = holding
        case, verdict = judged.get(pattern.key, (None, None))
        if case and verdict and place in case.votes:
            text = review.text_in_force(pattern, case.entry or case.proposed)
            if place in verdict.waiting:
                found.waiting.append(pending(holding, verdict.waiting[place], text))
            elif place in verdict.graduated:
                found.overdue.append(pending(holding, "to graduate: it is ready", text))
        elif pattern.graduated:
            if fallen := why_not_shared(holding, decided, settings):
                found.overdue.append(pending(holding, f"to withdraw: {fallen}", pattern.text))
        elif pattern.key not in decided.vetoes and review.is_quarantined(
            pattern, decided, settings
        ):
            found.waiting.append(pending(holding, review.ORDERS, pattern.text))
    return found


def pending(holding: Holding, reason: str, text: Text) -> Pending:
    return Pending(
        pattern_id=holding.pattern.pattern_id,
        agent=holding.place.agent,
        project=holding.place.project,
        reason=reason,
        title=text.title,
        lesson=text.lesson,
        context=text.context,
    )
