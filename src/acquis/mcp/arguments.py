"""A tool's arguments as its schema declares them. Clients and models send any value as a string."""

import ast
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

_OPENS_A_LIST = re.compile(r"""\s*\[\s*["'{]""")
_SEARCHES = ("query", "task")  # which may be an error's number; 3.10 would arrive as 3.1


def as_declared(value: Any, schema: Mapping[str, Any]) -> Any:
    """The value in its declared type, if it plainly stands for one; else as it came, to be refused.

    What is declared as text is never decoded: a lesson may well be about `[1, 2]` or `null`.
    """
    kind = schema.get("type", "string")
    if kind == "string":
        return value
    if isinstance(value, str):
        value = _decoded(value, kind)
    if kind == "integer" and isinstance(value, float) and value.is_integer():
        return int(value)
    if kind == "array" and isinstance(value, list | dict):
        items = value if isinstance(value, list) else [value]
        return [as_declared(item, schema["items"]) for item in items]
    if kind == "object" and isinstance(value, dict):
        declared = schema["properties"]
        fields = {name: as_declared(it, declared.get(name, {})) for name, it in value.items()}
        fields |= {name: str(fields[name]) for name in _SEARCHES if type(fields.get(name)) is int}
        return {name: it for name, it in fields.items() if it is not None}
    return value


def _decoded(text: str, kind: str) -> Any:
    """None for a value that was left out."""
    if text.strip() in ("", "null"):
        return None
    for read in (json.loads, ast.literal_eval):  # models write `['a']` and `True` too
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            value = read(text.strip())
            if kind != "array" or isinstance(value, list | dict):
                return value
    is_one_item = kind == "array" and not _OPENS_A_LIST.match(text)
    return [text] if is_one_item else text
