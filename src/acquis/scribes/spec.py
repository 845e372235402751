"""The scribe: told that consensus began or ended, it keeps the block in an agent's spec."""

from collections.abc import Mapping
from itertools import accumulate, takewhile
from typing import NamedTuple

from acquis.formats.spec import block_lines, with_lines
from acquis.model import Edit, Place
from acquis.scribes import Step, event
from acquis.settings import Settings


class Proven(NamedTuple):
    """A pattern that has earned a line in an agent's spec."""

    place: Place
    line: str
    merit: tuple[int, int]


class SpecScribe(NamedTuple):
    settings: Settings

    def fitting(self, proven: Mapping[str, Proven]) -> list[str]:
        """The best-proven patterns, as many as the block can hold."""
        ranked = sorted(sorted(proven), key=lambda key: proven[key].merit, reverse=True)
        sizes = accumulate(len(proven[key].line) + 1 for key in ranked)
        return ranked[: len([*takewhile(lambda n: n <= self.settings.spec_characters, sizes)])]

    def enrich(
        self, cause: Place, path: str, data: bytes | None, proven: Mapping[str, Proven]
    ) -> Step:
        old = block_lines(data, path)
        new = {key: proven[key].line for key in sorted(self.fitting(proven))}
        if new == old:
            return Step()
        after = with_lines(data, path, cause.agent, list(new.values()), self.settings.language)
        events = [
            event("enriched", proven[key].place, key, f"it entered {path}")
            for key in new
            if key not in old
        ]
        events += [
            event("reverted", cause, key, f"it left {path}" + ", which is full" * (key in proven))
            for key in old
            if key not in new
        ]
        return Step([Edit("scribe", path, data, after)], events=events)
