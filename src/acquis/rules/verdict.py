"""Where one pattern belongs, given its evidence in every folder: the ladder itself."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from acquis.model import Decided, Entry, Holding, Place
from acquis.names import canonical
from acquis.rules import balance, is_failing, is_ready, review
from acquis.rules.tally import Tally
from acquis.settings import Settings


class Case(NamedTuple):
    """All that is known of one pattern."""

    key: str
    holdings: Sequence[Holding]
    entry: Entry | None = None
    proposed: Entry | None = None  # what a graduation would create, when there is no entry
    votes: Mapping[Place, Tally] = {}  # for the folders whose graduation is in question
    unreadable: Sequence[Place] = ()  # where it had graduated, and the file is now broken
    elsewhere: Sequence[str] = ()  # where another brain that shares this toolkit proved it


class Verdict(NamedTuple):
    graduated: Sequence[Place]
    waiting: Mapping[Place, str]  # with the reason
    withdrawn: Mapping[Place, str]
    entry: Entry | None  # as it should stand
    agents: frozenset[str]  # whose specs should hold it


def may_graduate(holding: Holding, decided: Decided, settings: Settings) -> bool:
    return is_ready(holding.pattern, settings) and not why_not_shared(holding, decided, settings)


def why_not_shared(holding: Holding, decided: Decided, settings: Settings) -> str:
    """Why a folder's pattern cannot be, or stay, graduated; empty if it can."""
    pattern = holding.pattern
    if pattern.key in decided.vetoes:
        return "a person withdrew it"
    if settings.is_private(holding.place.project):
        return "its project is private"
    if pattern.scope == "project":
        return "it is a fact about one project"
    if is_failing(pattern, settings):
        return "it is failing"
    return "it has too few validations" if pattern.validations < pattern.threshold else ""


def judge(case: Case, decided: Decided, settings: Settings) -> Verdict:
    entry = case.entry or case.proposed
    graduated, waiting, withdrawn = list(case.unreadable), {}, {}
    for holding in case.holdings:
        place, pattern = holding.place, holding.pattern
        if reason := why_not_shared(holding, decided, settings):
            if pattern.graduated:
                withdrawn[place] = reason
        elif pattern.graduated and case.entry:
            graduated.append(place)
        elif entry and place in case.votes and (pattern.graduated or is_ready(pattern, settings)):
            reason = review.risk(case.key, entry, pattern.domain, decided, settings)
            reason = reason or review.disagreement(
                pattern, case.votes[place], entry, decided, settings
            )
            if reason:
                waiting[place] = reason
            else:
                graduated.append(place)

    if not entry or not (case.entry or graduated):
        return Verdict(graduated, waiting, withdrawn, None, frozenset())
    failing = failing_places(case.holdings, settings)
    if entry.managed or (entry.has_status and (graduated or withdrawn)):
        standing = _standing(entry, case, graduated, failing, decided)
        # A file that a person wrote is touched only if the status that they gave it must change.
        entry = standing if entry.managed or standing.active != entry.active else entry
    agreed = is_offered(entry, decided) and has_consensus(graduated, failing, settings)
    agents = frozenset(canonical(place.agent) for place in graduated if agreed)
    return Verdict(graduated, waiting, withdrawn, entry, agents)


def failing_places(holdings: Iterable[Holding], settings: Settings) -> list[Place]:
    """Where a pattern is failing. What is never shared leaves no mark on what is."""
    return [
        holding.place
        for holding in holdings
        if is_failing(holding.pattern, settings) and not is_local(holding, settings)
    ]


def is_local(holding: Holding, settings: Settings) -> bool:
    return holding.pattern.scope == "project" or settings.is_private(holding.place.project)


def has_consensus(graduated: Iterable[Place], failing: Iterable[Place], settings: Settings) -> bool:
    return len(projects(graduated)) >= projects_needed(failing, settings)


def projects_needed(failing: Iterable[Place], settings: Settings) -> int:
    return max(settings.consensus_projects, len(projects(failing)) + 1)


def projects(places: Iterable[Place]) -> set[str]:
    return {canonical(place.project) for place in places}


def is_offered(entry: Entry, decided: Decided) -> bool:
    return entry.active and entry.key not in decided.vetoes and entry.key not in decided.aliases


def merit(case: Case, verdict: Verdict, settings: Settings) -> tuple[int, int]:
    """How well proven a pattern is, for when a spec cannot hold them all."""
    proven = (holding.pattern for holding in case.holdings if holding.place in verdict.graduated)
    return len(projects(verdict.graduated)), sum(balance(pattern, settings) for pattern in proven)


def _standing(
    entry: Entry, case: Case, graduated: list[Place], failing: list[Place], decided: Decided
) -> Entry:
    here = {holding.place.label for holding in case.holdings}
    proven = {place.label for place in graduated} | set(case.elsewhere)
    failed = {place.label for place in failing}
    if case.elsewhere:
        failed |= set(entry.failed_in) - here
    proven_in, failed_in = (len({label.split("/")[-1] for label in s}) for s in (proven, failed))
    if case.key in decided.aliases:
        reason = f"merged into {decided.aliases[case.key]}"
    elif case.key in decided.vetoes:
        reason = "a person withdrew it"
    elif not proven:
        reason = "no graduated project is left"
    else:
        reason = "it fails in more projects than it is proven in" * (failed_in > proven_in)
    by_hand = not entry.active and not entry.reason  # a status that a person set stays as set
    return entry._replace(
        active=not reason and not by_hand,
        reason="" if by_hand else reason,
        proven_in=tuple(sorted(proven)),
        failed_in=tuple(sorted(failed)),
    )
