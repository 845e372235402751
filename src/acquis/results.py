"""What the library returns. The field names are also the commands' JSON, and are kept for good.

Records are keyword-only so that a later release can add a field without breaking a caller.
"""

from dataclasses import dataclass
from typing import Literal, TypeVar, dataclass_transform

from acquis.model import Layer, Outcome

_T = TypeVar("_T")
EventKind = Literal[
    "recorded", "graduated", "withdrawn", "enriched", "reverted", "held", "obsolete"
]
State = Literal[
    "unproven", "ready", "waiting", "graduated", "failing", "local", "withdrawn", "obsolete"
]
Move = Literal["", "up", "down", "merge"]


@dataclass_transform(frozen_default=True, kw_only_default=True)
def record(cls: type[_T]) -> type[_T]:
    return dataclass(frozen=True, kw_only=True)(cls)


@record
class Event:
    """One step of a pattern on the ladder."""

    kind: EventKind
    agent: str
    project: str
    pattern_id: str
    detail: str = ""
    new: bool = False  # the first that this folder hears of the pattern
    failing: bool = False  # this vote made it start failing there
    instruction: bool = False  # it is about an instruction, which has no agent


@record
class Similar:
    """Two ids that may be one lesson. Only a person can tell: opposite advice looks alike too."""

    pattern_id: str
    similar_to: str
    title: str
    score: float


@record
class Change:
    """What a write does to one file, as a unified diff."""

    path: str
    diff: str


@record
class Receipt:
    """What a write did."""

    events: tuple[Event, ...] = ()
    similar: tuple[Similar, ...] = ()
    notes: tuple[str, ...] = ()
    changes: tuple[Change, ...] = ()  # filled by a dry run


@record
class Hit:
    """A pattern found by `recall`. One that is `failing` here is a warning, not advice."""

    pattern_id: str
    layer: Layer
    title: str
    lesson: str
    path: str
    failing: bool
    evidence: str
    score: float
    agent: str = ""  # whose folder or spec; empty for the toolkit
    project: str = ""
    instruction: bool = False  # a person's word. It is always with the agent, so its layer is L0
    context: str = ""  # when it applies
    caveats: str = ""  # a toolkit entry's points of attention


@record
class Briefing:
    """Text for an agent's context, and the ids of the patterns in it."""

    text: str
    patterns: tuple[str, ...]


@record
class Instruction:
    """A person's word, which takes no votes. Without a `project`, it holds everywhere."""

    id: str
    text: str
    project: str
    author: str
    status: Literal["active", "waiting", "withdrawn"]
    reason: str  # why it waits, or was withdrawn
    avoid: tuple[str, ...]
    avoid_paths: tuple[str, ...]
    use: tuple[str, ...]
    block: bool
    source: str  # the file that it was imported from
    path: str
    exact_id: str  # its id, or its path if another has that id
    off: bool = False  # Acquis is switched off for its project, so it does not hold


@record
class Problem:
    """Something wrong in a file. An error makes Acquis skip the file; a warning does not."""

    path: str
    line: int | None
    message: str
    severity: Literal["error", "warning"] = "error"

    def __str__(self) -> str:
        return f"{self.path}{f':{self.line}' if self.line else ''}: {self.message}"


@record
class Rung:
    """A pattern on the ladder: it has `have` of the `need` steps to the next layer."""

    pattern_id: str
    title: str
    layer: Layer
    state: State
    domain: str
    folders: tuple[str, ...]  # as "agent/project"
    have: int
    need: int
    next: str  # what it needs, as the end of "it needs …"
    specs: tuple[str, ...]  # the agents that have it
    exact_id: str = ""  # its id, made longer if that is other advice's too
    observed: bool = False  # the hooks saw it for themselves
    stays: bool = False  # it never leaves its project, so it has no next layer
    obsolete_in: tuple[str, ...] = ()  # of a shared one: where it has stopped being true
    setback: int = 0  # the steps that rejections have added to `need`
    failing_in: tuple[str, ...] = ()  # of a shared one: where it is given only as a warning


@record
class Status:
    """The ladder. `totals` counts each layer's matches, of which `patterns` may be one page."""

    brain: str
    totals: dict[Layer, int]
    patterns: tuple[Rung, ...]
    agents: tuple[str, ...]
    projects: tuple[str, ...]
    domains: tuple[str, ...]
    inbox: int  # reports not yet applied
    stopped: tuple[str, ...] = ()  # why sync or recording has stopped, if either has
    instructions: tuple[Instruction, ...] = ()  # these are not on the ladder, and never paged


@record
class Standing:
    """How a pattern does in one folder. `needed` validations in a row would make it ready."""

    agent: str
    project: str
    archived: bool
    state: State
    validations: int
    checked: int
    rejections: int
    threshold: int
    kpi_score: float
    needed: int
    remarks: tuple[str, ...] = ()  # sentences on what these figures do not show


@record
class Testimony:
    """One session's word on a pattern, and the folder's score after it."""

    at: str
    session: str
    agent: str
    project: str
    outcome: Outcome
    checked: bool
    author: str
    note: str
    score: float | None  # None for an entry written by hand, which is not a vote line
    observed: bool = False  # the hooks cast it, and not the agent
    from_output: bool = False  # its check was read from a summary, and not from an exit status
    check_failed: bool = False  # it claimed a success, and its check was seen failing
    replaced: bool = False  # its session has voted again since

    @property
    def proof(self) -> str:
        """What it rests on, in a few words."""
        if self.score is None:
            return "by hand"
        basis = "observed" if self.observed else "checked" if self.checked else "self-reported"
        basis = "check failed" if self.check_failed else basis
        return f"{basis}, read from the output" if self.from_output else basis


