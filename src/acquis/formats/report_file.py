"""Reports as files: JSON, JSON Lines or YAML, read into plain dicts with every scalar as text."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from yaml import MappingNode, Node

from acquis.errors import BrokenFile, InvalidInput
from acquis.formats.saved import decode, line_at
from acquis.formats.yamldoc import YamlDocument

MAX_REPORT_BYTES = 10_000_000
MAX_INPUT_BYTES = 32_000_000
MAX_REPORTS = 50_000
_MAX_JSON_VALUES = 1_500_000
_TOO_BIG = "over the limit of 10 MB a report and 32 MB an input. Split it."

_TEXTS = ("title", "lesson", "context", "note", "check")
_SPACE = re.compile(r"\s*")


class Located(dict[str, Any]):
    """A report not yet validated, which knows the words that point to it in an error message."""

    def __init__(self, where: str, fields: Mapping[str, Any], notes: Sequence[str] = ()) -> None:
        super().__init__(fields)
        self.where, self.notes = where, notes


def read_reports(data: bytes, name: str) -> list[Located]:
    try:
        reports, notes = _read(data, name)
    except BrokenFile as error:
        raise InvalidInput(str(error)) from None
    help_text = "`acquis close --help` shows one."
    if not reports:
        raise InvalidInput(f"{name} holds no report. {help_text}")
    if len(reports) > MAX_REPORTS:
        raise InvalidInput(f"{name} is over the limit of {MAX_REPORTS:,} reports. Split it.")
    for line, raw in reports:
        if not isinstance(raw, dict):
            raise InvalidInput(f"{name}:{line}: a report is an object with fields. {help_text}")
    return [Located(f"{name}:{n}" if len(reports) > 1 else name, raw, notes) for n, raw in reports]


def _read(data: bytes, name: str) -> tuple[list[tuple[int, Any]], list[str]]:
    """Each report with its line, and notes on what was read otherwise than it was meant."""
    if len(data) > MAX_INPUT_BYTES:
        raise BrokenFile(name, None, _TOO_BIG)
    text = _unfenced(decode(data, name).text)
    if name.lower().endswith((".json", ".jsonl")) or re.match(r'\s*+\[?\s*+\{\s*+"', text):
        try:
            return _read_json(text, name), []
        except BrokenFile:
            if not name.lower().endswith((".yml", ".yaml")):
                raise
    if len(data) > MAX_REPORT_BYTES:
        raise BrokenFile(name, None, _TOO_BIG)
    document = YamlDocument(text, name)
    nodes = [node for root in document.roots for node in document.items(root)]
    reports = [(document.line(node), document.plain(node)) for node in nodes]
    return reports, [str(cut) for node in nodes for cut in _cut_short(document, node)]


def _cut_short(document: YamlDocument, report: Node) -> Iterator[BrokenFile]:
    listed = (
        document.fields(report).get("observations") if isinstance(report, MappingNode) else None
    )
    for item in document.items(listed[1]) if listed else ():
        if isinstance(item, MappingNode):
            yield from document.cut_short(document.fields(item), _TEXTS)


def _unfenced(text: str) -> str:
    """A model often sends its report as a Markdown code block. Line numbers stay as they are."""
    opening = re.match(r"(\s*+)```\w*+[ \t]*+(?=\n)", text)
    if opening and text.rstrip().endswith("\n```"):
        return opening[1] + text.rstrip()[opening.end() : -3]
    return text


def _read_json(text: str, name: str) -> list[tuple[int, Any]]:
    if sum(map(text.count, "[{,")) > _MAX_JSON_VALUES:  # counted first: building them fills memory
        raise BrokenFile(name, None, f"over the limit of {_MAX_JSON_VALUES:,} values. Split it.")
    decoder = json.JSONDecoder(object_pairs_hook=_unique, parse_float=str, parse_int=str)
    reports: list[tuple[int, Any]] = []
    line, start, end = 1, 0, 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        line += text.count("\n", start, space.end())
        start = space.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cause = f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}."
            raise BrokenFile(name, error.lineno, f"{cause} Mend it and send it again.") from None
        except RecursionError:
            raise BrokenFile(name, line, "nested too deeply to be a report.") from None
        except KeyError as key:
            found = [*re.compile(rf'"{re.escape(key.args[0])}"\s*:').finditer(text, start)][:2]
            line = line_at(text, found[-1].start()) if found else line
            raise BrokenFile(name, line, f"the field {key} is given twice. Keep one.") from None
        if len(text[start:end].encode(errors="replace")) > MAX_REPORT_BYTES:
            raise BrokenFile(name, line, _TOO_BIG)
        reports += [(line, report) for report in (value if isinstance(value, list) else [value])]
    return reports


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise KeyError(name)
        fields[name] = value
    return fields
