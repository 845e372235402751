"""YAML read as nodes, never as Python values.

Nodes keep `no` and `1.10` as text, and know where they stand in the file, which gives errors their
line and lets `yamledit` change one value and nothing else.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from acquis.errors import BrokenFile
from acquis.formats.saved import OverLimit, line_at
from acquis.formats.values import field_name

MAX_DEPTH = 200
MAX_VALUES = 300_000  # with aliases expanded

Fields = dict[str, tuple[Node, Node]]
"""A mapping's key and value nodes, by normalised key."""

_TOO_DEEP = f"over the limit of {MAX_DEPTH} levels of nesting. Flatten it."
_TOO_WIDE = f"over the limit of {MAX_VALUES:,} values, aliases expanded. Split it."
_CLOSED_BRACKETS = re.compile(r"""[\[{][^\[\]{}"'#!]*+[\]}]""")
_TEMPLATE_SLOT = re.compile(r"\{\{?[\w .-]+\}\}?")  # to YAML, `{{agent}}` is a mapping
_NOT_A_COMMENT = re.compile(r"[ \t]*(#[^\s#].{0,30})")
_NULLS = frozenset(("", "~", "null", "Null", "NULL"))


class _Loader(getattr(yaml, "CBaseLoader", yaml.BaseLoader)):  # type: ignore[misc]
    """Tags are never read, so the three hooks that each node calls are built-ins that do nothing."""

    resolve = descend_resolver = staticmethod(slice)
    ascend_resolver = staticmethod(tuple)


def is_null(node: Node) -> bool:
    return isinstance(node, ScalarNode) and not node.style and node.value in _NULLS


def rewritten_values(text: str) -> Iterator[tuple[int, str]]:
    """The values that a text does not spell as they read, with the line where each starts."""
    with suppress(yaml.YAMLError, ValueError):  # whoever parses the file says what is wrong
        for token in yaml.scan(text, _Loader):
            if isinstance(token, yaml.ScalarToken):
                start, end = token.start_mark, token.end_mark
                if token.value not in text[start.index : end.index]:
                    yield start.line + 1, token.value


