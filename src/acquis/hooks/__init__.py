"""`acquis hook CLIENT`: what a coding agent's client runs at each step of a session.

A hook stands between a person and their agent. It always exits 0, because some clients discard the
prompt otherwise; it waits on no lock and no network; and it imports only what its event needs.
"""

import json
import os
import sys
from collections.abc import Sequence

from acquis.errors import InvalidInput
from acquis.hooks import local
from acquis.hooks.event import EDIT_TOOLS, Event, Reply
from acquis.layout import Layout, default_brain


def main(arguments: Sequence[str]) -> int:
    """Answer the event on standard input. `arguments` is `CLIENT [--brain DIR]`."""
    layout = Layout(brain_for(arguments))
    client = next((word for word in arguments if word in EDIT_TOOLS), "")
    if not layout.exists():
        print(f"acquis: there is no brain at {layout.root}. Run `acquis doctor`.", file=sys.stderr)
        return 0
    with local.Attempt(layout, f"{client} hook".strip()):
        if not client:
            raise InvalidInput(f"the hook needs a client: {' or '.join(EDIT_TOOLS)}.")
        if reply := answer(layout, client, sys.stdin.buffer.read()):
            print(json.dumps(reply), flush=True)
    return 0


def answer(layout: Layout, client: str, sent: bytes) -> Reply:
    from acquis.hooks.handlers import handle

    try:
        fields = json.loads(sent.decode("utf-8-sig", errors="replace"))
    except ValueError:
        fields = None
    if not isinstance(fields, dict):
        raise InvalidInput("standard input did not hold a JSON object.")
    if "cursor_version" in fields:
        return {}  # Cursor runs Claude Code's hooks too, and reads the answers differently
    return handle(layout, Event(client, fields))


def brain_for(arguments: Sequence[str]) -> str:
    """Never a brain found above the working directory: a cloned repository could supply one."""
    for word, following in zip(arguments, [*arguments[1:], ""], strict=False):
        option, _, value = word.partition("=")
        if option == "--brain" and (value or following):
            return value or following
    return os.environ.get("ACQUIS_BRAIN") or default_brain()
