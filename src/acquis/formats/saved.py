"""Files as editors save them: read in any common encoding, written back in the same one."""

import codecs
import re
from typing import NamedTuple

from acquis.errors import BrokenFile

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class Saved(NamedTuple):
    """A file's text with plain line ends, and what it takes to restore its own style."""

    text: str = ""
    raw: str = ""
    encoding: str = "utf-8"
    mark: bytes = b""

    def can_hold(self, text: str) -> bool:
        try:
            text.encode(self.encoding)
        except UnicodeEncodeError:
            return False
        return True

    def encode(self, text: str) -> bytes:
        """New content in this file's style. What the encoding lacks becomes `&#9989;`."""
        if "\r" in self.raw:
            text = self._with_own_line_ends(text)
        return self.mark + text.encode(self.encoding, "xmlcharrefreplace")

    def _with_own_line_ends(self, text: str) -> str:
        ends = re.findall("\r\n|\r|\n", self.raw)
        usual = max(("\r\n", "\n", "\r"), key=ends.count)
        if len(set(ends)) == 1:
            return text.replace("\n", usual)
        if text.startswith(self.text):
            return self.raw + text[len(self.text) :].replace("\n", usual)

        from difflib import SequenceMatcher

        old, (*new, last) = self.text.split("\n")[:-1], text.split("\n")
        new_ends = [usual] * len(new)
        for was, now, size in SequenceMatcher(None, old, new).get_matching_blocks():
            new_ends[now : now + size] = ends[was : was + size]
        return "".join(line + end for line, end in zip(new, new_ends, strict=True)) + last


def decode(data: bytes | None, path: str) -> Saved:
    """Read bytes as text. Binary data and an unfinished git merge are refused."""
    if not data:
        return Saved()
    mark, encoding = next((pair for pair in _MARKS if data.startswith(pair[0])), (b"", ""))
    data = data[len(mark) :]
    encoding = encoding or _guess_encoding(data)
    try:
        raw = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BrokenFile(path, line, "this is not readable text. Save it as UTF-8.") from None
    text = raw.replace("\r\n", "\n").replace("\r", "\n") if "\r" in raw else raw
    if "\0" in text:
        line = line_at(text, text.index("\0"))
        raise BrokenFile(path, line, "binary data, not text. Restore the file from git.")
    if "<<<<<<<" in text and (found := re.search("^<{7}( |$)", text, re.MULTILINE)):
        line = line_at(text, found.start())
        raise BrokenFile(path, line, "git merge conflict markers. Keep one side and remove them.")
    return Saved(text, raw, encoding, mark)


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _guess_encoding(data: bytes) -> str:
    head = data[:64]
    if b"\0" in head:  # UTF-16 without a mark: mostly ASCII, so every other byte is zero
        for encoding, high, low in (("utf-16-le", 1, 0), ("utf-16-be", 0, 1)):
            if head[high::2].count(0) > len(head) / 3 and 0 not in head[low::2]:
                return encoding
    try:
        data.decode()
    except UnicodeDecodeError:
        # Accents that are valid UTF-8 beside ones that are not: two encodings, or a damaged file.
        if not re.search(rb"\xc3[\xa0-\xbf]|\xe2\x80[\x90-\xa6]", data):
            return "cp1252"
    return "utf-8"
