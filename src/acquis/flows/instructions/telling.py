"""What a change to an instruction does, what it contradicts, and the command that undoes it."""

import shlex
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from acquis.formats.markdown import inline
from acquis.names import canonical
from acquis.rules.instructions import Instruction
from acquis.triggers.matching import stops_advice

_SHOWN_CHARACTERS = 200
OPTIONS = ("--avoid", "--avoid-path", "--use")


class Change(NamedTuple):
    new: Instruction
    old: Instruction | None = None
    rivals: tuple[Instruction, ...] = ()  # those in force that it contradicts
    replaced: Instruction | None = None  # its twin in one project, now that it holds everywhere

    @property
    def was_in_force(self) -> bool:
        return self.old is not None and self.old.status == "active"


def rivals(one: Instruction, others: Iterable[Instruction]) -> tuple[Instruction, ...]:
    """Those that hold where it does, and stop what it advises or advise what it stops."""
    return tuple(
        other
        for other in others
        if other.status == "active"
        and other.path != one.path
        and _meet(one, other)
        and (_stops_advice(one, other) or _stops_advice(other, one) or _are_reversed(one, other))
    )


def shown(instruction: Instruction) -> str:
    return f'"{inline(instruction.text, _SHOWN_CHARACTERS)}"'


def effects(instruction: Instruction) -> list[str]:
    """A sentence that names its triggers, if it has any."""
    form = "{}s" if instruction.status == "active" else "would {}"
    stops = form.format("block" if instruction.block else "stop")
    verbs = (stops, f"{stops} edits of", form.format("advise"))
    parts = [
        f"{verb} {', '.join(f'`{inline(it, _SHOWN_CHARACTERS)}`' for it in patterns)}"
        for verb, patterns in zip(verbs, instruction.triggers, strict=True)
        if patterns
    ]
    return [f"It {'; '.join(parts)}."] if parts else []


def contradictions(change: Change) -> Iterator[str]:
    for rival in change.rivals:
        yield (
            f"It contradicts {shown(rival)}, which still holds {rival.where}. "
            f"To drop that one: `acquis withdraw {rival.sure_id}`."
        )


def undo(change: Change) -> str:
    """The command that takes back this change, and no more."""
    new, old = change.new, change.old
    if change.replaced:
        return f"{undo(change._replace(replaced=None))} && acquis approve {change.replaced.sure_id}"
    if not old or not change.was_in_force:
        return f"acquis withdraw {new.sure_id}"
    words = ["acquis", "edit", new.sure_id]
    for option, before, after in zip(OPTIONS, old.triggers, new.triggers, strict=True):
        if before != after:
            words += [word for pattern in before or ("",) for word in (option, pattern)]
    if new.block and not old.block:
        words.append("--no-block")
    return shlex.join(words)


def _meet(one: Instruction, other: Instruction) -> bool:
    if one.everywhere and other.everywhere:
        return one.is_for([canonical(other.author)]) or not other.author
    return one.everywhere or other.everywhere or one.project == other.project


def _stops_advice(one: Instruction, other: Instruction) -> bool:
    return any(stops_advice(one.triggers, use) for use in other.triggers.use)


def _are_reversed(one: Instruction, other: Instruction) -> bool:
    """Each stops some use of the program that the other turns to: `uv` here, and `pip` there."""
    return all(
        (_programs(a.triggers.use) - _programs(a.triggers.avoid)) & _programs(b.triggers.avoid)
        for a, b in ((one, other), (other, one))
    )


def _programs(patterns: Iterable[str]) -> set[str]:
    return {pattern.partition(" ")[0] for pattern in patterns}
