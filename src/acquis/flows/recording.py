"""Planning one report: its votes are counted, then the rules are applied to what they touched."""

from collections.abc import Iterable

from acquis.flows.climb import climb
from acquis.flows.workspace import Workspace
from acquis.formats.report import Accepted
from acquis.layout import ledger_path
from acquis.model import OBSERVED, Decision, Pattern
from acquis.names import shorter_id
from acquis.place import Place
from acquis.rules.advice import Lesson, entry_keys, is_local
from acquis.rules.merging import Heirs
from acquis.rules.verdict import asks_to_graduate
from acquis.scribes.matching import keys_in_question
from acquis.scribes.metabolism import MetabolismScribe


def record(work: Workspace, report: Accepted, place: Place) -> None:
    folder = work.folder(place)
    listed = folder.file.kpi.patterns
    asked = {key for heard in report.observations for key in keys_in_question(heard)}
    merges = _merges_to_apply(work, listed, asked)

    # The entries that the report names, and those that the patterns which it names may follow.
    asked |= {merge.into for merge in merges}
    asked |= {pattern.merged_into for pattern in listed if pattern.key in asked}
    named = (it for it in listed if {it.key, it.shared_key} & asked or it.failed_as)
    toolkit = work.entries(asked.union(*map(entry_keys, named)) - {""})
    scribe = MetabolismScribe(work.decided, work.settings, heirs_of(work, merges), toolkit)
    step, counted = scribe.record(report, folder, work.draft.read(ledger_path(place.project)))
    work.take(step)

    keys = {key for it in counted for key in (it.pattern.key, it.pattern.shared_key)}
    lessons = work.lessons(keys, everywhere=False)
    if any(_may_enter_toolkit(work, lesson, place) for lesson in lessons):
        lessons = work.lessons(keys)  # no entry says yet which folders weigh on it
    # An observed lesson that is proven elsewhere may have waited only to be seen here.
    waited = (it for lesson in lessons if not lesson.entry for it in lesson.holdings)
    counted += [it for it in waited if it.place != place and it.pattern.source == OBSERVED]
    climb(work, lessons, counted)


def heirs_of(work: Workspace, merges: Iterable[Decision]) -> Heirs:
    """What each merge leads to, as a folder that knew only the other id would list it."""
    merges = list(merges)
    lessons = work.lessons({merge.into for merge in merges})
    by_mark = {mark: lesson for lesson in reversed(lessons) for mark in lesson.marks()}
    heirs = {}
    for merge in merges:
        lesson = next((by_mark[mark] for mark in merge.about_into if mark in by_mark), None)
        if lesson and (heir := _listed_elsewhere(work, lesson)):
            heirs[merge.name] = heir
    return heirs


def _listed_elsewhere(work: Workspace, lesson: Lesson) -> Pattern | None:
    """None if it has no text that may travel: each folder then keeps its own."""
    if (entry := lesson.entry) and entry.text.wording:
        return Pattern(entry.key, entry.text.title, domain=entry.domain, source="toolkit")
    shared = (it.pattern for it in lesson.holdings if not is_local(it, work.settings))
    if worded := next((pattern for pattern in shared if pattern.text.wording), None):
        heir = Pattern(worded.shared_key, *worded.text, domain=worded.domain, source="merge")
        return heir._replace(**worded.triggers._asdict())
    return None


def _merges_to_apply(work: Workspace, listed: Iterable[Pattern], asked: set[str]) -> list[Decision]:
    """Those that may bear on a folder's patterns or on these ids, and that it has not applied."""
    if not work.decided.merges:
        return []
    aliases = {pattern.key for pattern in listed if pattern.merged_into}
    keys = (asked | {pattern.key for pattern in listed}) - aliases
    stems = set(map(shorter_id, keys))
    return [merge for merge in work.decided.merges if shorter_id(merge.pattern) in stems]


def _may_enter_toolkit(work: Workspace, lesson: Lesson, place: Place) -> bool:
    here = (holding for holding in lesson.holdings if holding.place == place)
    return not lesson.entry and any(
        it.pattern.source == OBSERVED or asks_to_graduate(it, lesson, work.decided, work.settings)
        for it in here
    )
