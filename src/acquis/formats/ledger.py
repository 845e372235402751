"""The ledger of closed sessions: a file of JSON lines for each project."""

import json
import re

from acquis.errors import BrokenFile
from acquis.formats.saved import decode
from acquis.model import Session


def parse_ledger(data: bytes | None, path: str) -> list[Session]:
    read, sessions = json.JSONDecoder().raw_decode, []
    for number, line in enumerate(decode(data, path).text.split("\n"), 1):
        if not (line := line.strip()):
            continue
        try:
            fields = read(line)[0]
            session = Session(fields["at"], fields["session"], fields["agent"], fields["project"])
            if not re.match(r"\d{4}-\d\d-\d\d", "".join(session)):
                raise ValueError
        except (ValueError, TypeError, KeyError, RecursionError):
            cause = "this is not a closed session. Restore the line from git, or delete it."
            raise BrokenFile(path, number, cause) from None
        sessions.append(session)
    return sessions


def ledger_line(session: Session) -> str:
    return json.dumps(session._asdict()) + "\n"


def with_session(data: bytes | None, path: str, session: Session) -> bytes:
    saved = decode(data, path)
    gap = "\n" if saved.text and not saved.text.endswith("\n") else ""
    return saved.encode(saved.text + gap + ledger_line(session))
