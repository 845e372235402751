"""What a reader finds in a file, and how it is named."""

import re
from typing import NamedTuple

from acquis.formats.context import mark_of
from acquis.names import canonical

_TITLE_CHARACTERS = 100
_SLUG_CHARACTERS = 40


class Advice(NamedTuple):
    """One piece of advice. `note` holds what its own tool thought of it."""

    line: int
    title: str
    lesson: str
    context: str = ""
    note: str = ""
    domain: str = ""

    @property
    def mark(self) -> str:
        return mark_of(self.lesson)

    @property
    def pattern_id(self) -> str:
        """The same in every file and project, and different for advice that only starts alike."""
        slug = canonical(re.sub(r"[._#+]", " ", re.sub("['’]", "", self.title)))
        if len(slug) > _SLUG_CHARACTERS:
            slug = slug[: _SLUG_CHARACTERS + 1].rpartition("-")[0] or slug[: _SLUG_CHARACTERS // 2]
        return canonical(f"{slug[:_SLUG_CHARACTERS] or 'imported'}-{self.mark}")


class LeftOut(NamedTuple):
    """A part of a file that is not advice."""

    line: int
    reason: str
    text: str


Found = Advice | LeftOut


def unmarked(text: str) -> str:
    """Markdown on one line, without emphasis or the targets of links. Code keeps its backticks."""
    text = " ".join(text.split())
    text = re.sub(r"!?\[([^\[\]]{1,200})\]\([^()]{0,500}\)", r"\1", text)
    return re.sub(r"(`[^`]{1,300}`)|\*\*", r"\1", text).strip()


def title_of(lesson: str) -> str:
    """The first sentence, cut at a word if it is long."""
    opening = re.split(r"\n(?:\s*\n|\s*(?:[-*+]|\d+[.)]) |\s*(?:```|~~~|\|))", lesson[:1000])[0]
    # A Cursor check leads with its regular expression.
    text = re.sub(r"^pattern `.*` [–—-] ", "", unmarked(opening))
    ends = re.finditer(r"`[^`]*`|(?<!e\.g)(?<!i\.e)(?<! vs)(?<!etc)([.!?](?= [^a-z])|。)", text)
    end = next((found.start() for found in ends if found[1] and found.start() > 15), None)
    title = text[:end].rstrip(" .:")
    if len(title) <= _TITLE_CHARACTERS:
        return title
    head = title[:_TITLE_CHARACTERS].rpartition(" ")[0] or title[: _TITLE_CHARACTERS - 1]
    head = head.rstrip(" ,;:—–-(")
    ends_inside_code = head.count("`") % 2 == 1
    return f"{head}`…" if ends_inside_code else f"{head}…"


def context_of(*parts: str) -> str:
    return " > ".join(dict.fromkeys(filter(None, parts)))
