"""Works out who is calling from what the client says, and never from what the model says."""

import os
from collections.abc import Mapping
from uuid import uuid4

from acquis.brain import Brain
from acquis.hooks.current import SESSION_VARIABLES, Caller, caller_of
from acquis.hooks.event import CLAUDE_CODE
from acquis.hooks.identity import from_environment
from acquis.hooks.journal import MAIN, Journal
from acquis.layout import Layout

_CLAUDE_CALL, _CODEX_CALL = "claudecode/toolUseId", "callId"


class Callers:
    def __init__(self, brain: Brain, cwd: str) -> None:
        self._brain, self._layout, self._cwd = brain, Layout(brain.path), cwd
        self._own_session = str(uuid4())  # for a client that names none
        self._unhooked: dict[str, Journal] = {}

    def identify(self, meta: Mapping[str, object]) -> Caller:
        """The hooks know best. Without them there is the client's session, else this process."""
        said = {key: value for key, value in meta.items() if isinstance(value, str)}
        call = said.get(_CLAUDE_CALL) or said.get(_CODEX_CALL)
        if call and (caller := caller_of(self._layout, call)) and caller.project:
            return caller
        inherited = os.environ.get(SESSION_VARIABLES[CLAUDE_CODE])
        journal = Journal(self._layout, said.get("sessionId") or inherited or self._own_session)
        if not journal.project:
            journal = self._unhooked.setdefault(journal.session, journal)
        if not journal.project:
            journal.leaves_trace = False
            journal.note("opened", project=self._brain.project(self._cwd), cwd=self._cwd)
            if agent := from_environment():
                journal.note("named", agent=agent)
        thread = said.get("threadId", MAIN)
        return Caller(journal, MAIN if thread == journal.session else thread)
