"""What the library returns. Field names are also those of the commands' JSON, and are kept for good.

Records are keyword-only so that a later release can add a field without breaking a caller.
"""

from dataclasses import dataclass
from typing import Literal, TypeVar, dataclass_transform

from acquis.model import Layer

_T = TypeVar("_T")
EventKind = Literal["recorded", "graduated", "withdrawn", "enriched", "reverted", "held"]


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


@record
class Briefing:
    """Text for an agent's context, and the ids of the patterns in it."""

    text: str
    patterns: tuple[str, ...]


@record
class Problem:
    """Something wrong in a file. An error makes Acquis skip the file; a warning does not."""

    path: str
    line: int | None
    message: str
    severity: Literal["error", "warning"] = "error"

    def __str__(self) -> str:
        return f"{self.path}{f':{self.line}' if self.line else ''}: {self.message}"
