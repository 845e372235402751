"""Figures, their targets, and the tables that show them."""

import math
import operator
import os
import platform
import sqlite3
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

_COMPARISONS = {"≤": operator.le, "≥": operator.ge, "<": operator.lt}


class Figure(NamedTuple):
    what: str
    value: float
    shown_as: str  # a format, such as "{:.1f}× the floor"
    target: tuple[str, float] | None = None
    detail: str = ""

    @property
    def misses(self) -> bool:
        return bool(self.target) and not _COMPARISONS[self.target[0]](self.value, self.target[1])

    @property
    def row(self) -> str:
        value = "none" if math.isnan(self.value) else self.shown_as.format(self.value)
        measured = value + (f" ({self.detail})" if self.detail else "")
        target = f"{self.target[0]} {self.shown_as.format(self.target[1])}" if self.target else ""
        verdict = "**missed**" if self.misses else "met" if self.target else ""
        return f"| {self.what} | {measured} | {target} | {verdict} |"


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def table(figures: Iterable[Figure]) -> str:
    machine = (
        f"Measured on {datetime.now(UTC):%Y-%m-%d}: {os.cpu_count()} cores of {_processor()}, "
        f"{platform.system()}, Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}."
    )
    rows = ["| | Measured | Target | |", "|---|---|---|---|", *(figure.row for figure in figures)]
    return "\n".join([*rows, "", machine])


def write_into(page: Path, section: str, text: str) -> None:
    begin, end = f"<!-- {section}:begin -->\n", f"<!-- {section}:end -->"
    before, rest = page.read_text(encoding="utf-8").split(begin)
    page.write_text(f"{before}{begin}{text}\n{rest[rest.index(end) :]}", encoding="utf-8")


def _processor() -> str:
    described = Path("/proc/cpuinfo")
    lines = described.read_text().splitlines() if described.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.machine())
