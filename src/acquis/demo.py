"""A story played in a new brain, through the public API alone."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import NamedTuple

from acquis import Brain, Event, Observation, Report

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


class Scene(NamedTuple):
    caption: str
    events: tuple[Event, ...] = ()
    lines: tuple[str, ...] = ()


def play(brain: Brain) -> Iterator[Scene]:
    sessions, today = count(1), datetime.now(UTC)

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
        "An agent fixes a bug in the shop and reports what worked. The lesson is private.",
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
