"""Regular expressions that cost almost nothing until a text gives cause to run them."""

import re
from collections.abc import Iterator
from functools import cache

from acquis.light_typing import NamedTuple

MARK = "[redacted]"

Span = tuple[int, int, str]
"""Where a secret starts and ends, and its kind."""


class Sign(NamedTuple):
    """A pattern, and lower-case fragments of which each of its matches holds at least one.

    Looking for a fragment is many times faster than a search, and spares compiling the pattern.
    To keep a search linear, a repetition that can be followed by a failure must be bounded.
    """

    hints: tuple[str, ...]
    pattern: str

    def matches(self, text: str, lowered: str) -> Iterator[re.Match[str]]:
        for hint in self.hints:
            if hint in lowered:
                return compiled(self.pattern).finditer(text)
        return iter(())

    def is_in(self, lowered: str) -> bool:
        return any(self.matches(lowered, lowered))


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)
