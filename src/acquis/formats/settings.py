"""`acquis.toml`, and `acquis.local.toml` for what must stay on one machine."""

import re
from collections.abc import Callable
from typing import Any

from acquis.errors import BrokenFile, did_you_mean
from acquis.formats.saved import decode, line_at
from acquis.formats.values import field_name, read_count, read_flag, slip_for
from acquis.layout import LOCAL_SETTINGS, SETTINGS, Layout
from acquis.names import canonical
from acquis.settings import Settings

_MAX_CHARACTERS = 50_000
_MAX_KEYS = 200
# `tomllib` takes quadratic time and memory over a dotted key. Quotes may hide its `=` or a comma.
_DEEP_KEY = r"(?m)^[ \t]*+[^#\s](?:(?:[^.=,\n]*+\.){100}|(?:[^.\n]*+\.){1000})"


def _choice(*options: str) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        if (word := str(value).strip().lower()) not in options:
            raise ValueError(" or ".join(f'"{option}"' for option in options))
        return word

    return read


def _number(least: int, most: int = 10**9) -> Callable[[Any], int]:
    def read(value: Any) -> int:
        if not least <= (number := read_count(str(value).strip())) <= most:
            raise ValueError(f"{least} or more" if number < least else f"{most} or less")
        return number

    return read


def _flag(value: Any) -> bool:
    return read_flag(str(value).strip())


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError("text in quotes")
    return value.strip()


def _names(value: Any) -> frozenset[str]:
    names = value if isinstance(value, list) else [value]
    return frozenset(project_name(_text(name)) for name in names)


def project_name(typed: str) -> str:
    """The name under which the settings keep a project, which may be typed as an address."""
    if not re.search("[/:]", typed):
        return canonical(typed)
    from acquis.formats.addresses import name_of_address

    return name_of_address(typed.strip())


def table_header(table: str, typed: str) -> str:
    return f"[{table}.{typed}]" if re.fullmatch(r"[\w-]+", typed) else f'[{table}."{typed}"]'


READERS: dict[str, Callable[[Any], Any]] = {
    "language": _choice("en", "fr"),
    "review": _choice("sensitive", "all", "none"),
    "author": _text,
    "only_projects": _names,
    # Not a key of `[projects.NAME]`, where release 0.1 would take it for a slip and stop recording.
    "switched_off": _names,
    "threshold": _number(1),
    "rejection_weight": _number(0),
    "stable_window": _number(0, 5),
    "failing_rejections": _number(1, 5),
    "consensus_projects": _number(1),
    "stale_sessions": _number(0),
    "checked_only": _flag,
    "spec_characters": _number(0),
    "budget": _number(0),
    "semantic": _flag,
    "model": _text,
    "asks_per_day": _number(0),
    "ask_when_headless": _flag,
    "observe": _flag,
    "auto_sync": _flag,
}
_TABLES = {"stacks": ("threshold", _number(1)), "projects": ("private", _flag)}
_KNOWN = (*READERS, *_TABLES)


def load_settings(layout: Layout) -> Settings:
    settings = Settings()
    for path in (SETTINGS, LOCAL_SETTINGS):
        settings = SettingsFile(layout.read(path), path).over(settings)
    return settings


