"""`acquis hook CLIENT`: what a coding agent's client runs at each step of a session.

A hook stands between a person and their agent. It always exits 0, because some clients discard the
prompt otherwise; it waits on no lock and no network; and it imports only what its event needs.
"""

import json
import os
import sys
import time
from collections.abc import Sequence

from acquis import clients
from acquis.clients.adapter import Adapter, Payload, Reply
from acquis.errors import InvalidInput
from acquis.layout import Layout
from acquis.session import local
from acquis.session.live import Live, agent_in, is_switched_off


def main(arguments: Sequence[str]) -> int:
    """Answer the event on standard input. `arguments` is `CLIENT [--brain DIR]`."""
    layout = Layout(clients.brain_for(arguments))
    client = next((word for word in arguments if word in clients.NAMES), "")
    if not layout.exists():
        print(f"acquis: there is no brain at {layout.root}. Run `acquis doctor`.", file=sys.stderr)
        return 0
    with local.Attempt(layout, f"{client} hook".strip()):
        if not client or not clients.adapter_for(client).has_hooks:
            raise InvalidInput(f"the hook needs a client: {' or '.join(clients.with_hooks())}.")
        if reply := answer(layout, clients.adapter_for(client), sys.stdin.buffer.read()):
            print(json.dumps(reply), flush=True)
    return 0


def answer(layout: Layout, adapter: Adapter, sent: bytes) -> Reply:
    try:
        fields = json.loads(sent.decode(errors="replace").removeprefix("\ufeff"))
    except ValueError:
        fields = None
    if not isinstance(fields, dict):
        raise InvalidInput("standard input did not hold a JSON object.")
    payload = Payload(fields)
    hook, session = adapter.heading(payload)
    if not hook:
        return {}
    local.mark_fired(layout, adapter.name, hook)
    if not session:
        return {}
    live = Live(layout, session, adapter.report_tool)
    if is_switched_off(os.environ):
        live.silence()
        return {}
    if live.runner.silenced:
        return {}
    events = adapter.events(payload, time.time(), live.state.offsets)
    setting = {"main_agent": agent_in(os.environ), "headless": adapter.is_headless(os.environ)}
    return adapter.reply(payload, live.run(event.replace(**setting) for event in events))
