"""Keys, numbers and yes-or-no as people type them, and new values written the same way.

A reader raises `ValueError` with what it wanted, worded to follow "Write".
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from acquis.model import Outcome
from acquis.names import canonical

_YES_NO = (
    ("true", "false"),
    ("oui", "non"),
    ("yes", "no"),
    ("vrai", "faux"),
    ("on", "off"),
    ("y", "n"),
    ("1", "0"),
)
_SCOPES = {"project": "project", "projet": "project", "general": "", "général": ""}
_FLAGS = {word: word == pair[0] for pair in _YES_NO for word in pair}


@lru_cache(maxsize=512)
def field_name(key: str) -> str:
    """`Pattern ID`, `patternId` and `pattern-id` all name `pattern_id`."""
    return re.sub(r"[\s-]+|(?<=[a-z])(?=[A-Z])", "_", key.strip()).lower()


def slip_for(name: str, known: Iterable[str]) -> str:
    """The known key that an unknown one is a letter or two away from; empty if there is none."""
    from difflib import get_close_matches

    return "".join(get_close_matches(name[:100], known, n=1, cutoff=0.8))


def is_placeholder(text: str) -> bool:
    """Whether a value was copied from a template and never filled in."""
    if text[:1] not in "<{YyAa":
        return False
    return text[:1] + text[-1:] in ("<>", "{}") or text.upper() in ("YYYY-MM-DD", "AAAA-MM-JJ")


def read_count(text: str) -> int:
    if text.isascii() and text.isdigit() and len(text) < 10:
        return int(text)
    if whole := re.fullmatch(r"\+?(\d{1,9})(?:[.,]00?)?", text):
        return int(whole[1])
    raise ValueError("a whole number, 0 or more")


def read_threshold(text: str) -> int:
    if (threshold := read_count(text)) < 1:
        raise ValueError("1 or more")
    return threshold


def read_counted(texts: tuple[str, ...]) -> tuple[int, int]:
    if len(texts) != 2:
        raise ValueError("two numbers, such as [2, 0]")
    return read_count(texts[0]), read_count(texts[1])


@lru_cache(maxsize=512)
def read_recent(texts: tuple[str, ...]) -> tuple[Outcome, ...]:
    if not all(text.isalpha() and text.lower().startswith(("valid", "rej")) for text in texts):
        raise ValueError("a list of 'validated' and 'rejected'")
    return tuple("validated" if text[0] in "vV" else "rejected" for text in texts)


def read_scope(text: str) -> str:
    """A slip is refused: taken for no scope, it would let a fact about one project graduate."""
    if canonical(text) not in _SCOPES:
        raise ValueError("'project', or nothing")
    return _SCOPES[canonical(text)]


@lru_cache(maxsize=512)
def read_score(text: str) -> float:
    if not (number := re.fullmatch(r"([-+]?(?:\d{1,9}[.,]?\d*|[.,]\d+))\s*(%?)", text)):
        raise ValueError("a number such as 0.67")
    return round(float(number[1].replace(",", ".")) / (100 if number[2] else 1), 6)


def write_score(score: float, like: str = "") -> str:
    if like.endswith("%"):
        return f"{round(score * 100)}{like.lstrip('0123456789.,')}"
    return str(score).replace(".", "," if "," in like else ".")


def read_flag(text: str) -> bool:
    try:
        return _FLAGS[text.lower()]
    except KeyError:
        raise ValueError("true or false") from None


def write_flag(flag: bool, like: str = "") -> str:
    yes, no = next((pair for pair in _YES_NO if like.lower() in pair), _YES_NO[0])
    word = yes if flag else no
    return word.upper() if like.isupper() else word.title() if like.istitle() else word
