"""Carries the scribes' signals from one to the next, in the order that makes a crash harmless.

The counters are planned by now. Then come `validated.md` and the toolkit, then the `graduated`
flags that refer to them, and the specs last.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from acquis.flows.cases import gather
from acquis.flows.workspace import Workspace
from acquis.formats.spec import block_lines
from acquis.model import Holding, Place
from acquis.names import canonical
from acquis.rules.verdict import Case, Verdict, judge, may_graduate, merit
from acquis.scribes import Consensus, Counted, Shelved, Signal
from acquis.scribes.metabolism import MetabolismScribe
from acquis.scribes.spec import Proven, SpecScribe
from acquis.scribes.toolkit import ToolkitScribe

Judged = Mapping[str, tuple[Case, Verdict]]


def climb(
    work: Workspace,
    counted: Iterable[Signal],
    keys: Collection[str] = (),
    agents: Collection[str] = (),
) -> None:
    """Apply the rules to the counted patterns; also to these entries and these agents' specs."""
    asking = _on_the_ladder(work, [s.holding for s in counted if isinstance(s, Counted)])
    judged = judge_all(work, {*keys, *(holding.pattern.key for holding in asking)}, asking)
    signals = _shelve(work, judged, [h for h in asking if h.pattern.key in judged])

    shelved = defaultdict(list)
    outdated = {canonical(agent): Place(agent, "") for agent in agents}
    for signal in signals:
        if isinstance(signal, Shelved):
            shelved[signal.holding.place].append(signal)
        elif isinstance(signal, Consensus) and not _is_in_spec(work, signal):
            outdated[canonical(signal.place.agent)] = signal.place
    for place, flags in shelved.items():
        with work.skipping_broken_files():
            work.take(MetabolismScribe(work.decided, work.settings).mark(work.kpi(place), flags))
    for agent, cause in sorted(outdated.items()):
        with work.skipping_broken_files():
            data = work.draft.read(path := work.layout.spec_path(agent))
            proven = proven_for(work, agent, block_lines(data, path), judged, asking)
            work.take(SpecScribe(work.settings).enrich(cause, path, data, proven))


def judge_all(work: Workspace, keys: Collection[str], asking: Iterable[Holding] = ()) -> Judged:
    cases = gather(work, sorted(keys), asking)
    return {key: (case, judge(case, work.decided, work.settings)) for key, case in cases.items()}


def proven_for(
    work: Workspace,
    agent: str,
    lines: Mapping[str, str],
    judged: Judged,
    asking: Collection[Holding] = (),
) -> dict[str, Proven]:
    """All that has earned a place in an agent's spec, whose block now has these lines."""
    others = (work.index.graduated_by(agent) | set(map(canonical, lines))) - set(judged)
    judged = {**judge_all(work, others), **judged}
    prompted = {holding.place for holding in asking}
    proven = {}
    for key, (case, verdict) in judged.items():
        if agent in verdict.agents:
            own = [place for place in verdict.graduated if canonical(place.agent) == agent]
            place = max(own, key=lambda place: place in prompted)
            line = ToolkitScribe(work.settings).line(key, verdict)
            proven[key] = Proven(place, line, merit(case, verdict, work.settings))
    for key in lines.keys() - judged.keys() - work.decided.vetoes.keys():
        proven[key] = Proven(Place(agent, ""), lines[key], (0, 0))  # its entry is broken for now
    return proven


def _on_the_ladder(work: Workspace, holdings: list[Holding]) -> list[Holding]:
    """Those whose standing may reach beyond their folder. Most closes have none, and stop here."""
    keys = {holding.pattern.key for holding in holdings}
    shared = work.index.entry_paths(keys) if keys else {}
    lists = {place: work.validated(place) for place in {holding.place for holding in holdings}}
    return [
        holding
        for holding in holdings
        if holding.pattern.graduated
        or holding.pattern.key in shared
        or lists[holding.place].state(holding.pattern.key)
        or may_graduate(holding, work.decided, work.settings)
    ]


def _shelve(work: Workspace, judged: Judged, asking: Iterable[Holding]) -> list[Signal]:
    scribe = ToolkitScribe(work.settings)
    by_place, by_key = defaultdict(list), defaultdict(list)
    for holding in asking:
        by_place[holding.place].append(holding)
        by_key[holding.pattern.key].append(holding)
    verdicts = {key: verdict for key, (_, verdict) in judged.items()}
    for place, holdings in by_place.items():
        work.take(scribe.list_validated(place, work.validated(place), holdings, verdicts))
    signals = []
    for key, (case, verdict) in judged.items():
        with work.skipping_broken_files():
            data = work.draft.read(case.entry.path) if case.entry else None
            signals += work.take(scribe.shelve(case, verdict, data, by_key[key]))
    return signals


def _is_in_spec(work: Workspace, signal: Consensus) -> bool:
    """Whether the spec says this already, which spares a look at everything else in it."""
    path = work.layout.spec_path(signal.place.agent)
    with work.skipping_broken_files():
        return block_lines(work.draft.read(path), path).get(signal.key, "") == signal.line
    return True
