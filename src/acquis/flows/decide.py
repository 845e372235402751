"""A person's approvals and vetoes."""

import os
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from acquis.errors import AcquisError
from acquis.flows.choosing import choose, lessons_called, the_only
from acquis.flows.close import author
from acquis.flows.explain import explain
from acquis.flows.judging import judge_all
from acquis.flows.promote import reconsider
from acquis.flows.workspace import Workspace
from acquis.formats.dates import timestamp
from acquis.formats.decisions import new_decision
from acquis.formats.report import Cleaner
from acquis.formats.toolkit import with_status
from acquis.formats.trail import TrailEntry
from acquis.layout import DECISIONS
from acquis.model import Decision, Edit, Holding, Vote
from acquis.names import canonical
from acquis.results import Explanation
from acquis.rules import balance, decide, review
from acquis.rules.advice import Lesson, exact_marks, folder_mark, text_in_force
from acquis.rules.verdict import WITHDRAWN
from acquis.scribes import Step, event


def approve(
    work: Workspace, pattern_id: str, project: str | None, seen: Explanation | None
) -> None:
    """Cover the texts that wait now, and lift the vetoes that stand now. Nothing later is covered."""
    require_readable_decisions(work)
    called = lessons_called(work, pattern_id, project)
    if seen and len(called) > 1 and not seen.namesakes:
        raise AcquisError(f"{pattern_id} has gained a namesake since it was shown. Read it again.")
    lesson = the_only(called, pattern_id)
    name = lesson.exact_id
    if seen and explain(work, name).wordings != seen.wordings:
        raise AcquisError(f"the text of {name} has changed since it was shown. Read it again.")
    vetoes = work.decided.find("veto", lesson.marks())
    still_vetoed = _namesakes_under(work, lesson, vetoes)
    reinstated = [it for it in lesson.holdings if _lost_graduation(work, it, vetoes)]
    approval = Decision("", "approve", lesson.key, "", lifts=tuple(veto.name for veto in vetoes))

    work.decided = decide([*work.index.decisions(), approval])  # to see what would still wait
    (verdict,) = judge_all(work, [lesson], reinstated=reinstated)
    if not verdict.is_decided:
        raise AcquisError(f"{name} cannot be judged while its toolkit file is broken. Mend that.")
    held_back = [
        holding.pattern
        for holding in lesson.holdings
        if holding in verdict.waiting
        or review.is_quarantined(holding.pattern, work.decided, work.settings)
    ]
    texts = [pattern.text for pattern in held_back]
    if verdict.waiting and verdict.proposed:
        texts.append(verdict.proposed.text)
    brought_back = _bring_back(work, lesson, project)
    if not (_reopen(work, lesson) or brought_back or texts or vetoes):
        raise AcquisError(
            f"{name} is not waiting for approval. `acquis why {name}` says what it needs."
        )
    approval = approval._replace(
        covers=tuple(sorted({text.fingerprint for text in texts})),
        about=tuple(sorted({pattern.key for pattern in held_back} - {lesson.key})),
    )
    enact(work, [*still_vetoed, approval])
    reconsider(work, keys_of([lesson]), [(it.place, it.pattern.key) for it in reinstated])


def withdraw(work: Workspace, pattern_ids: Sequence[str], project: str | None, reason: str) -> None:
    chosen = (choose(work, pattern_id, project) for pattern_id in pattern_ids)
    lessons = list({lesson.exact_id: lesson for lesson in chosen}.values())
    cleaner = Cleaner()
    reason = cleaner.line(reason, "reason")
    new = [lesson for lesson in lessons if not work.decided.find("veto", lesson.marks())]
    enact(work, [_veto(lesson, reason) for lesson in new])
    events = [
        event("withdrawn", holding.place, holding.pattern.pattern_id, WITHDRAWN)
        for lesson in new
        for holding in lesson.holdings
    ]
    notes = [
        f"{lesson.exact_id} is offered to no agent until `acquis approve {lesson.exact_id}`."
        for lesson in lessons
    ]
    work.take(Step(events=events, notes=[*notes, *cleaner.notes]))
    reconsider(work, keys_of(lessons))


