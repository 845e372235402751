"""Records to rows and back."""

import json
from collections.abc import Sequence
from typing import Any

from acquis import rules
from acquis.model import Decision, Entry, Holding, Kpi, Pattern, Place, Text
from acquis.settings import Settings

Rows = list[Sequence[object]]

HOLDING_COLUMNS = """path, stack, pattern_id, title, lesson, context, notes, domain, scope, source,
    validations, counted_validations, counted_rejections, rejections, recent, kpi_score, graduated,
    seuil_graduation, last_validated"""


def place_of(path: str) -> Place:
    """The folder of a `kpi.yml`."""
    _, *archive, agent, project, _ = path.split("/")
    return Place(agent, project, bool(archive))


def pattern_rows(path: str, kpi: Kpi, settings: Settings) -> Rows:
    place = place_of(path)
    return [
        (
            *(kpi.agent or place.agent, kpi.project or place.project, kpi.stack, p.pattern_id),
            *(p.validations, p.kpi_score, p.graduated, kpi.updated_at or None, p.threshold),
            *(p.last_validated or None, p.notes, kpi.created_at or None, p.rejections),
            *(" ".join(p.recent), rules.is_ready(p, settings), rules.is_failing(p, settings)),
            *(p.title, p.lesson, p.context, p.domain, p.scope, p.source, *p.counted, path, p.key),
        )
        for p in kpi.patterns
        if not p.merged_into
    ]


def read_holding(row: tuple[Any, ...]) -> Holding:
    """A row of `HOLDING_COLUMNS`."""
    validations, *counted, rejections, recent, score, graduated, threshold, last = row[10:]
    standing = (rejections, tuple(recent.split()), score, bool(graduated), threshold, last or "")
    pattern = Pattern._make((*row[2:10], "", validations, tuple(counted), *standing))
    return Holding(place_of(row[0]), pattern, row[1])


def read_entry(stored: str) -> Entry:
    entry = Entry._make(_fields(stored))
    return entry._replace(text=Text._make(entry.text))


def read_decision(stored: str) -> Decision:
    return Decision._make(_fields(stored))


def write_settings(settings: Settings) -> str:
    """Only what differs from the defaults, which a later release may change."""
    defaults = Settings._field_defaults
    changed = {name: value for name, value in settings._asdict().items() if value != defaults[name]}
    return json.dumps(changed, default=sorted, sort_keys=True)


def read_settings(stored: str) -> Settings:
    values: dict[str, Any] = {
        name: frozenset(value) if isinstance(value, list) else value
        for name, value in json.loads(stored).items()
    }
    return Settings(**values)


def _fields(stored: str) -> list[Any]:
    return [tuple(value) if isinstance(value, list) else value for value in json.loads(stored)]
