"""Advice from Markdown: CLAUDE.md, AGENTS.md, rules, lessons and learnings."""

import re
from collections.abc import Iterator

from acquis.exchange.readers import noise
from acquis.exchange.readers.advice import Advice, Found, LeftOut, context_of, title_of, unmarked
from acquis.exchange.readers.labels import role_of, split_label
from acquis.exchange.readers.outline import Section
from acquis.exchange.readers.pieces import Cutter, Piece, is_bare_label
from acquis.safety.characters import plain

_FIELD_CHARACTERS = 3000  # a longer `## Context` is a chapter, not part of one lesson
_DATE = r"\[?\d{4}-\d\d-\d\d\]?"
_NUMBERING = re.compile(
    rf"(?i)^(?:\W{{1,3}} )?(?:(?:\[[\w-]{{1,20}}\d[\w-]{{0,20}}\]|(?:session )?{_DATE}"
    r"|(?:lesson|rule|leçon) #?\d+|\d{1,3}[.)](?= ))[\s:|.—–-]*)*"
)
_DOCUMENT_TITLE = re.compile(
    r"(?i)\.mdc?\b|\b(?:guide|guidelines|instructions|memory|lessons|learnings|leçons)\b"
)
# Without these words above it, an item would say the opposite, or claim too much.
_FORBIDS = re.compile(
    r"\b(?:don'?ts?|do not|never|avoid|not to|must not|forbidden|prohibited|banned|anti-?patterns?"
    r"|mistakes|eviter|interdits?|jamais|ne pas|ask first)\b"
)
_ALLOWS = re.compile(r"^\W*(?:dos?|always|a faire)\W*$|\bdo'?s?\b.{1,6}\bdon'?t|\bstrategies")
_CONDITION = re.compile(r"(?:when|whenever|if|before|after|unless|only|quand|lorsque|si|avant)\b")
_IMPERATIVE = re.compile(r"(?:always|never|do not|don't|use|prefer|avoid|keep|run|toujours|ne) ")
_SELF_EVIDENT = re.compile(r"\W*(?:always|never|do not|don't|avoid|no|toujours|jamais|ne)\b")


def read_prose(section: Section, above: tuple[str, ...] = (), aside: str = "") -> Iterator[Found]:
    """`above` holds the headings over this section, and `aside` why it may not be advice."""
    heading = _NUMBERING.sub("", section.heading).strip(" :")
    names_the_file = section.level == 1 and _DOCUMENT_TITLE.search(heading)
    headings = (*above, heading) if heading and not names_the_file else above
    aside = noise.section_noise(heading) or aside * noise.is_inherited(aside)
    cutter = Cutter(heading)
    fields = _fields(section)
    if not aside and _states_its_lesson(section, heading):
        lesson = f"{heading}\n\n{section.text}".strip()
        yield Advice(section.line, title_of(heading), lesson, context_of(*above[-3:]))
        return
    for block in section.blocks:
        cutter.add(block)
    for part in fields:
        cutter.add_field(part.line, part.heading.rstrip(":"), part.text)
    yield from cutter.left_out
    pieces = [piece for piece in cutter.pieces if piece.parts and not is_bare_label(piece)]
    for piece in pieces:
        advice = _advice(piece, headings, is_alone=len(pieces) == 1 and headings != above)
        is_opening = section.level == 1 and section.sections and not piece.is_item
        why = aside or noise.DESCRIPTION * bool(is_opening and noise.describes(advice.lesson))
        if not advice.lesson:
            yield LeftOut(piece.line, noise.METADATA, ": ".join(piece.parts[0]))
        elif why and not noise.advises(advice.lesson):
            yield LeftOut(piece.line, why, advice.lesson)
        else:
            yield advice
    for child in section.sections[len(fields) :]:
        yield from read_prose(child, headings, aside)


def with_sense(lesson: str, *labels: str) -> str:
    """An item, after the nearest of the headings above it that it cannot be understood without."""
    is_clear = _SELF_EVIDENT.match(plain(lesson[:40]))
    for label in reversed(labels):
        name = plain(label)
        if _ALLOWS.search(name):
            break
        if _CONDITION.match(name) or (_FORBIDS.search(name) and not is_clear):
            return _labelled(label, lesson)
    return lesson


def _labelled(label: str, text: str) -> str:
    starts_a_block = re.match(r"[-*+|] |\d+\. |```|~~~", text)
    return f"{label}:\n{text}" if starts_a_block else f"{label}: {text}"


def _states_its_lesson(section: Section, heading: str) -> bool:
    """Whether a heading is itself the advice, and what follows it only explains it."""
    if section.sections or len(heading.split()) < 3 or len(section.text) > _FIELD_CHARACTERS:
        return False
    if any(block.kind in ("bullets", "steps", "table") for block in section.blocks):
        return False
    has_labels = any(split_label(line)[0] for line in section.text.split("\n"))
    is_entry = re.match(rf"(?i){_DATE}|(?:lesson|rule|leçon) #?\d", section.heading)
    return not has_labels and bool(is_entry or _IMPERATIVE.match(plain(heading)))


def _fields(section: Section) -> list[Section]:
    """The subsections, if they are the parts of one lesson, such as Summary, Details and Fix."""
    roles = [role_of(child.heading) for child in section.sections]
    names = {child.heading.lower() for child in section.sections}
    is_record = len(names) == len(roles) and (
        all(roles) or (roles[:1] == ["summary"] and "metadata" in names)
    )
    if is_record and all(len(child.text) <= _FIELD_CHARACTERS for child in section.sections):
        return section.sections
    return []


def _advice(piece: Piece, headings: tuple[str, ...], *, is_alone: bool) -> Advice:
    """One piece with its parts in order: what to do first, then why."""
    by_role: dict[str | None, list[str]] = {}
    for number, (label, text) in enumerate(piece.parts):
        role = role_of(label) or ("reason" if number and not piece.is_item else None)
        keeps_label = label and role not in ("summary", "trigger")
        if text:
            by_role.setdefault(role, []).append(_labelled(label, text) if keeps_label else text)
    opening = [*by_role.get("summary", ()), *by_role.get(None, ())]
    remedies = by_role.get("remedy", [])
    if remedies and not opening:
        remedies[0] = remedies[0].partition(":")[2].strip()
    rest = (text for role in ("story", "reason", "example") for text in by_role.get(role, ()))
    lesson = re.sub(rf"^\**{_DATE}\**[\s:|—–-]*", "", "\n\n".join([*opening, *remedies, *rest]))
    triggers = by_role.get("trigger", [])
    if not lesson and triggers:
        lesson, triggers = "\n".join(f"{label}: {text}" for label, text in piece.parts), []
    if lesson and not piece.parts[0][0]:
        lesson = with_sense(lesson, *headings[-2:], piece.lead)
    heading = headings[-1] if headings and "summary" not in by_role else ""
    context = context_of(*headings[-3:], piece.lead, *map(unmarked, triggers))
    note = "\n".join(by_role.get("note", ()))
    return Advice(piece.line, _title(piece, lesson, heading, is_alone), lesson, context, note)


def _title(piece: Piece, lesson: str, heading: str, is_alone: bool) -> str:
    """The lesson's first sentence, unless the heading names it better."""
    title = title_of(lesson)
    if not heading:
        return title
    is_entry = len(piece.labels) > 1 or (not piece.is_item and " " in heading)
    if piece.needs_heading or lesson.startswith(("```", "~~~")) or (is_alone and is_entry):
        return title_of(heading)
    is_terse = len(title.split()) < 3 and len(title) < 20 and not title.startswith(heading)
    return title_of(f"{heading}: {title}") if is_terse else title
