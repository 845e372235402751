"""Whether a text says nothing that some files do not, however they wrap and mark it up.

Texts are compared by whole sentences: "Use tabs" is not found in "In Go: use tabs". An import
rearranges labels and headings, so what it made is compared by clauses.
"""

import re
from collections.abc import Iterable, Sequence

from acquis.light_typing import NamedTuple

_MARKUP = str.maketrans("", "", "*`\\")
_LINE_START = r"(?m)^[ \t>]*(?:(?:#+|[-+•]|\d+[.)]|\[[ x]\])[ \t]+)*"
_SENTENCE_END = r"[.!?](?!\S)|[。！？\n]"
_CLAUSE_END = r"[.!?:;](?!\S)|[。！？\n：；|]| [—–-] |(?<=\]) "
_ADDED_LABEL = "Pitfall: "  # by an import, to an entry that is titled with its mistake


class Wording(NamedTuple):
    """A text, as it is looked for. One without parts is never found."""

    parts: Sequence[str] = ()
    is_imported: bool = False


def wording(text: str, *, is_imported: bool) -> Wording:
    if is_imported:
        return Wording(_parts(_plain(text).removeprefix(_ADDED_LABEL), _CLAUSE_END), is_imported)
    return Wording(_parts(_plain(text), _SENTENCE_END))


class Said:
    """What some files say."""

    def __init__(self, texts: Iterable[str]) -> None:
        lines = re.sub(r"(?m)^([ \t>]*)\* ", r"\1- ", "\n\n".join(texts).replace("\r", ""))
        self._text = _plain(f"{lines}\n{_unwrapped(lines)}")
        self._parts: dict[str, set[str]] = {}  # by what ends them

    def covers(self, wanted: Wording) -> bool:
        end = _CLAUSE_END if wanted.is_imported else _SENTENCE_END
        if end not in self._parts:
            self._parts[end] = set(_parts(self._text, end))
        return bool(wanted.parts) and self._parts[end].issuperset(wanted.parts)


def _plain(text: str) -> str:
    return re.sub(_LINE_START, "", text.translate(_MARKUP).replace("&lt;", "<"))


def _parts(text: str, end: str) -> list[str]:
    """Only the first letter loses its case, as `-d` is not `-D`."""
    parts = (" ".join(part.split()).strip(" .:_") for part in dict.fromkeys(re.split(end, text)))
    return [part[0].lower() + part[1:] for part in parts if part]


def _unwrapped(text: str) -> str:
    """With each paragraph or list item on one line."""
    lines = [""]
    for line in text.split("\n"):
        words = line.lstrip(" \t>")
        is_new = not words or not lines[-1] or re.match(r"[#|]|[-+•] |\d+[.)] |```", words)
        if is_new or lines[-1].startswith(("#", "```")):
            lines.append(words)
        else:
            lines[-1] += f" {words}"
    return "\n".join(lines)
