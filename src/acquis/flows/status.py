"""The ladder at a glance: a shared lesson once, at its highest layer; a private one by folder."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from acquis.flows.instructions import showing
from acquis.flows.judging import judge_all
from acquis.flows.states import READY, folder_state, toward_spec, way_down
from acquis.flows.workspace import Workspace
from acquis.index.view import ReaderView
from acquis.model import OBSERVED, Entry, Holding, Layer
from acquis.names import canonical
from acquis.place import Place
from acquis.recall.listing import Line, listing, searched
from acquis.results import Rung, Status
from acquis.rules import is_failing, validations_needed
from acquis.rules.advice import is_local, text_in_force
from acquis.rules.verdict import WITHDRAWN, Verdict, projects
from acquis.stoppage import stoppages
from acquis.store.inbox import Inbox

_Titles = Mapping[tuple[Place, str], str]


class Filter(NamedTuple):
    """Canonical names, and words to search for. An empty one lets everything through."""

    agent: str
    project: str
    domain: str
    search: str = ""

    def admits(self, place: Place) -> bool:
        agent, project = place.key
        return self.agent in ("", agent) and self.project in ("", project)


def status(work: Workspace, wanted: Filter, page: slice) -> Status:
    """The rungs that pass the filter; `page` applies to each layer."""
    admitted = set(filter(wanted.admits, work.layout.all_places()))
    lines, domains, titles = work.index.everywhere(lambda view: _narrowed(view, wanted, admitted))
    specs = work.specs()
    layers: dict[Layer, list[Line]] = {"L0": [], "L3b": [], "L3a": []}
    for line in lines:
        if line.is_offered:
            in_spec = wanted.agent in specs.get(line.key, ()) if wanted.agent else line.key in specs
            layers["L0" if in_spec else "L3b"].append(line)
        else:
            layers["L3a"].append(line)
    shown = [(layer, line) for layer, listed in layers.items() for line in listed[page]]
    places = work.layout.places()
    instructions = [] if wanted.domain else showing.listed(work, wanted.project, wanted.search)
    return Status(
        brain=work.layout.root,
        totals={layer: len(listed) for layer, listed in layers.items()},
        patterns=tuple(_rungs(work, shown, specs, titles, wanted)),
        agents=tuple(sorted({place.agent for place in places})),
        projects=tuple(sorted({place.project for place in places})),
        domains=tuple(sorted(domains - {""})),
        inbox=len(Inbox(work.layout).waiting()),
        stopped=tuple(stoppages(work.layout)),
        instructions=tuple(instructions),
    )


def _narrowed(
    view: ReaderView, wanted: Filter, admitted: set[Place]
) -> tuple[Sequence[Line], set[str], _Titles]:
    """The lines that pass the filter, the domains of all, and the titles that only trails have."""
    lines = listing(view)
    domains = {line.domain for line in lines}
    if wanted.domain:
        lines = [line for line in lines if canonical(line.domain) == wanted.domain]
    if wanted.agent or wanted.project:
        lines = [line for line in lines if not admitted.isdisjoint(line.places)]
    if wanted.search.strip():
        lines = searched(view, lines, wanted.search)
    return lines, domains, view.titles_by_hand()


def _rungs(
    work: Workspace,
    shown: Sequence[tuple[Layer, Line]],
    specs: Mapping[str, Collection[str]],
    titles: _Titles,
    wanted: Filter,
) -> Iterator[Rung]:
    lessons = work.lessons({line.key for _, line in shown})
    entries = {line.key for _, line in shown if line.is_entry}
    shared = (lesson for lesson in lessons if lesson.entry and lesson.key in entries)
    by_entry = {verdict.lesson.key: verdict for verdict in judge_all(work, shared, asking=())}
    listed = {(line.places[0], line.key) for _, line in shown if not line.is_entry}
    asking = {it for lesson in lessons for it in lesson.holdings if _name(it) in listed}
    private = (lesson for lesson in lessons if not asking.isdisjoint(lesson.holdings))
    verdicts = judge_all(work, private, asking)
    by_folder = {_name(it): (verdict, it) for verdict in verdicts for it in verdict.lesson.holdings}
    for layer, line in shown:  # whatever is not found now has just been removed
        if line.is_entry and (found := by_entry.get(line.key)) and (entry := found.lesson.entry):
            yield _shared_rung(work, found, entry, layer, specs.get(line.key, ()), wanted)
        elif not line.is_entry and (name := (line.places[0], line.key)) in by_folder:
            yield _private_rung(work, *by_folder[name], titles.get(name, ""))


def _name(holding: Holding) -> tuple[Place, str]:
    return holding.place, holding.pattern.key


def _shared_rung(
    work: Workspace,
    verdict: Verdict,
    entry: Entry,
    layer: Layer,
    agents: Collection[str],
    wanted: Filter,
) -> Rung:
    """`agents` have it in their spec."""
    lesson, agent = verdict.lesson, wanted.agent
    # A long list is shown cut short, so the folders that are asked about come first.
    held = sorted(lesson.holdings, key=lambda it: not wanted.admits(it.place))
    failing = (it for it in held if is_failing(it.pattern, work.settings))
    have, need, step = toward_spec(work, lesson)
    provers = {it.place.key[0] for it in lesson.holdings if it.pattern.graduated}
    if layer == "L3a":
        have, step = 0, _entry_back(entry)
    elif down := way_down(verdict):
        have, step = len(projects(verdict.proven_in)), down
    elif layer == "L0":
        step = ""
    elif agent and agent not in {*provers, *agents} and have >= need:
        have, need, step = 0, 1, f"{agent} to prove it too"
        if owners := " and ".join(f"{name}'s" for name in sorted(agents)):
            step += f": it is in {owners} spec, not yet in {agent}'s"
    return Rung(
        pattern_id=entry.pattern_id,
        title=entry.text.title or entry.text.lesson,
        layer=layer,
        state="withdrawn" if layer == "L3a" else "graduated",
        domain=entry.domain,
        folders=tuple(it.place.label for it in lesson.holdings if it.pattern.graduated),
        have=have,
        need=need,
        next=step,
        specs=tuple(sorted(agents)),
        exact_id=lesson.exact_id,
        observed=lesson.is_observed,
        obsolete_in=tuple(it.place.label for it in held if it.pattern.obsolete),
        failing_in=tuple(it.place.label for it in failing if not it.pattern.obsolete),
    )


def _private_rung(work: Workspace, verdict: Verdict, holding: Holding, title_by_hand: str) -> Rung:
    pattern, entry = holding.pattern, verdict.lesson.entry
    state, step = folder_state(work, verdict, holding)
    text = text_in_force(pattern, entry)
    needed = validations_needed(pattern, work.settings)
    have = max(0, pattern.threshold - needed)
    if state == "graduated" and entry:
        state, step, have = "withdrawn", _entry_back(entry), 0
    elif state == "graduated":
        step = step or READY
    return Rung(
        pattern_id=pattern.pattern_id,
        title=(not pattern.title and title_by_hand) or text.title or text.lesson,
        layer="L3a",
        state=state,
        domain=pattern.domain or holding.stack,
        folders=(holding.place.label,),
        have=0 if state == "obsolete" else have,
        need=pattern.threshold,
        setback=max(0, needed - pattern.threshold),
        next=step,
        specs=(),
        exact_id=verdict.lesson.exact_id,
        observed=pattern.source == OBSERVED,
        stays=is_local(holding, work.settings),
    )


def _entry_back(entry: Entry) -> str:
    return f"to return to the toolkit, which it left as {entry.reason or WITHDRAWN}"
