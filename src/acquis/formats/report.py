"""The gate that every report passes: validated, made visible, redacted, and canonically named."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import fields, replace
from datetime import UTC, date, datetime, timedelta
from typing import Any, NamedTuple

from acquis.errors import InvalidInput, did_you_mean
from acquis.formats import dates
from acquis.formats.report_file import MAX_REPORT_BYTES, Located
from acquis.formats.values import field_name, read_scope, slip_for
from acquis.model import OUTCOMES, Outcome
from acquis.names import id_from_title, safe_name
from acquis.report import Observation, Report
from acquis.safety import redact, visible

MAX_OBSERVATIONS = 5_000
MAX_TEXT = 20_000  # characters of a lesson, a context, a note or a check
MAX_LINE = 1_000  # of a title or a name
_MAX_FIELDS = 50


class Accepted(NamedTuple):
    """A report that is safe to store, as it waits in the inbox."""

    session: str
    agent: str
    project: str
    stack: str
    at: str
    observations: tuple[Observation, ...]
    checked: tuple[str, ...] = ()  # the ids whose check was seen, passing or failing
    shown: tuple[str, ...] = ()  # the ids that its session was offered
    author: str = ""
    claim: tuple[str, ...] = ()  # on the project's folder, by a repository new to the brain
    notes: tuple[str, ...] = ()  # for the receipt


class Cleaner:
    """Cleans text that comes from outside, and keeps account of what that changed."""

    def __init__(self) -> None:
        self._secrets: set[str] = set()
        self._hid_characters = False
        self._size = 0

    @property
    def notes(self) -> list[str]:
        notes = ["Invisible or control characters were removed."] * self._hid_characters
        if self._secrets:
            notes.append(f"Secrets were redacted: {', '.join(sorted(self._secrets))}.")
        return notes

    def text(self, value: Any, field: str, limit: int = MAX_TEXT) -> str:
        if value is None:
            return ""
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            raise InvalidInput(f"{field} must be text, not {type(value).__name__}.")
        typed = str(value).replace("\r\n", "\n")
        if len(typed) > limit:
            raise InvalidInput(f"{field} is over the limit of {limit:,} characters. Shorten it.")
        self._size += len(typed)
        if self._size > MAX_REPORT_BYTES:
            raise InvalidInput("the report is over the limit of 10 MB. Split it.")
        shown = visible(typed)
        self._hid_characters |= len(shown) < len(typed)
        return self._redacted(shown).strip()

    def line(self, value: Any, field: str) -> str:
        text = self.text(value, field, MAX_LINE)
        line = " ".join(text.split())
        return line if line == text else self._redacted(line)  # joined, its parts may make a secret

    def _redacted(self, text: str) -> str:
        clean, kinds = redact(text)
        self._secrets.update(kinds)
        return clean

    def name(self, value: Any, field: str) -> str:
        typed = self.line(value, field)
        return safe_name(typed, field) if typed else ""


def accept_all(sent: object, checks: Mapping[str, bool], shown: Collection[str]) -> list[Accepted]:
    """A report or a list of them, made safe. If one is not valid, none is accepted."""
    now, reports = datetime.now(UTC), []
    items = sent if isinstance(sent, list | tuple) else [sent]
    for number, raw in enumerate(items, 1):
        where = raw.where if isinstance(raw, Located) else f"report {number}" * (len(items) > 1)
        try:
            reports.append(accept(raw, now, checks)._replace(shown=tuple(shown)))
        except InvalidInput as error:
            raise InvalidInput(f"{where}: {error}" if where else str(error)) from None
    return reports


def last_words(reports: Sequence[Accepted]) -> list[Accepted]:
    """Within one input a session's last word on a pattern is its vote, and keeps the earlier text."""
    last: dict[tuple[str, ...], tuple[int, Observation]] = {}
    for position, report in enumerate(reports):
        for seen in report.observations:
            key = report.session, report.agent, report.project, seen.pattern_id
            if key in last:
                earlier = vars(last[key][1])
                kept = ("title", "lesson", "context", "domain", "scope", "source")
                seen = replace(seen, **{f: getattr(seen, f) or earlier[f] for f in kept})
            last[key] = position, seen
    final: list[list[Observation]] = [[] for _ in reports]
    for position, seen in last.values():
        final[position].append(seen)
    return [r._replace(observations=tuple(kept)) for r, kept in zip(reports, final, strict=True)]


