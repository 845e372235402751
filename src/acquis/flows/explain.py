"""`why`: one pattern's evidence, and what it still needs, in plain words."""

from collections.abc import Iterator, Mapping, Sequence

from acquis.flows.pending import backlog
from acquis.flows.standing import folder_state, toward_consensus
from acquis.flows.workspace import Workspace
from acquis.formats.trail import Trail
from acquis.layout import KPI, folder_path
from acquis.model import Entry, Holding, Layer, Text
from acquis.phrases import counted
from acquis.results import Explanation, Standing, State, Testimony, Wording
from acquis.rules import score, validations_needed
from acquis.rules.tally import tallies, weight
from acquis.rules.verdict import is_offered


def explain(work: Workspace, pattern_id: str) -> Explanation:
    key = work.known(pattern_id)
    holdings, entry = work.holdings([key])[key], work.entries([key]).get(key)
    offered = entry if entry and is_offered(entry, work.decided) else None
    specs = sorted(work.specs().get(key, ())) if offered else []
    layer: Layer = "L0" if specs else "L3b" if offered else "L3a"
    waiting = backlog(work, holdings).waiting

    folders, votes, needs = [], list[Testimony](), []
    by_path = {entry.path: entry.text} if entry else {}
    by_path |= {folder_path(holding.place, KPI): holding.pattern.text for holding in holdings}
    for holding in holdings:
        heard = []
        with work.skipping_broken_files():
            trail = work.trail(holding.place)
            heard = list(_testimonies(work, holding, trail))
            by_path[trail.path] = trail.prose().get(key, Text())
        state, step = folder_state(holding, waiting, work.decided, work.settings)
        folders.append(_standing(work, holding, state, heard))
        votes += heard
        if step and state not in ("local", "withdrawn"):
            goal = "graduate" if state != "waiting" else "go on"
            needs.append(f"To {goal} in {holding.place.label}, it needs {step}.")
    if key in work.decided.vetoes:
        needs = [f"It is offered to no agent until `acquis approve {key}`."]
    elif entry and not (entry.active or entry.reason):
        needs.append(f"It stays out of the toolkit until `acquis approve {key}`.")
    elif offered and not specs:
        needs.append(
            f"To enter an agent's spec, it needs {toward_consensus(holdings, work.settings)[2]}."
        )

    texts = by_path.values()
    text = next((text for text in texts if text.wording), Text())
    by_hand = next((told for told in texts if told.title and not told.lesson), Text())
    first = entry or (holdings[0].pattern if holdings else None)
    return Explanation(
        pattern_id=first.pattern_id if first else key,
        title=text.title or by_hand.title,
        lesson=text.lesson,
        context=text.context or by_hand.context,
        caveats=entry.caveats if entry else "",
        wordings=_wordings(by_path),
        layer=layer,
        path=entry.path if entry else folder_path(holdings[0].place, KPI) if holdings else "",
        evidence=(_reach(work, key, entry, specs), *map(_sentence, folders)),
        needs=tuple(needs),
        folders=tuple(folders),
        votes=tuple(sorted(votes, key=lambda vote: vote.at)),
        specs=tuple(specs),
        aliases=tuple(sorted(old for old, new in work.decided.aliases.items() if new == key)),
        vetoed=key in work.decided.vetoes,
    )


def _wordings(by_path: Mapping[str, Text]) -> tuple[Wording, ...]:
    return tuple(
        Wording(**text._asdict(), paths=tuple(path for path in by_path if by_path[path] == text))
        for text in dict.fromkeys(by_path.values())
        if any(text)
    )


def _testimonies(work: Workspace, holding: Holding, trail: Trail) -> Iterator[Testimony]:
    """The entries written by hand, then each session's standing vote with the score that it left."""
    (agent, project, _), pattern, _ = holding
    told = trail.told(lambda vote: work.decided.resolve(vote.pattern) == pattern.key)
    told = [entry for entry in told if work.decided.resolve(entry.key) == pattern.key]
    for entry in told:
        if entry.outcome and not entry.vote:
            yield Testimony(
                at=entry.date,
                session=entry.session,
                agent=agent,
                project=project,
                outcome=entry.outcome,
                checked=False,
                author="",
                note=entry.note,
                score=None,
            )
    notes = {entry.vote: entry.note for entry in told}
    so_far = pattern._replace(
        validations=pattern.validations - pattern.counted[0],
        rejections=pattern.rejections - pattern.counted[1],
    )
    for vote in tallies(trail.votes, work.decided)[pattern.key].standing.values():
        validations, rejections = weight(vote, work.settings)
        so_far = so_far._replace(
            validations=so_far.validations + validations, rejections=so_far.rejections + rejections
        )
        yield Testimony(
            at=vote.at,
            session=vote.session,
            agent=agent,
            project=project,
            outcome=vote.outcome,
            checked=vote.is_confirmed,
            author=vote.author,
            note=notes.get(vote, ""),
            score=score(so_far, work.settings),
        )


def _standing(
    work: Workspace, holding: Holding, state: State, votes: Sequence[Testimony]
) -> Standing:
    place, pattern, _ = holding
    checked = sum(vote.checked for vote in votes)
    return Standing(
        agent=place.agent,
        project=place.project,
        archived=place.archived,
        state=state,
        validations=pattern.validations,
        checked=min(checked, pattern.validations),
        rejections=pattern.rejections,
        threshold=pattern.threshold,
        kpi_score=score(pattern, work.settings),
        needed=validations_needed(pattern, work.settings),
    )


def _reach(work: Workspace, key: str, entry: Entry | None, specs: Sequence[str]) -> str:
    if vetoes := work.decided.vetoes.get(key):
        veto = vetoes[-1]
        reason = f": {veto.reason}" if veto.reason else ""
        return f"{veto.author or 'A person'} withdrew it on {veto.at[:10]}{reason}."
    if not entry:
        return "It is private: only the agent that reported it sees it, on that project."
    if not entry.active:
        return f"It is withdrawn from the toolkit: {entry.reason or 'a person set that status'}."
    if specs:
        return f"It is in the spec of {', '.join(specs)}, and in the toolkit for every agent."
    return "It is in the toolkit for every agent" + ("." if entry.managed else ", written by hand.")


def _sentence(folder: Standing) -> str:
    validations = counted(folder.validations, "validation")
    if folder.validations:
        validations += (
            f" ({folder.checked} checked, {folder.validations - folder.checked} self-reported)"
        )
    verdict = {
        "graduated": " It has graduated there.",
        "failing": " It is failing there.",
        "local": " It is never shared from there.",
    }.get(folder.state, "")
    where = f"{folder.agent}/{folder.project}{' (archived)' * folder.archived}"
    return (
        f"In {where} it has {validations} and {counted(folder.rejections, 'rejection')}.{verdict}"
    )
