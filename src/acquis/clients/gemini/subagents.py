"""Which subagent makes a call. Its hooks look like the main conversation's, so Acquis goes by
whether exactly one subagent is at work. In doubt, the call is the main conversation's."""

import json
import os
from contextlib import suppress

from acquis.clients.adapter import Payload
from acquis.clients.memos import Memo
from acquis.session.core.events import MAIN

_BUILT_IN_WORKERS = ("generalist", "codebase_investigator")


class Subagents:
    def __init__(self, payload: Payload) -> None:
        self._payload = payload
        self._named = payload.text("tool_input", "agent_name")
        self._memo = Memo(payload.layout, "subagents", payload.text("session_id"))

    def begin(self, at: float) -> tuple[str, str]:
        """The thread and the name of the one that is being invoked."""
        thread = os.urandom(8).hex()
        self._memo.add(json.dumps([self._named, thread, at]))
        return thread, self._named

    def end(self) -> None:
        if self._memo.read():
            self._memo.add(json.dumps([self._named, "", 0]))
            if not self._running():
                self.forget()

    def forget(self) -> None:
        self._memo.take()

    def at_work(self) -> tuple[str, str]:
        """One that was refused never ends, and never gets a transcript either."""
        running = self._running()
        if len({name for name, _, _ in running}) == 1:
            name, thread, since = running[0]
            chats = os.path.dirname(self._payload.text("transcript_path"))
            with suppress(OSError, ValueError):
                if os.path.getmtime(os.path.join(chats, self._payload.text("session_id"))) >= since:
                    return thread, name
        return MAIN, ""

    def runs_here(self, name: str) -> bool:
        """A remote agent is somebody else's service, and is sent no briefing."""
        from acquis.clients.gemini import own_folder
        from acquis.clients.loading import text_of

        folders = (os.path.join(self._payload.text("cwd"), ".gemini"), own_folder(os.environ))
        defined = "".join(text_of(os.path.join(it, "agents", f"{name}.md")) for it in folders)
        return "agent_card" not in defined and bool(defined or name in _BUILT_IN_WORKERS)

    def _running(self) -> list[tuple[str, str, float]]:
        running: list[tuple[str, str, float]] = []
        for line in self._memo.read().splitlines():
            with suppress(ValueError):
                name, thread, since = json.loads(line)
                if thread:
                    running.append((name, thread, since))
                else:
                    del running[[it[0] for it in running].index(name)]
        return running
