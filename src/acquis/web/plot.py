"""Where to draw a lesson's score over time: one strip for each folder, on one time axis.

Positions are percentages of a strip, so that it stretches to any width and its text does not.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from acquis.results import Standing, Testimony

_STRIPS, _MARKS = 12, 200


class Mark(NamedTuple):
    x: float
    y: float  # from the top, where the score is 1
    vote: Testimony


class Strip(NamedTuple):
    agent: str
    project: str
    marks: Sequence[Mark]
    score: float  # today's, which a person's edit may have moved since the last vote

    @property
    def path(self) -> str:
        """Steps, as a score holds until the next vote. The line runs on to the end of the axis."""
        first, *rest = self.marks
        steps = "".join(f"H{mark.x}V{mark.y}" for mark in rest)
        return f"M{first.x},{first.y}{steps}H100V{_height(self.score)}"


class Plot(NamedTuple):
    strips: Sequence[Strip]
    ticks: Sequence[str]  # evenly spaced, from one end of the axis to the other
    is_whole: bool


def plot(votes: Sequence[Testimony], standings: Sequence[Standing]) -> Plot | None:
    """The latest votes of the folders that voted last; None if no vote has a score and a time."""
    timed = sorted(_timed(votes), key=lambda pair: pair[0])
    folders = defaultdict(list)
    for turn, (_, vote) in enumerate(timed):
        folders[vote.agent, vote.project].append(turn)
    latest = sorted(folders.values(), key=lambda turns: turns[-1])[-_STRIPS:]
    shown = [timed[turn] for turn in sorted(turn for turns in latest for turn in turns[-_MARKS:])]
    if not shown:
        return None

    first, last = shown[0][0], shown[-1][0]
    marks = defaultdict(list)
    for turn, (moment, vote) in enumerate(shown):
        # Votes that all bear one time are set out in the order that they came.
        x = (moment - first) / (last - first) if last > first else (turn + 0.5) / len(shown)
        mark = Mark(round(100 * x, 2), _height(vote.score or 0), vote)
        marks[vote.agent, vote.project].append(mark)
    now = {(it.agent, it.project): it.kpi_score for it in standings}
    strips = [Strip(*folder, drawn, now[folder]) for folder, drawn in marks.items()]
    return Plot(strips, _ticks(first, last), is_whole=len(shown) == len(timed))


def _height(score: float) -> float:
    return round(100 - 100 * score, 2)


def _timed(votes: Sequence[Testimony]) -> Iterator[tuple[datetime, Testimony]]:
    for vote in votes:
        if vote.score is not None:
            with suppress(ValueError):
                yield datetime.fromisoformat(vote.at).replace(tzinfo=UTC), vote


def _ticks(first: datetime, last: datetime) -> list[str]:
    span = last - first
    form = "%Y-%m-%d" if span.days > 1 else "%Y-%m-%d %H:%M"
    moments = (first, first + span / 2, last) if span.days > 1 else (first, last)
    return [*dict.fromkeys(moment.strftime(form) for moment in moments)]
