"""A brain as it would be after some edits. A dry run is a draft that is never committed."""

from collections.abc import Iterable

from acquis.formats.saved import decode
from acquis.layout import Layout, check_size
from acquis.model import Edit
from acquis.results import Change
from acquis.store.commit import check_inside, commit


class Draft:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._edits: list[Edit] = []
        self._planned: dict[str, bytes] = {}

    def read(self, path: str) -> bytes | None:
        return self._planned[path] if path in self._planned else self._layout.read(path)

    def changes_file(self, path: str) -> bool:
        return path in self._planned

    def add(self, edits: Iterable[Edit]) -> None:
        """Plan all of these edits or, if one cannot be made, none."""
        edits = [edit for edit in edits if edit.after != edit.before]
        for edit in edits:
            check_inside(self._layout, edit.path)
            check_size(edit.path, len(edit.after))
        self._edits += edits
        self._planned |= {edit.path: edit.after for edit in edits}

    def commit(self) -> None:
        commit(self._layout, self._edits)

    def changes(self) -> tuple[Change, ...]:
        from difflib import unified_diff

        originals = {edit.path: edit.before for edit in reversed(self._edits)}
        changes = []
        for path, after in self._planned.items():
            old, new = (decode(data, path).text.splitlines() for data in (originals[path], after))
            lines = unified_diff(old, new, path, path, lineterm="")
            changes.append(Change(path=path, diff="\n".join(lines)))
        return tuple(changes)
