"""Files as editors save them: read in any common encoding, written back in the same one."""

import codecs
import re
from collections.abc import Sequence
from io import StringIO
from itertools import takewhile
from typing import NamedTuple

from acquis.errors import BrokenFile

MAX_LINES = 1_000_000
_COMPARED_LINES = 20_000  # comparing is quadratic at worst

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# The first byte of UTF-8's accents, symbols and emoji, or of two of its characters in a row. No
# language is written so in Windows-1252: a file that has this and is not UTF-8 mixes the two.
_UTF8_SIGN = (
    rb"\xc3(?=[\xa0-\xbf])|\xe2(?=[\x80-\xbf]{2})|\xf0(?=\x9f)"
    rb"|[\xc2-\xef](?=[\x80-\xbf]{1,2}[\xc2-\xef][\x80-\xbf])"
)


_MARKERS = (
    "git merge conflict markers. In a brain's files, `acquis sync` merges the two sides and keeps "
    "every vote; elsewhere, remove the markers by hand."
)


class OverLimit(BrokenFile):
    """A file that is sound, but too large or too deep to be read in bounded time and memory."""


class Saved(NamedTuple):
    """A file's text with plain line ends, and what it takes to restore its own style."""

    text: str = ""
    raw: str = ""
    encoding: str = "utf-8"
    mark: bytes = b""

    def can_hold(self, text: str) -> bool:
        return self.encoding != "cp1252" or self._bytes(text).decode("cp1252") == text

    def encode(self, text: str) -> bytes:
        """New content in this file's style. What the encoding lacks becomes `&#9989;`."""
        return self._whole(self._with_own_line_ends(text) if "\r" in self.raw else text)

    def spliced(self, span: slice, lines: Sequence[str]) -> bytes:
        """The file with these lines in place of some. They end as the line above them does."""
        own = StringIO(self.raw, newline="").readlines()
        above = own[span.start - 1]
        own[span] = [line + above[len(above.rstrip("\r\n")) :] for line in lines]
        return self._whole("".join(own))

    def appended(self, data: bytes | None, text: str) -> bytes:
        """The file's own bytes, untouched however many they are, and then more text."""
        end = "\r" if self.raw.endswith("\r") else self._usual_line_end()  # or the two would join
        return (data or b"") + self._bytes(text.replace("\n", end))

    def unescaped(self, text: str) -> str:
        """Markdown as it was before `encode` made up for what the encoding lacks."""
        return re.sub(r"&#(\d{3,7});", _referred, text) if self.encoding == "cp1252" else text

    def _whole(self, raw: str) -> bytes:
        data = self._bytes(raw)
        if self.encoding == "cp1252" and _is_utf8(data):
            return raw.encode()  # nothing is left that would tell a reader otherwise
        return self.mark + data

    def _bytes(self, text: str) -> bytes:
        data = text.encode(self.encoding, "xmlcharrefreplace")
        if self.encoding == "cp1252":
            return re.sub(_UTF8_SIGN, lambda sign: b"&#%d;" % sign[0][0], data)
        return data

    def _usual_line_end(self) -> str:
        if "\r" not in self.raw:
            return "\n"
        both = self.raw.count("\r\n")
        counts = {
            "\n": self.raw.count("\n") - both,
            "\r\n": both,
            "\r": self.raw.count("\r") - both,
        }
        return max(counts, key=counts.__getitem__)

    def _with_own_line_ends(self, text: str) -> str:
        """Each line that was there keeps its own end, and new ones take the usual one."""
        usual = self._usual_line_end()
        if self.text.replace("\n", usual) == self.raw:
            return text.replace("\n", usual)
        old, (*new, last) = self.text.split("\n")[:-1], text.split("\n")
        ends, new_ends = re.findall("\r\n|\r|\n", self.raw), [usual] * len(new)
        for was, now in _unchanged_lines(old, new):
            new_ends[now] = ends[was]
        return "".join(line + end for line, end in zip(new, new_ends, strict=True)) + last


def decode(data: bytes | None, path: str) -> Saved:
    """Read bytes as text. Binary data and an unfinished git merge are refused."""
    if not data:
        return Saved()
    mark, encoding = next((pair for pair in _MARKS if data.startswith(pair[0])), (b"", ""))
    while mark and data.startswith(mark * 2):  # saved again by a tool that took it for text
        mark *= 2
    data = data[len(mark) :]
    try:
        raw, encoding = (data.decode(encoding), encoding) if encoding else _guessed(data)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BrokenFile(path, line, "this is not readable text. Save it as UTF-8.") from None
    text = raw.replace("\r\n", "\n").replace("\r", "\n") if "\r" in raw else raw
    if b"\0" in data and "\0" in text:  # bytes are much the faster to search
        line = line_at(text, text.index("\0"))
        raise BrokenFile(path, line, "binary data, not text. Restore the file from git.")
    if len(text) > MAX_LINES and text.count("\n") > MAX_LINES:
        raise OverLimit(path, None, f"over the limit of {MAX_LINES:,} lines. Move it away.")
    if "<<<<<<<" in text and (found := re.search("^<{7}( |$)", text, re.MULTILINE)):
        line = line_at(text, found.start())
        raise BrokenFile(path, line, _MARKERS)
    return Saved(text, raw, encoding, mark)


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _guessed(data: bytes) -> tuple[str, str]:
    """The text of a file without a byte order mark, and its encoding."""
    head = data[:64]
    if b"\0" in head:  # UTF-16: mostly ASCII, so every other byte is zero
        for encoding, high, low in (("utf-16-le", 1, 0), ("utf-16-be", 0, 1)):
            if head[high::2].count(0) > len(head) / 3 and 0 not in head[low::2]:
                return data.decode(encoding), encoding
    try:
        return data.decode(), "utf-8"
    except UnicodeDecodeError:
        if re.search(_UTF8_SIGN, data):
            raise
        return data.decode("cp1252"), "cp1252"


def _is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


def _referred(reference: re.Match[str]) -> str:
    code = int(reference[1])
    return chr(code) if 0xA0 <= code < 0xD800 or 0xE000 <= code <= 0x10FFFF else reference[0]


def _same_start(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, old, new)))


def _unchanged_lines(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """Where each line that stays was, and is. Only what lies between the edits is compared."""
    from difflib import SequenceMatcher

    head = _same_start(old, new)
    tail = _same_start(old[head:][::-1], new[head:][::-1])
    between = old[head : len(old) - tail], new[head : len(new) - tail]
    runs = [(0, 0, head), (len(old) - tail, len(new) - tail, tail)]
    if len(between[0]) < _COMPARED_LINES:
        blocks = SequenceMatcher(None, *between).get_matching_blocks()
        runs += [(head + was, head + now, size) for was, now, size in blocks]
    return [(was + n, now + n) for was, now, size in runs for n in range(size)]
