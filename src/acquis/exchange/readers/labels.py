"""The labels that people give to the parts of one lesson, as in `**Why:**` or `### Fix`."""

import re
from typing import Literal

from acquis.safety.characters import plain

Role = Literal["summary", "remedy", "story", "reason", "example", "trigger", "note"]

_LABELS: dict[Role, str] = {
    "summary": "summary, tl;dr, resume",
    "remedy": """rule, fix, solution, action, suggested action, suggested fix, guidance, lesson,
        lesson learned, learning, takeaway, key takeaway, key insight, prevention, prevention rule,
        correction, resolution, remedy, workaround, recommendation, how to apply, correct approach,
        do instead, instead, regle, lecon, correctif, a retenir, solucion, regla, leccion, solucao,
        correcao, regra, licao, losung, решение, 解决, 解决方案, 规则, 教训, 解決策, 対策, 教訓, 해결,
        교훈, 규칙""",
    "story": """what happened, what went wrong, mistake, problem, issue, error, symptom, symptoms,
        context, situation, bug, gotcha, pitfall, failure mode, pattern, probleme, erreur, contexte,
        symptome, problema, sintoma, erro, contexto, fehler, проблема, 问题, 现象, 错误, 問題, 症状,
        문제, 증상""",
    "reason": """why, why it matters, why this matters, why this works, what didn't work, reason,
        rationale, cause, root cause, diagnosis, investigation, details, impact, pourquoi, raison,
        causa, causa raiz, ursache, причина, 原因, 원인""",
    "example": """example, examples, good, bad, wrong, right, correct, incorrect, before, after,
        good example, bad example, exemple, exemples""",
    "trigger": "trigger, when, when to use, when to apply, applies to, declencheur",
    "note": """evidence, confidence, occurrences, recurrence-count, helpful, harmful, metadata,
        logged, priority, status, area, date, tags, severity, category, related, related files,
        related issues, references, see also, last updated""",
}
_ROLES = {plain(it.strip()): role for role, labels in _LABELS.items() for it in labels.split(",")}
_LABELLED = re.compile(
    r"[^\w`\n]{0,6}([^\W_][\w ;-]{1,24}?)[*_]{0,2} ?(?::[*_]{0,2}(?:\s+|$)|：[*_]{0,2}\s*)"
)


def role_of(label: str) -> Role | None:
    return _ROLES.get(re.sub(r"^\W*(?:the )?|\W+$", "", plain(label[:40])))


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
