"""Advice from Markdown: CLAUDE.md, AGENTS.md, rules, lessons and solution notes."""

from collections.abc import Iterator
from typing import NamedTuple

from acquis.exchange.readers import cues, headings, noise
from acquis.exchange.readers.advice import Advice, Found, LeftOut, context_of, title_of, unmarked
from acquis.exchange.readers.headings import Subject, labelled
from acquis.exchange.readers.labels import role_of, split_label
from acquis.exchange.readers.outline import Section
from acquis.exchange.readers.pieces import FEW_ITEMS, Piece, cut, statements
from acquis.formats.report import MAX_TEXT

_ENTRY_CHARACTERS = 3000  # more than this under one heading is a chapter
_RECORD_CHARACTERS = MAX_TEXT - 1000  # with its labels, it must fit in a lesson
_CONDITION_CHARACTERS = 200  # a longer "When to apply" stays in the lesson
_FEW_STATEMENTS = 5
_NOT_ADVICE: dict[Subject, str] = {
    "contents": noise.CONTENTS,
    "metadata": noise.METADATA,
    "description": noise.DESCRIPTION,
    "status": noise.STATUS,
}


class Statement(NamedTuple):
    """A plain fact under a heading that promises nothing. It may be there to be acted on."""

    advice: Advice


def read_prose(document: Section) -> Iterator[Found]:
    """Facts among rules are advice too. In a file that has many, they describe the project."""
    found = list(_read(document, (), ""))
    statements = sum(isinstance(item, Statement) for item in found)
    others = sum(isinstance(item, Advice) for item in found)
    is_descriptive = statements > max(_FEW_STATEMENTS, others / 5)
    for item in found:
        if not isinstance(item, Statement):
            yield item
        elif is_descriptive:
            yield LeftOut(item.advice.line, noise.DESCRIPTION, item.advice.lesson)
        else:
            yield item.advice


def _read(section: Section, above: tuple[str, ...], outer: Subject) -> Iterator[Found | Statement]:
    """`above` holds the headings over this section, and `outer` what they are about."""
    heading = headings.unnumbered(section.heading)
    if _is_record(section):
        yield _advice(_record(section), heading, above, is_alone=True)
        return
    if section.level == 1 and headings.names_the_file(heading):
        heading = ""
    is_mistake = headings.names_a_mistake(heading, above)
    if outer != "status" and _is_entry(section, heading, is_mistake=is_mistake):
        title = headings.as_pitfall(heading) if is_mistake else heading
        lesson = f"{title}\n\n{section.text}".strip()
        yield Advice(section.line, title_of(title), lesson, context_of(*above[-3:]))
        return
    subject = headings.subject_of(section.heading) or outer
    is_one_topic = bool(heading) and headings.subject_of(heading) != "rules"
    pieces, left_out = cut(section.blocks, heading, is_one_topic=is_one_topic)
    yield from left_out
    stories = [piece for piece in pieces if "story" in piece.roles]
    for piece in pieces:
        advice = _advice(piece, heading, above, is_alone=[piece] in (pieces, stories))
        is_opening = section.level == 1 and section.sections and not piece.is_item
        yield _judged(piece, advice, "description" if is_opening else subject)
    if heading:
        above = (*above, heading)
    for child in section.sections:
        yield from _read(child, above, subject)


def _judged(piece: Piece, advice: Found, subject: Subject) -> Found | Statement:
    """The less a heading promises advice, the more plainly a piece under it must advise."""
    if isinstance(advice, LeftOut):
        return advice
    text = f"{piece.lead}:\n\n{advice.lesson}" if piece.lead else advice.lesson
    subject = headings.subject_of(piece.lead) or subject
    if subject == "rules" or "remedy" in piece.roles or cues.insists(text):
        return advice
    # Among facts, a command or a verb far into one of them is part of the description.
    said = title_of(advice.lesson) if piece.among == "facts" else text
    if subject != "status" and (cues.orders(said) or cues.has_command(said)):
        return advice
    if subject in _NOT_ADVICE:
        return LeftOut(piece.line, _NOT_ADVICE[subject], advice.lesson)
    if subject == "commands" or piece.among == "rules":
        return advice
    is_plain_fact = cues.states(advice.lesson) and not cues.warns(title_of(advice.lesson))
    return Statement(advice) if piece.among == "facts" or is_plain_fact else advice


