"""What `learn` tells. The field names are its JSON."""

from acquis.results import record


@record
class Mistake:
    """A lesson, and what its mistake cost in the sessions that were read."""

    pattern_id: str
    project: str
    title: str
    lesson: str
    failed_calls: int
    sessions: int
    obsolete: bool


@record
class Wish:
    """A sentence that the person typed, and may want to make an instruction."""

    text: str
    project: str
    sessions: int
    everywhere: bool  # it speaks of all the person's projects


@record
class Learned:
    sessions: int  # that were read, and not left out
    commands: int
    skipped: dict[str, int]  # sessions, by the reason
    lessons: tuple[Mistake, ...]
    wishes: tuple[Wish, ...]
    private: tuple[str, ...]  # the projects that were made so
    notes: tuple[str, ...]
    dry_run: bool
