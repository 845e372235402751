"""Give a piece its lesson, its title and its context."""

from acquis.exchange.readers import cues, headings, noise
from acquis.exchange.readers.advice import Advice, Found, LeftOut, context_of, title_of, unmarked
from acquis.exchange.readers.headings import labelled
from acquis.exchange.readers.labels import role_of
from acquis.exchange.readers.pieces import Piece
from acquis.formats.context import as_condition

_CONDITION_CHARACTERS = 200  # a longer "When to apply" stays in the lesson


def worded(piece: Piece, heading: str, above: tuple[str, ...], *, is_alone: bool) -> Found:
    """One piece with its parts in order: what to do first, then why."""
    by_role: dict[str | None, list[str]] = {}
    for number, (label, text) in enumerate(piece.parts):
        role = role_of(label) or ("reason" if label or (number and not piece.is_item) else None)
        if role == "trigger" and len(text) > _CONDITION_CHARACTERS:
            role = "reason"
        keeps_label = label and role not in ("summary", "trigger")
        if text:
            by_role.setdefault(role, []).append(labelled(label, text) if keeps_label else text)
    opening = [*by_role.get("summary", ()), *by_role.get(None, ())]
    remedies = by_role.get("remedy", [])
    if remedies and not opening:
        remedies[0] = remedies[0].partition(":")[2].strip()
    rest = (text for role in ("story", "reason", "example") for text in by_role.get(role, ()))
    lesson = headings.undated("\n\n".join([*opening, *remedies, *rest]))
    triggers = by_role.get("trigger", [])
    if not lesson and triggers:
        lesson, triggers = "\n".join(f"{label}: {text}" for label, text in piece.parts), []
    if not lesson:
        return LeftOut(piece.line, noise.METADATA, ": ".join(piece.parts[0]))
    trail = (*above, heading) if heading else above
    if not piece.parts[0][0]:
        lesson = headings.with_sense(lesson, *trail, piece.lead)
        lesson = headings.with_doubt(lesson, *trail, piece.lead)
    title = title_of(lesson)
    if trail and "summary" not in by_role:
        title = _title(piece, lesson, trail, is_alone=is_alone and bool(heading))
    context = context_of(*trail[-3:], piece.lead, as_condition(unmarked("\n".join(triggers))))
    return Advice(piece.line, title, lesson, context, "\n".join(by_role.get("note", ())))


def _title(piece: Piece, lesson: str, trail: tuple[str, ...], *, is_alone: bool) -> str:
    """The lesson's first sentence, unless the heading names it better."""
    title, heading = title_of(lesson), trail[-1]
    is_entry = len(piece.labels) > 1 or (not piece.is_item and " " in heading)
    if piece.needs_heading or lesson.startswith(("```", "~~~")) or (is_alone and is_entry):
        return _title_of_entry(piece, title, trail)
    is_terse = len(title.split()) < 3 and len(title) < 20 and not title.startswith(heading)
    return title_of(f"{heading}: {title}") if is_terse else title


def _title_of_entry(piece: Piece, opening: str, trail: tuple[str, ...]) -> str:
    heading, above = trail[-1], trail[:-1]
    is_an_order = cues.is_rule(heading) or cues.orders(heading)
    if {"story", "remedy"} <= piece.roles and is_an_order and not cues.insists(heading):
        return opening  # "Commit the lock file" may be the rule or the mistake: the remedy tells
    if headings.names_a_mistake(heading, above, tells_a_story="story" in piece.roles):
        return title_of(headings.as_pitfall(heading))
    return title_of(heading)
