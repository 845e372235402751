"""Acquis: a memory that AI coding agents have to earn.

The names exported here are the public API. Every module is internal, and may change.
"""

from importlib import import_module

from acquis.light_typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from acquis.brain import Brain
    from acquis.errors import AcquisError, BrokenFile, InvalidInput
    from acquis.report import Observation, Report
    from acquis.results import (
        Added,
        Audit,
        Briefing,
        Change,
        Conflict,
        Event,
        Explanation,
        Exported,
        Hit,
        Imported,
        Instruction,
        Pending,
        Problem,
        Project,
        Receipt,
        Rung,
        Similar,
        Skipped,
        Stale,
        Standing,
        Stats,
        Status,
        Synced,
        Testimony,
        Usage,
        Wording,
    )

__version__ = "0.2.0"
__all__ = [
    "AcquisError",
    "Added",
    "Audit",
    "Brain",
    "Briefing",
    "BrokenFile",
    "Change",
    "Conflict",
    "Event",
    "Explanation",
    "Exported",
    "Hit",
    "Imported",
    "Instruction",
    "InvalidInput",
    "Observation",
    "Pending",
    "Problem",
    "Project",
    "Receipt",
    "Report",
    "Rung",
    "Similar",
    "Skipped",
    "Stale",
    "Standing",
    "Stats",
    "Status",
    "Synced",
    "Testimony",
    "Usage",
    "Wording",
]


def __getattr__(name: str) -> Any:
    """Load a name when it is first used: a hook imports this package on every prompt."""
    for module in ("errors", "results", "report", "brain") if name in __all__ else ():
        if found := getattr(import_module(f"acquis.{module}"), name, None):
            return found
    raise AttributeError(f"module 'acquis' has no attribute {name!r}")
