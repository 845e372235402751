"""Imported rules that have left their file, or have come back to it."""

import os
from collections.abc import Iterable, Iterator, Sequence

from acquis.exchange.recut import Recut, imported_mark
from acquis.exchange.sources import Source, is_user_level
from acquis.formats.report import MAX_LINE
from acquis.model import Pattern
from acquis.names import digest
from acquis.report import Observation
from acquis.rules.instructions import Instruction, new_id

MOST_NAMED = 3  # more obsolete lessons are only counted
WHY_OBSOLETE = "they have left their file, or were not whole pieces of advice"
_LEFT = "it is no longer in "


def origin(source: Source, *, is_the_projects: bool) -> str:
    """What a pattern's `source` calls a file. A `CLAUDE.md` from elsewhere is not the project's."""
    name = (
        source.name if is_the_projects else f"{source.name} (elsewhere, {digest(source.root)[:6]})"
    )
    return name[-MAX_LINE:]


def personal_origin(source: Source) -> str:
    """The same for instructions that hold everywhere. A person's own file is known by the end of
    its path, which is the same on each of their machines, and by which `export` knows it too."""
    path = os.path.join(source.root, source.name)
    if not is_user_level(path):
        return origin(source, is_the_projects=False)
    home = os.path.join(os.path.realpath(os.path.expanduser("~")), "")
    above = home if path.startswith(home) else os.path.dirname(source.root)
    return os.path.relpath(path, above).replace(os.sep, "/")[-MAX_LINE:]


def changes(
    held: Iterable[Pattern], read: Sequence[tuple[str, Source]], cut: Recut
) -> Iterator[Observation]:
    """What is now to be said of the patterns that came from the files just read, by origin.

    A rule that moved to another of those files has not left, and one that a person has reworded
    here is theirs.
    """
    origins = {name for name, _ in read}
    present = {advice.mark for _, source in read for advice in source.advice}
    for pattern in held:
        if not (mark := imported_mark(pattern)) or pattern.key in cut.staying:
            continue
        if pattern.obsolete and mark in present:
            yield Observation(outcome="noted", pattern_id=pattern.key, note="It is in its file.")
        elif pattern.key in cut.replaced and not pattern.obsolete:
            note = f"It is not a whole piece of advice in {pattern.source}."
            yield Observation(outcome="obsolete", pattern_id=pattern.key, note=note)
        elif not pattern.obsolete and mark not in present and pattern.source in origins:
            note = f"It is no longer in {pattern.source}."
            yield Observation(outcome="obsolete", pattern_id=pattern.key, note=note)


def foretold(changed: Iterable[Observation]) -> list[str]:
    """What a dry run says of the patterns that would be obsolete."""
    left = [it for it in changed if it.outcome == "obsolete"]
    if len(left) > MOST_NAMED:
        return [f"{len(left):,} lessons would be obsolete: {WHY_OBSOLETE}."]
    return [f"{it.pattern_id} would be obsolete. {it.note}" for it in left]


def followed(
    held: Iterable[Instruction], read: Sequence[tuple[str, Source]]
) -> Iterator[tuple[Instruction, Instruction]]:
    """Each imported instruction that has left its file, moved or come back: before, and after.

    One that a person gave a trigger stays as it is, since its new wording would stop nothing.
    """
    origins = {name for name, _ in read}
    lines: dict[str, dict[str, int]] = {}  # by wording, then by origin
    for name, source in read:
        for advice in source.advice:
            wording = Instruction("", advice.lesson).wording
            lines.setdefault(wording, {}).setdefault(name, advice.line)
    for old in held:
        if not (old.source and (wording := _imported_wording(old))):
            continue
        if now_in := lines.get(wording):
            name = old.source if old.source in now_in else next(iter(now_in))
            new = old._replace(source=name, source_line=now_in[name])
            if old.status == "withdrawn" and old.reason.startswith(_LEFT):
                yield old, new._replace(status="active", reason="")
            elif old.status != "withdrawn" and old.source in origins and new != old:
                yield old, new
        elif old.status != "withdrawn" and old.source in origins:
            gone = old._replace(status="withdrawn", reason=_LEFT + old.source)
            yield old, old if old.block or any(old.triggers) else gone


def _imported_wording(instruction: Instruction) -> str:
    """That of the advice which it was named after, without headings. Empty if it was reworded."""
    parts = instruction.text.split("] ")
    for start in range(len(parts)):
        text = "] ".join(parts[start:])
        if instruction.id.startswith(new_id(text, instruction.project, instruction.author)):
            return Instruction("", text).wording
    return ""
