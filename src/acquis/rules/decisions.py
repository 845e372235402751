"""What a brain's approvals, vetoes and merges add up to, whatever order they arrived in."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from acquis.model import Decided, Decision


def decide(decisions: Iterable[Decision]) -> Decided:
    ordered = sorted(map(_with_marks, decisions), key=lambda decision: (decision.at, decision.name))
    lifted = {name for decision in ordered for name in decision.lifts}
    in_force = [decision for decision in ordered if decision.name not in lifted]
    merges = _without_cycles([decision for decision in in_force if decision.kind == "merge"])
    applied = {merge.name for merge in merges}
    # What is left to read of a damaged veto still holds.
    vetoes = [
        _reaching_heirs(decision._replace(kind="veto"), merges)
        for decision in in_force
        if decision.kind in ("veto", "unreadable") and decision.pattern
    ]
    by_mark: defaultdict[str, tuple[Decision, ...]] = defaultdict(tuple)
    for decision in (*vetoes, *merges):
        for mark in decision.about:
            by_mark[mark] += (decision,)
    return Decided(
        vetoes=tuple(vetoes),
        merges=tuple(merges),
        undone=tuple(it for it in ordered if it.kind == "merge" and it.name not in applied),
        approved=_approved(ordered, merges),
        unreadable=tuple(it.reason for it in ordered if it.kind == "unreadable"),
        by_mark=dict(by_mark),
        apart=frozenset(
            frozenset((it.pattern, it.differs_from)) for it in in_force if it.differs_from
        ),
    )


def _with_marks(decision: Decision) -> Decision:
    """An id is a mark of everything that has it."""
    return decision._replace(
        about=decision.about or (decision.pattern,),
        about_into=decision.about_into or (decision.into,),
    )


def _without_cycles(merges: Sequence[Decision]) -> list[Decision]:
    """The merges, in order of time, each turned toward the lesson that is left after all of them."""
    applied: list[Decision] = []
    for merge in merges:
        for earlier in applied:
            if _overlap(earlier.pattern, earlier.about, merge.into, merge.about_into):
                merge = merge._replace(into=earlier.into, about_into=earlier.about_into)
            if _overlap(earlier.pattern, earlier.about, merge.pattern, merge.about):
                merge = merge._replace(pattern=earlier.into, about=earlier.about_into)
        if _overlap(merge.pattern, merge.about, merge.into, merge.about_into):
            continue
        for position, earlier in enumerate(applied):
            if _overlap(earlier.into, earlier.about_into, merge.pattern, merge.about):
                applied[position] = earlier._replace(into=merge.into, about_into=merge.about_into)
        applied.append(merge)
    return applied


def _reaching_heirs(veto: Decision, merges: Sequence[Decision]) -> Decision:
    """A lesson that one person withdrew while another merged it silences the two."""
    for merge in merges:
        if _overlap(veto.pattern, veto.about, merge.pattern, merge.about):
            return veto._replace(about=(*veto.about, *merge.about_into))
    return veto


def _approved(ordered: Sequence[Decision], merges: Sequence[Decision]) -> dict[str, frozenset[str]]:
    heirs = {merge.pattern: merge.into for merge in merges}
    approved: defaultdict[str, frozenset[str]] = defaultdict(frozenset)
    for decision in ordered:
        if decision.kind == "approve":
            # Its texts tell it from its namesakes, so its `about` is just its other ids.
            for key in (*decision.about, decision.pattern, heirs.get(decision.pattern, "")):
                approved[key] |= set(decision.covers)
    return dict(approved)


def _overlap(key: str, marks: Sequence[str], other_key: str, other_marks: Sequence[str]) -> bool:
    """Whether two decisions speak of one lesson."""
    return key in other_marks or other_key in marks or not set(marks).isdisjoint(other_marks)
