"""A person joins one lesson that is known under two ids, takes that back, or keeps two apart."""

from acquis.errors import AcquisError, InvalidInput, did_you_mean
from acquis.flows.choosing import is_in, lessons_called, the_only
from acquis.flows.decide import enact, graduation_marks, keys_of, require_readable_decisions
from acquis.flows.promote import reconsider
from acquis.flows.workspace import Workspace
from acquis.index.rows import place_of
from acquis.layout import KPI
from acquis.model import Decision
from acquis.names import canonical, shorter_id
from acquis.rules.advice import Lesson, exact_marks, folder_mark, is_local, is_offered
from acquis.scribes import Step


def merge(work: Workspace, pattern_id: str, into_id: str, project: str | None) -> None:
    require_readable_decisions(work)
    old, new = _pair(work, pattern_id, into_id, project)
    _refuse_to_silence(work, old, new)
    _refuse_to_lose_text(work, old, new)
    into = new.key if new.entry else new.holdings[0].pattern.shared_key
    decision = Decision(
        "",
        "merge",
        old.key if old.entry else old.holdings[0].pattern.key,
        "",
        into=into,
        about=exact_marks(old),
        about_into=exact_marks(new),
        graduated=graduation_marks(old),
    )
    enact(work, [decision])
    text = "whose text stands for both" if new.text.wording else "which takes its text"
    note = f"{pattern_id} is now another name for {into_id}, {text}."
    work.take(Step(notes=[f"{note} `acquis unmerge {decision.pattern}` undoes this."]))
    reconsider(work, keys_of([old, new]))
    work.take(Step(notes=_consequences(work, old, new)))


def unmerge(work: Workspace, pattern_id: str, project: str | None) -> None:
    """Each id gets back the votes that were cast for it; those since the merge were for the heir."""
    require_readable_decisions(work)
    key = canonical(pattern_id)
    in_force = {merge.name for merge in work.decided.merges}
    made = [decision for decision in work.index.decisions() if decision.name in in_force]
    merges = [it for it in made if it.pattern == key]
    merges = merges or [it for it in made if shorter_id(it.pattern) == key]
    if project:
        marks = {
            folder_mark(place, key)
            for place in work.layout.all_places()
            if place.key[1] == canonical(project)
        }
        merges = [it for it in merges if not it.about or not marks.isdisjoint(it.about)]
    if not merges:
        hint = did_you_mean(key, {it.pattern for it in made} - {key})
        where = f" in {project}" if project else ""
        raise InvalidInput(f"{pattern_id!r} is not merged into anything{where}.{hint}")
    if len(heirs := sorted({merge.into for merge in merges})) > 1:
        raise InvalidInput(
            f"{key} stood for several pieces of advice, which were merged into "
            f"{' and '.join(heirs)}. Say which with --project."
        )
    names = tuple(merge.name for merge in merges)
    today = {merge.into for merge in work.decided.merges if merge.name in names}
    enact(work, [Decision("", "approve", merges[0].pattern, "", lifts=names)])
    note = f"{key} is a lesson of its own again. Votes cast since the merge stay with {heirs[0]}."
    work.take(Step(notes=[note]))
    reconsider(work, {merges[0].pattern, *heirs, *today})


def keep_apart(work: Workspace, pattern_id: str, other_id: str) -> None:
    """Record that two ids which look alike are different advice. Every release reads an approval."""
    for name in (pattern_id, other_id):
        lessons_called(work, name)
    one, other = canonical(pattern_id), canonical(other_id)
    if one == other:
        raise InvalidInput(f"{pattern_id!r} and {other_id!r} are one id. Name two lessons.")
    if frozenset((one, other)) not in work.decided.apart:
        enact(work, [Decision("", "approve", one, "", differs_from=other)])
    work.take(Step(notes=[f"{one} and {other} are no longer listed as likely duplicates."]))


def _pair(
    work: Workspace, pattern_id: str, into_id: str, project: str | None
) -> tuple[Lesson, Lesson]:
    """The project narrows whichever of the two ids stands for several pieces of advice."""
    olds, news = (lessons_called(work, name) for name in (pattern_id, into_id))
    if project and len(olds) > 1:
        olds = lessons_called(work, pattern_id, project)
    old = the_only(olds, pattern_id)
    if not (news := [lesson for lesson in news if exact_marks(lesson) != exact_marks(old)]):
        raise InvalidInput(f"{pattern_id!r} and {into_id!r} are one lesson already.")
    in_project = [lesson for lesson in news if project and is_in(lesson, project)]
    return old, the_only(in_project or news, into_id)


def _refuse_to_silence(work: Workspace, old: Lesson, new: Lesson) -> None:
    for withdrawn, other in ((old, new), (new, old)):
        if _is_withdrawn(work, withdrawn) and not _is_withdrawn(work, other):
            if withdrawn is old and not work.decided.find("veto", old.marks()):
                continue  # a status typed in the old entry stays there
            raise AcquisError(
                f"{withdrawn.exact_id} was withdrawn by a person, and the merge would silence "
                f"{other.exact_id} too. Run `acquis approve {withdrawn.exact_id}` first, or "
                f"`acquis withdraw {other.exact_id}` if that is what you want."
            )


def _refuse_to_lose_text(work: Workspace, old: Lesson, new: Lesson) -> None:
    other_way = f"`acquis merge {new.exact_id} {old.exact_id}` joins them the other way round."
    if old.text.lesson and new.text.title and not new.text.lesson:
        raise AcquisError(
            f"{new.exact_id} is only a title, and would replace the lesson of {old.exact_id}. {other_way}"
        )
    stays_in = {it.place.key[1] for it in new.holdings if is_local(it, work.settings)}
    is_only_local = not new.entry and all(is_local(it, work.settings) for it in new.holdings)
    if is_only_local and (old.entry or any(it.place.key[1] not in stays_in for it in old.holdings)):
        raise AcquisError(
            f"{new.exact_id} never leaves {', '.join(sorted(stays_in))}, so it cannot stand for "
            f"{old.exact_id} elsewhere. {other_way}"
        )


def _is_withdrawn(work: Workspace, lesson: Lesson) -> bool:
    by_hand = lesson.entry and not lesson.entry.active and not lesson.entry.reason
    return bool(by_hand or work.decided.find("veto", lesson.marks()))


def _consequences(work: Workspace, old: Lesson, new: Lesson) -> list[str]:
    """What a person would not expect of a merge."""
    notes = []
    after = work.lessons(keys_of([old, new]))
    heir = next((it for it in after if not set(it.marks()).isdisjoint(exact_marks(new))), None)
    was_shared = old.entry and old.entry.active
    if was_shared and heir and not _is_shared(work, heir):
        notes.append(
            f"{old.exact_id} was in the toolkit, and {new.exact_id} is not: "
            f"`acquis why {new.exact_id}` says what it needs."
        )
    left = {it.place.label for lesson in after for it in lesson.holdings if it in old.holdings}
    broken = (problem.path for problem in work.index.problems() if problem.path.endswith(KPI))
    left |= {place_of(path).label for path in broken}
    if left:
        notes.append(
            f"Not merged yet in {', '.join(sorted(left))}, where a file is broken. Once that is "
            "mended, the next report there or `acquis promote` finishes the merge."
        )
    return notes


def _is_shared(work: Workspace, lesson: Lesson) -> bool:
    if lesson.entry:
        return is_offered(lesson.entry, work.decided)
    events = work.receipt().events  # an entry that this plan creates is in no index yet
    is_held = any(event.kind == "held" for event in events)
    return any(holding.pattern.graduated for holding in lesson.holdings) and not is_held
