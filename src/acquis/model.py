"""The immutable records that the layers pass to one another.

They are named tuples because hooks load this module on every prompt. What callers of the library
receive is in `results`. Times are UTC, as `2026-03-02T17:05:00Z`, and dates as `2026-03-02`: both
sort as text. A `key` is the canonical form of a pattern id, which is how ids are compared.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from acquis.light_typing import Literal, NamedTuple
from acquis.names import canonical, digest
from acquis.place import Place
from acquis.triggers import Triggers

Outcome = Literal["validated", "partial", "rejected", "noted", "obsolete"]
Layer = Literal["L0", "L3b", "L3a"]
Role = Literal["metabolism-scribe", "toolkit-scribe", "scribe", "agent-review", "person"]
Progress = Callable[[int, int], None]
"""Told how many steps of a long job are done, and out of how many."""

OUTCOMES: tuple[Outcome, ...] = ("validated", "partial", "rejected", "noted", "obsolete")
OBSERVED = "observed"
"""The `source` of what the hooks saw for themselves."""
OWN_FILES = "project-files"
"""The domain of an observed lesson that rests on what one repository has or lacks."""
DEFAULT_STACK = "general"


def projects_in(labels: Iterable[str]) -> set[str]:
    """The distinct projects among some places' labels."""
    return {canonical(label.rpartition("/")[2]) for label in labels}


class Text(NamedTuple):
    """What a pattern says."""

    title: str = ""
    lesson: str = ""
    context: str = ""

    @property
    def advice(self) -> str:
        return self.lesson or self.title

    @property
    def wording(self) -> str:
        """The hash of the advice that a vote is cast for; empty when there is no text."""
        return _wording(self.advice)

    @property
    def fingerprint(self) -> str:
        """The hash of the whole text, which is what an approval covers."""
        return digest("\n".join(" ".join(part.split()) for part in self))


@lru_cache(maxsize=4096)
def _wording(advice: str) -> str:
    """Case and spacing say nothing, except in a flag: `-d` is not `-D`."""
    words = (it if it.lstrip("`").startswith("-") else it.casefold() for it in advice.split())
    advice = " ".join(words).rstrip(".")
    return digest(advice) if advice else ""


class Pattern(NamedTuple):
    """One item of a `kpi.yml`."""

    pattern_id: str
    title: str = ""
    lesson: str = ""
    context: str = ""
    notes: str = ""
    domain: str = ""
    scope: str = ""  # "project" for a fact that never graduates
    source: str = ""  # "toolkit", "merge", "observed", or the file that it was imported from
    shared_as: str = ""  # its id outside this folder, if other advice has one of the two
    merged_into: str = ""
    handed_over: tuple[int, int] = (0, 0)  # the person's share of its counters, when it was merged
    validations: int = 0
    counted: tuple[int, int] = (0, 0)  # the validations and rejections that vote lines stand for
    rejections: int = 0
    recent: tuple[Outcome, ...] = ()
    kpi_score: float | None = None
    graduated: bool = False
    threshold: int = 3
    last_validated: str = ""
    avoid: tuple[str, ...] = ()
    avoid_paths: tuple[str, ...] = ()
    use: tuple[str, ...] = ()
    files: tuple[str, ...] = ()  # that it names, and that the project had when it was recorded
    sessions_seen: int = 0  # in how many its error or its fix was observed
    obsolete: bool = False  # it has stopped being true here, whatever its counters say
    failed_as: str = ""  # the wording with which it is failing
    before_correction: tuple[int, int] = (0, 0)  # its counters when a person corrected that wording

    @property
    def key(self) -> str:
        return canonical(self.pattern_id)

    @property
    def shared_key(self) -> str:
        """The key under which it is compared with other folders' patterns and with the toolkit."""
        return canonical(self.shared_as or self.pattern_id)

    @property
    def triggers(self) -> Triggers:
        return Triggers(self.avoid, self.avoid_paths, self.use)

    @property
    def is_imported(self) -> bool:
        return self.source not in ("", "toolkit", "merge", OBSERVED)

    @property
    def identity(self) -> str:
        """What it shares with the same advice elsewhere. An observed lesson is its triggers."""
        if self.source == OBSERVED and self.avoid:
            return digest(repr(self.triggers))
        return self.text.wording

    @property
    def by_hand(self) -> tuple[int, int]:
        """The validations and rejections that no vote line stands for: the person's share."""
        return self.validations - self.counted[0], self.rejections - self.counted[1]

    @property
    def text(self) -> Text:
        return Text(self.title, self.lesson or self.notes, self.context)


