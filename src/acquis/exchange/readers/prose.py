"""Advice from Markdown: CLAUDE.md, AGENTS.md, rules, lessons and solution notes."""

from collections.abc import Iterator
from typing import NamedTuple

from acquis.exchange.readers import cues, headings, noise, progress
from acquis.exchange.readers.advice import Advice, Found, LeftOut, context_of, title_of, unmarked
from acquis.exchange.readers.headings import Subject
from acquis.exchange.readers.labels import role_of, split_label
from acquis.exchange.readers.lists import FEW_ITEMS
from acquis.exchange.readers.outline import Section
from acquis.exchange.readers.pieces import Piece, cut, statements
from acquis.exchange.readers.wording import worded
from acquis.formats.report import MAX_TEXT

_ENTRY_CHARACTERS = 3000  # more than this under one heading is a chapter
_RECORD_CHARACTERS = MAX_TEXT - 1000  # with its labels, it must fit in a lesson
_FEW_FACTS = 2
_NOT_ADVICE: dict[Subject, str] = {
    "contents": noise.CONTENTS,
    "metadata": noise.METADATA,
    "description": noise.DESCRIPTION,
    "status": noise.STATUS,
}


class Statement(NamedTuple):
    """A piece that neither orders nor warns, under a heading that promises nothing."""

    advice: Advice


def read_prose(document: Section) -> Iterator[Found]:
    """Facts among rules are advice too. In a file that has many, they describe the project."""
    found = list(_read(document, (), ""))
    facts = sum(isinstance(it, Statement) and cues.states(it.advice.lesson) for it in found)
    others = sum(isinstance(it, Advice) for it in found)
    is_descriptive = facts > max(_FEW_FACTS, others / 5) and cues.is_english(document.text)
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
    subject = _subject(section, above, outer)
    if _is_record(section):
        record = _record(section)
        yield _judged(record, worded(record, heading, above, is_alone=True), subject)
        return
    if section.level == 1 and headings.names_the_file(heading):
        heading = ""
    # Under "Never", a list is of things not to do, while prose tells what came of doing one.
    is_prose = not any(block.children for block in section.blocks)
    is_told = is_prose and bool(headings.forbidding(above))
    is_mistake = headings.names_a_mistake(heading, above, tells_a_story=is_told)
    if outer != "status" and _is_entry(section, heading, is_mistake=is_mistake):
        title = headings.as_pitfall(heading) if is_mistake else heading
        lesson = f"{title}\n\n{section.text}".strip()
        if not is_mistake and headings.regrets(regret := headings.forbidding(above)):
            lesson = headings.with_sense(lesson, regret)  # "Always" may open a habit or its cure
        lesson = headings.with_doubt(lesson, *(above if section.level > 2 else ()))
        yield Advice(
            section.line, title_of(lesson.partition("\n")[0]), lesson, context_of(*above[-3:])
        )
        return
    is_one_topic = bool(heading) and headings.subject_of(heading) != "rules"
    pieces, left_out = cut(section.blocks, heading, is_one_topic=is_one_topic)
    yield from left_out
    stories = [piece for piece in pieces if "story" in piece.roles]
    trail = (*above, section.heading)
    for piece in pieces:
        advice = worded(piece, heading, above, is_alone=[piece] in (pieces, stories))
        is_opening = section.level == 1 and section.sections and not piece.is_item
        if isinstance(advice, Advice) and progress.is_passing(piece, pieces, trail, subject):
            advice = LeftOut(piece.line, noise.STATUS, advice.lesson)
        yield _judged(piece, advice, "description" if is_opening else subject)
    if heading:
        above = (*above, heading)
    if section.level == 1 and subject == "description":
        subject = ""  # a title such as "Architecture reviewer" must not cost a file all its rules
    for child in section.sections:
        yield from _read(child, above, subject)


def _subject(section: Section, above: tuple[str, ...], outer: Subject) -> Subject:
    if named := headings.subject_of(section.heading):
        return named
    if headings.regrets(headings.unnumbered(section.heading)):
        return "rules"
    return "status" if progress.is_a_stage(section.heading, above) else outer


def _judged(piece: Piece, advice: Found, subject: Subject) -> Found | Statement:
    """The less a heading promises advice, the more plainly a piece under it must advise."""
    if isinstance(advice, LeftOut):
        return advice
    text = f"{piece.lead}:\n\n{advice.lesson}" if piece.lead else advice.lesson
    if subject == "rules" or "remedy" in piece.roles or cues.insists(text):
        return advice
    gives_a_command = cues.is_recipe(text) if piece.among == "facts" else cues.has_command(text)
    mends_an_error = piece.shows_an_error and not piece.ends_in_an_error
    if subject != "status" and (
        cues.orders(text) or gives_a_command or mends_an_error or _is_flagged(advice.lesson)
    ):
        return advice
    if subject in _NOT_ADVICE:
        return LeftOut(piece.line, _NOT_ADVICE[subject], advice.lesson)
    if subject == "commands" or piece.among == "rules":
        return advice
    warns = piece.among != "facts" and cues.warns(title_of(advice.lesson))
    return advice if warns or cues.stresses(title_of(advice.lesson)) else Statement(advice)


def _is_flagged(lesson: str) -> bool:
    """Whether a piece opens with its own promise of advice, as "Key lessons: …" does."""
    label, colon, _ = unmarked(lesson[:40]).partition(": ")
    return bool(colon) and len(label.split()) <= 2 and headings.subject_of(label) == "rules"


def _is_entry(section: Section, heading: str, *, is_mistake: bool) -> bool:
    """Whether a heading is itself the rule or the mistake, and what follows only explains it."""
    if section.sections or len(section.text) > _ENTRY_CHARACTERS:
        return False
    roles = [role_of(split_label(line)[0]) for line in section.text.split("\n")]
    if ("remedy" in roles and roles[0]) or ("story" in roles and len(set(roles) - {None}) > 1):
        return False  # it has parts, which are put in order
    if len(heading.split()) < 3:
        return is_mistake or (not section.blocks and cues.insists(heading))
    if headings.announces(heading) or headings.regrets(heading) or section.heading.endswith(":"):
        return False
    items = sum(len(block.children) for block in section.blocks)
    if is_mistake or cues.is_rule(heading) or cues.ends_badly(f"{heading}\n\n{section.text}"):
        return items <= 2 * FEW_ITEMS
    return cues.is_claim(heading) and items <= FEW_ITEMS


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
