"""From vote lines to counters. The result depends on which lines there are, never on their order."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from acquis.light_typing import NamedTuple
from acquis.model import OBSERVED, Outcome, Pattern, Vote
from acquis.names import canonical, longer_id, shorter_id
from acquis.rules import RECENT, score
from acquis.settings import Settings

_TIE_BREAK = {"validated": 0, "noted": 1, "partial": 2, "rejected": 3, "obsolete": 4}


class Tally(NamedTuple):
    """One pattern's vote lines in one folder."""

    lines: tuple[Vote, ...] = ()
    by_session: Mapping[str, Vote] = {}  # each session's last word, oldest session first


def tally(lines: Iterable[Vote]) -> Tally:
    ordered = sorted(lines, key=lambda vote: (vote.at, vote.sequence, vote.session))
    by_session: dict[str, Vote] = {}
    for vote in ordered:  # a correction takes the place of the vote that it replaces
        by_session[vote.session] = last_word(by_session.get(vote.session), vote)
    return Tally(tuple(ordered), by_session)


def last_word(earlier: Vote | None, vote: Vote) -> Vote:
    """Which of one session's votes stands."""
    return max(earlier, vote, key=_authority) if earlier else vote


def tallies(lines: Iterable[Vote], patterns: Iterable[Pattern]) -> defaultdict[str, Tally]:
    """The tally of each of a folder's patterns, and of the ids that only its trail has.

    Merged ids share one, so a session that voted for both counts once.
    """
    known = {pattern.key: pattern for pattern in patterns}
    has_namesakes = {shorter_id(key) for key in known if shorter_id(key) != key}
    by_key = defaultdict(list)
    for vote in lines:
        key = canonical(vote.pattern)
        # Two machines gave one id to different advice, and a sync has set one of them apart.
        if key in has_namesakes and longer_id(key, vote.wording) in known:
            key = longer_id(key, vote.wording)
        by_key[heir_of(key, known)].append(vote)
    return defaultdict(Tally, {key: tally(votes) for key, votes in by_key.items()})


def heir_of(key: str, patterns: Mapping[str, Pattern]) -> str:
    """The key of the pattern that one was merged into in its folder, or else its own."""
    passed = {key}
    while key in patterns and (into := canonical(patterns[key].merged_into)) in patterns:
        if into in passed:
            break
        passed.add(key := into)
    return key


def weight(vote: Vote | None, settings: Settings) -> tuple[int, int]:
    """What a vote adds to validations and to rejections."""
    if vote and vote.outcome == "validated":
        return int(vote.checked or not settings.checked_only), 0
    return 0, int(vote is not None and vote.outcome == "rejected")


def recount(pattern: Pattern, votes: Tally, settings: Settings) -> Pattern:
    """The pattern with each counter equal to the person's share plus the vote lines."""
    pattern = _with_observations(pattern, votes)
    counted = [vote for vote in votes.by_session.values() if weight(vote, settings) != (0, 0)]
    outcomes: list[Outcome] = [vote.outcome for vote in counted]
    validations, rejections = outcomes.count("validated"), outcomes.count("rejected")
    if (validations, rejections) == pattern.counted:
        return pattern

    by_hand = pattern.recent[: max(0, len(pattern.recent) - sum(pattern.counted))]
    days = [vote.at[:10] for vote in counted if vote.outcome == "validated"]
    if pattern.last_validated not in {v.at[:10] for v in votes.lines if v.outcome == "validated"}:
        days.append(pattern.last_validated)  # a person's date, not a vote's that may be gone
    recounted = pattern._replace(
        validations=max(0, pattern.validations - pattern.counted[0] + validations),
        rejections=max(0, pattern.rejections - pattern.counted[1] + rejections),
        counted=(validations, rejections),
        recent=(*by_hand, *outcomes)[-RECENT:],
        last_validated=latest(days),
    )
    return recounted._replace(kpi_score=score(recounted, settings))


def _with_observations(pattern: Pattern, votes: Tally) -> Pattern:
    """What a pattern's votes say beside its counters: whether it is obsolete, and how often seen."""
    seen = sum(vote.observed for vote in votes.lines if vote.revision == 1)
    if seen or (pattern.source == OBSERVED and votes.lines):
        pattern = pattern._replace(sessions_seen=min(seen, len(votes.by_session)))
    if not any(vote.outcome == "obsolete" or vote.approved for vote in votes.lines):
        return pattern  # a person may have set it by hand
    obsolete = False
    for vote in sorted(votes.by_session.values(), key=lambda vote: (vote.at, vote.sequence)):
        if vote.outcome == "obsolete":
            obsolete = True
        elif _brings_back(vote, pattern):
            obsolete = False
    return pattern._replace(obsolete=obsolete)


def _brings_back(vote: Vote, pattern: Pattern) -> bool:
    if vote.observed:  # which notes an observed lesson only when its error returns
        return pattern.source == OBSERVED and vote.outcome in ("noted", "validated")
    return vote.approved or vote.outcome == "validated"


def latest(days: Iterable[str]) -> str:
    """The latest date. One that could not be read for certain gives way to any that could."""
    return max(days, key=lambda day: (day[4:5] == "-", day), default="")


def _authority(vote: Vote) -> tuple[int, int, bool, Vote]:
    return vote.revision, _TIE_BREAK[vote.outcome], vote.checked, vote
