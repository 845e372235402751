"""Markdown as a tree of sections and blocks, each block with its own source text."""

import re
from dataclasses import dataclass, field
from functools import cache
from textwrap import dedent
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.tree import SyntaxTreeNode

from acquis.exchange.readers.advice import unmarked
from acquis.exchange.readers.leads import introduces, is_bare_order

Kind = Literal["paragraph", "code", "bullets", "steps", "item", "table", "rule"]

_KINDS: dict[str, Kind] = {
    "fence": "code",
    "code_block": "code",
    "bullet_list": "bullets",
    "ordered_list": "steps",
    "list_item": "item",
    "table": "table",
    "hr": "rule",
}
_MARKER = re.compile(r"\s*(?:[-*+]|\d{1,9}[.)])[ \t]*")


class Block(NamedTuple):
    kind: Kind
    line: int
    text: str
    children: tuple["Block", ...] = ()  # a list's items, or an item's blocks
    rows: tuple[tuple[str, ...], ...] = ()


@dataclass
class Section:
    heading: str
    level: int
    line: int
    blocks: list[Block] = field(default_factory=list)
    sections: list["Section"] = field(default_factory=list)

    @property
    def text(self) -> str:
        """All that is under the heading."""
        own = [block.text for block in self.blocks if block.kind != "rule"]
        below = [f"{section.heading}:\n{section.text}" for section in self.sections]
        return "\n\n".join(own + below)


def outline(text: str, first_line: int = 1) -> Section:
    lines = text.split("\n")
    trail = [Section("", 0, first_line)]
    for node in SyntaxTreeNode(_parser().parse(text)).children:
        block = _block(node, lines, first_line)
        if node.type == "heading":
            section = Section(unmarked(node.children[0].content), int(node.tag[1]), block.line)
            while trail[-1].level >= section.level:
                trail.pop()
            trail[-1].sections.append(section)
            trail.append(section)
        elif node.type == "code_block" and _is_indented_list(block.text):
            flat = "\n".join(line.strip() for line in block.text.split("\n")[1:-1])
            nodes = SyntaxTreeNode(_parser().parse(flat)).children
            trail[-1].blocks += [_block(each, flat.split("\n"), block.line) for each in nodes]
        else:
            trail[-1].blocks.append(block)
    return trail[0]


@cache
def _parser() -> MarkdownIt:
    # Blocks only. `<rules>` and the like wrap ordinary Markdown, so HTML is read as text.
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("inline")
    parser.block.ruler.before("paragraph", "label", _opens_the_next_list, {"alt": ["paragraph"]})
    return parser


def _opens_the_next_list(state: StateBlock, line: int, _end: int, is_asking: bool) -> bool:
    """Markdown takes a label right under a list for more of its last item. Its writer does not."""
    if not is_asking or state.sCount[line] >= state.blkIndent:
        return False
    below = state.skipEmptyLines(line + 1)
    if below >= state.lineMax or state.sCount[below] >= state.blkIndent:
        return False
    label, after = (state.src[state.bMarks[it] : state.eMarks[it]].strip() for it in (line, below))
    return introduces(label) or (is_bare_order(label) and bool(_MARKER.match(after)))


def _block(node: SyntaxTreeNode, lines: list[str], first_line: int) -> Block:
    start, end = node.map or (0, 0)
    kind, own = _KINDS.get(node.type, "paragraph"), lines[start:end]
    text = dedent("\n".join(own))
    if node.type == "paragraph":
        text = node.children[0].content
    elif node.type == "blockquote":
        text = re.sub(r"(?m)^ *> ?(?:\[!\w+\])?", "", text)
    elif node.type == "code_block":
        text = f"```\n{text.rstrip()}\n```"
    elif kind == "item" and (marker := _MARKER.match(own[0])):
        indent = re.compile(f"^[ \t]{{0,{marker.end()}}}")
        text = "\n".join([own[0][marker.end() :], *(indent.sub("", line) for line in own[1:])])
        text = re.sub(r"^\[ \] ", "", text)
    nested = node.children if kind in ("bullets", "steps", "item") else []
    parts = node.children if kind == "table" else []
    return Block(
        kind,
        first_line + start,
        text.strip(),
        tuple(_block(child, lines, first_line) for child in nested),
        tuple(
            tuple(cell.children[0].content for cell in row.children)
            for part in parts
            for row in part.children
        ),
    )


def _is_indented_list(code: str) -> bool:
    """Rules files are often indented for looks, which Markdown takes for code."""
    lines = [line for line in code.split("\n")[1:-1] if line.strip()]
    return 2 * sum(bool(re.match(r"\s*[-*] [A-Z*`]", line)) for line in lines) >= len(lines)
