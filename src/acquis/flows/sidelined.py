"""For the audit: what the brain has, and offers to no agent for now."""

from collections.abc import Iterator, Sequence

from acquis.flows import states
from acquis.flows.instructions import showing
from acquis.flows.workspace import Workspace
from acquis.model import Text
from acquis.results import Pending
from acquis.rules.verdict import WITHDRAWN, Verdict, why_it_left
from acquis.store.inbox import Inbox


def withdrawn(work: Workspace, verdicts: Sequence[Verdict]) -> Iterator[Pending]:
    """The instructions, then each lesson once, whichever folders hold it."""
    for told in showing.listed(work):
        if told.status == "withdrawn":
            yield Pending(
                pattern_id=told.id,
                agent="",
                project=told.project,
                reason=_by_a_person(told.reason),
                **Text(lesson=told.text)._asdict(),
                exact_id=told.exact_id,
                instruction=True,
            )
    for verdict in verdicts:
        lesson, entry = verdict.lesson, verdict.lesson.entry
        if verdict.vetoes:
            reason = _by_a_person(verdict.vetoes[-1].reason)
        elif entry and not entry.active and not work.decided.find("merge", lesson.marks()):
            reason = f"it left the toolkit: {why_it_left(entry)}" if entry.reason else WITHDRAWN
        else:
            continue
        yield Pending(
            pattern_id=(entry or lesson.holdings[0].pattern).pattern_id,
            agent="",
            project="",
            reason=reason,
            **lesson.text._asdict(),
            exact_id=lesson.exact_id,
        )


def obsolete(verdicts: Sequence[Verdict]) -> Iterator[Pending]:
    for verdict in verdicts:
        for holding in verdict.lesson.holdings:
            if holding.pattern.obsolete and not (verdict.vetoes or holding.place.archived):
                yield states.pending(verdict, holding, "it has stopped being true")


def in_the_inbox(work: Workspace) -> Iterator[Pending]:
    """Each observation of the reports that wait, and a line for a report that has none."""
    inbox = Inbox(work.layout)
    for path in inbox.waiting():
        with work.skipping_broken_files():
            report = inbox.read(path)
            said = [
                (it.pattern_id, f"reported as {it.outcome}", Text(it.title, it.lesson, it.context))
                for it in report.observations
            ]
            for pattern_id, reason, text in said or [("", "closed with nothing to say", Text())]:
                yield Pending(
                    pattern_id=pattern_id,
                    agent=report.agent,
                    project=report.project,
                    reason=f"{reason}, on {report.at[:10]}",
                    **text._asdict(),
                )


def _by_a_person(reason: str) -> str:
    return f"{WITHDRAWN}: {reason}" if reason else WITHDRAWN