def _is_entry(section: Section, heading: str, *, is_mistake: bool) -> bool:
    """Whether a heading is itself the rule or the mistake, and what follows only explains it."""
    if section.sections or len(section.text) > _ENTRY_CHARACTERS:
        return False
    roles = [role_of(split_label(line)[0]) for line in section.text.split("\n")]
    if ("remedy" in roles and roles[0]) or ("story" in roles and len(set(roles) - {None}) > 1):
        return False  # it has parts, which are put in order
    if len(heading.split()) < 3:
        return is_mistake
    if headings.announces(heading) or section.heading.endswith(":"):
        return False
    if is_mistake or cues.is_rule(heading):
        return True
    items = sum(len(block.children) for block in section.blocks)
    if cues.is_claim(heading) or roles.count("remedy") == 1:
        return items <= FEW_ITEMS
    return headings.is_entry(section.heading) and not items


def _is_record(section: Section) -> bool:
    """Whether the subsections are the parts of one lesson, such as Problem, Cause and Fix."""
    names = [headings.unnumbered(child.heading).lower() for child in section.sections]
    roles = list(map(role_of, names))
    if not any(roles) or len(set(names)) < len(names) or len(section.text) > _RECORD_CHARACTERS:
        return False
    if any(map(_is_record, section.sections)):
        return False
    is_short = all(len(child.text) <= _ENTRY_CHARACTERS for child in section.sections)
    if {"story", "remedy"} <= set(roles):
        return 2 * sum(map(bool, roles)) >= len(roles) or len(section.text) <= _ENTRY_CHARACTERS
    if "remedy" not in roles and any(block.kind == "bullets" for block in section.blocks):
        return False  # rules, with a subsection of examples
    return is_short and (all(roles) or (roles[0] == "summary" and "metadata" in names))


def _record(section: Section) -> Piece:
    own = [split_label(text) for block in section.blocks for _, text in statements(block)]
    parts = [(headings.unnumbered(child.heading), child.text) for child in section.sections]
    return Piece(section.line, [*own, *parts])


def _advice(piece: Piece, heading: str, above: tuple[str, ...], *, is_alone: bool) -> Found:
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
        lesson = headings.with_sense(lesson, *trail[-2:], piece.lead)
    title = title_of(lesson)
    if trail and "summary" not in by_role:
        title = _title(piece, lesson, trail, is_alone=is_alone and bool(heading))
    context = context_of(*trail[-3:], piece.lead, *map(unmarked, triggers))
    return Advice(piece.line, title, lesson, context, "\n".join(by_role.get("note", ())))


def _title(piece: Piece, lesson: str, trail: tuple[str, ...], *, is_alone: bool) -> str:
    """The lesson's first sentence, unless the heading names it better."""
    title, heading = title_of(lesson), trail[-1]
    is_entry = len(piece.labels) > 1 or (not piece.is_item and " " in heading)
    if piece.needs_heading or lesson.startswith(("```", "~~~")) or (is_alone and is_entry):
        if (
            {"story", "remedy"} <= piece.roles
            and cues.is_rule(heading)
            and not cues.insists(heading)
        ):
            return title  # "Commit the lock file" may be the rule or the mistake: the remedy tells
        is_mistake = headings.names_a_mistake(
            heading, trail[:-1], tells_a_story="story" in piece.roles
        )
        return title_of(headings.as_pitfall(heading) if is_mistake else heading)
    is_terse = len(title.split()) < 3 and len(title) < 20 and not title.startswith(heading)
    return title_of(f"{heading}: {title}") if is_terse else title
