"""A block that Acquis keeps inside a file that belongs to a person."""

import re
from collections.abc import Sequence

from acquis.errors import BrokenFile
from acquis.formats.markdown import blank_line_after, code_lines
from acquis.formats.saved import decode

BEGIN, END = "<!-- acquis:begin -->", "<!-- acquis:end -->"
ROW = re.compile(r"\s*[-*] `([^`]+)`")


class BlockFile:
    """A Markdown file and its block. Whatever is outside the two markers never changes."""

    def __init__(self, data: bytes | None, path: str) -> None:
        self._data, self._saved = data, decode(data, path)
        self._all = self._saved.text.split("\n")
        self._span = self._find(path)

    @property
    def lines(self) -> list[str]:
        return [*map(self._saved.unescaped, self._all[self._span])] if self._span else []

    @property
    def outside(self) -> str:
        """The person's own text."""
        if not self._span:
            return self._saved.text
        return "\n".join(
            [*self._all[: self._span.start - 1], "", *self._all[self._span.stop + 1 :]]
        )

    @property
    def rows(self) -> dict[str, str]:
        """The block's list items, by the pattern id that opens each."""
        return {found[1]: line for line in self.lines if (found := ROW.match(line))}

    def with_lines(self, lines: Sequence[str], preamble: str = "") -> bytes:
        """The file with this block, at its end if it had none. `preamble` starts a new file."""
        if self._span:
            return self._saved.spliced(self._span, lines)
        head = "" if self._data else preamble
        head += blank_line_after(self._saved.text or head)
        return self._saved.appended(self._data, head + "\n".join([BEGIN, *lines, END, ""]))

    def _find(self, path: str) -> slice | None:
        marks = [n for n, line in enumerate(self._all) if line.strip() in (BEGIN, END)]
        if not marks:
            return None
        examples = code_lines(self._saved.text)
        marks = [number for number in marks if number not in examples]
        found = [self._all[number].strip() for number in marks]
        if found and found != [BEGIN, END]:
            cause = f"the block needs one {BEGIN} line, then one {END} line. Mend its markers."
            raise BrokenFile(path, marks[-1] + 1, cause)
        return slice(marks[0] + 1, marks[1]) if marks else None
