"""Tells a shell command or an MCP call which session, agent and project it belongs to."""

import json
import os
from collections.abc import Iterator, Mapping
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


class Checks(Mapping[str, bool]):
    """Whether a command was last seen passing or failing. It is worked out when asked for, as
    sessions keep only hashes, so going through the mapping gives the commands asked for so far."""

    def __init__(self, outcomes: Mapping[str, bool | None]) -> None:
        self._outcomes = outcomes
        self._known: dict[str, bool] = {}
        self.unknown: list[str] = []

    def __getitem__(self, command: str) -> bool:
        from acquis.session.checks import verdict

        if (passed := verdict(command, self._outcomes)) is not None:
            self._known[command] = passed
        elif command.strip() and command not in self.unknown:
            self.unknown.append(command)
        return self._known[command]

    def __iter__(self) -> Iterator[str]:
        return iter(self._known)

    def __len__(self) -> int:
        return len(self._known)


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

    @property
    def checks(self) -> Checks:
        return Checks(self.journal.outcomes())

    @property
    def shown(self) -> set[str]:
        """The ids that this session was shown, in any thread."""
        return self.journal.ever_shown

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
