"""Whether a text says nothing that some files do not, however they wrap and mark it up.

Texts are compared by whole sentences: "Use tabs" is not found in "In Go: use tabs". An import
rearranges labels and headings, so what it made is compared by clauses.
"""

import re
from collections.abc import Iterable

from acquis.light_typing import NamedTuple

# A start hook goes through whole files, so these are replaced as plain text: that is far quicker.
_MARKUP = ("*", "`", "\\")
_SENTENCE_ENDS = (". ", "! ", "? ", "。", "！", "？")
_CLAUSE_ENDS = (*_SENTENCE_ENDS, ": ", "; ", "：", "；", "|", " — ", " – ", " - ", "] ")
_LINE_START = r"(?:[>#]+ ?|[-+] |[0-9]+[.)] |\[[ x]\] )*"
_ADDED_LABEL = "Pitfall: "  # by an import, to an entry that is titled with its mistake


class Wording(NamedTuple):
    """A text, as it is looked for. One without parts is never found."""

    parts: str = ""  # one a line
    is_imported: bool = False


def wording(text: str, *, is_imported: bool) -> Wording:
    if is_imported:
        text = text.removeprefix(_ADDED_LABEL)
    return Wording("\n".join(_parts(_lines(text, unwrap=False), is_imported)), is_imported)


class Said:
    """What some files say."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._lines = _lines("\n\n".join(texts), unwrap=True)
        self._parts: dict[bool, set[str]] = {}  # for what was imported, and for the rest

    def covers(self, wanted: Wording) -> bool:
        parts, is_imported = wanted
        if not (parts and self._lines):
            return False
        if is_imported not in self._parts:
            found = set(_parts(self._lines, is_imported))
            self._parts[is_imported] = found | _without_signs(found) if is_imported else found
        return self._parts[is_imported].issuperset(parts.split("\n"))


def _without_signs(parts: set[str]) -> set[str]:
    """An import drops the sign before a label, as in "❌ Bad:"."""
    signed = (part for part in parts if not (part[0].isascii() or part[0].isalnum()))
    return set(_parts([re.sub(r"^\W+", "", part) for part in signed], is_imported=True))


def _lines(text: str, *, unwrap: bool) -> list[str]:
    """Each line without its markup; with `unwrap`, also each paragraph or item as one line."""
    if not text:
        return []
    text = text.replace("&lt;", "<").replace("• ", "- ")
    start = re.compile(_LINE_START)
    lines: list[str] = []
    paragraphs: list[list[str]] = [[]]
    for line in text.split("\n"):
        words = " ".join(line.split()).lstrip("> ")
        plain = f"- {words[2:]}" if words.startswith("* ") else words
        for sign in _MARKUP:
            plain = plain.replace(sign, "")
        found = start.match(plain)
        marker = found[0] if found else ""
        lines.append(plain[len(marker) :])
        stands_alone = not words or words.startswith(("#", "|", "```"))
        if marker or stands_alone:
            paragraphs.append([])
        if not stands_alone:
            paragraphs[-1].append(lines[-1])
    return lines + [" ".join(it) for it in paragraphs if unwrap and len(it) > 1]


def _parts(lines: list[str], is_imported: bool) -> list[str]:
    """Only the first letter loses its case, as `-d` is not `-D`."""
    text = " \n".join(lines) + " "
    for end in _CLAUSE_ENDS if is_imported else _SENTENCE_ENDS:
        text = text.replace(end, " \n")
    parts = (part.strip(" .:_") for part in text.split("\n"))
    return [part[0].lower() + part[1:] for part in parts if part]
