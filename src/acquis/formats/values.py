"""Keys, numbers and yes-or-no as people type them, and new values written the same way."""

import re
from collections.abc import Iterable
from functools import lru_cache

_YES_NO = (
    ("true", "false"),
    ("oui", "non"),
    ("yes", "no"),
    ("vrai", "faux"),
    ("on", "off"),
    ("y", "n"),
    ("1", "0"),
)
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
    ends = text[:1] + text[-1:]
    return ends in ("<>", "{}") or text.upper() in ("YYYY-MM-DD", "AAAA-MM-JJ")


def read_count(text: str) -> int:
    if text.isascii() and text.isdigit() and len(text) < 10:
        return int(text)
    if whole := re.fullmatch(r"\+?(\d{1,9})(?:[.,]00?)?", text):
        return int(whole[1])
    raise ValueError("a whole number, 0 or more")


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
