"""Which client runs a hook, and which line answers when it runs several for one event.

Copilot CLI, VS Code's agent and Cursor all run Claude Code's hooks, so a line's own word for its
client is only the first guess.
"""

import sys
from collections.abc import Mapping
from contextlib import suppress

from acquis import clients
from acquis.clients.adapter import Adapter, Payload
from acquis.layout import Layout
from acquis.names import digest
from acquis.session import local


def other_sender(payload: Payload, environ: Mapping[str, str]) -> Adapter | None:
    """None for a client that has no adapter: to half follow it would count its failures wrongly."""
    return next((it for it in clients.adapters() if it.has_sent(payload, environ)), None)


def is_answered(layout: Layout, line: str, payload: Payload, environ: Mapping[str, str]) -> bool:
    """Whether another line has taken this event, which is known by its time stamp.

    Two calls may share a stamp, so a line never gives way to itself.
    """
    facts = map(payload.text, ("session_id", "agent_id", "hook_event_name", "tool_name"))
    event = digest(" ".join((str(payload.fields["timestamp"]), *facts)))
    own = digest(" ".join((line, sys.executable, environ.get("COPILOT_HOOK_DIR", ""))))
    with suppress(OSError):
        local.append(layout, "answered", event, f"{own}\n")
    return local.read(layout, "answered", event).partition("\n")[0] not in (own, "")
