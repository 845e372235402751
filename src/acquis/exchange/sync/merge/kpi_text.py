"""How a merged `kpi.yml` is written, so that both sides' comments, keys and layout survive.

Each side first gets the merged values. What then still differs is what people typed around them,
and that is merged as text, one pattern at a time.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from yaml import Node, SequenceNode

from acquis.errors import BrokenFile
from acquis.exchange.sync.merge.comments import merge_yaml
from acquis.exchange.sync.merge.sides import Referee, Sides, encoded, merge_keyed
from acquis.formats.kpi import KpiFile
from acquis.formats.saved import decode
from acquis.formats.yamldoc import YamlDocument
from acquis.model import Kpi, Pattern
from acquis.names import canonical
from acquis.settings import Settings

_KNOWN_KEYS = {*Pattern._fields, *Kpi._fields, "projet", "seuil_graduation"}


class _Parts(NamedTuple):
    head: str
    items: Mapping[str, str]
    tail: str
    indent: str  # of the items' dashes


def write_kpi(files: Sides[KpiFile], kpi: Kpi, settings: Settings, referee: Referee) -> bytes:
    path, wanted = referee.path, {pattern.key: pattern for pattern in kpi.patterns}

    def aligned(file: KpiFile) -> str:
        # The base gets new patterns too, as the common ground of two sides that both added one.
        held = wanted if file is files.base else {pattern.key for pattern in file.kpi.patterns}
        patterns = tuple(pattern for key, pattern in wanted.items() if key in held)
        return decode(file.updated(kpi._replace(patterns=patterns)), path).text

    sides = files.each(aligned)
    base, mine, theirs = sides.each(lambda text: _cut(text, path))
    if base and mine and theirs:
        known = {pattern.key for file in files for pattern in file.kpi.patterns}
        text = _merge_parts(Sides(base, mine, theirs), known - {*wanted}, {*wanted}, referee)
    else:  # a list between brackets, or an empty one
        whole = files.each(lambda file: decode(file.updated(kpi), path).text)
        text = merge_yaml(whole, _KNOWN_KEYS, referee)
    data = encoded(text, files.each(lambda file: file.data), path)
    try:
        return KpiFile(data, path, settings).updated(kpi)
    except BrokenFile:  # such as one new key, given two values
        return referee.settle(files, "text", lambda file: _only_in(file, files)).updated(kpi)


def _merge_parts(parts: Sides[_Parts], gone: set[str], wanted: set[str], referee: Referee) -> str:
    indent = parts.each(lambda it: it.indent).changed

    def items(side: _Parts) -> Mapping[str, str]:
        shift = re.compile(rf"(?m)^{side.indent}(?=.)")
        return {key: shift.sub(indent, text) for key, text in side.items.items() if key not in gone}

    def combine(key: str, _: str | None, mine: str, theirs: str) -> str:
        sides = Sides(common.get(key, ""), mine, theirs)
        return merge_yaml(sides, _KNOWN_KEYS, referee._replace(pattern_id=key))

    common, mine, theirs = parts.each(items)
    # A pattern that only one side has is kept by now, whether it is new or the other removed it.
    base = {k: text for k, text in common.items() if k not in wanted or (k in mine and k in theirs)}
    body = merge_keyed(Sides(base, mine, theirs), combine)
    head = merge_yaml(parts.each(lambda it: it.head), _KNOWN_KEYS, referee)
    tail = merge_yaml(parts.each(lambda it: it.tail), _KNOWN_KEYS, referee)
    return head + "".join(body.values()) + tail


def _cut(text: str, path: str) -> _Parts | None:
    """A file cut around its patterns, each with the comments above it."""
    document = YamlDocument(text, path)
    listed = document.fields(document.root).get("patterns")
    if not listed or not isinstance(node := listed[1], SequenceNode) or node.flow_style:
        return None
    lines = [f"{line}\n" for line in text.removesuffix("\n").split("\n")]
    indent = re.split(r"[^ \t]", lines[node.start_mark.line])[0]

    def above(number: int) -> int:
        """Where the blank lines and comments that lead to this line start."""
        while re.match(rf"\s*$|[ \t]{{0,{len(indent)}}}#", lines[number - 1]):
            number -= 1
        return number

    def dash(item: Node) -> int:
        return max(n for n in range(item.start_mark.line + 1) if lines[n].lstrip().startswith("-"))

    end = node.end_mark.line + (node.end_mark.index >= len(text) and not text.endswith("\n"))
    starts = [above(number) for number in (*map(dash, node.value), min(end, len(lines)))]
    items: dict[str, str] = {}
    for item, start, stop in zip(node.value, starts, starts[1:], strict=False):
        fields = document.fields(item) if item.id == "mapping" else {}
        name = canonical(document.get(fields, "pattern_id"))
        items[name if name and name not in items else f"{name}/{len(items)}"] = "".join(
            lines[start:stop]
        )
    return _Parts("".join(lines[: starts[0]]), items, "".join(lines[starts[-1] :]), indent)


def _only_in(file: KpiFile, files: Sides[KpiFile]) -> str:
    """The lines that no other version has."""
    lines = [decode(it.data, it.path).text.split("\n") for it in files if it is not file]
    own = decode(file.data, file.path).text.split("\n")
    return "\n".join(line for line in own if not any(line in other for other in lines))