class YamlDocument:
    """The documents of a YAML text. `first_line` is where that text starts in its file."""

    def __init__(self, text: str, path: str, first_line: int = 1) -> None:
        self.text, self.path, self._first_line = text, path, first_line
        self._widened: list[int] = []  # where spaces were added to make up for tabs
        self.roots = [root for root in self._compose_as_typed() if not is_null(root)]

    @cached_property
    def root(self) -> MappingNode | None:
        """The one mapping that the text holds; None if it is empty."""
        if len(self.roots) > 1:
            raise self.error(self.roots[1], "a second YAML document. Keep one.")
        return self.mapping(self.roots[0], "the file") if self.roots else None

    def error(self, node: Node, cause: str) -> BrokenFile:
        return BrokenFile(self.path, self.line(node), cause)

    def line(self, node: Node) -> int:
        return int(node.start_mark.line) + self._first_line

    def span(self, node: Node) -> tuple[int, int]:
        start, end = node.start_mark.index, node.end_mark.index
        return start - bisect_right(self._widened, start), end - bisect_right(self._widened, end)

    def mapping(self, node: Node, what: str) -> MappingNode:
        if not isinstance(node, MappingNode):
            raise self.error(node, f"{what} must be made of 'key: value' lines.")
        return node

    def fields(self, mapping: MappingNode | None) -> Fields:
        """A mapping's fields, with those that `<<` brings in."""
        fields: Fields = {}
        for key, value in mapping.value if mapping else ():
            if isinstance(key, ScalarNode):
                if (name := field_name(key.value)) in fields:
                    first = self.line(fields[name][0])
                    raise self.error(key, f"{key.value!r} is also on line {first}. Keep one.")
                fields[name] = key, value
        if "<<" in fields:
            for base in reversed(self.items(fields.pop("<<")[1])):
                fields = self.fields(self.mapping(base, "what '<<' names")) | fields
        return fields

    def string(self, node: Node, what: str) -> str:
        """A scalar's text without the space around it; empty for null."""
        if not isinstance(node, ScalarNode):
            if slot := _TEMPLATE_SLOT.fullmatch(self.text, *self.span(node)):
                return slot[0]
            raise self.error(node, f"{what} must be one value. Put it in quotes if it is text.")
        return "" if not node.style and node.value in _NULLS else str(node.value).strip()

    def get(self, fields: Fields, name: str) -> str:
        return self.string(fields[name][1], name) if name in fields else ""

    def get_all(self, fields: Fields, name: str) -> tuple[str, ...]:
        nodes = self.items(fields[name][1]) if name in fields else []
        return tuple(self.string(node, f"each item of {name}") for node in nodes)

    def cut_short(self, fields: Fields, names: Iterable[str]) -> Iterator[BrokenFile]:
        """Those of these texts that run into a ` #42`. A comment that is meant has `# `."""
        for name in sorted(fields.keys() & names):
            node = fields[name][1]
            is_plain = isinstance(node, ScalarNode) and not node.style
            if is_plain and (rest := _NOT_A_COMMENT.match(self.text, self.span(node)[1])):
                cause = f"{name} ends before {rest[1]!r}, which YAML takes for a comment."
                yield self.error(node, f"{cause} Put the whole text in quotes.")

    @staticmethod
    def items(node: Node) -> list[Node]:
        """A list's items. A lone value is a list of one, and null a list of none."""
        return node.value if isinstance(node, SequenceNode) else [] if is_null(node) else [node]

    def plain(self, node: Node) -> Any:
        """A node as dicts, lists, text and None."""
        if isinstance(node, MappingNode):
            return {name: self.plain(value) for name, (_, value) in self.fields(node).items()}
        if isinstance(node, SequenceNode):
            return [self.plain(item) for item in node.value]
        return None if is_null(node) else node.value

    def _compose_as_typed(self) -> list[Node]:
        """Compose; YAML forbids the tabs that people indent with, so those are tried as spaces."""
        text = self.text
        if "\xa0" in text:  # what French keyboards type around a colon, and web pages indent with
            spacing = r"(?m)^[ \xa0-]*(?:[\w ]{1,40}\xa0?:[ \xa0]*)?"
            text = re.sub(spacing, lambda found: found[0].replace("\xa0", " "), text)
        try:
            return self._compose(text)
        except BrokenFile:
            tabbed = text.count("\t") < MAX_VALUES and re.search(r"(?m)^[ -]*\t", text)
            for width in (2, 4, 8) if tabbed else ():
                try:
                    return self._compose(self._without_tabs(text, width))
                except BrokenFile:
                    continue
            raise

    def _without_tabs(self, text: str, width: int) -> str:
        self._widened = []

        def widen(indent: re.Match[str]) -> str:
            spaces = indent[0].expandtabs(width)
            start = indent.start() + len(self._widened) + 1
            self._widened += range(start, start + len(spaces) - len(indent[0]))
            return spaces

        return re.sub(r"(?m)^[ \t]*-?[ \t]*", widen, text)

    def _compose(self, text: str) -> list[Node]:
        try:
            if _might_exceed_limits(text):
                self._check_limits(text)
            return list(yaml.compose_all(text, _Loader))
        except yaml.MarkedYAMLError as error:
            if "nesting depth" in (
                error.problem or ""
            ):  # recent parsers look ahead, and see it first
                raise OverLimit(self.path, self._first_line, _TOO_DEEP) from None
            # An unclosed quote or bracket is noticed far below the line that needs mending.
            if (opening := _open_quote(text, error)) is not None:
                cause = "not valid YAML: a quote opens on this line and is not closed. Close it."
                raise BrokenFile(self.path, opening + self._first_line, cause) from None
            unclosed = re.search("quoted|flow|simple key", error.context or "")
            mark = error.context_mark if unclosed else error.problem_mark
            line = mark.line + self._first_line if mark else None
            cause = " ".join(filter(None, (error.problem, error.context)))
            advice = "Check the indentation, and put text that holds ': ' in quotes."
            raise BrokenFile(self.path, line, f"not valid YAML: {cause}. {advice}") from None
        except (yaml.YAMLError, ValueError):
            found = re.search("[\0-\b\v-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]", text)
            line = line_at(text, found.start()) + self._first_line - 1 if found else None
            raise BrokenFile(self.path, line, "a control character. Remove it.") from None

    def _check_limits(self, text: str) -> None:
        """Measure the document without building it, as building a deep one overflows the stack."""
        total = 0
        sizes: dict[str | None, tuple[int, int]] = {}  # by anchor: values and depth
        opened: list[tuple[str | None, int]] = []
        deepest = [0]
        for event in yaml.parse(text, _Loader):
            depth = 0
            if isinstance(event, yaml.CollectionStartEvent):
                sizes[event.anchor] = MAX_VALUES + 1, 0  # what an alias inside itself would weigh
                opened.append((event.anchor, total))
                deepest.append(0)
                total += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                anchor, before = opened.pop()
                depth = deepest.pop() + 1
                sizes[anchor] = total - before, depth
            elif isinstance(event, yaml.AliasEvent):
                size, depth = sizes.get(event.anchor, (1, 0))
                total += size
            elif isinstance(event, yaml.ScalarEvent):
                size = 1 + len(event.value) // 100
                sizes[event.anchor] = size, 0
                total += size
            deepest[-1] = max(deepest[-1], depth)
            if total > MAX_VALUES or len(opened) + depth > MAX_DEPTH:
                cause = _TOO_WIDE if total > MAX_VALUES else _TOO_DEEP
                line = event.start_mark.line if event.start_mark else 0
                raise OverLimit(self.path, line + self._first_line, cause)


def _open_quote(text: str, error: yaml.MarkedYAMLError) -> int | None:
    """The line, from 0, of a quote that ran on to the end, or to a quote among the next keys."""
    last_line = error.problem_mark.line if error.problem_mark else 0
    column = 0  # of the latest key
    with suppress(yaml.YAMLError):
        for token in yaml.scan(text, _Loader):
            start, end = token.start_mark, token.end_mark
            if start.line > last_line:
                break
            if isinstance(token, yaml.KeyToken):
                column = start.column
            elif isinstance(token, yaml.ScalarToken) and token.style in ("'", '"'):
                next_key = rf"\n[ -]{{0,{column}}}\w+ ?:"
                if re.search(next_key, text[start.index : end.index]):
                    return int(start.line)
    if "quoted" in (error.context or "") and "end of stream" in (error.problem or ""):
        return error.context_mark.line if error.context_mark else None
    return None


def _might_exceed_limits(text: str) -> bool:
    """A cheap test that clears ordinary files, which are then parsed only once."""
    if len(text) > MAX_VALUES:
        return True
    if not set(re.findall(r"&([\w-]+)", text)).isdisjoint(re.findall(r"\*([\w-]+)", text)):
        return True  # an anchor and its alias
    # Nesting takes a wide margin, or many brackets that are not seen to close.
    margins = text.replace("-", " ").replace("?", " ").replace(":", " ")
    unclosed = _CLOSED_BRACKETS.sub("", text)
    return " " * 40 in margins or unclosed.count("[") + unclosed.count("{") > MAX_DEPTH // 2