@record
class Wording:
    """One of a pattern's texts, and the files that have it."""

    title: str
    lesson: str
    context: str
    paths: tuple[str, ...]


@record
class Explanation:
    """A pattern's text, its evidence in plain words and in figures, and what it still needs."""

    pattern_id: str
    title: str
    lesson: str
    context: str
    caveats: str
    wordings: tuple[Wording, ...]  # each different text that its files have
    layer: Layer
    path: str
    evidence: tuple[str, ...]
    needs: tuple[str, ...]
    folders: tuple[Standing, ...]
    votes: tuple[Testimony, ...]
    specs: tuple[str, ...]  # the agents that have it
    aliases: tuple[str, ...]
    vetoed: bool
    exact_id: str = ""  # its id, made longer if that is other advice's too
    namesakes: tuple[str, ...] = ()  # a line for each other piece of advice with this id
    avoid: tuple[str, ...] = ()
    avoid_paths: tuple[str, ...] = ()
    use: tuple[str, ...] = ()
    stopped: int = 0  # the calls that it stopped on this machine
    made_anyway: int = 0  # and those of them that were made again
    instruction: Instruction | None = None  # if it is one. `lesson` is then its text
    quote: str = ""  # the person's words, if an agent passed it on from this machine
    history: tuple[Testimony, ...] = ()  # `votes`, and among them those that were `replaced`
    observed: bool = False  # the hooks saw it for themselves
    rejection_weight: int = 2  # how many validations a rejection undoes in a score


@record
class Pending:
    """A pattern that the ladder has not moved yet, and why."""

    pattern_id: str
    agent: str
    project: str
    reason: str
    title: str
    lesson: str
    context: str
    exact_id: str = ""  # its id, made longer if that is other advice's too
    instruction: bool = False  # it then has no agent, and no project if it is for everywhere
    move: Move = ""  # which way it goes, if it is overdue


@record
class Stale:
    """A folder that has sat out many sessions."""

    agent: str
    project: str
    idle_sessions: int
    last_active: str


@record
class Audit:
    """What needs a person's attention."""

    stale: tuple[Stale, ...]  # longest idle first
    overdue: tuple[Pending, ...]  # `promote` would move these
    waiting: tuple[Pending, ...]
    duplicates: tuple[Similar, ...]
    crowded_out: tuple[Pending, ...]  # proven, but the agent's spec is full
    archived: tuple[str, ...]  # as "agent/project"
    problems: tuple[Problem, ...]
    miscounted: tuple[Pending, ...] = ()  # a vote each, which was cast for other advice
    vanished: tuple[Pending, ...] = ()  # they name files that their project has lost
    stopped: tuple[str, ...] = ()  # why sync or recording has stopped, if either has
    withdrawn: tuple[Pending, ...] = ()  # by a person, or from the toolkit by the rules
    obsolete: tuple[Pending, ...] = ()
    inbox: tuple[Pending, ...] = ()  # what the reports that are not applied yet have to say
    outdated_exports: tuple[str, ...] = ()  # a sentence each, for the current repository


@record
class Project:
    """A project, and how Acquis treats it. Each `why` is empty when there is nothing to explain."""

    project: str
    why: str
    private: bool = False
    why_private: str = ""
    off: bool = False
    why_off: str = ""
    recorded: bool = True  # false when it is off, or left out of `only_projects`
    former_names: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()  # as "agent/project"
    events: tuple[Event, ...] = ()
    notes: tuple[str, ...] = ()


@record
class Added:
    """A piece of advice that became a pattern, or would in a dry run."""

    pattern_id: str
    title: str
    lesson: str
    context: str
    path: str
    line: int


@record
class Skipped:
    """A part of a file that was left out, and how it starts."""

    path: str
    line: int
    reason: str
    text: str


@record
class Imported:
    """What an import did."""

    agent: str
    project: str
    patterns: tuple[Added, ...]
    skipped: tuple[Skipped, ...]
    events: tuple[Event, ...]
    notes: tuple[str, ...]
    instructions: bool = False  # what `patterns` are. With no `project`, they hold everywhere


@record
class Exported:
    """What an export did: the ids now exported, and the files that it wrote or removed."""

    patterns: tuple[str, ...]
    written: tuple[str, ...]
    removed: tuple[str, ...]
    notes: tuple[str, ...]
    instructions: tuple[str, ...] = ()


@record
class Conflict:
    """One thing that two people changed differently."""

    path: str
    pattern_id: str  # empty when it is not about one pattern
    what: str
    mine: str
    theirs: str

    def __str__(self) -> str:
        what = f"{self.what} of {self.pattern_id}" if self.pattern_id else self.what
        return f"{self.path}: the {what} is {self.mine!r} here and {self.theirs!r} on the remote."


@record
class Synced:
    """What a sync did: the files that came and went, and what the rules made of them."""

    remote: str  # as "origin/main"
    received: tuple[str, ...]
    sent: tuple[str, ...]
    events: tuple[Event, ...]
    notes: tuple[str, ...]


@record
class Usage:
    """What the memory did and cost in one project. A lesson counts once for each session."""

    project: str  # empty for the total
    sessions: int
    lessons_shown: int
    lessons_followed: int  # of those shown: the session validated them
    calls_stopped: int
    calls_made_anyway: int
    mistakes_repeated: int  # a command failed as a lesson had foretold
    characters_injected: int
    turns_asked: int


@record
class Stats:
    since: str  # the first day; empty for all that was counted
    projects: tuple[Usage, ...]
    total: Usage
