"""Where one lesson belongs, given its evidence in every folder: the ladder itself."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from acquis.model import OBSERVED, Decided, Decision, Entry, Holding, projects_in
from acquis.names import canonical
from acquis.place import Place
from acquis.rules import balance, current, is_failing, is_ready, is_stable, review
from acquis.rules.advice import Lesson, entry_marks, is_local, is_offered
from acquis.rules.tally import Tally
from acquis.settings import Settings

WITHDRAWN = "a person withdrew it"
_PROVEN_NOWHERE = "no graduated project is left"  # as files have it, and older releases write it


class Evidence(NamedTuple):
    """What must be known of a lesson beside its counters."""

    candidates: Mapping[Holding, Tally] = {}  # the patterns that ask to graduate, with their votes
    proposed: Entry | None = None  # what they would put in the toolkit, if it lacks their text
    unreadable: Sequence[Place] = ()  # where it had graduated, and the file is now broken
    elsewhere: Sequence[str] = ()  # where another brain that shares this toolkit proved it
    is_whole: bool = True  # false while its toolkit file is broken: nothing is then decided
    sent: Sequence[Holding] = ()  # its patterns in private projects, as the remote has them already


class Verdict(NamedTuple):
    lesson: Lesson
    graduated: Sequence[Holding]
    waiting: Mapping[Holding, str]  # with the reason
    withdrawn: Mapping[Holding, str]
    entry: Entry | None  # as it should be
    proven_in: Sequence[Place]
    agents: frozenset[str]  # whose specs should hold it
    vetoes: Sequence[Decision]
    is_decided: bool = True
    proposed: Entry | None = None  # what its waiting patterns would share
    as_sent: Sequence[Holding] = ()  # `graduated` as other machines see it, if that differs


def asks_to_graduate(
    holding: Holding, lesson: Lesson, decided: Decided, settings: Settings, reinstated: bool = False
) -> bool:
    """Whether a pattern has earned a place in the toolkit that it does not have yet.

    One is `reinstated` if only a veto, now lifted, had taken that place from it.
    """
    if holding.pattern.graduated:  # by hand or by a merge; or its entry was deleted, or is empty
        entry = lesson.entry
        brings_text = bool(holding.pattern.text.wording) and is_stable(holding.pattern, settings)
        earned = not entry or (brings_text and not entry.text.wording)
    else:
        earned = reinstated or is_ready(holding.pattern, settings)
    if is_seen_in_one_project(holding, lesson, settings):
        return False
    return earned and not _why_not_shared(holding, decided.find("veto", lesson.marks()), settings)


def is_seen_in_one_project(holding: Holding, lesson: Lesson, settings: Settings) -> bool:
    """Whether an observed lesson may still be one machine's quirk, and so stays where it is."""
    if holding.pattern.source != OBSERVED or lesson.entry:
        return False
    return len(projects(it.place for it in lesson.holdings if not is_local(it, settings))) < 2


def judge(lesson: Lesson, evidence: Evidence, decided: Decided, settings: Settings) -> Verdict:
    """What a private project has sent counts as it does for the others, who would restore it.

    What it has learned since counts for nothing.
    """
    here = _judge(lesson, evidence, decided, settings)
    if not evidence.sent:
        return here
    public = [it for it in lesson.holdings if not settings.is_private(it.place.project)]
    there = _judge(
        lesson._replace(holdings=[*public, *evidence.sent]),
        evidence,
        decided,
        settings._replace(private_projects=frozenset()),
    )
    standing = {(it.place.key, it.pattern.key) for it in there.graduated}
    graduated = [it for it in lesson.holdings if (it.place.key, it.pattern.key) in standing]
    withdrawn = {it: reason for it, reason in here.withdrawn.items() if it not in graduated}
    return there._replace(
        lesson=lesson, graduated=graduated, withdrawn=withdrawn, as_sent=there.graduated
    )


