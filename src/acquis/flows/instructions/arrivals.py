"""What a sync did to the instructions that a person's agents follow."""

from collections.abc import Iterator, Sequence

from acquis.flows.instructions import files
from acquis.flows.instructions.telling import effects, shown
from acquis.results import Event, Receipt
from acquis.rules.instructions import Instruction


def arrived(before: Sequence[Instruction], after: Sequence[Instruction]) -> Receipt:
    """An event for each change, whose `detail` is the sentence that is also among the notes."""
    events = (*_ended(before, after), *_begun(before, after))
    return Receipt(events=events, notes=tuple(event.detail for event in events))


def _ended(before: Sequence[Instruction], after: Sequence[Instruction]) -> Iterator[Event]:
    paths = {it.path: it for it in after}
    holding = {_gist(it) for it in _active(after)}  # one may only have moved, with its project
    for old in _active(before):
        new = paths.get(old.path)
        if new and new.status != "active":
            undo = f"To bring it back, for whoever shares it: `acquis approve {old.sure_id}`"
            said = f"withdrawn on another machine, and no longer holds {old.where}"
            yield files.event("withdrawn", old, f"{shown(old)} was {said}. {undo}")
        elif not new and _gist(old) not in holding:
            said = f"deleted on another machine, and no longer holds {old.where}"
            yield files.event("withdrawn", old, f"{shown(old)} was {said}.")


def _begun(before: Sequence[Instruction], after: Sequence[Instruction]) -> Iterator[Event]:
    known, paths = {_gist(it) for it in _active(before)}, {it.path for it in _active(before)}
    for new in _active(after):
        if _gist(new) not in known:
            how = "Changed" if new.path in paths else "Given"
            said = f"{how} on another machine, and holds {new.where}: {shown(new)}"
            yield files.event("recorded", new, " ".join([said, *effects(new)]))


def _active(instructions: Sequence[Instruction]) -> Iterator[Instruction]:
    return (it for it in instructions if it.status == "active")


def _gist(instruction: Instruction) -> tuple[object, ...]:
    return instruction.id, instruction.wording, instruction.triggers, instruction.block
