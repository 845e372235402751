"""The audit: everything that needs a person's attention. It changes nothing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache, partial

from acquis.flows import sidelined, states
from acquis.flows.climb import earned_by
from acquis.flows.damage import emptied_lists
from acquis.flows.instructions import showing
from acquis.flows.judging import judge_all
from acquis.flows.miscounts import miscounted
from acquis.flows.workspace import Workspace
from acquis.formats.dates import readings
from acquis.formats.ledger import parse_ledger
from acquis.formats.markdown import inline
from acquis.formats.spec import block_lines
from acquis.index.view import View
from acquis.layout import SESSIONS
from acquis.place import Place
from acquis.recall import vanished
from acquis.recall.similar import duplicates
from acquis.results import Audit, Pending, Problem
from acquis.rules.advice import Lesson, is_offered, marks
from acquis.rules.verdict import Verdict, failing_places, projects
from acquis.scribes import spec
from acquis.scribes.review import Sighting, stale_folders
from acquis.stoppage import stoppages
from acquis.store.named_files import root_of
from acquis.store.projects import likely_splits


def review(work: Workspace) -> list[Pending]:
    """What waits for a person."""
    verdicts = judge_all(work, work.all_lessons())
    lessons = [held for verdict in verdicts for held in states.waiting(work, verdict)]
    return _by_folder([*showing.waiting(work), *lessons])


def audit(work: Workspace) -> Audit:
    skipped: list[Problem] = []
    warn, work = work.warn, Workspace(work.layout, work.index, work.settings, skipped.append)
    stale, doubts = stale_folders(work.layout.places(), _sightings(work), horizon(), work.settings)
    lessons = work.all_lessons()
    verdicts = judge_all(work, lessons)
    overdue = _by_folder([it for verdict in verdicts for it in states.overdue(work, verdict)])
    waiting = _by_folder([it for verdict in verdicts for it in states.waiting(work, verdict)])
    unwritten, crowded_out = _out_of_specs(work)
    wrongly_counted = tuple(miscounted(work, lessons))
    doubts += _failing_by_hand(work, lessons)
    doubts += emptied_lists(work, lessons)
    doubts += likely_splits(work.layout, work.settings)
    inbox = tuple(sidelined.in_the_inbox(work))
    for problem in (*skipped, *doubts):
        warn(problem)
    return Audit(
        stale=tuple(stale),
        overdue=(*overdue, *unwritten),
        waiting=(*showing.waiting(work), *waiting),
        duplicates=tuple(duplicates(work.index)),
        crowded_out=tuple(crowded_out),
        archived=tuple(place.label for place in work.layout.places(archived=True)),
        problems=tuple(dict.fromkeys((*work.index.problems(), *skipped, *doubts))),
        miscounted=wrongly_counted,
        vanished=tuple(_by_folder([*_naming_lost_files(work, verdicts)])),
        stopped=tuple(stoppages(work.layout)),
        withdrawn=tuple(sidelined.withdrawn(work, verdicts)),
        obsolete=tuple(_by_folder([*sidelined.obsolete(verdicts)])),
        inbox=inbox,
    )


def _by_folder(found: Sequence[Pending]) -> list[Pending]:
    return sorted(found, key=lambda it: (it.agent, it.project))


def horizon() -> str:
    """The last day that is not the future anywhere on Earth."""
    return (datetime.now(UTC) + timedelta(days=1)).date().isoformat()


def _sightings(work: Workspace) -> dict[tuple[str, str], list[Sighting]]:
    seen = defaultdict(list)
    for path in work.layout.files(SESSIONS, ".jsonl"):
        with work.skipping_broken_files():
            for at, session, agent, project in parse_ledger(work.layout.read(path), path):
                seen[Place(agent, project).key].append(Sighting(at[:10], inline(session)))
    dates = work.index.everywhere(View.update_days)
    for place in work.layout.all_places():
        with work.skipping_broken_files():
            trail = work.trail(place)
            seen[place.key] += [Sighting(d, s, trail.path, line) for s, d, line in trail.sessions]
        if (date := dates.get(place)) and len(readings(date)) == 1:
            seen[place.key].append(Sighting(date))
            continue  # parsing the file is slow, and only a date in doubt needs its line
        with work.skipping_broken_files():
            file = work.kpi(place)
            field = "updated_at" if file.kpi.updated_at else "created_at"
            seen[place.key].append(
                Sighting(getattr(file.kpi, field), "", file.path, file.line(field))
            )
    return seen


def _out_of_specs(work: Workspace) -> tuple[list[Pending], list[Pending]]:
    """The proven patterns that `promote` would write in a spec, and those that it has no room for."""
    agents = {place.key[0] for place in work.layout.all_places()}
    overdue, crowded_out = list[Pending](), list[Pending]()
    for agent in sorted(agents):
        with work.skipping_broken_files():
            lines = block_lines(work.layout.read(path := work.layout.spec_path(agent)), path)
            proven, kept = earned_by(work, agent, lines)
            fitting = spec.fitting(agent, proven, kept, work.settings)
            for key, verdict in sorted(proven.items()):
                place = spec.own_folder(agent, verdict)
                for holding in (it for it in verdict.graduated if it.place == place):
                    if key not in fitting:
                        crowded_out.append(states.pending(verdict, holding, f"{path} is full"))
                    elif lines.get(key) != fitting[key]:
                        overdue.append(
                            states.pending(verdict, holding, f"to write in {path}", "up")
                        )
    return overdue, crowded_out


def _naming_lost_files(work: Workspace, verdicts: Sequence[Verdict]) -> Iterator[Pending]:
    root = cache(partial(root_of, work.layout))
    for verdict in verdicts:
        for holding in verdict.lesson.holdings:
            files = vanished.files_of(holding.pattern)
            if not files or holding.pattern.obsolete or holding.place.archived:
                continue
            is_withdrawn = work.decided.find("veto", marks(holding, verdict.entry))
            if not is_withdrawn and (paths := vanished.gone(files, root(holding.place.key[1]))):
                yield states.pending(verdict, holding, vanished.remark(paths))


def _failing_by_hand(work: Workspace, lessons: Sequence[Lesson]) -> Iterator[Problem]:
    """Hand-written entries that a scribe would have withdrawn, were they a scribe's to touch."""
    for lesson in lessons:
        entry = lesson.entry
        if not entry or entry.managed or not is_offered(entry, work.decided):
            continue
        proven = projects(it.place for it in lesson.holdings if it.pattern.graduated)
        failed = projects(failing_places(lesson, work.settings))
        if len(failed) > len(proven):
            remedy = f"Mend it, or `acquis withdraw {lesson.exact_id}`."
            message = f"this fails in {', '.join(sorted(failed))}. {remedy}"
            yield Problem(path=entry.path, line=None, message=message, severity="warning")