class Kpi(NamedTuple):
    """A whole `kpi.yml`."""

    agent: str = ""
    project: str = ""
    stack: str = ""
    patterns: tuple[Pattern, ...] = ()
    created_at: str = ""
    updated_at: str = ""
    sessions_count: int = 0
    sessions_counted: int = 0  # how many of those the ledger stands for
    graduated_patterns: int = 0


class Holding(NamedTuple):
    """A pattern, and the folder that holds it."""

    place: Place
    pattern: Pattern
    stack: str = ""


class Vote(NamedTuple):
    """One vote line of a trail."""

    session: str
    pattern: str
    outcome: Outcome
    at: str
    sequence: int = 0
    revision: int = 1
    author: str = ""
    checked: bool = False
    wording: str = ""
    said: str = ""  # the hash of the observation, to know it when it is sent again
    replaces: str = ""  # earlier wordings, space-separated, that a person has since edited
    observed: bool = False  # the hooks cast it, and not the agent
    from_output: bool = False  # its check's outcome was read from a summary, not an exit status
    approved: bool = False  # a person cast it, to bring back an obsolete lesson

    @property
    def is_confirmed(self) -> bool:
        """Whether its check was seen passing. A checked `partial` is one that was seen failing."""
        return self.checked and self.outcome == "validated"


class Entry(NamedTuple):
    """One file of the toolkit."""

    pattern_id: str
    path: str
    text: Text
    caveats: str = ""
    domain: str = ""
    active: bool = True
    managed: bool = False  # false for a hand-written file
    reason: str = ""  # why a scribe withdrew it; empty when a person did
    proven_in: tuple[str, ...] = ()  # as "agent/project"
    failed_in: tuple[str, ...] = ()
    wording: str = ""  # the wording that it was created with
    has_status: bool = False  # without one, no scribe touches the file
    triggers: Triggers = Triggers()
    obsolete_in: tuple[str, ...] = ()
    observed: bool = False  # the hooks learned it

    @property
    def key(self) -> str:
        return canonical(self.pattern_id)


class Session(NamedTuple):
    """One line of the ledger."""

    at: str
    session: str
    agent: str
    project: str


class Decision(NamedTuple):
    """One file of `_decisions/`.

    An id may stand for several pieces of advice, so a decision says which by their *marks*: see
    `rules.advice`. One without marks is about all that has the id.
    """

    name: str
    kind: Literal["approve", "veto", "merge", "unreadable"]
    pattern: str  # a key
    at: str
    author: str = ""
    reason: str = ""
    covers: tuple[str, ...] = ()  # fingerprints of the approved texts
    lifts: tuple[str, ...] = ()  # names of the vetoes and merges that it undoes
    into: str = ""
    about: tuple[str, ...] = ()  # the marks of `pattern`
    about_into: tuple[str, ...] = ()
    graduated: tuple[str, ...] = ()  # marks of the folders whose graduation it takes away
    differs_from: str = ""  # the key of a lesson that only looks like this one


class Decided(NamedTuple):
    """What all the decisions add up to."""

    vetoes: tuple[Decision, ...] = ()  # those not lifted
    merges: tuple[Decision, ...] = ()  # each leading straight to the lesson that is left today
    undone: tuple[Decision, ...] = ()  # merges that were lifted, or that would close a cycle
    approved: Mapping[str, frozenset[str]] = {}  # fingerprints, by key
    unreadable: tuple[str, ...] = ()  # paths. While there is one, nothing moves up
    by_mark: Mapping[str, tuple[Decision, ...]] = {}  # the vetoes and merges
    apart: frozenset[frozenset[str]] = frozenset()  # pairs of keys that are no duplicates

    @property
    def aliases(self) -> dict[str, str]:
        return {merge.pattern: merge.into for merge in self.merges if merge.pattern != merge.into}

    def resolve(self, pattern_id: str) -> str:
        """The key that an id was merged into, or else its own."""
        key = canonical(pattern_id)
        return next((merge.into for merge in self.merges if merge.pattern == key), key)

    def covers(self, key: str, text: Text) -> bool:
        return key in self.approved and text.fingerprint in self.approved[key]

    def find(self, kind: str, marks: Iterable[str]) -> list[Decision]:
        """The vetoes or the merges in force on what has these marks, oldest first."""
        if not self.by_mark:
            return []  # and the marks, which are hashes, are not computed
        found = {it for mark in marks for it in self.by_mark.get(mark, ()) if it.kind == kind}
        return sorted(found, key=lambda decision: (decision.at, decision.name))


class Edit(NamedTuple):
    """New content for one file. `before` is what it was planned on: None for a new file."""

    role: Role
    path: str
    before: bytes | None
    after: bytes
