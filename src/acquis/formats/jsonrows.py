"""Thousands of small JSON objects, as in a trail or a ledger, read at the speed of one document."""

import json
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

_T = TypeVar("_T")
_DAMAGE = (ValueError, TypeError, KeyError, AttributeError, RecursionError)


class BadRow(Exception):
    def __init__(self, position: int) -> None:
        self.position = position


def read_rows(texts: Sequence[str], convert: Callable[[list[Any]], list[_T]]) -> list[_T]:
    """What `convert` makes of the objects. It raises as a built-in would on one that is wrong."""
    try:
        rows = json.loads(f"[{','.join(texts)}]")
        if len(rows) == len(texts):
            return convert(rows)
    except _DAMAGE:
        pass
    if len(texts) == 1:
        raise BadRow(0)
    half = len(texts) // 2
    first = read_rows(texts[:half], convert)
    try:
        return first + read_rows(texts[half:], convert)
    except BadRow as bad:
        raise BadRow(half + bad.position) from None
