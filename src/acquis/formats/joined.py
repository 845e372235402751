"""What it takes to carry one folder's files into another's, as often as need be.

A teammate who voted under a project's former name brings its whole folder back. Entries and ledger
lines are known again by their text, but a count made by hand is a bare number. So `kpi.yml` says,
in a comment written together with the count, what it has taken already.
"""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from acquis.formats.markdown import blank_line_after, headings, inline
from acquis.formats.saved import decode
from acquis.formats.votes import VOTE_LINE, read_votes, vote_line
from acquis.names import canonical
from acquis.place import Place

_NOTE = re.compile(r"(?m)^[ \t]*# acquis:joined (\{.*\})[ \t]*$\n?")
_IMPACT = re.compile(r"(?im)^([^\w\n]*+(?:KPI impact|impact KPI)[^`\n]*`)([^`\n]+)")
_TITLE = re.compile(r"\A# (Observations|Validated patterns): .*")


class Taken(NamedTuple):
    """What a folder has taken from that of a former name."""

    project: str
    sessions: int = 0  # counted by hand
    patterns: Mapping[str, tuple[str, int, int]] = {}  # by old key: the new one, and hand counts


def read_taken(data: bytes | None, path: str) -> list[Taken]:
    found = []
    for note in _NOTE.findall(decode(data, path).text):
        with suppress(ValueError, TypeError, AttributeError):
            project, sessions, patterns = Taken(**json.loads(note))
            counts = {key: (canonical(to), int(v), int(r)) for key, (to, v, r) in patterns.items()}
            found.append(Taken(str(project), int(sessions), counts))
    return found


def with_taken(data: bytes, path: str, notes: Sequence[Taken]) -> bytes:
    saved, held = decode(data, path), read_taken(data, path)
    new = (note for note in notes if note not in held and (note.sessions or note.patterns))
    lines = "".join(f"# acquis:joined {json.dumps(note._asdict())}\n" for note in new)
    gap = "\n" if lines and not saved.text.endswith("\n") else ""
    return saved.appended(data, gap + lines)


def without_taken(data: bytes | None, path: str) -> str:
    return _NOTE.sub("", decode(data, path).text)


def retitled(data: bytes, path: str, place: Place) -> bytes:
    """A trail or a `validated.md` whose title, if Acquis wrote it, names its new folder."""
    saved = decode(data, path)
    return saved.encode(_TITLE.sub(lambda it: f"# {it[1]}: {inline(place.label)}", saved.text))


def with_ids(data: bytes | None, path: str, ids: Mapping[str, str]) -> bytes:
    """A trail whose entries speak of these patterns by their new ids."""

    def vote(line: re.Match[str]) -> str:
        (old,) = read_votes(line[0], path)
        new = ids.get(canonical(old.pattern))
        return vote_line(old._replace(pattern=new)) if new else line[0]

    saved = decode(data, path)
    text = _IMPACT.sub(lambda line: line[1] + ids.get(canonical(line[2]), line[2]), saved.text)
    return saved.encode(VOTE_LINE.sub(vote, text)) if ids else data or b""


def joined_trail(data: bytes | None, path: str, other: bytes) -> bytes:
    """A trail with those sessions of another that it lacks."""
    saved, theirs = decode(data, path), decode(other, path)
    if not saved.text.strip():
        return other
    held = {*_sessions(saved.text)}
    sessions = _sessions(_TITLE.sub("", theirs.unescaped(theirs.text)))
    # What precedes the first heading, or was typed under a session's end, has no heading of its own.
    new = [it for it in sessions if it not in held and it not in saved.unescaped(saved.text)]
    if not new:
        return data or b""
    return saved.appended(data, blank_line_after(saved.text) + "\n\n".join(new) + "\n")


def _sessions(text: str) -> list[str]:
    lines = text.split("\n")
    starts = [heading.line for heading in headings(text) if heading.level == 2]
    parts = ("\n".join(lines[start:stop]) for start, stop in pairwise([0, *starts, len(lines)]))
    return [part.strip("\n") for part in parts if part.strip()]
