"""A story played in a new brain: first through the session core, then through the public API."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import Any, NamedTuple

from acquis import Brain, Event, Observation, Report
from acquis.layout import Layout
from acquis.session import counting
from acquis.session.core import events
from acquis.session.core.state import Note, State
from acquis.session.replay import Replay
from acquis.session.runner import Answer, Runner

_JITTER = Observation(
    outcome="validated",
    pattern_id="retry-with-jitter",
    title="Retry the payment API with jitter",
    lesson="Back off exponentially, with full jitter, up to 5 tries.",
    context="429s in bursts at checkout",
    domain="http",
)
_CACHE = Observation(
    outcome="validated",
    pattern_id="cache-the-catalogue",
    title="Cache the catalogue without expiry",
    lesson="Keep the whole catalogue in memory, and never expire it.",
    domain="caching",
)
_STALE_PRICES = Observation(
    outcome="rejected", pattern_id=_CACHE.pattern_id, note="Prices stayed wrong after a sale."
)
_IMAGES = Observation(
    outcome="validated", title="Resize images at build time", lesson="Serve three widths."
)


class _Command(NamedTuple):
    line: str
    error: str = ""


_REFUSED = _Command("npm test", 'npm error Missing script: "test"')
_WORKING = _Command("npm run test:unit")


class Scene(NamedTuple):
    caption: str
    events: tuple[Event, ...] = ()
    lines: tuple[str, ...] = ()


class _Counted(Replay):
    """A replay that `acquis stats` counts, as it does the sessions of the hooks."""

    def __init__(self, project: str) -> None:
        super().__init__(project)
        self._notes: list[Note] = []

    def keep(self, note: Note) -> bool:
        self._notes.append(note)
        return True

    def run(self, runner: Runner, event: events.Event) -> Answer:
        self._notes.clear()
        answer = runner.run([event])
        counting.count(
            runner.layout, runner.session, runner.state, self._notes, len(answer.context)
        )
        return answer


def play(brain: Brain) -> Iterator[Scene]:
    today = datetime.now(UTC)
    yield from _watched(brain, today)
    yield from _reported(brain, today)


def _watched(brain: Brain, today: datetime) -> Iterator[Scene]:
    """The commands are made up. What comes of them is what the hooks would do."""
    host, days = _Counted("shop"), count(-3)

    def session(caption: str, *commands: _Command) -> Scene:
        day = next(days)
        runner = Runner(Layout(brain.path), host, State(), session=f"watched-{day + 4}")
        when: dict[str, Any] = {"at": (today + timedelta(days=day)).timestamp(), "cwd": "shop"}
        host.receipts.clear()
        lines = _heard(host.run(runner, events.Started(**when)))
        for line, error in commands:
            ended = events.CommandEnded(
                call=line, line=line, passed=not error, output=error, **when
            )
            lines += [f"$ {line}", *error.splitlines(), *_heard(host.run(runner, ended))]
        host.run(runner, events.Ended(**when))
        moves = (event for receipt in host.receipts for event in receipt.events)
        return Scene(caption, tuple(moves), tuple(lines))

    yield session(
        "An agent makes a mistake, and finds the way. It reports nothing: the hooks saw it.",
        _REFUSED,
        _WORKING,
    )
    yield session("The next makes it too, and is given the lesson at once.", _REFUSED, _WORKING)
    yield session("From then on it is in the briefing, and the mistake is avoided.", _WORKING)
    yield session(
        "Someone adds the missing script. The lesson is no longer true, and is dropped.",
        _REFUSED._replace(error=""),
    )


def _heard(answer: Answer) -> list[str]:
    return [f"Acquis: {line[2:]}" for line in answer.context.splitlines() if line.startswith("- ")]


def _reported(brain: Brain, today: datetime) -> Iterator[Scene]:
    sessions = count(1)

    def close(project: str, *observations: Observation, times: int, ago: int) -> tuple[Event, ...]:
        at = today - timedelta(days=ago)
        reports = [
            Report(
                session=f"s-{next(sessions)}",
                agent="debug",
                project=project,
                stack="node-express",
                at=at,
                observations=observations,
            )
            for _ in range(times)
        ]
        return brain.close(reports).events

    close("old-blog", _IMAGES, times=1, ago=60)
    yield Scene(
        "What no command shows, an agent reports: here, how it fixed a bug. The lesson is private.",
        close("shop", _JITTER, times=1, ago=30),
    )
    yield Scene(
        "It works in two more sessions, and enters the toolkit that every agent can search.",
        close("shop", _JITTER, times=2, ago=28),
    )
    yield Scene(
        "It proves itself in a second project, and enters the agent's own instructions.",
        close("billing", _JITTER, times=3, ago=20),
    )
    yield Scene("Another lesson graduates too.", close("shop", _CACHE, times=3, ago=15))
    yield Scene(
        "Then it fails twice. It is withdrawn, and its history is kept.",
        close("shop", _STALE_PRICES, times=2, ago=10),
    )
    yield Scene(
        "In a project that it has never seen, the agent is briefed with what held, and no more.",
        lines=tuple(brain.context(agent="debug", project="mobile-app").text.splitlines()),
    )
    for project in ("shop", "billing"):
        close(project, times=42, ago=1)
    yield Scene(
        "Many sessions later, the audit flags a folder. Only a person can archive it.",
        lines=tuple(
            f"{folder.agent}/{folder.project} is stale: idle for {folder.idle_sessions} sessions"
            for folder in brain.audit().stale
        ),
    )
