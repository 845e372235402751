"""The ladder at a glance: a shared pattern once, at its highest layer; a private one by folder."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from acquis.flows.ladder import Line, Private, Shared, ladder
from acquis.flows.pending import backlog
from acquis.flows.standing import folder_state, toward_consensus
from acquis.flows.workspace import Workspace
from acquis.model import Layer, Place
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
    everything, lines = work.index.everywhere(
        lambda scope: (ladder(scope, ""), ladder(scope, wanted.search))
    )
    if wanted.domain:
        lines = [line for line in lines if canonical(line.domain) == wanted.domain]
    if wanted.agent or wanted.project:
        admitted = set(filter(wanted.admits, work.places()))
        lines = [line for line in lines if any(held.place in admitted for held in line.holdings)]

    specs = work.specs()
    layers: dict[Layer, list[Line]] = {"L0": [], "L3b": [], "L3a": []}
    for line in lines:
        if isinstance(line, Private) or not is_offered(line.entry, work.decided):
            layers["L3a"].append(line)
        else:
            in_spec = wanted.agent in specs.get(line.key, ()) if wanted.agent else line.key in specs
            layers["L0" if in_spec else "L3b"].append(line)

    waiting = backlog(
        work, [held for line in layers["L3a"][page] for held in line.holdings]
    ).waiting
    places = work.layout.places()
    return Status(
        brain=work.layout.root,
        totals={layer: len(listed) for layer, listed in layers.items()},
        patterns=tuple(
            _private_rung(work, line, waiting)
            if isinstance(line, Private)
            else _shared_rung(work, line, layer, specs.get(line.key, ()))
            for layer, listed in layers.items()
            for line in listed[page]
        ),
        agents=tuple(sorted({place.agent for place in places})),
        projects=tuple(sorted({place.project for place in places})),
        domains=tuple(sorted({line.domain for line in everything} - {""})),
        inbox=len(Inbox(work.layout).waiting()),
    )


def _shared_rung(work: Workspace, line: Shared, layer: Layer, agents: Collection[str]) -> Rung:
    have, need, step = toward_consensus(line.holdings, work.settings)
    return Rung(
        pattern_id=line.entry.pattern_id,
        title=line.entry.text.title or line.entry.text.lesson,
        layer=layer,
        state="withdrawn" if layer == "L3a" else "graduated",
        domain=line.domain,
        folders=tuple(held.place.label for held in line.holdings if held.pattern.graduated),
        have=have,
        need=need,
        next={"L0": "", "L3b": step, "L3a": _entry_back(line.entry.reason)}[layer],
        specs=tuple(sorted(agents)),
    )


def _private_rung(work: Workspace, line: Private, waiting: Sequence[Pending]) -> Rung:
    [holding], entry = line.holdings, line.entry
    pattern = holding.pattern
    state, step = folder_state(holding, waiting, work.decided, work.settings)
    text = review.text_in_force(pattern, entry)
    if state == "graduated":
        step = _entry_back(entry.reason) if entry else "only `acquis promote`"
    return Rung(
        pattern_id=pattern.pattern_id,
        title=text.title or line.title or text.lesson,
        layer="L3a",
        state=state,
        domain=line.domain,
        folders=(holding.place.label,),
        have=max(0, min(pattern.threshold, balance(pattern, work.settings))),
        need=pattern.threshold,
        next=step,
        specs=(),
    )


def _entry_back(reason: str) -> str:
    return f"its toolkit entry back: {reason or 'a person withdrew it'}"
