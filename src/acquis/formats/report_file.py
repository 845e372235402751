"""Reports as files: JSON, JSON Lines or YAML, read into plain dicts with every scalar as text."""

import json
import re
from collections.abc import Mapping
from typing import Any

from acquis.errors import BrokenFile, InvalidInput
from acquis.formats.saved import decode, line_at
from acquis.formats.yamldoc import YamlDocument

MAX_REPORT_BYTES = 10_000_000
MAX_INPUT_BYTES = 64_000_000

_SPACE = re.compile(r"\s*")


class Located(dict[str, Any]):
    """A report not yet validated, which knows the words that point to it in an error message."""

    def __init__(self, where: str, fields: Mapping[str, Any]) -> None:
        super().__init__(fields)
        self.where = where


def read_reports(data: bytes, name: str) -> list[Located]:
    try:
        reports = _read(data, name)
    except BrokenFile as error:
        raise InvalidInput(str(error)) from None
    help_text = "`acquis close --help` shows one."
    if not reports:
        raise InvalidInput(f"{name} holds no report. {help_text}")
    for line, raw in reports:
        if not isinstance(raw, dict):
            raise InvalidInput(f"{name}:{line}: a report is an object with fields. {help_text}")
    return [Located(f"{name}:{n}" if len(reports) > 1 else name, raw) for n, raw in reports]


def _read(data: bytes, name: str) -> list[tuple[int, Any]]:
    if len(data) > MAX_INPUT_BYTES:
        raise BrokenFile(
            name, None, "over the limit of 10 MB a report and 64 MB an input. Split it."
        )
    text = decode(data, name).text
    if len(data) > MAX_REPORT_BYTES:
        lines = [line.strip() for line in text.split("\n") if line.strip()]
        if not all(line[0] == "{" and len(line) <= MAX_REPORT_BYTES for line in lines):
            raise BrokenFile(name, None, "over the limit of 10 MB for one report. Split it.")
    if name.endswith((".json", ".jsonl")) or re.match(r'\s*\[?\s*\{\s*"', text):
        try:
            return _read_json(text, name)
        except BrokenFile:
            if not name.endswith((".yml", ".yaml")):
                raise
    document = YamlDocument(text, name)
    nodes = [node for root in document.roots for node in document.items(root)]
    return [(document.line(node), document.plain(node)) for node in nodes]


def _read_json(text: str, name: str) -> list[tuple[int, Any]]:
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
        reports += [(line, report) for report in (value if isinstance(value, list) else [value])]
    return reports


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise KeyError(name)
        fields[name] = value
    return fields
