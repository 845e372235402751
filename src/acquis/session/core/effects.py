"""What the core asks of its runner. An effect is on behalf of the thread whose event led to it."""

from collections.abc import Mapping
from typing import Any

from acquis.session.core.events import Event, Site, Visit
from acquis.session.core.record import Record


class Effect(Record):
    pass


class Keep(Effect):
    """Add a note to the session's journal."""

    note: Mapping[str, Any]


class Locate(Effect):
    """Find where these paths lie. It comes back as `Located`, which goes on with `then`."""

    visits: tuple[Visit, ...]
    known: Mapping[str, Site]
    then: Event


class Silence(Effect):
    """Say and record nothing more in this session."""


class EnterInLedger(Effect):
    agent: str
    site: Site


class Brief(Effect):
    """Give the model its briefing. It comes back as `Shown`."""


class Recall(Effect):
    """Give the model the lessons that bear on a text. It comes back as `Shown`."""

    text: str
    exclude: frozenset[str]


class FindSpec(Effect):
    """See whether these files are an agent's spec. It comes back as `SpecFound`."""

    paths: tuple[str, ...]
    otherwise: str  # a text to recall lessons for if they are not


class Guard(Effect):
    """Deny the edit if one of these paths is memory."""

    paths: tuple[str, ...]


class Announce(Effect):
    """Tell the MCP server whose call this is."""

    call: str


class ClaimTurn(Effect):
    """Take one of the day's requests. If one is left, it comes back as `TurnGranted`."""


class AskForReport(Effect):
    fixed: bool  # a failing command now passes; otherwise edits followed lessons
    shown: tuple[str, ...]


class FetchNotices(Effect):
    """See what the person should know of the brain. It comes back as `Noticed`."""


class Tell(Effect):
    """Show the person the session's news, and notices."""

    news: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()


class DoChores(Effect):
    """Start the slow work that nobody should wait for."""

    starting: bool
