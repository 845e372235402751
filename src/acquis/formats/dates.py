"""Dates as people type them. One that can be read two ways is never guessed."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime

_MONTHS = (
    "jan",
    "f[eé][bv]",
    "mar",
    "a[pv]r",
    "ma[yi]",
    "jun|juin",
    "jul|juil",
    "aug|ao[uû]",
    "sep",
    "oct",
    "nov",
    "d[eé]c",
)
_TIME = r"(?:[ T,]+\d{1,2}[:h]\d\d.*)?"
_YEAR_FIRST = r"(\d{4})([-/.]?)(\d\d?)\2(\d\d?)" + _TIME
_YEAR_LAST = r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)" + _TIME


def timestamp(moment: datetime) -> str:
    """A moment in UTC, to the second. One without a zone is taken as UTC."""
    utc = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    return utc.isoformat(timespec="seconds") + "Z"


def readings(text: str) -> tuple[str, ...]:
    """The ISO dates that a text can mean: none, one, or two with the day-first one leading."""
    try:
        return (timestamp(datetime.fromisoformat(text))[:10],)
    except (ValueError, OverflowError):
        pass
    candidates = []
    if found := re.fullmatch(_YEAR_FIRST, text):
        candidates = [(int(found[1]), int(found[3]), int(found[4]))]
    elif found := re.fullmatch(_YEAR_LAST, text):
        first, second, year = int(found[1]), int(found[3]), _year(found[4])
        candidates = [(year, second, first), (year, first, second)]
    elif len(numbers := re.findall(r"\d+", text)) == 2 and len(text) < 40:
        day, year_text = sorted(numbers, key=len)
        months = (n for n, name in enumerate(_MONTHS, 1) if re.search(rf"\b({name})", text.lower()))
        candidates = [(_year(year_text), month, int(day)) for month in months][-1:]
    return tuple(dict.fromkeys(filter(None, (_iso(*parts) for parts in candidates))))


def day_comes_first(texts: Iterable[str]) -> bool | None:
    """The order that a file's own dates prove, as `25/03/2026` does; None if they prove none."""
    orders = {
        int(found[1]) > 12
        for text in texts
        if (found := re.fullmatch(_YEAR_LAST, text)) and max(int(found[1]), int(found[3])) > 12
    }
    return orders.pop() if len(orders) == 1 else None


def read_date(text: str, day_first: bool | None) -> str:
    """The ISO date when it is certain, and otherwise the text as it was typed."""
    options = readings(text)
    if len(options) == 2 and day_first is not None:
        return options[0 if day_first else 1]
    return options[0] if len(options) == 1 else text


def write_date(iso: str, like: str, day_first: bool | None) -> str:
    """A date in the style of `like`, or in ISO when its order is not known."""
    year, month, day = iso.split("-")
    if found := re.fullmatch(_YEAR_FIRST, like):
        return found[2].join((year, month, day))
    if (found := re.fullmatch(_YEAR_LAST, like)) and day_first is not None:
        order = (day, month) if day_first else (month, day)
        return found[2].join((*order, year))
    return iso


def _year(digits: str) -> int:
    return int(digits) + (2000 if len(digits) == 2 else 0)


def _iso(year: int, month: int, day: int) -> str:
    try:
        return date(year, month, day).isoformat()
    except (ValueError, OverflowError):
        return ""
