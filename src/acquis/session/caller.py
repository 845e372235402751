"""A session as the MCP server and the agent's shell see it: who calls, where, and on what evidence."""

import os
import time
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from acquis.errors import BrokenFile
from acquis.formats.settings import load_settings
from acquis.session import wording
from acquis.session.checks import verdict
from acquis.session.confinement import confined_to
from acquis.session.core import events
from acquis.session.core.events import Site
from acquis.session.live import Live
from acquis.settings import Settings

if TYPE_CHECKING:
    from acquis.results import Receipt


class Checks(Mapping[str, bool]):
    """Whether a command was last seen passing or failing. It is worked out when asked for, as
    sessions keep only hashes, so going through the mapping gives the commands asked for so far."""

    def __init__(self, outcomes: Mapping[str, bool | None]) -> None:
        self._outcomes = outcomes
        self._known: dict[str, bool] = {}
        self.unknown: list[str] = []

    def __getitem__(self, command: str) -> bool:
        if (passed := verdict(command, self._outcomes)) is not None:
            self._known[command] = passed
        elif command.strip() and command not in self.unknown:
            self.unknown.append(command)
        return self._known[command]

    def __iter__(self) -> Iterator[str]:
        return iter(self._known)

    def __len__(self) -> int:
        return len(self._known)


class Caller:
    """One thread of a session, for the length of one call.

    Where no journal remembers what the session was shown, the set `shown` does, and grows.
    """

    def __init__(self, live: Live, thread: str, shown: set[str] | None = None) -> None:
        self._live, self._thread = live, thread
        self._shown = set() if shown is None else shown

    @property
    def session(self) -> str:
        return self._live.session

    @property
    def agent(self) -> str:
        return self._live.state.agent(self._thread)

    @property
    def project(self) -> str:
        """The project whose lessons it is offered."""
        return self._live.state.site.project

    @property
    def cwd(self) -> str:
        """The folder under whose project its reports are filed."""
        return (self.confined_to or self._live.state.site).folder or "."

    @property
    def silenced(self) -> bool:
        return self._live.runner.silenced or self._settings.is_off(self.project)

    @property
    def checks(self) -> Checks:
        return Checks(self._live.state.outcomes())

    @property
    def read_from_output(self) -> Checks:
        """The checks whose outcome a runner's summary told, and no exit status."""
        return Checks(dict.fromkeys(self._live.state.read_from_output(), True))

    @property
    def has_run_commands(self) -> bool:
        return bool(self._live.state.runs)

    @property
    def shown(self) -> set[str]:
        """The ids that this session was shown, in any thread."""
        return self._live.state.ever_shown | self._shown

    @property
    def typed(self) -> list[str]:
        """Hashes of what the person has typed in this session, for `quotes.look_up`."""
        return self._live.typed()

    @cached_property
    def confined_to(self) -> Site | None:
        """What it reports may come from there, so that is where it goes."""
        return confined_to(self._live.layout, self._settings, self._live.state)

    def identity(self) -> dict[str, str]:
        """The fields of a report that are not the model's to fill in. The project is usually left
        to `cwd`, so that its repository gets claimed."""
        fields = {"session": self.session, "agent": self.agent}
        if self.confined_to:
            fields["project"] = self.confined_to.project
        elif not os.path.isdir(self.cwd):
            fields["project"] = self.project
        return fields

    def called(self, *, folder: str = "", cwd: str = "", agent: str = "") -> None:
        """Tell the session where this call comes from."""
        self._run(events.Called(at=time.time(), folder=folder, cwd=cwd, main_agent=agent))

    def show(self, pattern_ids: Sequence[str]) -> None:
        self._shown.update(pattern_ids)
        self._run(events.Shown(at=time.time(), ids=tuple(pattern_ids)))

    def reported(self, receipt: "Receipt") -> None:
        """There is no need to ask this agent for a report, and there may be news for the person."""
        self._run(events.Reported(at=time.time(), news=tuple(wording.news(receipt))))

    def tell_later(self, line: str) -> None:
        """Show the person a line when the turn ends."""
        self._live.tell_later(line)

    def take_back(self, start: str) -> None:
        """Do not show them after all the lines that start so."""
        self._live.take_back(start)

    @cached_property
    def _settings(self) -> Settings:
        try:
            return load_settings(self._live.layout)
        except BrokenFile:
            return Settings()  # and a close refuses to write

    def _run(self, event: events.Event) -> None:
        self._live.run([event.replace(thread=self._thread)])