def _judge(lesson: Lesson, evidence: Evidence, decided: Decided, settings: Settings) -> Verdict:
    vetoes = decided.find("veto", lesson.marks())
    if not evidence.is_whole:
        return Verdict(lesson, (), {}, {}, lesson.entry, (), frozenset(), vetoes, is_decided=False)
    shared = evidence.proposed or lesson.entry
    graduated, waiting, withdrawn = [], {}, {}
    for holding in lesson.holdings:
        if reason := _why_not_shared(holding, vetoes, settings):
            if holding.pattern.graduated:
                withdrawn[holding] = reason
        elif shared and holding in evidence.candidates:
            if reason := _why_it_waits(holding, evidence, shared, decided, settings):
                waiting[holding] = reason
            else:
                graduated.append(holding)
        elif holding.pattern.graduated and lesson.entry:
            graduated.append(holding)

    is_let_in = any(holding in evidence.candidates for holding in graduated)
    entry = shared if is_let_in else lesson.entry
    proven_in = [*evidence.unreadable, *(holding.place for holding in graduated)]
    verdict = Verdict(
        lesson,
        graduated,
        waiting,
        withdrawn,
        entry,
        proven_in,
        frozenset(),
        vetoes,
        proposed=shared,
    )
    if not entry:
        return verdict
    if entry.managed or (entry.has_status and (proven_in or withdrawn)):
        judged = _with_status(entry, verdict, evidence.elsewhere, decided, settings)
        # A file that a person wrote is touched only if the status that they gave it must change.
        if entry.managed or judged.active != entry.active:
            entry = judged
    have, need = len(projects(proven_in)), projects_needed(lesson, settings)
    if is_offered(entry, decided) and entry.text.wording and have >= need:
        agents = frozenset(canonical(place.agent) for place in proven_in)
        return verdict._replace(entry=entry, agents=agents)
    return verdict._replace(entry=entry)


def why_it_left(entry: Entry) -> str:
    """Why an entry is withdrawn, for a person to read."""
    if entry.reason == _PROVEN_NOWHERE:
        return "it no longer holds in any project where it was proven"
    return entry.reason or "a person set that status"


def failing_places(lesson: Lesson, settings: Settings) -> list[Place]:
    """Where a lesson is failing. What is never shared leaves no mark on what is."""
    return [
        holding.place
        for holding in lesson.holdings
        if is_failing(holding.pattern, settings) and not is_local(holding, settings)
        if not holding.pattern.obsolete
    ]


def projects_needed(lesson: Lesson, settings: Settings) -> int:
    """In how many projects a lesson must have graduated to enter a spec."""
    return max(settings.consensus_projects, len(projects(failing_places(lesson, settings))) + 1)


def projects(places: Iterable[Place]) -> set[str]:
    return {canonical(place.project) for place in places}


def merit(verdict: Verdict, settings: Settings) -> tuple[int, int]:
    """How well proven a lesson is, for when a spec cannot hold them all."""
    balances = (balance(it.pattern, settings) for it in verdict.as_sent or verdict.graduated)
    return len(projects(verdict.proven_in)), sum(balances)


def _why_not_shared(holding: Holding, vetoes: Sequence[Decision], settings: Settings) -> str:
    """Why a folder's pattern cannot be, or stay, graduated; empty if it can."""
    pattern = holding.pattern
    if vetoes:
        return WITHDRAWN
    if settings.is_private(holding.place.project):
        return "its project is private"
    if pattern.scope == "project":
        return "it is a fact about one project"
    if pattern.obsolete:
        return "it is obsolete"
    if is_failing(pattern, settings):
        return "it is failing"
    if current(pattern).validations < pattern.threshold:
        return "it has too few validations"
    return ""


def _why_it_waits(
    holding: Holding, evidence: Evidence, entry: Entry, decided: Decided, settings: Settings
) -> str:
    if decided.unreadable:
        return f"{decided.unreadable[0]} cannot be read, and may be about it"
    pattern, votes = holding.pattern, evidence.candidates[holding]
    risk = review.risk(entry, pattern.domain, decided, settings)
    return risk or review.disagreement(pattern, votes, entry, decided, settings)


def _with_status(
    entry: Entry, verdict: Verdict, elsewhere: Sequence[str], decided: Decided, settings: Settings
) -> Entry:
    """An entry with the frontmatter that its evidence calls for."""
    proven = {place.label for place in verdict.proven_in} | set(elsewhere)
    failed = {place.label for place in failing_places(verdict.lesson, settings)}
    if elsewhere:
        failed |= set(entry.failed_in) - {it.place.label for it in verdict.lesson.holdings}
    shared = (it for it in verdict.lesson.holdings if not is_local(it, settings))
    obsolete = {holding.place.label for holding in shared if holding.pattern.obsolete}
    entry = entry._replace(
        proven_in=tuple(sorted(proven)),
        failed_in=tuple(sorted(failed)),
        obsolete_in=tuple(sorted(obsolete)),
    )

    if not entry.active and (decided.unreadable or not entry.reason):
        return entry  # a status that a person set stays as set
    if merges := decided.find("merge", entry_marks(entry)):
        reason = f"merged into {merges[0].into}"
    elif verdict.vetoes:
        reason = WITHDRAWN
    elif not proven:
        reason = _PROVEN_NOWHERE
    elif len(projects_in(failed)) > len(projects_in(proven)):
        reason = "it fails in more projects than it is proven in"
    else:
        reason = ""
    return entry._replace(active=not reason, reason=reason)
