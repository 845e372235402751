"""From vote lines to counters. The result depends on which lines there are, never on their order."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from acquis.model import Decided, Outcome, Pattern, Text, Vote
from acquis.rules import RECENT, score
from acquis.safety import sensitivity
from acquis.settings import Settings

_TIE_BREAK = {"validated": 0, "noted": 1, "partial": 2, "rejected": 3}


class Tally(NamedTuple):
    """One pattern's vote lines in one folder."""

    lines: tuple[Vote, ...] = ()
    standing: Mapping[str, Vote] = {}  # each session's last word, oldest session first


def tally(lines: Iterable[Vote]) -> Tally:
    ordered = sorted(lines, key=lambda vote: (vote.at, vote.sequence, vote.session))
    standing: dict[str, Vote] = {}
    for vote in ordered:  # a correction takes the place of the vote that it replaces
        rival = standing.get(vote.session)
        standing[vote.session] = max(rival, vote, key=_authority) if rival else vote
    return Tally(tuple(ordered), standing)


def tallies(lines: Iterable[Vote], decided: Decided) -> defaultdict[str, Tally]:
    """Each pattern's tally. Merged ids share one, so a session that voted for both counts once."""
    by_key = defaultdict(list)
    for vote in lines:
        by_key[decided.resolve(vote.pattern)].append(vote)
    return defaultdict(Tally, {key: tally(votes) for key, votes in by_key.items()})


def weight(vote: Vote | None, settings: Settings) -> tuple[int, int]:
    """What a vote adds to validations and to rejections."""
    if vote and vote.outcome == "validated":
        return int(vote.checked or not settings.checked_only), 0
    return 0, int(vote is not None and vote.outcome == "rejected")


def recount(pattern: Pattern, votes: Tally, settings: Settings) -> Pattern:
    """The pattern with each counter equal to the person's share plus the vote lines."""
    counted = [vote for vote in votes.standing.values() if weight(vote, settings) != (0, 0)]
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


def join_aliases(patterns: Mapping[str, Pattern], decided: Decided) -> dict[str, Pattern]:
    """Hand each merged pattern's counters to the one that it joined. It stays, as an alias."""
    joined = dict(patterns)
    for key, old in patterns.items():
        into = decided.resolve(key)
        if into == key or old.merged_into:
            continue
        emptied = old._replace(
            validations=0, counted=(0, 0), rejections=0, recent=(), kpi_score=0.0, graduated=False
        )
        joined[key] = emptied._replace(merged_into=into)
        heir = joined.get(into) or emptied._replace(pattern_id=into)
        joined[into] = heir._replace(
            merged_into="",
            # What held either of them back holds the two.
            domain=old.domain if sensitivity(Text(), old.domain) else heir.domain,
            scope=heir.scope if heir.graduated else heir.scope or old.scope,
            validations=heir.validations + old.validations,
            rejections=heir.rejections + old.rejections,
            counted=(heir.counted[0] + old.counted[0], heir.counted[1] + old.counted[1]),
            recent=(*old.recent, *heir.recent)[-RECENT:],
            last_validated=latest([heir.last_validated, old.last_validated]),
        )
    return joined


def latest(days: Iterable[str]) -> str:
    """The latest date. One that could not be read for certain gives way to any that could."""
    return max(days, key=lambda day: (day[4:5] == "-", day), default="")


def _authority(vote: Vote) -> tuple[int, int, bool, Vote]:
    return vote.revision, _TIE_BREAK[vote.outcome], vote.checked, vote