class SettingsFile:
    def __init__(self, data: bytes | None, path: str) -> None:
        self._path, self._text = path, decode(data, path).text
        self._values = self._lowered(self._parse())
        self._refuse_slips()

    def over(self, base: Settings) -> Settings:
        """These settings laid over others. A project is private, or off, if either says so."""
        own = {k: self._read(k, v, READERS[k]) for k, v in self._values.items() if k in READERS}
        tables = self._table("projects")
        private = {name for name, flag in tables.items() if flag}
        if self._path == LOCAL_SETTINGS:  # a teammate's word must not lift this machine's privacy
            own["shared_projects"] = frozenset(tables.keys() - private)
        own["switched_off"] = base.switched_off | own.get("switched_off", frozenset())
        return base._replace(
            **own,
            stack_thresholds={**base.stack_thresholds, **self._table("stacks")},
            private_projects=base.private_projects | private,
        )

    def unknown_keys(self) -> list[BrokenFile]:
        """Keys that mean nothing to this release, and may be a later one's settings."""
        return [
            self._error(key, f"{key!r} is not a setting.{did_you_mean(key, _KNOWN)}")
            for key in self._values
            if key not in _KNOWN
        ]

    def names(self, setting: str) -> dict[str, int | None]:
        """The names of a kind of table, or those in a list, as typed and each with its line."""
        value = self._values.get(setting, [])
        typed = [value] if isinstance(value, str) else list(value)
        return {name: self._line_of(name, setting) for name in typed}

    def _line_of(self, name: str, setting: str) -> int | None:
        """The first line with a name, from the first that has its setting."""
        start = self._error(setting, "").line or 1
        whole = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")
        lines = enumerate(self._text.split("\n")[start - 1 :], start)
        live = ((n, line) for n, line in lines if not line.lstrip().startswith("#"))
        return next((number for number, line in live if whole.search(line)), start)

    def _refuse_slips(self) -> None:
        """Ignoring `[project.client]` for its missing letter would publish a private project."""
        if len(self._values) > _MAX_KEYS:
            raise BrokenFile(
                self._path, None, f"over the limit of {_MAX_KEYS} settings. Shorten it."
            )
        for key in self._values:
            if key not in _KNOWN and (meant := slip_for(key, _KNOWN)):
                raise self._error(key, f"{key!r} is not a setting. Did you mean {meant!r}?")
        for key, value in self._values.items():
            inner = map(field_name, value) if isinstance(value, dict) else ()
            if key not in _KNOWN and value and any("privat" in name for name in (key, *inner)):
                advice = "Write [projects.NAME], and private = true on the next line."
                raise self._error(key, f"{key!r} here keeps nothing private. {advice}")

    def _parse(self) -> dict[str, Any]:
        if len(self._text) > _MAX_CHARACTERS:
            raise BrokenFile(self._path, None, "over the limit of 50 kB for settings. Shorten it.")
        if not re.search(r"(?m)^[ \t]*[^#\s]", self._text):
            return {}  # only comments, as `init` leaves it: no need to load the parser
        if deep := re.search(_DEEP_KEY, self._text):
            line = line_at(self._text, deep.start())
            raise BrokenFile(self._path, line, "over the limit of 100 levels of nesting.")

        import tomllib

        try:
            return tomllib.loads(self._text.replace("\xa0", " "))  # as French keyboards type it
        except RecursionError:
            raise BrokenFile(self._path, None, "nested too deeply. Flatten it.") from None
        except ValueError as error:
            cause, _, where = str(error).partition(" (at ")
            found = re.match(r"line (\d+)", where)
            line = int(found[1]) if found else line_at(self._text, len(self._text.rstrip()))
            advice = 'Write each setting once, as name = 3, name = true or name = "text".'
            raise BrokenFile(self._path, line, f"not valid TOML: {cause}. {advice}") from None

    def _lowered(self, table: dict[str, Any]) -> dict[str, Any]:
        lowered: dict[str, Any] = {}
        for key, value in table.items():
            if (name := field_name(key)) in lowered:
                raise self._error(key, f"{key!r} is set twice. Keep one.")
            lowered[name] = value
        return lowered

    def _table(self, table: str) -> dict[str, Any]:
        """The one setting of each `[table.NAME]`. A slip here could publish a private project."""
        key, reader = _TABLES[table]
        usage = f"Write [{table}.NAME], and {key} = … on the next line."
        entries = self._values.get(table, {})
        if not isinstance(entries, dict) or not all(isinstance(e, dict) for e in entries.values()):
            raise self._error(table, f"{table} is not in the expected form. {usage}")
        found: dict[str, Any] = {}
        for name, entry in entries.items():
            for typed, value in self._lowered(entry).items():
                if typed != key:
                    cause = f"{typed!r} is not a setting of [{table}.{name}]."
                    advice = "General settings go above the first table; quote a name with a dot."
                    raise self._error(typed, f"{cause}{did_you_mean(typed, [key])} {advice}")
                # Under two spellings of one name, the stricter holds.
                read = self._read(key, value, reader)
                kept = project_name(name) if table == "projects" else canonical(name)
                found[kept] = max(read, found.get(kept, read))
        return found

    def _read(self, key: str, value: Any, reader: Callable[[Any], Any]) -> Any:
        try:
            return reader(value)
        except ValueError as wanted:
            raise self._error(key, f"{key} is {value!r}. Write {wanted}.", value) from None

    def _error(self, key: str, cause: str, value: Any = "") -> BrokenFile:
        """An error at the line that has this key and value, since `tomllib` keeps no positions."""
        spelled = re.compile(rf"(?i)\b{re.escape(key[:80]).replace('_', '[_ -]?')}\b")
        lines = {
            number: line
            for number, line in enumerate(self._text.split("\n"), 1)
            if spelled.search(line.partition("#")[0])
        }
        with_value = (number for number, line in lines.items() if str(value) in line)
        return BrokenFile(self._path, next(with_value, min(lines, default=None)), cause)
