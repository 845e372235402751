"""From a submitted form to the facade's call."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from acquis import Brain, InvalidInput, Receipt
from acquis.web.approval import approve

_PARTS = ("title", "lesson", "context")


def change(brain: Brain, submitted: Mapping[str, str]) -> Receipt:
    form = defaultdict(str, submitted)
    pattern_id, folder = form["id"], (form["agent"], form["project"])
    match form["action"]:
        case "approve":
            return _noted(approve(brain, pattern_id, form["seal"]), f"{pattern_id} is approved.")
        case "withdraw":
            return brain.withdraw(pattern_id, reason=form["reason"])
        case "edit":
            retyped = _retyped(form)
            return brain.edit(pattern_id, **retyped) if retyped else _said("Nothing was changed.")
        case "merge":
            return brain.merge(pattern_id, form["into"])
        case "promote":
            return _noted(brain.promote(), "The rules are applied to the whole brain.")
        case "archive":
            return _said(f"Archived to {brain.archive(*folder)}.")
        case "restore":
            return _said(f"Restored to {brain.restore(*folder)}.")
    raise InvalidInput(f"action: {form['action']!r} is not one of this page's buttons.")


def _retyped(form: Mapping[str, str]) -> dict[str, Any]:
    """Only the fields that the person changed: the others may have been edited elsewhere since."""
    typed, shown = (
        {part: form[prefix + part].replace("\r\n", "\n").strip() for part in _PARTS}
        for prefix in ("", "shown_")
    )
    return {part: text for part, text in typed.items() if text != shown[part]}


def _noted(receipt: Receipt, note: str) -> Receipt:
    return replace(receipt, notes=(note, *receipt.notes))


def _said(note: str) -> Receipt:
    return Receipt(notes=(note,))
