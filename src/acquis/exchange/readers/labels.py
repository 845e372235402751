"""The labels that people give to the parts of one lesson, as in `**Why:**` or `### Fix`."""

import re
from typing import Literal

from acquis.safety.characters import plain

Role = Literal["summary", "remedy", "story", "reason", "example", "trigger", "note"]

_LABELS: dict[Role, str] = {
    "summary": "summary, tl;dr, resume",
    "remedy": "rule, the rule, fix, the fix, solution, action, suggested action, suggested fix,"
    " lesson, lesson learned, learning, takeaway, prevention, prevention rule, correction,"
    " resolution, workaround, how to apply, correct approach, do instead, instead, regle, lecon,"
    " correctif, a retenir",
    "story": "what happened, what went wrong, mistake, problem, the problem, issue, error, symptom,"
    " symptoms, context, situation, bug, gotcha, failure mode, pattern, probleme, erreur, contexte,"
    " symptome",
    "reason": "why, why it matters, reason, rationale, cause, root cause, details, impact,"
    " pourquoi, raison",
    "example": "example, examples, good, bad, wrong, right, correct, incorrect, before, after,"
    " good example, bad example, exemple, exemples",
    "trigger": "trigger, when, when to use, applies to, declencheur",
    "note": "evidence, confidence, occurrences, recurrence-count, helpful, harmful, metadata,"
    " logged, priority, status, area, date, tags, severity, category, related files, last updated",
}
_ROLES = {label.strip(): role for role, labels in _LABELS.items() for label in labels.split(",")}
_LABELLED = re.compile(r"[^\w`\n]{0,6}([^\W_][\w ;-]{1,24}?)[*_]{0,2} ?[:：][*_]{0,2}(?:\s+|$)")


def role_of(label: str) -> Role | None:
    return _ROLES.get(re.sub(r"^\W+|\W+$", "", plain(label[:40])))


def split_label(text: str) -> tuple[str, str]:
    """The known label that opens a text, if any, and the rest."""
    found = _LABELLED.match(text)
    if not found or not (role := role_of(found[1])):
        return "", text
    rest = text[found.end() :]
    # "Status: pending" is bookkeeping. "Status: answer 404 for a missing page" is advice.
    is_sentence = any(len(value.split()) > 2 for value in rest.split(","))
    if role == "note" and is_sentence and found[1].lower() != "evidence":
        return "", text
    return found[1], rest
