"""`kpi.yml`: a folder's patterns and their counters."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, TypeVar

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from acquis.errors import BrokenFile
from acquis.formats import dates, values
from acquis.formats.saved import OverLimit, decode
from acquis.formats.yamldoc import Fields, YamlDocument, is_null
from acquis.formats.yamledit import Bare, Value, YamlEditor, scalar
from acquis.model import Kpi, Pattern
from acquis.names import canonical
from acquis.settings import Settings
from acquis.triggers import Triggers

_T = TypeVar("_T")

# The keys that are not spelled like their field. The first spelling is the one written.
_KEYS = {"project": ("projet", "project"), "threshold": ("seuil_graduation", "threshold")}
_DATES = ("last_validated", "created_at", "updated_at")
_WRITTEN_WHEN_SET = (
    *("title", "lesson", "context", "domain", "scope", "source"),
    *Triggers._fields,
    *("shared_as", "merged_into", "handed_over"),
    *("files", "sessions_seen", "obsolete", "failed_as", "before_correction"),
)
# `counted` stands between the two counters so that git sees a change to either as touching it.
_ORDER = (
    "pattern_id",
    *_WRITTEN_WHEN_SET,
    *("validations", "counted", "rejections", "recent", "kpi_score", "graduated", "threshold"),
    *("last_validated", "notes"),
)
_HINT = re.compile(r"<[^<>]+>|\{\{[^{}]+\}\}")
_PROSE = frozenset(("title", "lesson", "context", "notes", "source"))
_SCALARS: dict[str, Callable[[str], Any]] = {
    "domain": str,
    "shared_as": str,
    "failed_as": str,
    "sessions_seen": values.read_count,
    "obsolete": values.read_flag,
    "merged_into": str,
    "scope": values.read_scope,
    "validations": values.read_count,
    "rejections": values.read_count,
    "kpi_score": values.read_score,
    "graduated": values.read_flag,
}
_LISTS: dict[str, Callable[[tuple[str, ...]], Any]] = {
    "counted": values.read_counted,
    "before_correction": values.read_counted,
    "handed_over": values.read_counted,
    "recent": values.read_recent,
    **dict.fromkeys((*Triggers._fields, "files"), tuple),
}
_UNSAFE = "this layout cannot be updated safely. Write one 'key: value' a line."


class KpiFile:
    """A parsed `kpi.yml`, which can say what its bytes become when its content changes."""

    def __init__(self, data: bytes | None, path: str, settings: Settings) -> None:
        self.data, self.path, self._settings = data, path, settings
        self._saved = decode(data, path)
        self._document = YamlDocument(self._saved.text, path)
        self._top = self._document.fields(self._document.root)
        self._items: dict[str, tuple[MappingNode, Fields]] = {}
        self.kpi = self._read()

    def line(self, field: str, key: str | None = None) -> int | None:
        """The line of a field of the file, or of the pattern with this key."""
        node = self._node(self._items[key][1] if key else self._top, field)
        return self._document.line(node) if node else None

    def cut_short(self) -> Iterator[BrokenFile]:
        """The texts that end early, because YAML takes their ` #` for the start of a comment."""
        for _, fields in self._items.values():
            yield from self._document.cut_short(fields, _PROSE)

    def updated(self, kpi: Kpi) -> bytes:
        """The file with patterns added or removed and differing values changed, and nothing else."""
        if self._document.root is None:
            return self._started(kpi).updated(kpi)
        root, editor = self._document.root, YamlEditor(self._document, self._saved.can_hold)
        known = {pattern.key: pattern for pattern in self.kpi.patterns}
        for pattern in kpi.patterns:
            if (old := known.get(pattern.key, pattern)) != pattern:
                self._update(editor, *self._items[pattern.key], old, pattern)
        for key in known.keys() - {pattern.key for pattern in kpi.patterns}:
            editor.remove(self._top["patterns"][1], self._items[key][0])
        if added := [self._new_item(p) for p in kpi.patterns if p.key not in known]:
            editor.append(root, "patterns", added, after=("stack", *_KEYS["project"], "agent"))
        self._update(editor, root, self._top, self.kpi, kpi)
        data = self._saved.encode(editor.text())
        self._verify(data, kpi)
        return data

    def _started(self, kpi: Kpi) -> "KpiFile":
        """An empty file with its first lines, below any comments that it has."""
        agent, project, stack = (scalar(name, can_hold=self._saved.can_hold) for name in kpi[:3])
        comments = "".join(line + "\n" for line in re.findall(r"(?m)^[ \t]*#.*", self._saved.text))
        text = (
            f"{comments}agent: {agent}\nprojet: {project}\nstack: {stack}\npatterns:\n"
            "created_at:\nupdated_at:\nsessions_count: 0\nsessions_counted: 0\n"
            "graduated_patterns: 0\n"
        )
        return KpiFile(self._saved.encode(text), self.path, self._settings)

    def _verify(self, data: bytes, wanted: Kpi) -> None:
        """Read the result back: YAML has more layouts than any editor of it knows."""
        try:
            written = KpiFile(data, self.path, self._settings).kpi
        except OverLimit as error:
            raise BrokenFile(self.path, None, f"this change would take it {error.cause}") from None
        except BrokenFile:
            raise BrokenFile(self.path, self.line("patterns"), _UNSAFE) from None
        # Left out: a threshold that follows the settings, and a date read in another's light.
        found = {p._replace(threshold=0, last_validated="") for p in written.patterns}
        for pattern in wanted.patterns:
            if pattern._replace(threshold=0, last_validated="") not in found:
                line = self.line("pattern_id", pattern.key) if pattern.key in self._items else None
                raise BrokenFile(self.path, line, _UNSAFE)

    # Reading

    def _read(self) -> Kpi:
        top = self._top
        for key, node in top.values() if "patterns" not in top else ():
            if self._lists_patterns(node):
                cause = f"the lessons under {key.value!r} are not read. Write 'patterns' instead."
                raise self._document.error(key, cause)
        if top and not top.keys() & {"patterns", "agent", "projet", "project"}:
            raise BrokenFile(self.path, 1, "this file has no 'patterns' list. Add one.")
        stack = self._value(top, "stack", str, "")
        threshold = self._settings.threshold_for(stack)
        return Kpi(
            agent=self._value(top, "agent", str, ""),
            project=self._value(top, "project", str, ""),
            stack=stack,
            patterns=tuple(self._patterns(threshold)),
            created_at=self._value(top, "created_at", self._date, ""),
            updated_at=self._value(top, "updated_at", self._date, ""),
            sessions_count=self._value(top, "sessions_count", values.read_count, 0),
            sessions_counted=self._value(top, "sessions_counted", values.read_count, 0),
            graduated_patterns=self._value(top, "graduated_patterns", values.read_count, 0),
        )

    def _lists_patterns(self, node: Node) -> bool:
        items = (it for it in self._document.items(node) if isinstance(it, MappingNode))
        return any("pattern_id" in self._document.fields(item) for item in items)

    @cached_property
    def _listed(self) -> list[tuple[MappingNode, Fields]]:
        node, document = self._node(self._top, "patterns"), self._document
        if node is None or is_null(node):
            return []
        if not isinstance(node, SequenceNode):
            raise document.error(node, "patterns must be a list of '- pattern_id: …' items.")
        items = [document.mapping(item, "a pattern") for item in node.value if not is_null(item)]
        return [(item, document.fields(_join_decimals(item))) for item in items]

    def _patterns(self, threshold: int) -> Iterator[Pattern]:
        for item, fields in self._listed:
            typed = self._document.get(fields, "pattern_id")
            if values.is_placeholder(typed):
                continue
            pattern = self._pattern(typed, fields, threshold)
            key = canonical(typed)
            if not key:
                if "pattern_id" in fields and not (typed or pattern.validations or pattern.title):
                    continue  # a template's empty item
                raise self._document.error(item, "this pattern needs a pattern_id. Give it one.")
            if key in self._items:
                first = self.line("pattern_id", key)
                raise self._document.error(item, f"{typed!r} is also on line {first}. Keep one.")
            self._items[key] = item, fields
            yield pattern

    def _pattern(self, pattern_id: str, fields: Fields, threshold: int) -> Pattern:
        read: dict[str, Any] = {"pattern_id": pattern_id}
        for field, (_, node) in fields.items():
            if field in _PROSE:
                read[field] = self._prose(node, field)
            elif field in _SCALARS:
                read[field] = self._scalar(node, field, _SCALARS[field])
            elif field in _LISTS:
                read[field] = self._list(fields, field)
        read["threshold"] = self._value(fields, "threshold", values.read_threshold, threshold)
        read["last_validated"] = self._value(fields, "last_validated", self._date, "")
        return Pattern(**{field: value for field, value in read.items() if value is not None})

    def _prose(self, node: Node, field: str) -> str:
        """Text, or a list of lines. A template's `<hint>` is none, unless quotes make it text."""
        if isinstance(node, SequenceNode):
            return "\n".join(self._document.string(line, field) for line in node.value).strip()
        text = self._document.string(node, field)
        return "" if _HINT.fullmatch(text) and not getattr(node, "style", "") else text

    def _node(self, fields: Fields, field: str) -> Node | None:
        if field in _KEYS:
            found = [fields[key] for key in _KEYS[field] if key in fields]
            if len(found) == 2 and found[0][1].value != found[1][1].value:
                both = " and ".join(_KEYS[field])
                raise self._document.error(found[1][0], f"{both} disagree. Keep one.")
            return found[0][1] if found else None
        return fields[field][1] if field in fields else None

    def _value(self, fields: Fields, field: str, read: Callable[[str], _T], default: _T) -> _T:
        node = self._node(fields, field)
        value = self._scalar(node, field, read) if node else None
        return default if value is None else value

    def _scalar(self, node: Node, field: str, read: Callable[[str], _T]) -> _T | None:
        """None for a value that is empty, or was never filled in."""
        text = self._document.string(node, field)
        try:
            return read(text) if text and not values.is_placeholder(text) else None
        except ValueError as wanted:
            name = _KEYS.get(field, (field,))[0]
            raise self._document.error(node, f"{name} is {text!r}. Write {wanted}.") from None

    def _list(self, fields: Fields, field: str) -> Any:
        texts = self._document.get_all(fields, field)
        try:
            return _LISTS[field](texts) if texts else None
        except ValueError as wanted:
            cause = f"{field} is [{', '.join(texts)}]. Write {wanted}."
            raise self._document.error(fields[field][1], cause) from None

    def _date(self, text: str) -> str:
        is_iso = len(text) == 10 and text[4] == text[7] == "-"
        return text if is_iso else dates.read_date(text, self._day_first)

    @cached_property
    def _day_first(self) -> bool | None:
        everywhere = [self._top, *(fields for _, fields in self._listed)]
        return dates.day_comes_first(
            self._document.get(fields, field) for fields in everywhere for field in _DATES
        )

    # Writing

    def _update(
        self,
        editor: YamlEditor,
        mapping: MappingNode,
        fields: Fields,
        old: Pattern | Kpi,
        new: Pattern | Kpi,
    ) -> None:
        order = _ORDER if isinstance(new, Pattern) else Kpi._fields
        recounted = getattr(old, "counted", None) != getattr(new, "counted", None)
        preceding: list[str] = []
        for field in order:
            spellings = _KEYS.get(field, (field,))
            key = next((key for key in spellings if key in fields), spellings[0])
            value, like = getattr(new, field), self._node(fields, field)
            missing_counter = recounted and not like and field in ("validations", "rejections")
            if field != "patterns" and (value != getattr(old, field) or missing_counter):
                typed = like.value.strip() if isinstance(like, ScalarNode) else ""
                editor.set(mapping, key, self._written(field, value, typed), preceding)
            preceding.insert(0, key)

    def _new_item(self, pattern: Pattern) -> dict[str, Value]:
        return {
            _KEYS.get(field, (field,))[0]: self._written(field, getattr(pattern, field))
            for field in _ORDER
            if field not in _WRITTEN_WHEN_SET
            or getattr(pattern, field) != Pattern._field_defaults[field]
        }

    def _written(self, field: str, value: Any, like: str = "") -> Value:
        """A value as it is written, in the style of the text that it replaces."""
        if field in _DATES and dates.readings(value) == (value,):
            return Bare(dates.write_date(value, like, self._order_for(value)))
        match value:
            case None | "" if field in (*_DATES, "kpi_score"):
                return Bare("null")
            case bool():
                return Bare(values.write_flag(value, like))
            case int():
                return Bare(value)
            case float():
                return Bare(values.write_score(value, like))
            case tuple() if field in Triggers._fields:
                return value
            case tuple():
                return [Bare(item) for item in value]
        return str(value)

    def _order_for(self, iso: str) -> bool | None:
        """The file's order of day and month, if the file will still prove it with this date."""
        lasting = dates.day_comes_first([self._document.get(self._top, "created_at")])
        return self._day_first if int(iso[8:]) > 12 or lasting is not None else None


def _join_decimals(item: MappingNode) -> MappingNode:
    """Between braces, YAML splits `kpi_score: 0,67` at the comma. Put it back together."""
    for position in reversed(range(1, len(item.value)) if item.flow_style else ()):
        (_, before), (key, value) = item.value[position - 1 : position + 1]
        adjacent = before.end_mark.index + 1 == key.start_mark.index
        if adjacent and is_null(value) and f"{before.value}{key.value}".isdigit():
            before.value, before.end_mark = f"{before.value},{key.value}", key.end_mark
            del item.value[position]
    return item
