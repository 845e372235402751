"""One safe spelling for each agent, project, domain and pattern id.

Names become file names, so these functions are part of the format on disk.
"""

import re
import unicodedata
from functools import cache, lru_cache
from importlib import import_module
from types import ModuleType

from acquis.errors import InvalidInput

_MAX_BYTES = 120
_READ_CHARS = 2_000  # normalising a run of accents takes quadratic time
_TITLE_CHARS = 60
_PLAIN = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
# Windows' devices, and README, which is never a pattern.
_RESERVED = {"con", "prn", "aux", "nul", "readme"} | {
    f"{port}{digit}" for port in ("com", "lpt") for digit in range(10)
}


@lru_cache(maxsize=4096)
def canonical(name: str) -> str:
    """The form in which names are compared and new ones stored. Empty if nothing usable is left."""
    if not _PLAIN.fullmatch(name := name[:_READ_CHARS]):
        folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
        kept = unicodedata.normalize("NFKC", "".join(map(_keep, folded)))
        name = re.sub(r"\.\.+", ".", re.sub("--+", "-", kept)).lstrip("-._").rstrip("-.")
    stem, dot, rest = name.partition(".")
    if stem in _RESERVED:
        name = f"{stem}_{dot}{rest}"
    if len(name.encode()) > _MAX_BYTES:
        head = name.encode()[: _MAX_BYTES - 9].decode(errors="ignore").rstrip("-.")
        name = f"{head}-{digest(name)[:8]}"
    return name


def safe_name(name: str, field: str) -> str:
    """The canonical form of a name that comes from outside, refused if it looks like a path."""
    if re.search(r"\.\.|[/\\]", unicodedata.normalize("NFKC", name)):
        raise InvalidInput(f"{field}: {name!r} holds '..' or a path separator. Use a plain name.")
    if not (key := canonical(name)):
        raise InvalidInput(f"{field}: {name!r} has no letter or digit. Use a plain name.")
    return key


def id_from_title(title: str) -> str:
    """A pattern id for a title. A long title is cut at a word and told apart by a hash."""
    slug = canonical(title)
    if slug and len(slug) <= _TITLE_CHARS:
        return slug
    head = slug[:_TITLE_CHARS].rpartition("-")[0] or slug[: _TITLE_CHARS // 2] or "pattern"
    return canonical(f"{head}-{digest(slug or title)[:6]}")


def longer_id(key: str, mark: str) -> str:
    """The id that a lesson takes where other advice has its own. `mark` is a `digest`."""
    return canonical(f"{key}-{mark[:6]}")


def shorter_id(key: str) -> str:
    """The id that a `longer_id` was made from; any other id is its own."""
    stem, _, mark = key.rpartition("-")
    return stem if stem and len(mark) == 6 and not mark.strip("0123456789abcdef") else key


def digest(text: str) -> str:
    """A short, stable hash."""
    hashed: str = _hashes().sha256(text.encode(errors="backslashreplace")).hexdigest()
    return hashed[:12]


@cache
def _hashes() -> ModuleType:
    """Python's own, under either name: `hashlib` loads OpenSSL, a tenth of a hook's time."""
    for name in ("_sha256", "_sha2"):
        try:
            return import_module(name)
        except ImportError:
            continue
    return import_module("hashlib")


def _keep(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf" or "\ufe00" <= character <= "\ufe0f":
        return ""
    return character if category[0] in "LMN" or character in "+#._" else "-"
