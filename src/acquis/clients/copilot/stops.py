"""When anybody's hook asks for one more turn, Copilot CLI sends its reason back as a prompt.

Only the transcript tells that from a person's prompt, and it is written a moment later.
"""

import os
import time

from acquis.clients.adapter import Payload
from acquis.clients.latest_rows import latest_rows
from acquis.session import local

_PATIENCE, _POLL = 2, 0.02  # seconds


def stop_reason(row: Payload) -> str:
    """What a hook asked one more turn for, if this row of a transcript tells of that."""
    is_block = row.text("data", "output", "decision") == "block"
    return row.text("data", "output", "reason").strip() if is_block else ""


def stamp(at: float) -> str:
    """A time as the transcript has it."""
    return local.timestamp(at).removesuffix("Z") + f".{int(at % 1 * 1000):03}Z"


def is_a_hooks_reason(prompt: str, transcript: str, last_stop: str) -> bool:
    """`last_stop` is the stamp of the stop that came just before this prompt, if one did."""
    deadline = time.monotonic() + _PATIENCE
    while last_stop and _lags(transcript, last_stop) and time.monotonic() < deadline:
        time.sleep(_POLL)
    reasons = map(stop_reason, latest_rows(transcript, b'"block"'))
    return any(reason in prompt for reason in reasons if reason)


def _lags(transcript: str, last_stop: str) -> bool:
    rows = latest_rows(transcript, b'"agentStop"')
    ends = (row.text("timestamp") for row in rows if row.text("type") == "hook.end")
    return os.path.exists(transcript) and next(ends, "") < last_stop
