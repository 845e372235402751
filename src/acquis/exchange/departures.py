"""Imported rules that have left their file, or have come back to it."""

from collections.abc import Iterable, Iterator, Sequence

from acquis.exchange.readers import Advice
from acquis.exchange.sources import Source
from acquis.formats.report import MAX_LINE
from acquis.model import Pattern
from acquis.names import digest
from acquis.report import Observation


def origin(source: Source, *, is_the_projects: bool) -> str:
    """What a pattern's `source` calls a file. A `CLAUDE.md` from elsewhere is not the project's."""
    name = (
        source.name if is_the_projects else f"{source.name} (elsewhere, {digest(source.root)[:6]})"
    )
    return name[-MAX_LINE:]


def changes(held: Iterable[Pattern], read: Sequence[tuple[str, Source]]) -> Iterator[Observation]:
    """What is now to be said of the patterns that came from the files just read, by origin.

    A rule that moved to another of those files has not left, and one that a person has reworded
    here is theirs.
    """
    origins = {name for name, _ in read}
    present = {advice.mark for _, source in read for advice in source.advice}
    for pattern in held:
        mark = Advice(0, "", pattern.text.lesson).mark
        if not pattern.key.endswith(mark):
            continue
        if pattern.obsolete and mark in present:
            yield Observation(outcome="noted", pattern_id=pattern.key, note="It is in its file.")
        elif not pattern.obsolete and mark not in present and pattern.source in origins:
            note = f"It is no longer in {pattern.source}."
            yield Observation(outcome="obsolete", pattern_id=pattern.key, note=note)
