"""Adds and removes one table of a TOML file, and leaves the rest as it is.

tomlkit handles every way to spell a table, but moves blank lines and drops the comments that follow
a table that it removes. So the plain case is done on the text, and kept only if it parses to what
tomlkit would have made.
"""

import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import tomlkit

from acquis.errors import BrokenFile


def parse(text: str, name: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).partition(" (at ")
        line = int(found[0]) if (found := re.search(r"\d+", place)) else None
        raise BrokenFile(name, line, f"not valid TOML: {cause}. Mend it and try again.") from None


def table(text: str, name: str, parent: str, key: str) -> dict[str, Any]:
    """The table `[parent.key]`, empty if it is missing."""
    found = parse(text, name)
    for part in (parent, key):
        found = found.get(part, {})
        if not isinstance(found, dict):
            raise BrokenFile(name, None, f"{part} should be a table. Mend it and try again.")
    return found


def with_table(text: str, name: str, parent: str, key: str, values: Mapping[str, Any]) -> str:
    held = table(text, name, parent, key)
    if not held:
        body = text.rstrip("\n")
        block = tomlkit.dumps({parent: {key: values}}).rstrip("\n")
        appended = f"{body}\n\n{block}{text[len(body) :]}" if body else f"{block}\n"
        with suppress(BrokenFile):
            if table(appended, name, parent, key) == values:
                return appended
    document = tomlkit.parse(text)
    ours = document[parent].setdefault(key, {})
    ours.update({field: value for field, value in values.items() if held.get(field) != value})
    return document.as_string()


def without_table(text: str, name: str, parent: str, key: str) -> str:
    if not table(text, name, parent, key):
        return text
    wanted = parse(text, name)
    del wanted[parent][key]
    cut = re.sub(rf"(?m)\n{{0,2}}^\[{parent}\.{key}[.\]].*(\n[^\[#\n].*)*", "", text)
    with suppress(BrokenFile):
        if {parent: {}, **parse(cut, name)} == wanted:
            return cut if cut.strip() else ""
    document = tomlkit.parse(text)
    del document[parent][key]
    return document.as_string()
