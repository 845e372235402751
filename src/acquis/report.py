"""What a working agent sends to the scribes. A plain dict with the same fields does as well."""

from collections.abc import Sequence
from datetime import datetime

from acquis.model import Outcome
from acquis.results import record


@record
class Observation:
    """One thing that was tried, and what happened. It needs a `pattern_id` or a `title`."""

    outcome: Outcome
    pattern_id: str = ""
    title: str = ""
    lesson: str = ""
    context: str = ""
    note: str = ""
    domain: str = ""
    check: str = ""  # the command that shows whether it worked; Acquis never runs it
    scope: str = ""  # "project" for a fact about one repository
    source: str = ""  # where it was imported from
    avoid: Sequence[str] = ()  # the first words of commands not to run
    avoid_paths: Sequence[str] = ()  # files not to edit, as in a .gitignore
    use: Sequence[str] = ()  # the first words of the command that works
    replaces: str = ""  # the id of a lesson that this one makes obsolete


@record
class Report:
    """One session's observations. Whatever is left out is worked out when the session closes."""

    observations: Sequence[Observation] = ()
    session: str = ""
    agent: str = ""
    project: str = ""
    stack: str = ""
    at: str | datetime = ""
