"""Edits a JSON file in place: every byte outside the edited member stays, comments included.

Removing a member undoes its insertion exactly. Nothing is added before the closing bracket of a
container that was already there, so one that is left holding only white space is one that we
created, and it goes too.
"""

import json
import re
from typing import Any, NamedTuple

from acquis.errors import BrokenFile
from acquis.formats.saved import line_at

Path = tuple[str | int, ...]

_STRING_OR_COMMENT = re.compile(r'"(?:\\.|[^"\\\n])*"|//[^\n]*|/\*.*?\*/', re.DOTALL)
_STRING_OR_TRAILING_COMMA = re.compile(r'"(?:\\.|[^"\\\n])*"|,(?=\s*[\]}])')
_SEPARATORS = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()
_NEW = "{\n}\n"


class _Member(NamedTuple):
    key: str | int
    start: int
    value: int
    end: int


class JsonFile:
    def __init__(
        self, text: str, name: str, *, comments: bool = False, trailing_commas: bool = False
    ) -> None:
        self.name, self._comments, self._trailing_commas = name, comments, trailing_commas
        self._load(text if text.strip() else _NEW)
        self._as_found = text
        indented = re.search(r'^([ \t]+)"', self._bare, re.MULTILINE)
        self._indent = indented[1] if indented else "  "

    @property
    def text(self) -> str:
        """The content; empty when all that it held has been removed."""
        return "" if self._text == _NEW != self._as_found else self._text

    def get(self, path: Path, kind: type) -> Any:
        """The object or list at a path, empty if it is missing."""
        value = self.value
        for depth, key in enumerate(path, 1):
            if isinstance(key, str) and key not in value:
                return kind()
            value = value[key]
            following = path[depth : depth + 1]
            wanted = (list if isinstance(following[0], int) else dict) if following else kind
            if not isinstance(value, wanted):
                shape = "a list" if wanted is list else "an object"
                raise self._broken(self._find(path[:depth]).value, f"{key} should be {shape}.")
        return value

    def put(self, path: Path, value: object) -> None:
        parent, key = path[:-1], path[-1]
        siblings = self.get(parent, dict)
        if key in siblings:
            if siblings[key] != value:
                member = self._find(path)
                self._splice(member.value, member.end, self._dump(value, len(path)))
        elif parent and parent[-1] not in self.get(parent[:-1], dict):
            self.put(parent, {key: value})
        else:
            self._insert(parent, f"{json.dumps(key)}: {self._dump(value, len(path))}")

    def append(self, path: Path, value: object) -> None:
        self.get(path, list)
        if path[-1] in self.get(path[:-1], dict):
            self._insert(path, self._dump(value, len(path) + 1))
        else:
            self.put(path, [value])

    def remove(self, path: Path) -> None:
        member = self._find(path)
        before = len(self._bare[: member.start].rstrip()) - 1
        after = len(self._bare) - len(self._bare[member.end :].lstrip())
        start = len(self._text[: member.start].rstrip())
        commented = start > before + 1 and "\n" in self._text[start : member.start]
        if commented and "\n" not in self._text[member.end : after + 2]:
            start = member.start  # that line break ends a comment
        head, tail = self._text[:start], self._text[member.end :]
        if self._bare[after] == ",":
            tail = self._text[member.end : after] + self._text[after + 1 :]
        elif self._bare[before] == ",":
            head = head[:before] + head[before + 1 :]
        self._load(head + tail)
        parent = self._find(path[:-1])
        if len(path) > 1 and self._text[parent.value + 1 : parent.end - 1].isspace():
            self.remove(path[:-1])

    def _insert(self, path: Path, member: str) -> None:
        container = self._find(path)
        last = len(self._bare[: container.end - 1].rstrip())
        end = len(self._text[: container.end - 1].rstrip())  # after any comment
        comma = "," if last > container.value + 1 else ""
        inline = comma and "\n" not in self._text[container.value : container.end]
        gap = " " if inline else "\n" + self._indent * (len(path) + 1)
        if self._bare[last - 1] == ",":
            comma, member = "", f"{member},"
        self._splice(last, end, comma + self._text[last:end] + gap + member)

    def _dump(self, value: object, depth: int) -> str:
        return json.dumps(value, indent=self._indent).replace("\n", "\n" + self._indent * depth)

    def _splice(self, start: int, end: int, text: str) -> None:
        self._load(self._text[:start] + text + self._text[end:])

    def _load(self, text: str) -> None:
        self._text = text
        self._bare = _STRING_OR_COMMENT.sub(_blank, text) if self._comments else text
        self._strict = self._bare
        if self._trailing_commas:
            self._strict = _STRING_OR_TRAILING_COMMA.sub(_blank, self._bare)
        try:
            self.value: Any = json.loads(self._strict)
        except json.JSONDecodeError as error:
            raise self._broken(error.pos, f"not valid JSON: {error.msg.lower()}.") from None
        if not isinstance(self.value, dict):
            raise self._broken(0, "this should be a JSON object.")

    def _find(self, path: Path) -> _Member:
        start = self._bare.index("{")
        member = _Member("", start, start, len(self._bare.rstrip()))
        for key in path:
            member, *repeated = (found for found in self._members(member) if found.key == key)
            if repeated:
                raise self._broken(repeated[0].start, f"{key} is given twice.")
        return member

    def _members(self, container: _Member) -> list[_Member]:
        members: list[_Member] = []
        end = container.value + 1
        while (start := self._skip(end)) < container.end - 1:
            key, value = len(members), start
            if self._bare[container.value] == "{":
                key, end = _DECODER.raw_decode(self._bare, start)
                value = self._skip(end)
            _, end = _DECODER.raw_decode(self._strict, value)
            members.append(_Member(key, start, value, end))
        return members

    def _skip(self, offset: int) -> int:
        found = _SEPARATORS.match(self._bare, offset)
        return found.end() if found else offset

    def _broken(self, offset: int, cause: str) -> BrokenFile:
        return BrokenFile(self.name, line_at(self._text, offset), f"{cause} Mend it and try again.")


def _blank(found: re.Match[str]) -> str:
    return found[0] if found[0].startswith('"') else re.sub(r"[^\n]", " ", found[0])
