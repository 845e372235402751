"""Whether the items of a list are so many pieces of advice, or the parts of one."""

import re
from collections.abc import Sequence
from statistics import median
from typing import Literal

from acquis.exchange.readers import cues, headings
from acquis.exchange.readers.labels import split_label
from acquis.exchange.readers.leads import FRAGMENT_WORDS, LABEL_WORDS, is_label
from acquis.exchange.readers.outline import Block

Kind = Literal["rules", "facts", ""]
Boxes = Literal["tasks", "checks", ""]

FEW_ITEMS = 4  # so few may all serve the sentence above them
WHOLE_CHARACTERS = 1500  # a piece that is longer takes in nothing more
_STEP_WORDS = 30
_DEFINITION = re.compile(r"[^\n:]{1,40}(?::\**| [-—–]) ")


def kind_of(items: Sequence[str]) -> Kind:
    """What the items mostly are. Orders are often missed, so a third of them is enough."""
    if 3 * sum(map(cues.orders, items)) >= len(items):
        return "rules"
    return "facts" if 2 * sum(map(cues.states, items)) >= len(items) > 1 else ""


def boxes_of(block: Block) -> Boxes:
    """What a list's boxes stand for, if it has any: things to do, or things that must be so."""
    if not (marks := re.findall(r"(?m)^(?:[-*+]|\d+[.)]) +\[([ xX])\] ", block.text)):
        return ""
    are_orders = kind_of([item.text for item in block.children]) == "rules"
    return "tasks" if are_orders or set(marks) != {" "} else "checks"


def is_group(item: Block) -> bool:
    """Whether an item only names the rules under it, and is not one lesson with its details."""
    if [child.kind for child in item.children] != ["paragraph", "bullets"]:
        return False
    name, below = item.children[0].text, [child.text for child in item.children[1].children]
    is_name = is_label(name) and (name.startswith("**") or name.istitle() or " " not in name)
    has_parts = any(split_label(text)[0] for text in (name, *below))
    return is_name and not (has_parts or cues.is_claim(name) or kind_of(below) == "facts")


def belongs_together(block: Block, lead: str, heading: str) -> bool:
    """Whether a list is one piece: the steps of a procedure, or the ends of one sentence."""
    items = [item.text for item in block.children]
    if any(split_label(item)[0] for item in items):
        return False
    words = median(map(_length, items))
    about = (lead or heading).rpartition("\n")[2][-200:]
    subject = headings.subject_of(about)
    lists_rules = subject == "rules"
    if block.kind == "steps":
        # Rules may be numbered too, and so may whole paragraphs.
        are_rules = lists_rules or not about or 2 * sum(map(cues.insists, items)) > len(items)
        is_brief = words <= _STEP_WORDS and len(block.text) <= WHOLE_CHARACTERS
        return not are_rules and (bool(lead) or is_brief)
    if len(block.text) > WHOLE_CHARACTERS or (len(items) == 1 and not lead):
        return False
    if lead and _finish(lead, items, words):
        return True
    if lead and not lists_rules and _explain(lead, items):
        return True
    is_glossary = subject not in ("rules", "commands") and all(map(_DEFINITION.match, items))
    return (is_glossary or words <= FRAGMENT_WORDS) and not any(map(cues.orders, items))


def _finish(lead: str, items: Sequence[str], words: float) -> bool:
    """Whether items are the ends of the sentence that leads to them."""
    are_unfinished = all(item[:1].islower() or item[:1] in "\"'" for item in items)
    if are_unfinished and not items[-1].endswith("."):
        return True
    return not is_label(lead) and words < LABEL_WORDS


def _explain(lead: str, items: Sequence[str]) -> bool:
    """Whether items are the details of what leads to them, and no rules of their own."""
    are_labelled_orders = len(lead.split()) < FRAGMENT_WORDS and all(map(cues.orders, items))
    return kind_of(items) == "facts" or (len(items) <= FEW_ITEMS and not are_labelled_orders)


def _length(item: str) -> float:
    """In words. Scripts without spaces are counted by their characters."""
    return len(item.split()) + len(re.findall("[\u3000-\u9fff]", item)) / 2
