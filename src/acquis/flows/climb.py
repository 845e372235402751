"""Takes counted patterns up or down the ladder, in the order that makes a crash harmless.

The counters are planned by now. Then come `validated.md` and the toolkit, then the `graduated`
flags that refer to them, and the specs last.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from acquis.flows.judging import judge_all
from acquis.flows.workspace import Workspace
from acquis.formats.spec import block_lines
from acquis.model import Holding, Pattern
from acquis.names import canonical
from acquis.place import Place
from acquis.rules.advice import Lesson, toolkit_mark
from acquis.rules.verdict import Verdict
from acquis.scribes import event, metabolism, spec, toolkit


def climb(
    work: Workspace,
    lessons: Iterable[Lesson],
    counted: Sequence[Holding],
    *,
    agents: Collection[str] = (),
    reinstated: Collection[Holding] = (),
) -> None:
    """Apply the rules to these lessons, to their `counted` patterns, and to these agents' specs."""
    verdicts = judge_all(work, lessons, set(counted), reinstated)
    verdict_on = {holding: verdict for verdict in verdicts for holding in verdict.lesson.holdings}
    by_folder: defaultdict[Place, list[tuple[Holding, Verdict | None]]] = defaultdict(list)
    for holding in counted:
        verdict = verdict_on.get(holding)
        if not verdict or verdict.is_decided:
            by_folder[holding.place].append((holding, verdict))

    for place, judged in by_folder.items():
        work.take(toolkit.list_validated(place, work.validated(place), judged))
    verdicts = [_keep_entry(work, verdict) for verdict in verdicts]
    unwritten = {verdict.lesson.key for verdict in verdicts if not verdict.is_decided}
    for place, judged in by_folder.items():
        with work.skipping_broken_files():
            _flag(work, place, [(it, v) for it, v in judged if v and v.lesson.key not in unwritten])

    outdated = {canonical(agent): Place(agent, "") for agent in agents}
    outdated |= _outdated_specs(work, verdicts, by_folder)
    for agent, cause in sorted(outdated.items()):
        with work.skipping_broken_files():
            data = work.draft.read(path := work.layout.spec_path(agent))
            proven, kept = earned_by(work, agent, block_lines(data, path), verdicts)
            work.take(spec.keep_block(cause, path, data, proven, kept, work.settings))


def earned_by(
    work: Workspace, agent: str, lines: Mapping[str, str], known: Sequence[Verdict] = ()
) -> tuple[dict[str, Verdict], dict[str, str]]:
    """What has earned a place in an agent's spec; and which of its `lines` cannot be judged now."""
    verdicts = {verdict.lesson.key: verdict for verdict in known}
    others = (work.index.graduated_by(agent) | set(map(canonical, lines))) - verdicts.keys()
    lessons = work.lessons(others, everywhere=False)
    verdicts = {it.lesson.key: it for it in judge_all(work, lessons, ())} | verdicts
    proven = {key: verdict for key, verdict in verdicts.items() if agent in verdict.agents}
    if work.decided.unreadable:
        proven = {key: verdict for key, verdict in proven.items() if key in lines}
    undecided = work.broken_entries | {key for key, it in verdicts.items() if not it.is_decided}
    kept = {
        key: line
        for key, line in lines.items()
        if key in undecided and not work.decided.find("veto", [key, toolkit_mark(key)])
    }
    return proven, kept


def _keep_entry(work: Workspace, verdict: Verdict) -> Verdict:
    """Plan a verdict's entry. If that cannot be written, nothing may refer to it."""
    if not verdict.is_decided or verdict.entry == verdict.lesson.entry:
        return verdict
    with work.skipping_broken_files():
        data = work.draft.read(verdict.lesson.entry.path) if verdict.lesson.entry else None
        work.take(toolkit.keep_entry(verdict, data, work.settings.language))
        return verdict
    return verdict._replace(is_decided=False, agents=frozenset())


def _flag(work: Workspace, place: Place, judged: Iterable[tuple[Holding, Verdict]]) -> None:
    """Set `graduated`, now that the toolkit has the lesson or has given it up."""
    changed: list[Pattern] = []
    events = []
    for holding, verdict in judged:
        pattern = holding.pattern
        if holding in verdict.withdrawn:
            changed.append(pattern._replace(graduated=False))
            detail = verdict.withdrawn[holding]
            if verdict.entry and verdict.entry.active and verdict.proven_in:
                detail += "; it stays in the toolkit, as it is proven elsewhere"
            events.append(event("withdrawn", place, pattern.pattern_id, detail))
        elif verdict.entry and holding in verdict.graduated:
            linked = metabolism.linked(pattern, verdict.entry)._replace(graduated=True)
            if linked != pattern:
                changed.append(linked)
            if not pattern.graduated:
                events.append(event("graduated", place, pattern.pattern_id, verdict.entry.path))
    if changed:
        work.take(metabolism.update(place, work.kpi(place), changed)._replace(events=events))


def _outdated_specs(
    work: Workspace, verdicts: Iterable[Verdict], moved: Collection[Place]
) -> dict[str, Place]:
    """The agents whose spec says otherwise than these verdicts, each with a folder that is why."""
    outdated = {}
    blocks: dict[str, Mapping[str, str]] = {}
    for verdict in verdicts:
        if not verdict.is_decided or not (verdict.entry or verdict.withdrawn):
            continue
        labels = verdict.lesson.entry.proven_in if verdict.lesson.entry else ()
        places = [Place(*label.partition("/")[::2]) for label in labels]
        places += sorted((it.place for it in verdict.lesson.holdings), key=lambda it: it in moved)
        for agent, place in {canonical(place.agent): place for place in places}.items():
            with work.skipping_broken_files():
                if agent not in blocks:
                    path = work.layout.spec_path(agent)
                    blocks[agent] = block_lines(work.draft.read(path), path)
                line = spec.line_for(agent, verdict, work.settings)
                if blocks[agent].get(verdict.lesson.key, "") != line:
                    outdated[agent] = place
    return outdated
