"""Gathers each lesson's evidence from across the brain, and has the rules judge it."""

from collections.abc import Collection, Iterable, Sequence

from acquis.errors import BrokenFile
from acquis.flows.sent import Sent
from acquis.flows.workspace import Workspace
from acquis.layout import MEMORY, TOOLKIT, ledger_path
from acquis.model import DEFAULT_STACK, Entry, Holding
from acquis.names import canonical, shorter_id
from acquis.place import Place
from acquis.rules import is_failing
from acquis.rules.advice import Lesson, is_local
from acquis.rules.tally import Tally, tallies
from acquis.rules.verdict import Evidence, Verdict, asks_to_graduate, judge
from acquis.scribes.toolkit import propose
from acquis.store.commit import check_inside


def judge_all(
    work: Workspace,
    lessons: Iterable[Lesson],
    asking: Collection[Holding] | None = None,
    reinstated: Collection[Holding] = (),
) -> list[Verdict]:
    """The verdict on each lesson. If `asking` is given, no other pattern graduates by it."""
    verdicts, sent = [], Sent(work)
    for lesson in lessons:
        evidence = Evidence(is_whole=False)
        with work.skipping_broken_files():
            if work.broken_entries.isdisjoint([lesson.key, *_shared_keys(lesson)]):
                evidence = _evidence(work, lesson, asking, reinstated)
                evidence = evidence._replace(sent=sent.of(lesson))
        verdicts.append(judge(lesson, evidence, work.decided, work.settings))
    return verdicts


def votes_of(work: Workspace, holding: Holding) -> Tally:
    """A pattern's vote lines, with those of the ids that were merged into it."""
    place, pattern, _ = holding
    lines = work.trail(place).votes
    # Parsing the folder's list takes long, and matters only if its ids were merged or set apart.
    others = {vote.wording for vote in lines if vote.pattern == pattern.key} - {
        pattern.text.wording
    }
    if work.decided.merges or pattern.shared_as or others:
        return tallies(lines, work.kpi(place).kpi.patterns)[pattern.key]
    return tallies(lines, [pattern])[pattern.key]


def _shared_keys(lesson: Lesson) -> list[str]:
    return [holding.pattern.shared_key for holding in lesson.holdings]


def _evidence(
    work: Workspace,
    lesson: Lesson,
    asking: Collection[Holding] | None,
    reinstated: Collection[Holding],
) -> Evidence:
    candidates = {}
    for holding in lesson.holdings:
        if asking is not None and holding not in asking:
            continue
        if asks_to_graduate(holding, lesson, work.decided, work.settings, holding in reinstated):
            with work.skipping_broken_files():
                candidates[holding] = votes_of(work, holding)
    proposed = _proposed(work, lesson, list(candidates)) if candidates else None
    unreadable, elsewhere = _absent(work, lesson)
    return Evidence(candidates, proposed, unreadable, elsewhere)


def _proposed(work: Workspace, lesson: Lesson, candidates: Sequence[Holding]) -> Entry | None:
    """What a graduation would put in the toolkit, unless it has the lesson's text already."""
    if lesson.entry and lesson.entry.text.wording:
        return None
    # A folder kept by hand may count a pattern whose text only another folder has.
    shared = (holding for holding in lesson.holdings if not is_local(holding, work.settings))
    place, pattern, stack = max(
        (*candidates, *shared),
        key=lambda it: (bool(it.pattern.text.lesson), bool(it.pattern.text.wording)),
    )
    domain = canonical(pattern.domain) or canonical(stack) or DEFAULT_STACK
    new = propose(lesson.key, pattern, work.trail(place), work.layout.spelling(TOOLKIT, domain))
    if lesson.entry:
        return lesson.entry._replace(text=new.text, wording=new.wording, triggers=new.triggers)
    check_inside(work.layout, new.path)
    if work.draft.read(new.path) is not None:
        cause = f"{lesson.key} would graduate to this file, which holds another id. Rename it."
        raise BrokenFile(new.path, 1, cause)
    return new


def _absent(work: Workspace, lesson: Lesson) -> tuple[list[Place], list[str]]:
    """Of the folders that proved an entry and do not say so now, the broken and the foreign ones."""
    accounted_for = {
        holding.place.key
        for holding in lesson.holdings
        if holding.pattern.graduated
        or holding.pattern.obsolete
        or is_failing(holding.pattern, work.settings)
    }
    unreadable, elsewhere = [], []
    for label in lesson.entry.proven_in if lesson.entry else ():
        agent, project = Place(*label.partition("/")[::2]).key
        if (agent, project) in accounted_for or work.settings.is_private(project):
            continue
        found = work.find_place(agent, project)
        place = found or Place(work.layout.spelling(MEMORY, agent), project)
        try:
            work.kpi(place)  # a folder that is not found may only be closed to us
            if not _was_ours(work, lesson, place, is_found=bool(found)):
                elsewhere.append(label)
        except BrokenFile:
            unreadable.append(place)
    return unreadable, elsewhere


def _was_ours(work: Workspace, lesson: Lesson, place: Place, *, is_found: bool) -> bool:
    if not is_found:
        return work.layout.read(ledger_path(place.project)) is not None
    listed = work.validated(place)
    return any(listed.state(key) for key in (*lesson.ids, shorter_id(lesson.key)))
