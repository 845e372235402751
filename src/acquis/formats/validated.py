"""`validated.md`: the patterns that have met their threshold in one folder, and what came of it."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from acquis.formats.block import BlockFile
from acquis.place import Place

_ROW = re.compile(r"- `([^`]+)`: (waiting|graduated|withdrawn)")


class ValidatedFile:
    def __init__(self, data: bytes | None, path: str) -> None:
        self.data, self.path = data, path
        self._file = BlockFile(data, path)
        self._rows = {found[1]: found for found in map(_ROW.match, self._file.lines) if found}

    def state(self, key: str) -> str:
        return self._rows[key][2] if key in self._rows else ""

    def updated(self, place: Place, rows: Mapping[str, tuple[str, str]]) -> bytes | None:
        """The file with these (state, toolkit path) by key; None if it says so already."""
        old = {key: found.string for key, found in self._rows.items()}
        changed = (key for key, row in rows.items() if not self._is_still_withdrawn(key, row))
        new = old | {key: _row(key, *rows[key]) for key in changed}
        new = {key: line for key, line in new.items() if line}
        if new == old:
            return None
        title = f"# Validated patterns: {place.label}\n"
        return self._file.with_lines([new[key] for key in sorted(new)], preamble=title)

    def _is_still_withdrawn(self, key: str, row: tuple[str, str]) -> bool:
        """A pattern that was reworded follows its entry no longer then, but keeps its link."""
        return row == ("withdrawn", "") and self.state(key) == "withdrawn"


def _row(key: str, state: str, entry_path: str) -> str:
    link = f", [{entry_path}](../../../{quote(entry_path)})" if entry_path else ""
    return f"- `{key}`: {state}{link}" if state else ""
