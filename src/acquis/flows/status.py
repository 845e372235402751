"""The ladder at a glance: a shared pattern once, at its highest layer; a private one by folder."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from acquis.flows.ladder import Line, ladder, searched
from acquis.flows.pending import backlog
from acquis.flows.standing import folder_state, toward_consensus
from acquis.flows.workspace import Workspace
from acquis.index.rows import place_of
from acquis.index.view import Scope
from acquis.model import Entry, Holding, Layer, Place
from acquis.names import canonical
from acquis.results import Pending, Rung, Status
from acquis.rules import balance, review
from acquis.rules.verdict import is_offered
from acquis.store.inbox import Inbox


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
    lines, domains = work.index.everywhere(lambda scope: _narrowed(scope, wanted, admitted))
    specs = work.specs()
    layers: dict[Layer, list[Line]] = {"L0": [], "L3b": [], "L3a": []}
    for line in lines:
        if line.entry and is_offered(line.entry, work.decided):
            in_spec = wanted.agent in specs.get(line.key, ()) if wanted.agent else line.key in specs
            layers["L0" if in_spec else "L3b"].append(line)
        else:
            layers["L3a"].append(line)

    shown = [(layer, line) for layer, listed in layers.items() for line in listed[page]]
    places = work.layout.places()
    return Status(
        brain=work.layout.root,
        totals={layer: len(listed) for layer, listed in layers.items()},
        patterns=tuple(_rungs(work, shown, specs)),
        agents=tuple(sorted({place.agent for place in places})),
        projects=tuple(sorted({place.project for place in places})),
        domains=tuple(sorted(domains - {""})),
        inbox=len(Inbox(work.layout).waiting()),
    )


def _narrowed(
    scope: Scope, wanted: Filter, admitted: set[Place]
) -> tuple[Sequence[Line], set[str]]:
    """The lines that pass the filter, and the domains of all."""
    lines = ladder(scope)
    domains = {line.domain for line in lines}
    if wanted.domain:
        lines = [line for line in lines if canonical(line.domain) == wanted.domain]
    if wanted.agent or wanted.project:
        lines = [line for line in lines if not admitted.isdisjoint(line.places)]
    return searched(scope, lines, wanted.search) if wanted.search.strip() else lines, domains


def _rungs(
    work: Workspace, shown: Sequence[tuple[Layer, Line]], specs: Mapping[str, Collection[str]]
) -> Iterator[Rung]:
    holdings = work.holdings({line.key for _, line in shown})
    listed = {(line.key, *line.places) for _, line in shown if not line.entry}
    private = {
        (key, holding.place): holding
        for key, held in holdings.items()
        for holding in held
        if (key, holding.place) in listed
    }
    waiting = backlog(work, private.values()).waiting
    entries, titles = work.entries({key for key, _ in private}), _titles_by_hand(work, private)
    for layer, line in shown:
        if line.entry:
            yield _shared_rung(work, line.entry, layer, holdings[line.key], specs.get(line.key, ()))
        elif holding := private.get(name := (line.key, line.places[0])):  # unless just removed
            rung = _private_rung(work, holding, entries.get(line.key), waiting)
            yield replace(rung, title=titles[name]) if titles.get(name) else rung


def _titles_by_hand(
    work: Workspace, private: Mapping[tuple[str, Place], Holding]
) -> dict[tuple[str, Place], str]:
    """For a pattern that `kpi.yml` only counts, the title that a person wrote in the trail."""
    untitled = {name for name, holding in private.items() if not holding.pattern.title}
    if not untitled:
        return {}
    rows = work.index.query("SELECT key, path, title FROM prose")
    titles = {(row["key"], place_of(row["path"])): row["title"] for row in rows}
    return {name: titles[name] for name in untitled & titles.keys()}


def _shared_rung(
    work: Workspace,
    entry: Entry,
    layer: Layer,
    holdings: Sequence[Holding],
    agents: Collection[str],
) -> Rung:
    have, need, step = toward_consensus(holdings, work.settings)
    return Rung(
        pattern_id=entry.pattern_id,
        title=entry.text.title or entry.text.lesson,
        layer=layer,
        state="withdrawn" if layer == "L3a" else "graduated",
        domain=entry.domain,
        folders=tuple(holding.place.label for holding in holdings if holding.pattern.graduated),
        have=have,
        need=need,
        next={"L0": "", "L3b": step, "L3a": _entry_back(entry)}[layer],
        specs=tuple(sorted(agents)),
    )


def _private_rung(
    work: Workspace, holding: Holding, entry: Entry | None, waiting: Collection[Pending]
) -> Rung:
    pattern = holding.pattern
    state, step = folder_state(holding, waiting, work.decided, work.settings)
    text = review.text_in_force(pattern, entry)
    if state == "graduated":
        step = _entry_back(entry) if entry else "only `acquis promote`"
    return Rung(
        pattern_id=pattern.pattern_id,
        title=text.title or text.lesson,
        layer="L3a",
        state=state,
        domain=pattern.domain or holding.stack,
        folders=(holding.place.label,),
        have=max(0, min(pattern.threshold, balance(pattern, work.settings))),
        need=pattern.threshold,
        next=step,
        specs=(),
    )


def _entry_back(entry: Entry) -> str:
    return f"its toolkit entry back: {entry.reason or 'a person withdrew it'}"
