"""`why`: one lesson's evidence, and what it still needs, in plain words."""

from collections.abc import Iterator, Mapping, Sequence
from shlex import quote

from acquis import stops
from acquis.flows.choosing import describe, lessons_called
from acquis.flows.instructions import showing
from acquis.flows.instructions.choosing import named
from acquis.flows.judging import judge_all, votes_of
from acquis.flows.states import folder_state, layer_of, toward_spec, way_down
from acquis.flows.workspace import Workspace
from acquis.formats.trail import Trail
from acquis.layout import KPI, folder_path
from acquis.model import Holding, Layer, Pattern, Text
from acquis.phrases import counted
from acquis.results import Explanation, Standing, State, Testimony, Wording
from acquis.rules import RECENT, current, is_failing, review, score, validations_needed
from acquis.rules.advice import is_local
from acquis.rules.history import history
from acquis.rules.verdict import Verdict, why_it_left
from acquis.settings import Settings


def explain(work: Workspace, pattern_id: str, project: str | None = None) -> Explanation:
    """Of several lessons with one id, the toolkit's or the nearest to it; the others are named."""
    if instruction := named(work, pattern_id, project):
        return showing.explain(work, instruction)
    lesson, *namesakes = lessons_called(work, pattern_id, project)
    (verdict,), entry, holdings = judge_all(work, [lesson]), lesson.entry, lesson.holdings
    agents = sorted(work.specs().get(lesson.key, ()))
    layer = layer_of(work, lesson, agents)
    specs = agents if layer == "L0" else []

    folders, votes = [], list[Testimony]()
    by_path = {entry.path: entry.text} if entry else {}
    by_path |= {folder_path(holding.place, KPI): holding.pattern.text for holding in holdings}
    for holding in holdings:
        testimonies = []
        with work.skipping_broken_files():
            trail = work.trail(holding.place)
            testimonies = list(_testimonies(work, holding, trail))
            by_path[trail.path] = trail.prose().get(holding.pattern.key, Text())
        state, _ = folder_state(work, verdict, holding)
        folders.append(_standing(work, holding, state, testimonies))
        votes += testimonies

    text = next((text for text in by_path.values() if text.wording), Text())
    by_hand = next((told for told in by_path.values() if told.title and not told.lesson), Text())
    marks = set(lesson.marks())
    merges = (it for it in work.decided.merges if not marks.isdisjoint(it.about_into))
    votes.sort(key=lambda vote: vote.at)
    counts = [stops.counts(work.layout, name) for name in {lesson.key, *lesson.ids}]
    return Explanation(
        pattern_id=(entry or holdings[0].pattern).pattern_id,
        title=text.title or by_hand.title,
        lesson=text.lesson,
        context=text.context or by_hand.context,
        caveats=entry.caveats if entry else "",
        wordings=_wordings(by_path),
        layer=layer,
        path=entry.path if entry else folder_path(holdings[0].place, KPI),
        evidence=(_reach(work, verdict, specs), *_records(folders), *_weight(work, folders)),
        needs=tuple(_needs(work, verdict, layer)),
        folders=tuple(folders),
        votes=tuple(vote for vote in votes if not vote.replaced),
        history=tuple(votes),
        specs=tuple(specs),
        aliases=tuple(sorted({merge.pattern for merge in merges})),
        vetoed=bool(verdict.vetoes),
        exact_id=lesson.exact_id,
        namesakes=tuple(map(describe, namesakes)),
        **lesson.triggers._asdict(),
        stopped=sum(it.stopped for it in counts),
        made_anyway=sum(it.made_anyway for it in counts),
        observed=lesson.is_observed,
        rejection_weight=work.settings.rejection_weight,
    )


def _needs(work: Workspace, verdict: Verdict, layer: Layer) -> Iterator[str]:
    lesson, entry = verdict.lesson, verdict.lesson.entry
    if verdict.vetoes:
        yield f"It is offered to no agent until `acquis approve {lesson.exact_id}`."
        return
    for holding in lesson.holdings:
        state, step = folder_state(work, verdict, holding)
        stays, label = is_local(holding, work.settings), holding.place.label
        if holding.place.archived and layer == "L3a":
            yield f"To be offered again in {label}, it needs `acquis restore {quote(label)}`."
        if step and not (stays and state == "local"):
            goal = "be trusted again" if stays else "graduate"
            goal = {"waiting": "go on", "obsolete": "be offered again"}.get(state, goal)
            yield f"To {goal} in {label}, it needs {step}."
    if entry and not (entry.active or entry.reason):
        yield f"It stays out of the toolkit until `acquis approve {lesson.exact_id}`."
    elif layer != "L3a" and (step := way_down(verdict)):
        yield f"It needs {step}."
    elif layer == "L3b":
        yield f"To enter an agent's spec, it needs {toward_spec(work, lesson)[2]}."


def _wordings(by_path: Mapping[str, Text]) -> tuple[Wording, ...]:
    return tuple(
        Wording(**text._asdict(), paths=tuple(path for path in by_path if by_path[path] == text))
        for text in dict.fromkeys(by_path.values())
        if any(text)
    )


