"""The ladder at a glance: each pattern once, at its highest layer."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from acquis.flows.pending import backlog
from acquis.flows.standing import folder_state, toward_consensus
from acquis.flows.workspace import Workspace
from acquis.model import Entry, Holding, Layer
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

    def admits(self, holding: Holding) -> bool:
        place = holding.place
        return (not self.agent or self.agent == canonical(place.agent)) and (
            not self.project or self.project == canonical(place.project)
        )

    def admits_domain(self, domain: str) -> bool:
        return not self.domain or self.domain == canonical(domain)


def status(work: Workspace, wanted: Filter, page: slice) -> Status:
    """The rungs that pass the filter; `page` applies to each layer."""
    holdings, specs = work.index.holdings(), work.specs()
    entries = {entry.key: entry for entry in work.index.entries()}
    offered = {key for key, entry in entries.items() if is_offered(entry, work.decided)}
    holders, private = defaultdict(list), []
    for holding in holdings:
        if (key := holding.pattern.key) in offered:
            holders[key].append(holding)
        elif not holding.place.archived and wanted.admits(holding):
            private += [holding] * wanted.admits_domain(_domain(holding))

    shared: dict[Layer, list[Entry]] = {"L0": [], "L3b": []}
    for key in sorted(offered, key=lambda k: (-sum(h.pattern.graduated for h in holders[k]), k)):
        anywhere = not (wanted.agent or wanted.project)
        if wanted.admits_domain(entries[key].domain) and (
            anywhere or any(map(wanted.admits, holders[key]))
        ):
            in_spec = wanted.agent in specs.get(key, ()) if wanted.agent else key in specs
            shared["L0" if in_spec else "L3b"].append(entries[key])
    private.sort(
        key=lambda h: (
            -balance(h.pattern, work.settings) / h.pattern.threshold,
            h.pattern.pattern_id,
            h.place,
        )
    )

    waiting = backlog(work, private[page]).waiting
    rungs = [
        _shared_rung(work, entry, layer, holders[entry.key], specs.get(entry.key, ()))
        for layer, listed in shared.items()
        for entry in listed[page]
    ]
    rungs += [_private_rung(work, h, entries.get(h.pattern.key), waiting) for h in private[page]]
    places = work.layout.places()
    domains = {*(entries[key].domain for key in offered), *map(_domain, holdings)}
    return Status(
        brain=work.layout.root,
        totals={"L0": len(shared["L0"]), "L3b": len(shared["L3b"]), "L3a": len(private)},
        patterns=tuple(rungs),
        agents=tuple(sorted({place.agent for place in places})),
        projects=tuple(sorted({place.project for place in places})),
        domains=tuple(sorted(domains - {""})),
        inbox=len(Inbox(work.layout).waiting()),
    )


def _domain(holding: Holding) -> str:
    return holding.pattern.domain or holding.stack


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
        state="graduated",
        domain=entry.domain,
        folders=tuple(holding.place.label for holding in holdings if holding.pattern.graduated),
        have=have,
        need=need,
        next="" if layer == "L0" else step,
        specs=tuple(sorted(agents)),
    )


def _private_rung(
    work: Workspace, holding: Holding, entry: Entry | None, waiting: Collection[Pending]
) -> Rung:
    pattern = holding.pattern
    state, step = folder_state(holding, waiting, work.decided, work.settings)
    text = review.text_in_force(pattern, entry)
    if state == "graduated":
        step = (
            f"its toolkit entry back: {entry.reason or 'a person withdrew it'}"
            if entry
            else "only `acquis promote`"
        )
    return Rung(
        pattern_id=pattern.pattern_id,
        title=text.title or text.lesson,
        layer="L3a",
        state=state,
        domain=_domain(holding),
        folders=(holding.place.label,),
        have=max(0, min(pattern.threshold, balance(pattern, work.settings))),
        need=pattern.threshold,
        next=step,
        specs=(),
    )
