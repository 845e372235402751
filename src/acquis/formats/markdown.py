"""The little that Acquis needs of Markdown: structure going in, and inert text coming out."""

import re
from typing import NamedTuple

_HEADING = re.compile(r" {0,3}(#{1,6})[ \t\xa0]+(.*)")
_FENCE = re.compile(r"(?m)^[ \t]*(?:```|~~~)")


class Heading(NamedTuple):
    line: int  # from 0
    level: int
    text: str


def code_lines(text: str) -> set[int]:
    """The lines, from 0, of fenced code. A fence that is never closed hides nothing."""
    if not _FENCE.search(text):
        return set()  # and most files never pay for loading the parser

    from markdown_it import MarkdownIt

    lines = text.split("\n")
    code: set[int] = set()
    for token in MarkdownIt().disable("inline").parse(text):
        if token.type == "fence" and token.map:
            first, end = token.map
            if end - first > 1 and _FENCE.match(lines[end - 1]):
                code.update(range(first, end))
    return code


def headings(text: str) -> list[Heading]:
    code, lines = code_lines(text), text.split("\n")
    return [
        Heading(number, len(found[1]), found[2].strip())
        for number, line in enumerate(lines)
        if (found := _HEADING.match(line)) and number not in code
    ]


def split_frontmatter(text: str) -> tuple[str, str, str]:
    """The opening `---` line, the YAML after it, and the rest from the closing `---` on."""
    found = re.match(r"(\s*---[ \t]*\n)((?:.*\n)*?)(?=---[ \t]*(?:\n|\Z))", text)
    if not found or not re.search(r"(?m)^[ \t{\"]*[\w -]+\"?\s?:", found[2]):
        return "", "", text  # no frontmatter, or just a horizontal rule
    return found[1], found[2], text[found.end() :]


def inline(text: str, limit: int | None = None) -> str:
    """Text for the middle of a line, where it can neither start a block nor open a comment."""
    text = " ".join(text.split())
    if limit and len(text) > limit:
        text = text[: limit - 1].rstrip() + "…"
    return _without_comments(text)


def continued(text: str) -> str:
    """Text that follows a label. Its further lines are quoted, so none can pass for structure."""
    first, *rest = _without_comments(text).split("\n")
    escaped = (re.sub(r"^(\s*)(?=[#`~=<>]|--|\*\*)", r"\1\\", line) for line in rest)
    return "\n".join([first, *(f"> {line}".rstrip() for line in escaped)])


def _without_comments(text: str) -> str:
    return text.replace("<!--", "&lt;!--").replace("-->", "--&gt;")
