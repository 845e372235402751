"""`given.json`: what only this machine knows of how each instruction was given."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from acquis.errors import BrokenFile
from acquis.layout import GIVEN


class Given(NamedTuple):
    project: str = ""  # where the person was working
    quote: str = ""  # their own words, when an agent passed it on


def parse_given(data: bytes | None) -> dict[str, Given]:
    """By the instruction's id."""
    try:
        found = {name: Given(**values) for name, values in json.loads(data or b"{}").items()}
        "".join(part for given in found.values() for part in given)  # which proves that all is text
    except (ValueError, TypeError, AttributeError, RecursionError):
        cause = "this is not the record of quotes that Acquis wrote. Mend it, or move it away."
        raise BrokenFile(GIVEN, None, cause) from None
    return found


def write_given(given: Mapping[str, Given]) -> bytes:
    values = {name: it._asdict() for name, it in given.items()}
    return (json.dumps(values, indent=1, sort_keys=True) + "\n").encode()
