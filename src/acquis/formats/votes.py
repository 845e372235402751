"""The vote line: one self-contained HTML comment holding JSON, from which counters are summed."""

import json
import re
from operator import itemgetter
from typing import Any

from acquis.errors import BrokenFile
from acquis.formats.jsonrows import BadRow, read_rows
from acquis.formats.saved import line_at
from acquis.model import OUTCOMES, Vote

# Found anywhere, as an editor may have quoted or joined the line; but prose may just mention it.
VOTE_LINE = re.compile(r"<!--[ \t\xa0]*+acquis:vote\b\s*+(?!-->|…|\.\.\.|`)([^>]*+)>?")
_TIME = re.compile(r"\d{4}-\d\d-\d\dT", re.ASCII)
_OPTIONAL = ("said", "replaces", "observed", "from_output", "approved")
_TYPES = tuple(str if name == "outcome" else kind for name, kind in Vote.__annotations__.items())


def vote_line(vote: Vote) -> str:
    fields = {name: v for name, v in vote._asdict().items() if v or name not in _OPTIONAL}
    if vote.outcome == "obsolete":  # format 1 takes an outcome that it does not know for damage
        fields |= {"outcome": "noted", "obsolete": True}
    text = json.dumps(fields, separators=(",", ":"))  # ASCII, so any encoding can hold it
    # These can occur only inside strings, where the escape keeps them from ending the comment.
    for risky, escape in (("--", "-\\u002d"), ("<", "\\u003c"), (">", "\\u003e")):
        text = text.replace(risky, escape)
    return f"<!-- acquis:vote {text} -->"


def read_votes(text: str, path: str) -> list[Vote]:
    """Every vote line, in file order. A damaged one is an error: skipping it would lose a vote."""
    try:
        return read_rows([line.removesuffix("--") for line in VOTE_LINE.findall(text)], _votes)
    except BadRow as bad:
        line = line_at(text, [*VOTE_LINE.finditer(text)][bad.position].start())
        cause = "this vote line is damaged. Restore it from git, or delete it to drop the vote."
        raise BrokenFile(path, line, cause) from None


def _votes(rows: list[dict[str, Any]]) -> list[Vote]:
    fields = itemgetter(*Vote._fields)  # which passes over those that a later release may add
    rows = [row | {"outcome": "obsolete"} if row.get("obsolete") is True else row for row in rows]
    votes = [Vote._make(fields(Vote._field_defaults | row)) for row in rows]
    for column, kind in zip(zip(*votes, strict=True), _TYPES, strict=False):
        if set(map(type, column)) != {kind}:
            raise TypeError
    if not all(vote.outcome in OUTCOMES and _TIME.match(vote.at) for vote in votes):
        raise ValueError
    return votes


def check_not_emptied(data: bytes | None, path: str, *, has_votes: bool) -> None:
    """Writing to a `kpi.yml` that an accident has emptied would hide that its lessons are gone."""
    if has_votes and data is not None and not data.strip():
        cause = (
            "this file is empty, though its folder has votes. Restore it from git, or delete it."
        )
        raise BrokenFile(path, None, cause)
