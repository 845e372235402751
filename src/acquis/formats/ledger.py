"""The ledger of closed sessions: a file of JSON lines for each project."""

import json
import re

from acquis.errors import BrokenFile
from acquis.formats.saved import decode
from acquis.model import Session

_DAY = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)


def parse_ledger(data: bytes | None, path: str) -> list[Session]:
    read, sessions = json.JSONDecoder().raw_decode, []
    for number, line in enumerate(decode(data, path).text.split("\n"), 1):
        if not (line := line.strip()):
            continue
        try:
            fields, end = read(line)
            session = Session(fields["at"], fields["session"], fields["agent"], fields["project"])
            if end < len(line) or not _DAY.match("".join(session)):  # joining proves them text
                raise ValueError
        except (ValueError, TypeError, KeyError, RecursionError):
            cause = "this is not one closed session. Restore the line from git, or delete it."
            raise BrokenFile(path, number, cause) from None
        sessions.append(session)
    return sessions


def ledger_line(session: Session) -> str:
    return json.dumps(session._asdict()) + "\n"


def with_session(data: bytes | None, path: str, session: Session) -> bytes:
    saved = decode(data, path)
    gap = "\n" if saved.text and not saved.text.endswith("\n") else ""
    return saved.appended(data, gap + ledger_line(session))
