"""The gate that every report passes: validated, made visible, redacted, and canonically named."""

from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import fields, replace
from datetime import UTC, date, datetime, timedelta
from typing import Any, NamedTuple

from acquis.errors import InvalidInput, did_you_mean
from acquis.formats import dates
from acquis.formats.report_file import MAX_REPORT_BYTES, Located
from acquis.formats.values import field_name, read_scope, slip_for
from acquis.model import OBSERVED, OUTCOMES, Outcome, Text
from acquis.names import canonical, digest, id_from_title, safe_name
from acquis.report import Observation, Report
from acquis.results import record
from acquis.safety import redact, visible
from acquis.triggers import Triggers

MAX_OBSERVATIONS = 5_000
MAX_TEXT = 20_000  # characters of a lesson, a context, a note or a check
MAX_LINE = 1_000  # of a title or a name
_MAX_FIELDS = 50


@record
class Heard(Observation):
    """An observation that has passed the gate."""

    by_title: bool = False  # it gave no id, so its id is its title's
    checked: bool = False  # its check was seen, passing or failing
    from_output: bool = False  # and that was read from its output
    files: tuple[str, ...] = ()  # that it names, and that the project has

    @property
    def is_observed(self) -> bool:
        return self.source == OBSERVED

    @property
    def text(self) -> Text:
        return Text(self.title, self.lesson, self.context)

    @property
    def triggers(self) -> Triggers:
        return Triggers(tuple(self.avoid), tuple(self.avoid_paths), tuple(self.use))

    @property
    def fingerprint(self) -> str:
        """The hash of what was said, to know it when it is sent again."""
        said = (getattr(self, field.name) for field in fields(Observation))
        return digest(repr([value for value in said if value]))[:8]


class Accepted(NamedTuple):
    """A report that is safe to store, as it waits in the inbox."""

    session: str
    agent: str
    project: str
    stack: str
    at: str
    observations: tuple[Heard, ...]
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
        notes = ["Invisible or control characters were removed."] if self._hid_characters else []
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

    def triggers(self, given: Mapping[str, Any], where: str = "") -> Triggers:
        """Each field is one pattern, or a list of them."""
        found = {}
        for field in Triggers._fields:
            value = given.get(field) or ()
            listed = value if isinstance(value, list | tuple) else [value]
            found[field] = tuple(self.text(item, where + field, MAX_LINE) for item in listed)
        if not any(found.values()):
            return Triggers()
        from acquis.formats.triggers import read_triggers

        try:
            return read_triggers(Triggers(**found))
        except InvalidInput as error:
            raise InvalidInput(f"{where}{error}") from None

    def name(self, value: Any, field: str) -> str:
        typed = self.line(value, field)
        return safe_name(typed, field) if typed else ""


def accept_all(
    sent: object,
    checks: Mapping[str, bool],
    shown: Collection[str],
    read_from_output: Container[str] = (),
) -> list[Accepted]:
    """A report or a list of them, made safe. If one is not valid, none is accepted."""
    now, reports, offered = datetime.now(UTC), [], set(map(canonical, shown))
    items = sent if isinstance(sent, list | tuple) else [sent]
    for number, raw in enumerate(items, 1):
        where = f"report {number}" if len(items) > 1 else ""
        if isinstance(raw, Located):
            where = raw.where
        try:
            report = accept(raw, now, checks, read_from_output)
        except InvalidInput as error:
            raise InvalidInput(f"{where}: {error}" if where else str(error)) from None
        named = offered.intersection(heard.pattern_id for heard in report.observations)
        reports.append(report._replace(shown=tuple(sorted(named))))
    return reports


