"""A report in each format, as people and models send it."""

import json
from datetime import UTC, datetime

import pytest
import yaml

from acquis import InvalidInput
from acquis.formats.report import accept
from acquis.formats.report_file import read_reports

REPORT = {
    "session": "007",
    "project": "no",
    "at": "2026-03-25T10:00:00Z",
    "observations": [{"pattern_id": "1.10", "outcome": "validated", "lesson": "Été :\n  a # b"}],
}
JSON = json.dumps(REPORT, ensure_ascii=False, indent=2)
YAML = yaml.safe_dump(REPORT, allow_unicode=True)


def accepted(raw):
    return accept(raw, datetime(2026, 6, 1, tzinfo=UTC), {})


def read(text, encoding="utf-8"):
    return [accepted(raw) for raw in read_reports(text.encode(encoding), "report")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("text", [JSON, YAML, json.dumps(REPORT) + "\n"])
def test_any_format_in_any_encoding(text, encoding):
    assert read(text.replace("\n", "\r\n"), encoding) == [accepted(REPORT)]


@pytest.mark.parametrize(
    "text",
    [
        f"```json\n{JSON}\n```\n",
        f"\n```\n{YAML}```",
        f"[{JSON}]",
        JSON.replace('"1.10"', "1.10"),
        JSON.replace("pattern_id", "patternId").replace("validated", " Validated"),
        JSON.replace("project", "Projet"),
        JSON.replace("10:00:00Z", "12:00:00+02:00"),
        YAML.replace("'no'", "no").replace("'007'", "007").replace("'1.10'", "1.10"),
    ],
)
def test_any_spelling(text):
    assert read(text) == [accepted(REPORT)]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (JSON.replace('"no",', '"no"'), "report:4: not valid JSON"),
        (JSON.replace('"at"', '"project"'), "report:4: the field 'project' is given twice"),
        (f"```yaml\n{YAML}at: now\n```", "'at' is also on line 2"),
        (JSON.replace("2026-03-25T10:00:00Z", "03/04/2026"), "could be 2026-04-03 or 2026-03-04"),
        (JSON.replace("lesson", "leson"), "has no field 'leson'. Did you mean 'lesson'?"),
        ("\0\1\2", "report:1: binary data"),
    ],
)
def test_what_is_doubtful_is_refused_with_its_place(text, said):
    with pytest.raises(InvalidInput) as refusal:
        read(text)
    assert said in str(refusal.value)
