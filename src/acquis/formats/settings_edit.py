"""Changes to a settings file. Its comments, order, encoding and line ends stay."""

from collections.abc import Callable, Collection
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from acquis.errors import BrokenFile
from acquis.formats.saved import decode
from acquis.formats.settings import SettingsFile, project_name
from acquis.formats.values import field_name
from acquis.settings import Settings

_UNSAFE = "this layout cannot be updated safely. Write each table as [projects.NAME]."


def with_privacy(
    data: bytes | None, path: str, project: str, *, private: bool, remark: str = ""
) -> bytes:
    """The file with a table that makes this project private, or says that it is not."""

    def change(document: Any) -> str:
        key = _spelled(document, "projects")
        tables = document.get(key, {})
        own = [tables[name] for name in tables if project_name(name) == project]
        for table in own:
            table[_spelled(table, "private")] = private
        if own:
            return tomlkit.dumps(document)
        if isinstance(tables, InlineTable):
            tables[project] = {"private": private}
            return tomlkit.dumps(document)
        # At the end of the text: tomlkit would put it among dotted keys, and above other settings.
        flag = tomlkit.item(private)
        table = {"private": flag.comment(remark) if remark else flag}
        text = tomlkit.dumps(document).rstrip("\n")
        return "\n\n".join(filter(None, [text, tomlkit.dumps({key: {project: table}})]))

    return _changed(data, path, change, lambda read: read.is_private(project) == private)


def with_names(
    data: bytes | None,
    path: str,
    setting: str,
    *,
    add: Collection[str] = (),
    remove: Collection[str] = (),
) -> bytes:
    """The file with names added to a list of projects, or taken out of it."""

    def change(document: Any) -> str:
        key = _spelled(document, setting)
        if not isinstance(held := document.get(key, ""), list):
            document[key] = [str(held)] if held else []
        names = document[key]
        for name in [name for name in names if project_name(name) in remove]:
            names.remove(name)
        names.extend(sorted({*add} - {*map(project_name, names)}))
        return tomlkit.dumps(document)

    def is_done(read: Settings) -> bool:
        names: frozenset[str] = getattr(read, setting)
        return names.issuperset(add) and names.isdisjoint(remove)

    return _changed(data, path, change, is_done)


def _changed(
    data: bytes | None,
    path: str,
    change: Callable[[Any], str],
    is_done: Callable[[Settings], bool],
) -> bytes:
    """Read back before it is written: a setting that did not take could publish a project."""
    saved = decode(data, path)
    text = saved.text.replace("\xa0", " ")
    try:
        after = saved.encode(change(tomlkit.parse(text if text[-1:] in "\n" else f"{text}\n")))
        if is_done(SettingsFile(after, path).over(Settings())):
            return after
    except (TOMLKitError, BrokenFile):
        pass
    raise BrokenFile(path, None, _UNSAFE)


def _spelled(table: Any, key: str) -> str:
    return next((typed for typed in table if field_name(typed) == key), key)
