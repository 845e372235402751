"""The vote line: one self-contained HTML comment holding JSON, from which counters are summed."""

import json
import re
from typing import Any

from acquis.errors import BrokenFile
from acquis.formats.saved import line_at
from acquis.model import OUTCOMES, Vote

# Found anywhere, as an editor may have quoted or joined the line; but prose may just mention it.
VOTE_LINE = re.compile(r"<!--[ \t\xa0]*+acquis:vote\b\s*+(?!-->|…|\.\.\.|`)")
_TIME = re.compile(r"\d{4}-\d\d-\d\dT", re.ASCII)
_OPTIONAL = ("said", "replaces")
_TYPES = (str, str, str, str, int, int, str, bool, str, str, str)


def vote_line(vote: Vote) -> str:
    fields = {name: v for name, v in vote._asdict().items() if v or name not in _OPTIONAL}
    text = json.dumps(fields, separators=(",", ":"))  # ASCII, so any encoding can hold it
    # These can occur only inside strings, where the escape keeps them from ending the comment.
    for risky, escape in (("--", "-\\u002d"), ("<", "\\u003c"), (">", "\\u003e")):
        text = text.replace(risky, escape)
    return f"<!-- acquis:vote {text} -->"


def read_votes(text: str, path: str) -> list[Vote]:
    """Every vote line, in file order. A damaged one is an error: skipping it would lose a vote."""
    decode, votes = json.JSONDecoder().raw_decode, []
    for found in VOTE_LINE.finditer(text):
        try:
            votes.append(_vote(decode(text, found.end())[0]))
        except (ValueError, TypeError, AttributeError, RecursionError):
            cause = "this vote line is damaged. Restore it from git, or delete it to drop the vote."
            raise BrokenFile(path, line_at(text, found.start()), cause) from None
    return votes


def _vote(fields: dict[str, Any]) -> Vote:
    try:
        vote = Vote(**fields)
    except TypeError:  # a later release may add fields
        vote = Vote(**{name: value for name, value in fields.items() if name in Vote._fields})
    if tuple(map(type, vote)) != _TYPES or vote.outcome not in OUTCOMES or not _TIME.match(vote.at):
        raise ValueError
    return vote
