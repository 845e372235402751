"""What a merged `kpi.yml` says. Only what people set is merged: the rest is counted again."""

from collections.abc import Mapping
from operator import attrgetter
from typing import Any, NamedTuple

from acquis.exchange.sync.merge.sides import Referee, Sides, merge_keyed
from acquis.model import Decided, Kpi, Pattern, Text, Vote
from acquis.names import longer_id
from acquis.place import Place
from acquis.rules import review
from acquis.rules.merging import merge_of, with_merges, without_counters
from acquis.rules.tally import Tally, heir_of, latest, recount, tallies
from acquis.settings import Settings
from acquis.triggers import Triggers

_KEPT_BY_SCRIBES = (
    "scope",
    "shared_as",
    "merged_into",
    "handed_over",
    "graduated",
    "obsolete",
    "failed_as",
    "before_correction",
)


class Evidence(NamedTuple):
    """What a folder's counters stand on."""

    votes: Sides[list[Vote]]
    merged: list[Vote] | None  # None without a trail, which changes no counter
    sessions: int | None  # in the merged ledger
    decided: Decided
    settings: Settings


def merge_kpi(place: Place, kpis: Sides[Kpi], evidence: Evidence, referee: Referee) -> Kpi:
    settings = evidence.settings
    listed: Sides[Mapping[str, Pattern]] = kpis.each(
        lambda kpi: {it.key: it for it in kpi.patterns}
    )
    known = _with_same_merges(place, _set_apart(listed, evidence.votes), evidence.decided)
    cast = _tallies(known, evidence.votes)
    tried = (it for it in kpis.base.patterns if it.validations or it.rejections)
    under_evidence = {pattern.key for pattern in tried if pattern.text.wording}

    def combine(key: str, base: Pattern | None, mine: Pattern, theirs: Pattern) -> Pattern:
        new = Pattern("", threshold=settings.threshold_for(kpis.theirs.stack))
        return _merge_pattern(
            Sides(base or new, mine, theirs),
            cast.each(lambda votes: votes[key]),
            key in under_evidence,
            referee._replace(pattern_id=theirs.pattern_id),
        )

    patterns = merge_keyed(known, combine)
    if evidence.merged is not None:
        merged = tallies(evidence.merged, patterns.values())
        for key, pattern in patterns.items():
            if not cast.mine[key] == cast.theirs[key] == merged[key]:
                patterns[key] = _counted_afresh(pattern, merged[key], settings)

    by_hand = kpis.each(lambda kpi: kpi.sessions_count - kpi.sessions_counted)
    counted = max(kpis.mine.sessions_counted, kpis.theirs.sessions_counted)
    counted = evidence.sessions if counted and evidence.sessions is not None else counted
    stacks = kpis.each(attrgetter("stack"))
    return Kpi(
        agent=kpis.each(attrgetter("agent")).changed,
        project=kpis.each(attrgetter("project")).changed,
        stack=referee.choose(stacks, "stack") if stacks.base else stacks.changed,
        patterns=tuple(patterns.values()),
        created_at=_created(kpis.each(attrgetter("created_at"))),
        updated_at=latest([kpis.mine.updated_at, kpis.theirs.updated_at]),
        sessions_count=max(0, referee.choose(by_hand, "sessions_count", _by_hand) + counted),
        sessions_counted=counted,
        graduated_patterns=kpis.each(attrgetter("graduated_patterns")).changed,
    )


def _tallies(
    known: Sides[Mapping[str, Pattern]], votes: Sides[list[Vote]]
) -> Sides[Mapping[str, Tally]]:
    return Sides(*(tallies(lines, it.values()) for it, lines in zip(known, votes, strict=True)))


def _with_same_merges(
    place: Place, known: Sides[Mapping[str, Pattern]], decided: Decided
) -> Sides[Mapping[str, Pattern]]:
    """A merge of two ids that only one side has applied would otherwise look like hand edits."""
    heirs = {}
    for listed in known:
        for alias in (pattern for pattern in listed.values() if pattern.merged_into):
            if merge := merge_of(place, alias, decided):
                heirs[merge.name] = without_counters(listed[heir_of(alias.key, listed)])
    # What no side has applied is left to the rules, which can look at the other folders.
    applied = {
        mark: tuple(decision for decision in decisions if decision.name in heirs)
        for mark, decisions in decided.by_mark.items()
    }
    decided = decided._replace(by_mark=applied)
    return known.each(lambda listed: with_merges(place, listed.values(), decided, heirs))


def _set_apart(
    known: Sides[Mapping[str, Pattern]], votes: Sides[list[Vote]]
) -> Sides[Mapping[str, Pattern]]:
    """Where reports gave one id to two pieces of advice, the later one takes a longer id."""
    cast, (base, mine, theirs) = _tallies(known, votes), known.each(dict)
    for key in mine.keys() & theirs.keys():
        sides = Sides(base.get(key) or Pattern(""), mine[key], theirs[key])
        own = Sides(*(it[key] for it in cast))
        said = Sides(*map(_reported_wording, sides, own, [Tally(), own.base, own.base]))
        if not (said.mine and said.theirs and said.disagree):
            continue
        if _first_worded(sides, own) is sides.mine:
            side, wording = theirs, said.theirs
        else:
            side, wording = mine, said.mine
        later, longer = side.pop(key), longer_id(key, wording)
        later = later._replace(pattern_id=longer, shared_as=later.shared_key, graduated=False)
        side.setdefault(longer, later)
    return Sides(base, mine, theirs)


