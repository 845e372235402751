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
from acquis.clients.adapter import EARLIER_ROWS, Adapter, Payload, Reply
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
            rows = (*reply.pop(EARLIER_ROWS, ()), reply)
            print("\n".join(json.dumps(row) for row in rows if row), flush=True)
    return 0


def answer(layout: Layout, named: Adapter, sent: bytes) -> Reply:
    try:
        fields = json.loads(sent.decode(errors="replace").removeprefix("\ufeff"))
    except ValueError:
        fields = None
    if not isinstance(fields, dict):
        raise InvalidInput("standard input did not hold a JSON object.")
    payload = Payload(fields, layout)
    adapter = named
    if not named.may_have_sent(payload, os.environ):
        from acquis.hooks.senders import other_sender

        adapter = other_sender(payload, os.environ) or Adapter()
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
    reply: Reply = {}
    if not (live.runner.silenced or _is_answered(layout, named, payload)):
        reply = _follow(live, adapter, payload)
    if adapter.is_found_by_process:
        _note_process(live, payload)
    return reply


def _is_answered(layout: Layout, named: Adapter, payload: Payload) -> bool:
    if "timestamp" not in payload.fields:  # the clients that may run two of our lines give one
        return False
    from acquis.hooks.senders import is_answered

    return is_answered(layout, named.name, payload, os.environ)


def _follow(live: Live, adapter: Adapter, payload: Payload) -> Reply:
    live.runner.loaded = lambda: adapter.loaded(payload, os.environ)
    events = adapter.events(payload, time.time(), live.state.offsets)
    agent, headless = agent_in(os.environ), adapter.is_headless(os.environ)
    told = (it.replace(main_agent=agent, headless=headless or it.headless) for it in events)
    return adapter.reply(payload, live.run(told))


def _note_process(live: Live, payload: Payload) -> None:
    """One process may run several sessions, so this is done again before Acquis is called."""
    call = payload.text("tool_name") + payload.text("tool_input", "command")
    if not call or clients.SERVER in call:
        from acquis.clients.processes import client

        noted = client().session(live.layout)
        if not (live.runner.silenced or live.state.leaves_trace):
            noted.take()
        elif noted.read() != live.session:
            noted.put(live.session)
