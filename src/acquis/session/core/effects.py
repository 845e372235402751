"""What the core asks of its runner. An effect is on behalf of the thread whose event led to it."""

from collections.abc import Mapping

from acquis.light_typing import TYPE_CHECKING, Any
from acquis.session.core.events import (
    CommandEnded,
    CommandStarting,
    Event,
    Hit,
    Protected,
    Site,
    Visit,
)
from acquis.session.core.record import Record

if TYPE_CHECKING:
    from acquis.session.core.state import Reason
    from acquis.shell import Command
    from acquis.triggers.matching import Guard, ShellLine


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

    heard: frozenset[str] = frozenset()  # the marks and the ids of what it need not be told again


class Recall(Effect):
    """Give the model the lessons that bear on a text. It comes back as `Shown`."""

    text: str
    exclude: frozenset[str]


class FindSpec(Effect):
    """See whether these files are an agent's spec. It comes back as `SpecFound`."""

    paths: tuple[str, ...]
    otherwise: str  # a text to recall lessons for if they are not


class FindLessons(Effect):
    """Find the lessons that name these files. It comes back as `LessonsFound`."""

    paths: tuple[str, ...]


class KeepTyped(Effect):
    """Keep hashes of what the person typed, by which a quote of it will be known."""

    text: str
    wishes: tuple[str, ...] = ()  # its sentences that read like a lasting wish


class Hint(Effect):
    """Tell the model that the prompt may be one to `remember`."""


class FindLikelyGuards(Effect):
    """Find the guards of these folders whose program a text names. It comes back as `Likely`."""

    text: str
    folders: tuple[str, ...]
    then: CommandStarting


class FindGuards(Effect):
    """Find what holds where the call `then` acts. It comes back as `GuardsFound`."""

    lines: "Mapping[str, ShellLine]"  # its commands, by folder
    written: tuple[str, ...]
    removed: tuple[str, ...] = ()
    then: Event


class Protect(Effect):
    """Deny a call that would write what no agent may."""

    what: Protected


class Deny(Effect):
    hits: tuple[Hit, ...]


class TellMadeAnyway(Effect):
    """A call that was denied is made again, and runs."""

    hits: tuple[Hit, ...]


class Remind(Effect):
    """Give the model these lessons with the result of its call. One that it has had gets a line."""

    lessons: "tuple[Guard, ...]"


class Survey(Effect):
    """See whether commands are observed here, and which. It comes back as `Surveyed`."""

    then: CommandEnded | None = None


class Watch(Effect):
    """Find the lessons that have triggers. It comes back as `Watched`."""

    then: CommandEnded
    read: "Mapping[Command, bool]"  # the outcomes that its output settles
    failed: bool  # or may have, behind a pipe


class File(Effect):
    """Report what was observed. It comes back as `Filed`."""


class FileLeftovers(Effect):
    """Report what other sessions observed, and have not reported."""


class Announce(Effect):
    """Tell the MCP server whose call this is."""

    call: str


class ClaimTurn(Effect):
    """Take one of the day's requests. If one is left, it comes back as `TurnGranted`."""

    reason: "Reason"
    lessons: tuple[str, ...]
    headless: bool


class AskForReport(Effect):
    reason: "Reason"
    shown: tuple[str, ...]
    command: str = ""  # the name of the one that now passes


class FetchNotices(Effect):
    """See what the person should know of the brain. It comes back as `Noticed`."""


class Tell(Effect):
    """Show the person the session's news, and notices."""

    news: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()


class DoChores(Effect):
    """Start the slow work that nobody should wait for."""

    starting: bool
