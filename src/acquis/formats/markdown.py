"""The little that Acquis needs of Markdown: structure going in, and inert text coming out."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t\xa0]|$)(.*)")
_FENCE = re.compile(r"[ \t]*+((?:[-*+]|\d{1,9}[.)])[ \t]++)?(`{3,}+(?!.*`)|~{3,}+)(.*)")
# What would open or close an HTML comment, and with it a vote line or a marker, gains a backslash.
_COMMENT_EDGE = re.compile(r"<(?=\\*+!--)|--(?=\\*+>)")
_ESCAPED_EDGE = re.compile(r"(?<=<)\\(?=\\*+!--)|(?<=--)\\(?=\\*+>)")


class Heading(NamedTuple):
    line: int  # from 0
    level: int
    text: str


def code_lines(text: str) -> set[int]:
    """The lines, from 0, of fenced code. A fence that is never closed hides nothing."""
    return {number for first, last in _fences(text) if last for number in range(first, last + 1)}


def leaves_fence_open(text: str) -> bool:
    return any(last is None for _, last in _fences(text))


def headings(text: str) -> list[Heading]:
    code, lines = code_lines(text), text.split("\n")
    return [
        Heading(number, len(found[1]), found[2].strip())
        for number, line in enumerate(lines)
        if (found := _HEADING.match(line)) and number not in code
    ]


def split_frontmatter(text: str) -> tuple[str, str, str]:
    """The opening `---` line, the YAML after it, and the rest from the closing `---` on."""
    opening = re.match(r"\s*---[ \t]*\n", text)
    closing = opening and re.compile(r"(?m)^---[ \t]*$").search(text, opening.end())
    if opening and closing:
        between = text[opening.end() : closing.start()]
        if re.search(r"(?m)^[ \t{\"']*+[\w -]++[\"']?\s?:", between):
            return opening[0], between, text[closing.start() :]
    return "", "", text  # no frontmatter, or just a horizontal rule


def inline(text: str, limit: int | None = None) -> str:
    """Text for the middle of a line, where it can neither start a block nor open a comment."""
    text = " ".join(storable(text).split())
    if limit and len(text) > limit:
        text = text[: limit - 1].rstrip() + "…"
    return _COMMENT_EDGE.sub(r"\g<0>\\", text)


def continued(text: str) -> str:
    """Text that follows a label. Its further lines are quoted, so none can pass for structure."""
    first, *rest = _COMMENT_EDGE.sub(r"\g<0>\\", storable(text)).split("\n")
    escaped = (re.sub(r"^\s*+(?=[#`~=<>\\]|--|\*\*)", r"\g<0>\\", line) for line in rest)
    return "\n".join([first, *(f"> {line}" if line else ">" for line in escaped)])


def read_continued(lines: Sequence[str]) -> str:
    """What `continued` was given. People go on with a list instead, whose bullets are dropped."""
    rest = (re.sub(r"^\s*+(?:> ?(\s*+)\\?|[-*] )", r"\1", line) for line in lines[1:])
    return _ESCAPED_EDGE.sub("", "\n".join([*lines[:1], *rest])).strip()


def blank_line_after(text: str) -> str:
    """The line ends that a text lacks for a new block to start after it."""
    return "" if not text or text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"


def storable(text: str) -> str:
    """Text without the two characters that a YAML escape can hold and a Markdown file cannot."""
    return re.sub(r"\r\n?", "\n", text.replace("\0", ""))


def _fences(text: str) -> Iterator[tuple[int, int | None]]:
    """The first and last line of each fenced block.

    A full Markdown parser would build the whole tree of a trail that has years of entries.
    """
    if "```" not in text and "~~~" not in text:
        return
    first, fence = 0, ""
    for number, line in enumerate(text.split("\n")):
        if not (found := _FENCE.match(line)):
            continue
        bullet, marks, rest = found.groups()
        if not fence:
            first, fence = number, marks
        elif marks.startswith(fence) and not bullet and not rest.strip():
            yield first, number
            fence = ""
    if fence:
        yield first, None
