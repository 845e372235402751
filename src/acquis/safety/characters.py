"""Make what a model reads the same as what a person sees."""

import re
import unicodedata
from functools import lru_cache

from acquis.safety.signs import compiled

_LINE_END = r"\r\n?|[\x85\u2028\u2029]"
_TERMINAL_ESCAPE = (
    r"(?:\x1b\[|\x9b)[0-?]*+[ -/]*+[@-~]"  # colours and cursor moves
    r"|(?:\x1b[\]PX^_]|[\x90\x9d-\x9f])[^\x00-\x1f\x80-\x9f]*+(?:\x07|\x9c|\x1b\\)"  # links, titles
    r"|\x1b[ -/]++[0-~]|\x1b[78=>c]"
)
_NEVER_SHOWN = (
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180e\u200b\u200e\u200f"
    r"\u202a-\u202e\u2060-\u206f\u3164\ud800-\udfff\ufdd0-\ufdef\ufeff\uffa0\ufff0-\ufffb"
    r"\ufffe\uffff\U0001bca0-\U0001bca3\U0001d173-\U0001d17a"
    r"\U000e0000-\U000e00ff\U000e01f0-\U000e0fff]"
)
# Tag characters can spell any hidden sentence. These three flags are their only honest use.
_FLAGS = "|".join(
    "\U0001f3f4" + "".join(chr(0xE0000 + ord(letter)) for letter in f"{region}\x7f")
    for region in ("gbeng", "gbsct", "gbwls")
)
_MODIFIERS = r"[\u200c\u200d\u180b-\u180d\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]+"
_JOINERS = "\u200c\u200d"
_JOINING_SCRIPTS = (
    ("\u0590", "\u109f"),
    ("\u1700", "\u1cff"),
    ("\ua800", "\uabff"),
    ("\ufb1d", "\ufdff"),
    ("\ufe70", "\ufefc"),
    ("\U00010a00", "\U00011fff"),
)
_LOOKALIKES = str.maketrans(
    "аеорсухіјѕԁһӏοαειικνρτυıɡ’‘ʼ‐–—",  # Cyrillic, Greek and typographic
    "aeopcyxijsdhloaeiikvptuig'''---",
)


def visible(text: str) -> str:
    """The text without terminal escapes and characters that cannot be seen, with `\\n` line ends.

    Joiners and variation selectors stay only where an emoji or a script needs them.
    """
    if text.isascii() and text.replace("\n", "").replace("\t", "").isprintable():
        return text
    text = compiled(_LINE_END).sub("\n", text)
    text = compiled(_TERMINAL_ESCAPE).sub("", text)
    text = compiled(f"({_FLAGS})|{_NEVER_SHOWN}").sub(r"\1", text)
    return compiled(_MODIFIERS).sub(_needed_modifiers, text)


def plain(text: str) -> str:
    """Lower case without accents or look-alike letters: the form in which phrases are sought."""
    text = visible(text)
    if text.isascii():
        return text.lower()
    # One character at a time: normalising a long run of accents takes quadratic time.
    return compiled(r"[^\x00-\x7f]").sub(lambda found: _folded(found[0]), text).lower()


@lru_cache(maxsize=4096)
def _folded(character: str) -> str:
    parts = unicodedata.normalize("NFKD", character).lower().translate(_LOOKALIKES)
    return "".join(part for part in parts if unicodedata.category(part) not in ("Mn", "Cf"))


def _needed_modifiers(run: re.Match[str]) -> str:
    """At most one selector and one joiner: a longer run can only be a hidden message."""
    before = run.string[run.start() - 1] if run.start() else " "
    after = run.string[run.end() : run.end() + 1] or " "
    first, last = run[0][0], run[0][-1]
    selector = first if first not in _JOINERS and _has_variants(before, after) else ""
    joins = any(low <= before <= high for low, high in _JOINING_SCRIPTS) or (
        last == "\u200d" and _is_pictograph(before) and _is_pictograph(after)
    )
    return selector + (last if last in _JOINERS and joins else "")


def _has_variants(base: str, after: str) -> bool:
    if base in "#*0123456789":
        return after == "\u20e3"  # a keycap
    return base in "©®" or (base >= "\u1000" and not "\u1d00" <= base <= "\u1fff")


def _is_pictograph(character: str) -> bool:
    return "\u2190" <= character <= "\u2bff" or "\U0001f000" <= character <= "\U0001faff"
