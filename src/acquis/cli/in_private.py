"""What a person types in a private project should not leave it unnoticed."""

from collections.abc import Iterable
from dataclasses import replace

from acquis import Brain, InvalidInput, Receipt
from acquis.layout import LOCAL_INSTRUCTIONS


def own_copy(brain: Brain, pattern_id: str) -> str | None:
    """The current project, if it is private and has this lesson."""
    if not (here := _private_project(brain)):
        return None
    try:
        brain.why(pattern_id, project=here)
    except InvalidInput:
        return None
    return here


def with_warning(brain: Brain, receipt: Receipt, ids: Iterable[str], what: str) -> Receipt:
    """`what` was typed about these lessons or instructions, and is kept with them."""
    here = _private_project(brain)
    if not (here and (shared := [it for it in ids if _is_shared(brain, it, here)])):
        return receipt
    note = f"{here} is private, but {shared[0]} is not: a sync will share {what}."
    return replace(receipt, notes=(*receipt.notes, note))


def _private_project(brain: Brain) -> str:
    try:
        here = brain.describe_project()
    except FileNotFoundError:  # the current folder has been removed
        return ""
    return here.project if here.private else ""


def _is_shared(brain: Brain, pattern_id: str, project: str) -> bool:
    found = brain.why(pattern_id, project=own_copy(brain, pattern_id))
    if told := found.instruction:
        return told.project != project and not told.path.startswith(LOCAL_INSTRUCTIONS)
    return found.layer != "L3a" or any(folder.project != project for folder in found.folders)
