"""The scores that a pattern has had: its vote lines, counted again one at a time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from acquis.model import Pattern, Vote
from acquis.rules import score
from acquis.rules.tally import Tally, last_word, weight
from acquis.settings import Settings


class Turn(NamedTuple):
    vote: Vote
    at: str
    score: float  # once the vote was cast


def history(pattern: Pattern, votes: Tally, settings: Settings) -> Iterator[Turn]:
    """Every vote, oldest first. A session's earlier vote counts until the session changes it."""
    standing: dict[str, Vote] = {}
    validations, rejections = pattern.by_hand
    is_corrected = False
    for at, _, vote in sorted(_timed(votes.lines)):
        earlier = standing.get(vote.session)
        standing[vote.session] = last_word(earlier, vote)
        added, undone = weight(standing[vote.session], settings), weight(earlier, settings)
        validations += added[0] - undone[0]
        rejections += added[1] - undone[1]
        # A person's correction sets aside the votes before it, but they did count in their time.
        beyond = validations + rejections - sum(pattern.before_correction)
        is_corrected = is_corrected or beyond > 0 or (beyond == 0 and bool(vote.replaces))
        then = pattern._replace(
            validations=validations,
            rejections=rejections,
            before_correction=pattern.before_correction if is_corrected else (0, 0),
        )
        yield Turn(vote, at, score(then, settings))


def _timed(lines: Sequence[Vote]) -> Iterator[tuple[str, int, Vote]]:
    """A changed vote may bear its session's first time, yet follow those recorded in between."""
    first: dict[str, Vote] = {}
    for position, vote in enumerate(lines):
        earlier, at = first.setdefault(vote.session, vote), vote.at
        if vote is not earlier and at == earlier.at:
            later = (
                it for it in lines[position:] if earlier.sequence < it.sequence < vote.sequence
            )
            at = max((it.at for it in later), default=at)
        yield at, vote.sequence, vote
