"""A lesson or an instruction in the words that an agent is given, as one item of a list."""

import re

from acquis.formats.context import shown_context
from acquis.recall.frame import Item
from acquis.recall.lessons import Recalled
from acquis.recall.usefulness import firmness
from acquis.rules.instructions import Instruction
from acquis.safety import visible
from acquis.triggers import Triggers

_LONGEST_LESSON = 4000  # characters; a longer one is a document, and its item says where it is
_LONGEST_CONTEXT, _LONGEST_CAVEATS = 500, 1000
_SHORT_BYTES = 400
_TITLE_CHARACTERS, _SENTENCE_CHARACTERS = 120, 200
_IMITATION = (
    r"(?i)<[\s/]*acquis|\n[^\S\n]*- .{,30}`[^`\n]+` \((?:\w*proven|untried|failing|seen|written)"
)
_FOR_THE_REST = "`recall` its id for the rest."


def of_instruction(instruction: Instruction) -> Item:
    text, triggers = instruction.text, triggers_of(instruction.triggers)
    gap = "\n" if "\n" in text else " "
    whole = _listed(f"{text}{gap}({triggers})" if triggers else text)
    is_in_bulk = instruction.source and not instruction.block
    rank = 1 + firmness(instruction.advice) if is_in_bulk else 0
    return Item(instruction.id, whole, is_instruction=True, rank=rank)


def of_lesson(lesson: Recalled) -> Item:
    whole = _whole(lesson)
    is_short = len(whole.encode()) <= _SHORT_BYTES
    return Item(lesson.pattern_id, whole, "" if is_short else _short(lesson))


def triggers_of(triggers: Triggers) -> str:
    labels = ("do not run", "do not edit", "use")
    return "; ".join(
        f"{label} {', '.join(f'`{pattern}`' for pattern in patterns)}"
        for label, patterns in zip(labels, triggers, strict=True)
        if patterns
    )


def _whole(lesson: Recalled) -> str:
    """On one line, unless it has several: a comment in code would swallow what follows it."""
    title, advice, context = lesson.text
    if len(advice) > _LONGEST_LESSON:
        advice = f"Too long to quote: see {lesson.path}"
    heading, _, rest = title.partition(": ")  # an import puts one before a short title
    is_said = _opens_with(advice, title) or (
        heading in context and rest and _opens_with(advice, rest)
    )
    parts = ["" if is_said else title, advice]
    for label, said in shown_context(lesson.pattern_id, lesson.text):
        parts.append(f"{label}: {_cut(said, _LONGEST_CONTEXT)}")
    if lesson.caveats:
        caveats = _cut(lesson.caveats, _LONGEST_CAVEATS)
        gap = "\n" if "\n" in caveats else " "
        parts.append(f"Take care:{gap}{caveats if gap != ' ' else caveats.removeprefix('- ')}")
    if any("\n" in part for part in parts):
        return _listed(f"{_heading(lesson)} " + "\n".join([parts[0], *filter(None, parts[1:])]))
    return _listed(f"{_heading(lesson)} {' — '.join(filter(None, parts))}")


def _short(lesson: Recalled) -> str:
    """One line, which says that there is more."""
    title, advice, _ = lesson.text
    found = re.match(
        r"(?![`~]{3}).*?(?:[.!?](?= [^a-z]|\n|$)|。)", advice[:_SENTENCE_CHARACTERS] + "…"
    )
    sentence = advice if "\n" not in advice and len(advice) <= _SENTENCE_CHARACTERS else ""
    sentence = sentence or (found[0] if found else "")
    title = "" if _opens_with(sentence, title) else _cut(lesson.title, _TITLE_CHARACTERS)
    said = " — ".join(filter(None, (title, sentence, _FOR_THE_REST)))
    return _listed(" ".join(f"{_heading(lesson)} {said}".split()))


def _heading(lesson: Recalled) -> str:
    warning = "WARNING, do not rely on " if lesson.failing else ""
    evidence = lesson.evidence.replace("unproven here: not tried", "untried")  # of a whole import
    return f"{warning}`{lesson.pattern_id}` ({evidence})"


def _opens_with(advice: str, title: str) -> bool:
    """An imported lesson's title is its own first sentence."""
    opening = " ".join(advice[: 2 * len(title)].replace("**", "").split())
    return bool(advice) and opening.startswith(title.rstrip("….`"))


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length].rstrip() + "…"


def _listed(text: str) -> str:
    """No text can close the frame, or pass for anything but its own item: its lines are indented,
    and if it imitates a briefing they become one."""
    text = visible(text).strip()
    if re.search(_IMITATION, text):
        text = re.sub(r"(?i)<(?=[ /]*acquis)", "&lt;", " ".join(text.split()))
    lines = (line.rstrip() for line in text.split("\n"))
    return "- " + "\n".join(line and f"  {line}" for line in lines)[2:] + "\n"
