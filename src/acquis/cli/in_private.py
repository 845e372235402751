"""What a person types in a private project should not leave it unnoticed."""

from collections.abc import Iterable
from dataclasses import replace

from acquis import Brain, InvalidInput, Receipt
from acquis.layout import LOCAL_INSTRUCTIONS
from acquis.results import Explanation


def private_project(brain: Brain) -> str:
    """The current project if it is private, else nothing. The others take it as `here`."""
    try:
        here = brain.describe_project()
    except FileNotFoundError:  # the current folder has been removed
        return ""
    return here.project if here.private else ""


def own_copy(brain: Brain, here: str, pattern_id: str) -> Explanation | None:
    """This lesson or instruction, if the private project has it."""
    try:
        return brain.why(pattern_id, project=here) if here else None
    except InvalidInput:
        return None


def with_warning(
    brain: Brain, here: str, receipt: Receipt, ids: Iterable[str], what: str
) -> Receipt:
    """`what` was typed about these lessons or instructions, and is kept with them."""
    if not (here and (shared := [it for it in ids if _is_shared(brain, here, it)])):
        return receipt
    note = f"{here} is private, but {shared[0]} is not: a sync will share {what}."
    return replace(receipt, notes=(*receipt.notes, note))


def _is_shared(brain: Brain, here: str, pattern_id: str) -> bool:
    found = own_copy(brain, here, pattern_id) or brain.why(pattern_id)
    if told := found.instruction:
        return told.project != here and not told.path.startswith(LOCAL_INSTRUCTIONS)
    return found.layer != "L3a" or any(folder.project != here for folder in found.folders)