def accept(raw: Any, now: datetime, checks: Mapping[str, bool]) -> Accepted:
    """A report made safe. The names that it leaves out are left empty."""
    cleaner, notes = Cleaner(), list[str]()
    given = _fields(raw, Report, "the report", notes)
    items = given.get("observations")
    if items is None and notes:
        raise InvalidInput("the report has no 'observations'. `acquis close --help` shows one.")
    items = () if items is None else items
    if isinstance(items, str | bytes) or not isinstance(items, Sequence):
        raise InvalidInput("observations must be a list, even of one.")
    if len(items) > MAX_OBSERVATIONS:
        raise InvalidInput(f"observations is over the limit of {MAX_OBSERVATIONS:,}. Split it.")

    observations, checked = [], {}
    for position, item in enumerate(items):
        where = f"observations[{position}]"
        said = _fields(item, Observation, where, notes)
        outcome = _outcome(cleaner.line(said.get("outcome"), f"{where}.outcome"), where)
        check = said.get("check")
        passed = checks.get(check) if outcome == "validated" and isinstance(check, str) else None
        observation = _observation(said, "partial" if passed is False else outcome, where, cleaner)
        if passed is False:
            notes.append(
                f"{observation.pattern_id} was recorded as partial, not validated: "
                f"its check, `{observation.check}`, was last seen failing."
            )
        observations.append(observation)
        checked[observation.pattern_id] = passed
    return Accepted(
        session=cleaner.line(given.get("session"), "session"),
        agent=cleaner.name(given.get("agent"), "agent"),
        project=cleaner.name(given.get("project"), "project"),
        stack=cleaner.name(given.get("stack"), "stack"),
        at=_time(given.get("at"), now, cleaner),
        observations=tuple(observations),
        checked=tuple(key for key, passed in checked.items() if passed is not None),
        notes=tuple(dict.fromkeys([*notes, *cleaner.notes])),
    )


def _fields(
    raw: Any, kind: type[Report | Observation], where: str, notes: list[str]
) -> dict[str, Any]:
    known = [field.name for field in fields(kind)]
    if isinstance(raw, kind):
        return dict(vars(raw))
    if not isinstance(raw, Mapping):
        raise InvalidInput(f"{where} must be an object with fields among: {', '.join(known)}.")
    if len(raw) > _MAX_FIELDS:
        raise InvalidInput(f"{where} is over the limit of {_MAX_FIELDS} fields. Leave some out.")
    given: dict[str, Any] = {}
    for typed, value in raw.items():
        name = field_name(str(typed)[:100])
        name = "project" if name == "projet" else name
        if name in given:
            raise InvalidInput(f"{where} gives {name!r} twice. Keep one.")
        if name in known:
            given[name] = value
            continue
        shown = Cleaner().line(str(typed)[:100], "a field's name")
        if meant := slip_for(name, known):  # ignoring it would lose its text
            raise InvalidInput(f"{where} has no field {shown!r}. Did you mean {meant!r}?")
        notes.append(f"The field {shown!r} means nothing to Acquis and was not kept.")
    return given


def _outcome(typed: str, where: str) -> Outcome:
    for outcome in OUTCOMES:
        if typed.lower() == outcome:
            return outcome
    problem = f"is {typed!r}" if typed else "is missing"
    hint = did_you_mean(typed.lower(), OUTCOMES) if typed else ""
    raise InvalidInput(f"{where}.outcome {problem}. Use one of: {', '.join(OUTCOMES)}.{hint}")


def _observation(
    said: dict[str, Any], outcome: Outcome, where: str, cleaner: Cleaner
) -> Observation:
    texts = {
        field: clean(said.get(field), f"{where}.{field}")
        for clean, names in (
            (cleaner.name, ("pattern_id", "domain")),
            (cleaner.line, ("title", "scope", "source")),
            (cleaner.text, ("lesson", "context", "note", "check")),
        )
        for field in names
    }
    if not texts["pattern_id"] and not texts["title"]:
        raise InvalidInput(f"{where} needs a pattern_id or a title.")
    try:
        texts["scope"] = texts["scope"] and read_scope(texts["scope"])
    except ValueError as wanted:
        raise InvalidInput(f"{where}.scope is {texts['scope']!r}. Write {wanted}.") from None
    texts["pattern_id"] = texts["pattern_id"] or id_from_title(texts["title"])
    return Observation(outcome=outcome, **texts)


def _time(value: Any, now: datetime, cleaner: Cleaner) -> str:
    typed = value.isoformat() if isinstance(value, date) else cleaner.line(value, "at")
    try:
        at = dates.timestamp(datetime.fromisoformat(typed.upper()) if typed else now)
    except (ValueError, OverflowError):
        days = dates.readings(typed)
        if len(days) != 1 or ":" in typed:
            doubt = f"could be {' or '.join(days)}" if len(days) == 2 else "is not an ISO time"
            raise InvalidInput(f"at: {typed!r} {doubt}. Write 2026-03-02T17:05:00Z.") from None
        at = f"{days[0]}T00:00:00Z"
    if at > dates.timestamp(now + timedelta(days=1)):
        raise InvalidInput(f"at: {at} is more than a day in the future. Check the clock.")
    return at
