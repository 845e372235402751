"""The ledger of closed sessions: a file of JSON lines for each project."""

import json
import re
from operator import itemgetter
from typing import Any

from acquis.errors import BrokenFile
from acquis.formats.jsonrows import BadRow, read_rows
from acquis.formats.saved import decode
from acquis.model import Session

_DAY = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)


def parse_ledger(data: bytes | None, path: str) -> list[Session]:
    lines = [line.strip() for line in decode(data, path).text.split("\n")]
    try:
        return read_rows([*filter(None, lines)], _sessions)
    except BadRow as bad:
        number = [number for number, line in enumerate(lines, 1) if line][bad.position]
        cause = "this is not one closed session. Restore the line from git, or delete it."
        raise BrokenFile(path, number, cause) from None


def _sessions(rows: list[dict[str, Any]]) -> list[Session]:
    sessions = [*map(Session._make, map(itemgetter(*Session._fields), rows))]
    if not all(map(_DAY.match, map("".join, sessions))):  # joining also proves that all is text
        raise ValueError
    return sessions


def ledger_line(session: Session) -> str:
    return json.dumps(session._asdict()) + "\n"


def with_session(data: bytes | None, path: str, session: Session) -> bytes:
    saved = decode(data, path)
    gap = "\n" if saved.text and not saved.text.endswith("\n") else ""
    return saved.appended(data, gap + ledger_line(session))
