"""Records to rows and back."""

import json
from collections.abc import Sequence

from acquis import rules
from acquis.light_typing import Any, NamedTuple
from acquis.model import Decision, Entry, Holding, Kpi, Pattern, Text
from acquis.place import Place
from acquis.settings import Settings
from acquis.triggers import Triggers

_MORE = (*Triggers._fields, "files", "sessions_seen", "obsolete", "failed_as", "before_correction")


class PatternRow(NamedTuple):
    """The columns of `agent_memory` and `archived_memory`. Other programs rely on their names."""

    agent: str
    projet: str
    stack: str
    pattern_id: str
    validations: int
    kpi_score: float | None
    graduated: bool
    updated_at: str | None
    seuil_graduation: int
    last_validated: str | None
    notes: str
    created_at: str | None
    rejections: int
    recent: str
    ready: bool
    failing: bool
    title: str
    lesson: str
    context: str
    domain: str
    scope: str
    source: str
    counted_validations: int
    counted_rejections: int
    path: str
    key: str
    shared_as: str
    shared_key: str
    more: str  # the fields in `_MORE` that are set, as JSON


def place_of(path: str) -> Place:
    """The folder of a `kpi.yml`."""
    _, *archive, agent, project, _ = path.split("/")
    return Place(agent, project, bool(archive))


def digest_of(data: bytes | None) -> str:
    """What tells that a file's rows are of this very content."""
    from hashlib import sha256

    return "" if data is None else sha256(data).hexdigest()[:32]


def pattern_rows(path: str, kpi: Kpi, settings: Settings) -> list[PatternRow]:
    place = place_of(path)
    return [
        PatternRow(
            agent=kpi.agent or place.agent,
            projet=kpi.project or place.project,
            stack=kpi.stack,
            pattern_id=pattern.pattern_id,
            validations=pattern.validations,
            kpi_score=pattern.kpi_score,
            graduated=pattern.graduated,
            updated_at=kpi.updated_at or None,
            seuil_graduation=pattern.threshold,
            last_validated=pattern.last_validated or None,
            notes=pattern.notes,
            created_at=kpi.created_at or None,
            rejections=pattern.rejections,
            recent=" ".join(pattern.recent),
            ready=rules.is_ready(pattern, settings),
            failing=rules.is_failing(pattern, settings),
            title=pattern.title,
            lesson=pattern.lesson,
            context=pattern.context,
            domain=pattern.domain,
            scope=pattern.scope,
            source=pattern.source,
            counted_validations=pattern.counted[0],
            counted_rejections=pattern.counted[1],
            path=path,
            key=pattern.key,
            shared_as=pattern.shared_as,
            shared_key=pattern.shared_key,
            more=_more(pattern),
        )
        for pattern in kpi.patterns
        if not pattern.merged_into
    ]


def _more(pattern: Pattern) -> str:
    defaults = Pattern._field_defaults
    more = {name: value for name in _MORE if (value := getattr(pattern, name)) != defaults[name]}
    return json.dumps(more) if more else ""


def read_holding(columns: Sequence[Any]) -> Holding:
    row = PatternRow._make(columns)
    recent: Any = tuple(row.recent.split())
    pattern = Pattern(
        pattern_id=row.pattern_id,
        title=row.title,
        lesson=row.lesson,
        context=row.context,
        notes=row.notes,
        domain=row.domain,
        scope=row.scope,
        source=row.source,
        shared_as=row.shared_as,
        validations=row.validations,
        counted=(row.counted_validations, row.counted_rejections),
        rejections=row.rejections,
        recent=recent,
        kpi_score=row.kpi_score,
        graduated=bool(row.graduated),
        threshold=row.seuil_graduation,
        last_validated=row.last_validated or "",
        **(_fields(row.more) if row.more else {}),
    )
    return Holding(place_of(row.path), pattern, row.stack)


def write_record(record: Entry | Decision) -> str:
    return json.dumps(record._asdict())


def read_entry(stored: str) -> Entry:
    entry = Entry(**_fields(stored))
    return entry._replace(text=Text(*entry.text), triggers=Triggers(*map(tuple, entry.triggers)))


def read_decision(stored: str) -> Decision:
    return Decision(**_fields(stored))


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


def _fields(stored: str) -> dict[str, Any]:
    values = json.loads(stored).items()
    return {name: tuple(value) if isinstance(value, list) else value for name, value in values}