def _testimonies(work: Workspace, holding: Holding, trail: Trail) -> Iterator[Testimony]:
    """The entries written by hand, then each vote with the score that it left."""
    (agent, project, _), pattern, _ = holding
    votes = votes_of(work, holding)
    keys = {pattern.key, *(old for old, new in work.decided.aliases.items() if new == pattern.key)}
    told = trail.entries(set(votes.lines).__contains__)
    told = [entry for entry in told if not entry.by_hand or entry.vote.pattern in keys]
    for entry in told:
        if entry.by_hand and entry.has_result:
            yield Testimony(
                at=entry.vote.at,
                session=entry.vote.session,
                agent=agent,
                project=project,
                outcome=entry.vote.outcome,
                checked=False,
                author="",
                note=entry.note,
                score=None,
            )
    notes = {entry.vote: entry.note for entry in told}
    for vote, at, score_then in history(pattern, votes, work.settings):
        yield Testimony(
            at=at,
            session=vote.session,
            agent=agent,
            project=project,
            outcome=vote.outcome,
            checked=vote.is_confirmed,
            observed=vote.observed,
            from_output=vote.from_output,
            author=vote.author,
            note=notes.get(vote, ""),
            score=score_then,
            check_failed=vote.checked and vote.outcome == "partial",
            replaced=vote is not votes.by_session[vote.session],
        )


def _standing(
    work: Workspace, holding: Holding, state: State, votes: Sequence[Testimony]
) -> Standing:
    place, pattern, _ = holding
    checked = sum(vote.checked and not vote.replaced for vote in votes)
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
        remarks=tuple(_remarks(pattern, votes, work.settings)),
    )


def _remarks(pattern: Pattern, votes: Sequence[Testimony], settings: Settings) -> Iterator[str]:
    since = current(pattern)
    if since != pattern:
        validations = counted(pattern.validations - since.validations, "validation")
        rejections = counted(pattern.rejections - since.rejections, "rejection")
        yield (
            "Votes from before a person corrected it no longer count: "
            f"{validations} and {rejections}."
        )
    if is_failing(pattern, settings) and score(pattern, settings) > 0:
        recent = since.recent[-RECENT:]
        yield (
            f"It is failing whatever its score, as {recent.count('rejected')} of its last "
            f"{counted(len(recent), 'vote')} rejected it."
        )
    standing = (vote for vote in votes if vote.outcome == "validated" and not vote.replaced)
    if settings.checked_only and (unchecked := sum(not vote.checked for vote in standing)):
        yield f"Not counted, as `checked_only` is set: {counted(unchecked, 'validation')} with no check."


def _reach(work: Workspace, verdict: Verdict, specs: Sequence[str]) -> str:
    entry = verdict.lesson.entry
    if verdict.vetoes:
        veto = verdict.vetoes[-1]
        if not veto.at:
            return f"A person withdrew it, in {veto.reason}, which cannot be read."
        reason = f": {veto.reason}" if veto.reason else ""
        return f"{veto.author or 'A person'} withdrew it on {veto.at[:10]}{reason}."
    if not entry:
        return _private_reach(work, verdict.lesson.holdings)
    if not entry.active:
        return f"It is withdrawn from the toolkit: {why_it_left(entry)}."
    if specs:
        return f"It is in the spec of {', '.join(specs)}, and in the toolkit for every agent."
    return "It is in the toolkit for every agent" + ("." if entry.managed else ", written by hand.")


def _private_reach(work: Workspace, holdings: Sequence[Holding]) -> str:
    obstacles = [_why_not_offered(work, holding) for holding in holdings]
    offered = [it.place for it, obstacle in zip(holdings, obstacles, strict=True) if not obstacle]
    if not offered:
        reasons = "; ".join(dict.fromkeys(obstacles))
        return f"It is private, and is offered to no agent for now: {reasons}."
    agent, project, _ = offered[0]
    to = f"the agent {agent}, in {project}" if len(offered) == 1 else "the agents that learned it"
    private = f"It is private: it is offered only to {to}."
    if all(work.settings.is_private(it.place.project) for it in holdings):
        return f"{private} The project is private too, so it never leaves this machine."
    if all(is_local(it, work.settings) for it in holdings):
        private += " It is a fact about that project, and stays there."
    return f"{private} Teammates who sync this brain get it too, for their agent of that name."


def _why_not_offered(work: Workspace, holding: Holding) -> str:
    place, pattern, _ = holding
    if place.archived:
        return f"{place.label} is archived"
    if work.settings.is_off(place.project):
        return f"Acquis is switched off for {place.project}"
    if pattern.obsolete:
        return f"it is obsolete in {place.label}"
    if review.is_quarantined(pattern, work.decided, work.settings):
        return "it waits for a person's approval"
    return ""


def _weight(work: Workspace, folders: Sequence[Standing]) -> Iterator[str]:
    if any(folder.rejections for folder in folders):
        weight = work.settings.rejection_weight
        cancels = f"cancels {counted(weight, 'validation')}"
        yield f"A rejection {'counts double: it ' if weight == 2 else ''}{cancels}."


def _records(folders: Sequence[Standing]) -> Iterator[str]:
    for folder in folders:
        yield _sentence(folder)
        yield from folder.remarks


def _sentence(folder: Standing) -> str:
    validations = counted(folder.validations, "validation")
    if folder.validations:
        validations += (
            f" ({folder.checked} checked, {folder.validations - folder.checked} self-reported)"
        )
    verdict = {
        "graduated": " It has graduated there.",
        "failing": " It is failing there.",
        "obsolete": " It is obsolete there.",
    }.get(folder.state, "")
    where = f"{folder.agent}/{folder.project}"
    if folder.archived:
        where += " (archived)"
    return (
        f"In {where} it has {validations} and {counted(folder.rejections, 'rejection')}.{verdict}"
    )
