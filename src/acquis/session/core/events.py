"""What can happen in a session, in the same words for every client."""

from acquis.light_typing import TYPE_CHECKING, Literal
from acquis.session.core.record import Record

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from acquis.session.sightings import Sighting
    from acquis.shell import Command
    from acquis.triggers import Guard
    from acquis.triggers.matching import ShellLine

MAIN = ""
"""The thread of the person's own conversation."""


class Event(Record):
    at: float  # seconds since 1970
    thread: str = MAIN
    cwd: str = ""  # where the thread is, if its source says
    agent: str = ""  # the thread's own name, if the client gives it one
    main_agent: str = ""  # the name that the environment gives the main thread
    headless: bool = False  # no person is there


# What a client tells


class Started(Event):
    """A session or a subagent starts, resumes, or goes on with a summary of what it knew."""

    compacted: bool = False
    resumed: bool = False  # the model has its earlier conversation, and what hooks added to it


class Prompted(Event):
    text: str
    files: tuple[str, ...] = ()  # those that the client reads for it


class CommandStarting(Event):
    line: str


class EditStarting(Event):
    paths: tuple[str, ...]


class ToolStarting(Event):
    """One of Acquis's own MCP tools is about to run."""

    call: str


class CommandEnded(Event):
    call: str
    line: str
    passed: bool | None  # None when the client does not say, or not yet
    output: str = ""
    folder: str = "."  # where it began, if that is not `cwd`
    cut_short: bool = False  # by a timeout or a fault, and not by the person
    late: bool = False  # found afterwards, when the model can no longer be answered


class BackgroundEnded(Event):
    call: str
    passed: bool | None


class FileRead(Event):
    paths: tuple[str, ...]


class FileEdited(Event):
    paths: tuple[str, ...]


class Stopped(Event):
    """A thread's turn is over."""

    extended: bool = False  # it was a turn that a hook had asked for


class Ended(Event):
    pass


class TranscriptRead(Event):
    """An adapter's bookmark in the thread's transcript."""

    offset: int


# What the MCP server and the agent's shell tell


class Called(Event):
    """The agent calls Acquis. A shell also tells the folder that it is in."""

    folder: str = ""


class Reported(Event):
    news: tuple[str, ...]  # for the person


# What comes of an effect


class Visit(Record):
    """A path that an event names, and what the agent does there."""

    parts: tuple[str, ...]  # to be joined, each from where the last leads
    how: Literal["works", "enters", "reads", "names"]


class Site(Record):
    """A checkout, or a folder outside any."""

    root: str
    folder: str  # the one through which the session came to it
    project: str = ""  # not looked up for a plain folder that was only glanced at
    draws: bool = False  # a repository that a session can move to
    recorded: bool = True
    private: bool = False
    off: bool = False


class Located(Event):
    found: tuple[tuple[Visit, Site], ...]  # without the visits that lead nowhere
    then: Event


Protected = Literal["", "memory", "instructions"]
"""Which of the files that no agent may write a call would."""


class Target(Record):
    """A place where a call is about to run commands or to write a file."""

    site: Site
    guards: "tuple[Guard, ...]"
    line: "ShellLine | None" = None  # the commands that run there
    path: str = ""  # from the site's root


class Likely(Event):
    """The guards that a command may meet, to judge by its plain text."""

    guards: "tuple[Guard, ...]"
    then: CommandStarting


class GuardsFound(Event):
    targets: tuple[Target, ...]
    protected: Protected
    then: Event


class Hit(Record):
    """A guard that a call meets."""

    guard: "Guard"
    site: Site
    pattern: str
    key: str  # a hash that the same call, or another edit of the same file, has again
    path: str = ""  # of the file, if it is about one


class Surveyed(Event):
    observe: bool
    cues: tuple[str, ...]  # a line that meets a lesson's triggers holds one of these
    names: str = ""  # of the files that lessons name, without their folders; a slash between two
    then: CommandEnded | None = None


class Watched(Event):
    then: CommandEnded
    read: "Mapping[Command, bool]"
    observe: bool
    lessons: "tuple[Guard, ...]"
    sightings: "Mapping[str, Sequence[Sighting]]"  # of their refusals, by lesson


class Filed(Event):
    news: tuple[str, ...]  # for the person


class Shown(Event):
    ids: tuple[str, ...]
    briefing: bool = False
    marks: tuple[str, ...] = ()  # of a briefing's items
    loaded: tuple[str, ...] = ()  # the lessons that it left out, because the client has them


class LessonsFound(Event):
    """Those that name a file which the thread has read or edited."""

    lessons: "tuple[Guard, ...]"


class SpecFound(Event):
    """What `agent` names is the one spec among the files that were read, if there is one."""

    otherwise: str = ""


class TurnGranted(Event):
    pass


class Noticed(Event):
    lines: tuple[str, ...]
