"""Tells a shell command or an MCP call which session, agent and project it belongs to."""

import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from acquis.hooks import local
from acquis.hooks.event import CLAUDE_CODE, CODEX, Event
from acquis.hooks.journal import MAIN, Journal
from acquis.layout import Layout
from acquis.names import digest

if TYPE_CHECKING:
    from acquis.results import Receipt

SESSION_VARIABLES = {CODEX: "CODEX_SESSION_ID", CLAUDE_CODE: "CLAUDE_CODE_SESSION_ID"}


class Caller(NamedTuple):
    """One thread of a session that the hooks follow."""

    journal: Journal
    thread: str

    @property
    def session(self) -> str:
        return self.journal.session

    @property
    def agent(self) -> str:
        return self.journal.agent(self.thread)

    @property
    def project(self) -> str:
        return self.journal.project

    @property
    def cwd(self) -> str:
        return self.journal.cwd

    def identity(self) -> dict[str, str]:
        """The fields of a report that are not the model's to fill in. The project is left to the
        working directory, so that its repository gets claimed, unless that directory is gone."""
        project = {} if os.path.isdir(self.cwd) else {"project": self.project}
        return {"session": self.session, "agent": self.agent, **project}

    def checks(self, commands: Iterable[str]) -> dict[str, bool]:
        """Those of these commands that were last seen passing (True) or failing (False)."""
        from acquis.session.checks import verdict

        outcomes = self.journal.outcomes()
        verdicts = {command: verdict(command, outcomes) for command in commands}
        return {command: passed for command, passed in verdicts.items() if passed is not None}

    def reported(self, receipt: "Receipt") -> None:
        """There is no need to ask this agent for a report, and there may be news for the person."""
        from acquis.hooks.wording import news

        self.journal.note("reported", self.thread, news=news(receipt))


def hooked_session(layout: Layout, environ: Mapping[str, str]) -> Caller | None:
    """The session whose agent runs this shell, if this brain's hooks follow it."""
    for client, variable in SESSION_VARIABLES.items():
        if not (session := environ.get(variable)):
            continue
        journal = Journal(layout, session)
        if journal.project and not journal.ended:
            thread = environ.get("CODEX_THREAD_ID", MAIN) if client == CODEX else journal.in_shell
            return Caller(journal, MAIN if thread == session else thread)
    return None


def announce_call(layout: Layout, event: Event) -> None:
    """An MCP server outlives `/clear` and serves every subagent. The id of the tool call is all
    that it shares with the hook, so the hook leaves the rest under that id."""
    local.append(
        layout, "calls", digest(event.call), json.dumps([event.session, event.thread]) + "\n"
    )


def caller_of(layout: Layout, call: str) -> Caller | None:
    with suppress(ValueError, IndexError):
        session, thread = json.loads(local.take(layout, "calls", digest(call)).splitlines()[-1])
        return Caller(Journal(layout, session), thread)
    return None