def last_words(reports: Sequence[Accepted]) -> list[Accepted]:
    """Within one input a session's last word on a pattern is its vote, and keeps the earlier text."""
    last: dict[tuple[str, ...], tuple[int, Heard]] = {}
    for position, report in enumerate(reports):
        for heard in report.observations:
            key: tuple[str, ...] = report.session, report.agent, report.project, heard.pattern_id
            if heard.is_observed:  # it must not take the place of the agent's own word
                key += (OBSERVED, *heard.use)
            if key in last and _is_other_advice(heard, last[key][1]):
                key += (heard.text.wording,)
            if key in last:
                earlier = last[key][1]
                kept = (
                    "title",
                    "lesson",
                    "context",
                    "domain",
                    "scope",
                    "source",
                    "replaces",
                    *Triggers._fields,
                )
                heard = replace(
                    heard, **{f: getattr(heard, f) or getattr(earlier, f) for f in kept}
                )
                if earlier.lesson:  # that text came with the id, or without
                    heard = replace(heard, by_title=earlier.by_title)
            last[key] = position, heard
    final: list[list[Heard]] = [[] for _ in reports]
    for position, heard in last.values():
        final[position].append(heard)
    return [r._replace(observations=tuple(kept)) for r, kept in zip(reports, final, strict=True)]


def _is_other_advice(heard: Heard, earlier: Heard) -> bool:
    differs = heard.lesson and earlier.lesson and heard.text.wording != earlier.text.wording
    return (
        bool(differs and heard.by_title) or heard.replaces == earlier.pattern_id != earlier.replaces
    )


def accept(
    raw: Any, now: datetime, checks: Mapping[str, bool], read_from_output: Container[str] = ()
) -> Accepted:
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

    observations = []
    for position, item in enumerate(items):
        where = f"observations[{position}]"
        said = _fields(item, Observation, where, notes)
        heard = _observation(said, where, cleaner)
        # The check is looked up as it was typed: what is stored may have been redacted.
        command, passed = "", None
        if heard.check and (heard.outcome == "validated" or heard.is_observed):
            command, passed = _last_seen(str(said["check"]), checks)
        if passed is False and heard.outcome == "validated":
            heard = replace(heard, outcome="partial")
            notes.append(
                f"{heard.pattern_id} was recorded as partial, not validated: "
                "its check was last seen failing."
            )
        checked = passed is not None
        from_output = checked and command in read_from_output
        observations.append(replace(heard, checked=checked, from_output=from_output))
    if isinstance(raw, Located):
        notes += raw.notes
    return Accepted(
        session=cleaner.line(given.get("session"), "session"),
        agent=cleaner.name(given.get("agent"), "agent"),
        project=cleaner.name(given.get("project"), "project"),
        stack=cleaner.name(given.get("stack"), "stack"),
        at=_time(given.get("at"), now, cleaner),
        observations=tuple(observations),
        notes=tuple(dict.fromkeys([*notes, *cleaner.notes])),
    )


def _last_seen(check: str, checks: Mapping[str, bool]) -> tuple[str, bool | None]:
    """A check as `checks` spells it, spacing and backticks aside, and whether it passed."""
    if (passed := checks.get(check)) is None:
        words = check.strip().strip("`").split()
        check = next((command for command in checks if command.split() == words), check)
        passed = checks.get(check)
    if passed not in (True, False, None):
        raise InvalidInput("checks: give True for a command that passed, and False if it failed.")
    return check, None if passed is None else bool(passed)


def _fields(
    raw: Any, kind: type[Report | Observation], where: str, notes: list[str]
) -> dict[str, Any]:
    known = [field.name for field in fields(kind)]
    if isinstance(raw, kind):
        return {name: getattr(raw, name) for name in known}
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


def _observation(said: dict[str, Any], where: str, cleaner: Cleaner) -> Heard:
    outcome = _outcome(cleaner.line(said.get("outcome"), f"{where}.outcome"), where)
    texts = {
        field: clean(said.get(field), f"{where}.{field}")
        for clean, names in (
            (cleaner.name, ("pattern_id", "domain", "replaces")),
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
    if texts["replaces"] and not (texts["title"] or texts["lesson"]):
        raise InvalidInput(
            f"{where} replaces a lesson, so it needs a title or a lesson of its own."
        )
    by_title = not texts["pattern_id"]
    if by_title:
        texts["pattern_id"] = id_from_title(texts["title"])
    read: dict[str, Any] = texts | cleaner.triggers(said, f"{where}.")._asdict()
    return Heard(outcome=outcome, by_title=by_title, **read)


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