def enact(work: Workspace, new: Sequence[Decision]) -> None:
    """Plan the decisions' files, and let the rest of the plan see their effect."""
    at, signed = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ"), author(work.settings)
    decisions = work.index.decisions()
    for decision in (it._replace(at=at, author=signed) for it in new):
        name, data = new_decision(decision)
        work.take(Step([Edit("person", f"{DECISIONS}/{name}.yml", None, data)]))
        decisions.append(decision._replace(name=name))
    work.decided = decide(decisions)


def require_readable_decisions(work: Workspace) -> None:
    for path in work.decided.unreadable:
        raise AcquisError(
            f"{path} cannot be read, so nothing may move up. Mend it first: `acquis check` says how."
        )


def keys_of(lessons: Iterable[Lesson]) -> set[str]:
    return {key for lesson in lessons for key in (lesson.key, *lesson.ids)}


def graduation_marks(lesson: Lesson) -> tuple[str, ...]:
    graduated = (holding for holding in lesson.holdings if holding.pattern.graduated)
    return tuple(folder_mark(holding.place, holding.pattern.key) for holding in graduated)


def _veto(lesson: Lesson, reason: str) -> Decision:
    about, graduated = exact_marks(lesson), graduation_marks(lesson)
    return Decision("", "veto", lesson.key, "", reason=reason, about=about, graduated=graduated)


def _namesakes_under(work: Workspace, lesson: Lesson, vetoes: Sequence[Decision]) -> list[Decision]:
    """A veto on a whole id is lifted whole, so the id's other advice needs one of its own."""
    return [
        _veto(other, veto.reason)
        for veto in vetoes
        if veto.pattern in veto.about
        for other in work.lessons([veto.pattern])
        if veto.pattern in other.ids and other.exact_id != lesson.exact_id
    ]


def _lost_graduation(work: Workspace, holding: Holding, vetoes: Sequence[Decision]) -> bool:
    """Whether a pattern had graduated until one of these vetoes."""
    place, pattern, _ = holding
    if any(folder_mark(place, pattern.key) in veto.graduated for veto in vetoes):
        return True
    # A veto of format 1 does not say, but the folder remembers that it had.
    with work.skipping_broken_files():
        return (
            any(veto.pattern in veto.about for veto in vetoes)
            and balance(pattern, work.settings) >= pattern.threshold
            and work.validated(place).state(pattern.key) == "withdrawn"
        )
    return False


def _bring_back(work: Workspace, lesson: Lesson, project: str | None) -> bool:
    """Say in each trail where a lesson is obsolete that it holds after all."""
    obsolete = [it for it in lesson.holdings if it.pattern.obsolete]
    obsolete = [it for it in obsolete if not project or it.place.key[1] == canonical(project)]
    for place, pattern, _ in obsolete:
        trail = work.folder(place).trail
        sequence = max((vote.sequence for vote in trail.votes), default=0) + 1
        # It must come after every vote, also one from a clock that is ahead.
        at = max([timestamp(datetime.now(UTC)), *(vote.at for vote in trail.votes)])
        text, signed = text_in_force(pattern, lesson.entry), author(work.settings)
        vote = Vote(f"approval-{os.urandom(4).hex()}", pattern.key, "noted", at, sequence)
        vote = vote._replace(author=signed, wording=text.wording, approved=True)
        entry = TrailEntry(vote, title=text.title, note="A person brought it back.")
        after = trail.appended(place, [entry], work.settings.language)
        note = f"{pattern.pattern_id} is offered again in {place.label}."
        work.take(Step([Edit("person", trail.path, trail.data, after)], notes=[note]))
    return bool(obsolete)


def _reopen(work: Workspace, lesson: Lesson) -> bool:
    """Undo a `status: withdrawn` that was typed into the entry, which no scribe may do."""
    entry = lesson.entry
    if not entry or entry.active or entry.reason or not (data := work.draft.read(entry.path)):
        return False
    after = with_status(data, entry._replace(active=True))
    work.take(Step([Edit("person", entry.path, data, after)]))
    return True
