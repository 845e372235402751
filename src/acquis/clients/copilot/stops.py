"""When anybody's hook asks for one more turn, Copilot CLI sends its reason back as a prompt.

Only the transcript tells that from a person's prompt, and it is written a moment later.
"""

import os
import time

from acquis.clients.adapter import Payload
from acquis.clients.latest_rows import latest_rows
from acquis.session import local

_PATIENCE, _POLL, _AT_ONCE = 2, 0.02, 3  # seconds


def stop_reason(row: Payload) -> str:
    """What a hook asked one more turn for, if this row of a transcript tells of that."""
    is_block = row.text("data", "output", "decision") == "block"
    return row.text("data", "output", "reason").strip() if is_block else ""


def stamp(at: float) -> str:
    """A time as the transcript has it."""
    return local.timestamp(at).removesuffix("Z") + f".{int(at % 1 * 1000):03}Z"


def is_a_hooks_reason(prompt: str, transcript: str, last_stop: str) -> bool:
    """`last_stop` is the stamp of the stop that came just before this prompt, if one did."""
    came_at_once = last_stop > stamp(time.time() - _AT_ONCE)
    deadline = time.monotonic() + _PATIENCE
    while last_stop and _lags(transcript, last_stop):
        if time.monotonic() >= deadline:
            return came_at_once  # in doubt, these are not the person's words
        time.sleep(_POLL)
    reasons = map(stop_reason, latest_rows(transcript, b'"block"'))
    return any(reason in prompt for reason in reasons if reason)


def _lags(transcript: str, last_stop: str) -> bool:
    """The session's folder is there from the start, but the file only once it is first written."""
    rows = latest_rows(transcript, b'"agentStop"')
    ends = (row.text("timestamp") for row in rows if row.text("type") == "hook.end")
    return os.path.isdir(os.path.dirname(transcript)) and next(ends, "") < last_stop
