"""How many sessions a folder has sat out.

A date such as 03/04/2026 has two readings, so every answer here is a range, and only one whose two
ends agree is a result.
"""

from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple


class Span(NamedTuple):
    """The earliest and the latest day that something can be dated; both empty for never."""

    earliest: str = ""
    latest: str = ""


def last_day(dates: Iterable[tuple[str, ...]], horizon: str) -> Span:
    """The last of some dates, each given by its readings. Days past the horizon are ignored."""
    span = Span()
    for readings in dates:
        if past := [day for day in readings if day <= horizon]:
            span = Span(max(span.earliest, min(past)), max(span.latest, *past))
    return span


class Calendar:
    """The last day of each distinct session in the brain."""

    def __init__(self, sessions: Iterable[Span]) -> None:
        spans = list(sessions)
        self._earliest = sorted(span.earliest for span in spans)
        self._latest = sorted(span.latest for span in spans)

    def sessions_after(self, day: Span) -> tuple[int, int]:
        """The fewest and the most sessions that can be dated on a later day."""
        fewest = len(self._earliest) - bisect_right(self._earliest, day.latest)
        return fewest, len(self._latest) - bisect_right(self._latest, day.earliest)
