"""Surgical changes to YAML: new values are spliced in, and every other character stays."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from acquis.formats.values import field_name
from acquis.formats.yamldoc import YamlDocument, is_null


class Bare(str):
    """A number, a flag or a date, written without quotes."""


Value = str | Sequence[str]

_PLAIN = re.compile(r"[^\W\d_][^:#,\[\]{}?]*(?<! )")
_PLAIN_IN_BLOCK = re.compile(r"[^\W\d_](?:[^:#]|:(?=\S)|(?<! )#)*(?<! )")
_SPECIAL = frozenset(("y", "n", "yes", "no", "on", "off", "true", "false", "null"))


def scalar(
    text: str,
    *,
    flow: bool = False,
    style: str | None = None,
    can_hold: Callable[[str], bool] = lambda _: True,
) -> str:
    """Text as a one-line scalar that every YAML reader takes as that text."""
    if (fits := can_hold(text)) and text.isprintable():
        if style == "'":
            return "'" + text.replace("'", "''") + "'"
        plain = (_PLAIN if flow else _PLAIN_IN_BLOCK).fullmatch(text)
        if style != '"' and (isinstance(text, Bare) or (plain and text.lower() not in _SPECIAL)):
            return text
        return json.dumps(text, ensure_ascii=False)
    return "".join(
        character
        if character.isprintable() and (character.isascii() or fits)
        else _escape(character)
        for character in json.dumps(text, ensure_ascii=False)
    )


def new_document(values: Mapping[str, Value]) -> str:
    editor = YamlEditor(YamlDocument("", ""))
    return "".join(f"{key}: {editor.render(value)}\n" for key, value in values.items())


class YamlEditor:
    """Collects changes to a document; `text()` gives the result."""

    def __init__(
        self, document: YamlDocument, can_hold: Callable[[str], bool] = lambda _: True
    ) -> None:
        self._document, self._text, self._can_hold = document, document.text, can_hold
        self._splices: list[tuple[int, int, str]] = []

    def text(self) -> str:
        parts, position = [], 0
        for start, end, new in sorted(self._splices, key=lambda splice: splice[:2]):
            parts += [self._text[position:start], new]
            position = end
        return "".join([*parts, self._text[position:]])

    def render(self, value: Value, *, flow: bool = False, style: str | None = None) -> str:
        if isinstance(value, str):
            return scalar(value, flow=flow, style=style, can_hold=self._can_hold)
        return "[" + ", ".join(self.render(item, flow=True) for item in value) + "]"

    def set(self, mapping: MappingNode, key: str, value: Value, after: Iterable[str] = ()) -> None:
        """Give a key its value. A new key follows the first of `after` that exists, or ends it."""
        flow = bool(mapping.flow_style)
        if pair := self._pair(mapping, [key]):
            self._replace(*pair, value, flow)
        else:
            self._insert(mapping, key, " " + self.render(value, flow=flow), after)

    def append(
        self,
        mapping: MappingNode,
        key: str,
        items: Sequence[Mapping[str, Value]],
        after: Iterable[str] = (),
    ) -> None:
        """Add mappings to the list under a key, in the style of those that it has."""
        pair = self._pair(mapping, [key])
        if pair and isinstance(pair[1], SequenceNode) and pair[1].value:
            self._extend(*pair, items)
        elif mapping.flow_style:
            inline = Bare("[" + ", ".join(map(self._flow_item, items)) + "]")
            self.set(mapping, key, inline, after)
        else:
            dash = self._indent(mapping.value[0][0]) + "  - "
            block = "".join("\n" + self._block_item(item, dash) for item in items)
            if pair:
                self._clear(*pair, block)
            else:
                self._insert(mapping, key, block, after)

    def remove(self, sequence: Node, item: Node) -> None:
        """Take an item out of a list. A comment on a line of its own stays."""
        self._refuse_alias(item, item)
        start, end = self._start(item), self._end(item)
        if getattr(sequence, "flow_style", False):
            before = self._text[:start].rstrip()
            self._splices.append((len(before) - 1 if before.endswith(",") else start, end, ""))
        else:
            dash = self._text.rindex("-", 0, start)
            self._splices.append((max(0, self._text.rfind("\n", 0, dash)), self._line_end(end), ""))

    def _replace(self, key: Node, old: Node, value: Value, flow: bool) -> None:
        self._refuse_alias(key, old)
        start, end = self._start(old), self._end(old)
        if isinstance(old, SequenceNode) and not old.flow_style:
            if isinstance(value, str) or not value:
                self._clear(key, old, "", " " + self.render(value))
                return
            dash = "\n" + self._prefix(start) + "- "
            new = "- " + dash.join(self.render(item) for item in value)
        else:
            new = self.render(value, flow=flow, style=getattr(old, "style", None))
        if start == end:  # `key:` with nothing after it, or only a tag or an anchor
            start = self._text.index(":", self._end(key)) + 1
            end = max(start, end)
            new = " " + new
        self._splices.append((start, end, new))

    def _clear(self, key: Node, old: Node, below: str, beside: str = "") -> None:
        """Replace a value by text beside its key and lines below it. A comment stays."""
        self._refuse_alias(key, old)
        colon = self._text.index(":", self._end(key)) + 1
        start, end = self._start(old), self._end(old)
        if start < end:
            start = len(self._text[:start].rstrip(" \t\n"))
            self._splices.append((start, end, ""))
        line_end = self._line_end(max(colon, end))
        self._splices += [(colon, colon, beside), (line_end, line_end, below)]

    def _insert(self, mapping: MappingNode, key: str, rest: str, after: Iterable[str]) -> None:
        self._refuse_alias(mapping, mapping)
        if not mapping.value:
            inside = self._end(mapping) - 1
            self._splices.append((inside, inside, f"{key}:{rest}, "))
            return
        sibling = self._pair(mapping, after) or mapping.value[-1]
        end = self._value_end(*sibling)
        key = scalar(key, flow=True, style=getattr(sibling[0], "style", None))
        if mapping.flow_style:
            self._splices.append((end, end, f", {key}:{rest}"))
        else:
            end = self._line_end(end)
            self._splices.append((end, end, f"\n{self._indent(sibling[0])}{key}:{rest}"))

    def _extend(self, key: Node, node: Node, items: Sequence[Mapping[str, Value]]) -> None:
        self._refuse_alias(key, node)
        last = node.value[-1]
        self._refuse_alias(last, last)
        end = self._end(last)
        if getattr(node, "flow_style", False):
            self._splices.append((end, end, "".join(", " + self._flow_item(i) for i in items)))
            return
        dash = self._prefix(self._start(last))
        if not re.fullmatch(r"[ \t]*-[ \t]+", dash):
            dash = self._prefix(self._start(node)) + "- "
        between = self._text[self._end(node.value[-2]) : end] if len(node.value) > 1 else ""
        gap = "\n\n" if re.search(r"\n[ \t]*\n", between) else "\n"
        end = self._line_end(end)
        # Comments indented under the last item are its own.
        comments = re.compile(rf"(?:\n+[ \t]{{{dash.index('-') + 1},}}#.*)*").match(self._text, end)
        end = comments.end() if comments else end
        for item in items:
            inline = getattr(last, "flow_style", False)
            new = dash + self._flow_item(item) if inline else self._block_item(item, dash)
            self._splices.append((end, end, gap + new))

    def _flow_item(self, item: Mapping[str, Value]) -> str:
        pairs = (f"{key}: {self.render(value, flow=True)}" for key, value in item.items())
        return "{" + ", ".join(pairs) + "}"

    def _block_item(self, item: Mapping[str, Value], dash: str) -> str:
        indent = "\n" + dash.replace("-", " ")
        pairs = (f"{key}: {self._block_value(value, indent + '  ')}" for key, value in item.items())
        return dash + indent.join(pairs)

    def _block_value(self, value: Value, indent: str) -> str:
        """Text of several lines is written as several lines, when YAML can hold it that way."""
        if isinstance(value, str) and "\n" in value and value == value.strip():
            lines = value.split("\n")
            if (
                "\t" not in self._text
                and all(map(str.isprintable, lines))
                and self._can_hold(value)
            ):
                return "|-" + "".join(indent + line if line else "\n" for line in lines)
        return self.render(value)

    @staticmethod
    def _pair(mapping: MappingNode, names: Iterable[str]) -> tuple[Node, Node] | None:
        own = {field_name(k.value): (k, v) for k, v in mapping.value if isinstance(k, ScalarNode)}
        return next((own[name] for name in map(field_name, names) if name in own), None)

    def _refuse_alias(self, where: Node, node: Node) -> None:
        if id(node) in self._shared:
            cause = "this value must change, but a YAML alias shares it. Write it out in full."
            raise self._document.error(where, cause)

    @cached_property
    def _shared(self) -> frozenset[int]:
        """The nodes that aliases make reachable by more than one path."""
        seen: list[int] = []
        pending = list(self._document.roots) if "&" in self._text else []
        while pending:
            node = pending.pop()
            seen.append(id(node))
            if isinstance(node, MappingNode):
                pending += [value for _, value in node.value]
            elif isinstance(node, SequenceNode):
                pending += node.value
        seen.sort()
        return frozenset(one for one, other in pairwise(seen) if one == other)

    def _start(self, node: Node) -> int:
        """Where a value starts, after its anchor and tag."""
        start, end = self._document.span(node)
        if isinstance(node, MappingNode) and not node.flow_style:
            return start
        properties = re.compile(r"(?:[&!]\S*\s*)*").match(self._text, start, end)
        return properties.end() if properties else start

    def _end(self, node: Node) -> int:
        """Where a value's last character is. The parser's marks run on to the next value."""
        if isinstance(node, MappingNode) and not node.flow_style:
            return self._value_end(*node.value[-1])
        if isinstance(node, SequenceNode) and not node.flow_style:
            return self._end(node.value[-1])
        start, end = self._document.span(node)
        return start + len(self._text[start:end].rstrip(" \t\n"))

    def _value_end(self, key: Node, value: Node) -> int:
        key_end = self._end(key)
        if self._start(value) < key_end or (is_null(value) and not value.value):
            rest = re.compile(r"\s*:(?:\s*\*[\w-]+)?").match(self._text, key_end)  # alias, or empty
            return rest.end() if rest else key_end
        return self._end(value)

    def _line_end(self, position: int) -> int:
        end = self._text.find("\n", position)
        return len(self._text) if end < 0 else end

    def _prefix(self, position: int) -> str:
        return self._text[self._text.rfind("\n", 0, position) + 1 : position]

    def _indent(self, key: Node) -> str:
        return re.sub(r"[^\t]", " ", self._prefix(self._document.span(key)[0]))


def _escape(character: str) -> str:
    code = ord(character)
    return f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"