def _reported_wording(pattern: Pattern, votes: Tally, before: Tally) -> str:
    """The lesson that a pattern's votes were cast for; empty if it has none, or a person's."""
    if pattern.merged_into:
        return pattern.text.wording if pattern.lesson else ""
    if not votes.lines or _is_a_persons(pattern, votes, before):
        return ""
    if pattern.source == "toolkit":
        return votes.lines[0].wording
    return pattern.text.wording if pattern.lesson else ""


def _merge_pattern(
    sides: Sides[Pattern], votes: Sides[Tally], is_tried: bool, referee: Referee
) -> Pattern:
    """One pattern that both sides changed. Its counters keep the count of one side's vote lines."""
    first = None if is_tried else _first_worded(sides, votes)  # no report rewords what is tried
    lead = first or sides.theirs

    def field(name: str, *, contested: bool = True) -> Any:
        values = sides.each(attrgetter(name))
        if values.disagree and not contested:
            return getattr(lead, name)
        return referee.choose(values, name)

    def counter(name: str, position: int) -> int:
        shares = sides.each(lambda it: it.by_hand[position])
        return referee.choose(shares, name, _by_hand) + counted[position]

    is_old = bool(sides.base.pattern_id)
    counted = max(sides.mine.counted, sides.theirs.counted, key=sum)
    fuller = sides.mine if sides.mine.counted == counted else sides.theirs
    dates = sides.each(attrgetter("last_validated"))
    pattern = fuller._replace(
        pattern_id=field("pattern_id", contested=False),
        **{name: field(name, contested=not first) for name in Text._fields + Triggers._fields},
        **{name: field(name, contested=is_old) for name in ("domain", "threshold")},
        **{name: field(name, contested=False) for name in _KEPT_BY_SCRIBES},
        notes=field("notes"),
        source=field("source", contested=False) if is_old else lead.source,
        validations=counter("validations", 0),
        rejections=counter("rejections", 1),
        last_validated=latest(dates[1:]) if dates.disagree else dates.changed,
    )
    if votes.mine == votes.theirs:
        pattern = pattern._replace(recent=field("recent", contested=False))
    return pattern._replace(
        validations=max(0, pattern.validations), rejections=max(0, pattern.rejections)
    )


def _first_worded(sides: Sides[Pattern], votes: Sides[Tally]) -> Pattern | None:
    """Whose wording stays if the two differ; None if two people wrote them.

    A wording that reports gave is nobody's edit. If a person's takes its place it stays in the trail,
    and the votes cast for it make the graduation wait for review.
    """
    for pattern in (sides.theirs, sides.mine):
        if pattern.merged_into:
            return pattern  # its merge knows it by that wording
    candidates = [(sides.theirs, votes.theirs), (sides.mine, votes.mine)]
    edited = [pattern for pattern, cast in candidates if _is_a_persons(pattern, cast, votes.base)]
    if edited:
        return edited[0] if len(edited) == 1 else None
    if graduated := [pattern for pattern, _ in candidates if pattern.graduated]:
        return graduated[0]

    def seniority(candidate: tuple[Pattern, Tally]) -> tuple[bool, bool, list[str], Text]:
        pattern, cast = candidate
        times = [vote.at for vote in cast.lines[:1]]
        return not pattern.lesson, not pattern.validations, times, pattern.text

    return min(candidates, key=seniority)[0]


def _is_a_persons(pattern: Pattern, votes: Tally, before: Tally) -> bool:
    if pattern.source == "toolkit" or not pattern.text.wording:
        return False
    new = {*votes.lines} - {*before.lines}
    return not new or review.is_edited(pattern.text, votes) or any(vote.replaces for vote in new)


def _counted_afresh(pattern: Pattern, votes: Tally, settings: Settings) -> Pattern:
    """`recount` trusts equal totals, but two machines can reach one total by different votes."""
    days = {vote.at[:10] for vote in votes.lines if vote.outcome == "validated"}
    by_hand = pattern._replace(
        validations=pattern.by_hand[0],
        rejections=pattern.by_hand[1],
        counted=(0, 0),
        recent=pattern.recent[: max(0, len(pattern.recent) - sum(pattern.counted))],
        last_validated="" if pattern.last_validated in days else pattern.last_validated,
    )
    counted = recount(by_hand, votes, settings)
    return counted._replace(
        validations=max(0, counted.validations), rejections=max(0, counted.rejections)
    )


def _created(days: Sides[str]) -> str:
    return min(filter(None, days[1:])) if days.disagree else days.changed


def _by_hand(share: int) -> str:
    return f"{share:+} by hand"
