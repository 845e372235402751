"""What a brain's approvals, vetoes and merges add up to, whatever order they arrived in."""

from collections.abc import Iterable

from acquis.model import Decided, Decision


def decide(decisions: Iterable[Decision]) -> Decided:
    ordered = sorted(decisions, key=lambda decision: (decision.at, decision.name))
    aliases: dict[str, str] = {}
    for merge in (decision for decision in ordered if decision.kind == "merge"):
        old, new = (aliases.get(key, key) for key in (merge.pattern, merge.into))
        if old != new:  # otherwise it would close a cycle
            aliases = {alias: new if to == old else to for alias, to in aliases.items()}
            aliases[old] = new

    lifted = {name for decision in ordered for name in decision.lifts}
    vetoes: dict[str, tuple[Decision, ...]] = {}
    approved: dict[str, frozenset[str]] = {}
    for decision in ordered:
        key = aliases.get(decision.pattern, decision.pattern)
        if decision.kind == "veto" and decision.name not in lifted:
            vetoes[key] = (*vetoes.get(key, ()), decision)
        elif decision.kind == "approve":
            approved[key] = approved.get(key, frozenset()).union(decision.covers)
    return Decided(aliases, vetoes, approved)
