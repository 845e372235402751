"""Path patterns, which mean what they would in a .gitignore at the repository's root.

pathspec does this too, but importing it takes longer than a whole hook may.
"""

import posixpath
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache

from acquis.errors import InvalidInput
from acquis.light_typing import NamedTuple, TypeVar

_MAX_CHARACTERS = 200
_MAX_PATH = 1_024

_Token = TypeVar("_Token")
# A name's pattern is a list of tokens, each for one character: `a`, `\*`, `?` or `[a-z]`.
# None stands for any run: of characters within a name, and of names within a path.
_Name = list[str | None]


class PathPattern(NamedTuple):
    text: str
    names: list[_Name | None]
    is_exception: bool
    only_folders: bool


def match(texts: Iterable[str], path: str) -> str | None:
    """The pattern that covers a path. As in git, no exception reaches into a covered folder."""
    names = posixpath.normpath(path).split("/")
    if len(path) > _MAX_PATH or names[0] in ("", ".", ".."):
        return None
    patterns = []
    for text in texts:
        with suppress(InvalidInput):
            patterns.append(parse(text))
    for depth in range(1, len(names) + 1):
        is_folder = depth < len(names) or path.endswith("/")
        for pattern in reversed(patterns):
            if (is_folder or not pattern.only_folders) and _covers(pattern, names[:depth]):
                if pattern.is_exception:
                    break
                return pattern.text
    return None


def tidied(text: str) -> str:
    """`./dist` matches nothing in a .gitignore, and can only mean `/dist`."""
    text = text.strip()
    return text.replace("./", "/", 1) if text.startswith(("./", "!./")) else text


@lru_cache(maxsize=1024)
def parse(text: str) -> PathPattern:
    if len(text) > _MAX_CHARACTERS:
        raise InvalidInput(
            f"a trigger has {len(text):,} characters, and the limit is {_MAX_CHARACTERS}. "
            "Name a folder, or use '*'."
        )
    is_exception, body = text.startswith("!"), tidied(text).removeprefix("!")
    if not body:
        raise InvalidInput("a trigger is empty. Name a file or a folder, as in 'dist/'.")
    if not body.strip("*?/") or body.removeprefix("**/") in (".", "*.*"):
        raise InvalidInput(
            f"{text!r} would match everything. Name a file or a folder, as in 'dist/'."
        )
    parts = body.removesuffix("/").split("/")
    if ".." in parts or parts[0] == "~":
        raise InvalidInput(f"{text!r} leaves the repository. Give a path from its root.")
    if text.startswith("#") or "\n" in body or "[:" in body:
        raise InvalidInput(f"{text!r} is not a path pattern. Use names, '/', '*', '?' and '[a-z]'.")
    if len(parts) == 1:
        parts.insert(0, "**")  # a bare name is matched in every folder
    elif not parts[0]:
        del parts[0]
    if _is_any_folders(parts[-1]):
        parts.append("*")  # `a/**` is what is inside `a`
    names = [None if _is_any_folders(part) else _tokens(part, text) for part in parts]
    return PathPattern(text, names, is_exception, only_folders=body.endswith("/"))


def _is_any_folders(part: str) -> bool:
    return len(part) > 1 and not part.strip("*")


def _tokens(name: str, pattern: str) -> _Name:
    tokens: _Name = []
    at = 0
    while at < len(name):
        end = at + 2 if name[at] == "\\" else at + 1
        if name[at] == "[":
            first_member = at + 2 if name.startswith(("[!", "[^"), at) else at + 1
            end = name.find("]", first_member + 1) + 1
        if not at < end <= len(name):
            raise InvalidInput(
                f"{pattern!r} has an unclosed '[' or a last '\\'. Escape it with '\\'."
            )
        tokens.append(None if name[at] == "*" else name[at:end])
        at = end
    return tokens


def _covers(pattern: PathPattern, names: list[str]) -> bool:
    last = pattern.names[-1]
    if last is not None and not _name_fits(last, names[-1]):  # which settles most cases at once
        return False
    return _fits(pattern.names, names, _name_fits)


def _name_fits(tokens: _Name, name: str) -> bool:
    return _fits(tokens, name, _character_fits)


def _character_fits(token: str, character: str) -> bool:
    if not token.startswith("["):
        return token == "?" or token[-1] == character
    negated = token[1] in "!^"
    members = token[2:-1] if negated else token[1:-1]
    while members:
        if len(members) > 2 and members[1] == "-":
            low, high, members = members[0], members[2], members[3:]
        else:
            low, high, members = members[0], members[0], members[1:]
        if low <= character <= high:
            return not negated
    return negated


def _fits(
    tokens: Sequence[_Token | None], items: Sequence[str], fits: Callable[[_Token, str], bool]
) -> bool:
    """Only the latest run is ever made longer, so there is no search that could explode."""
    token_at = item_at = 0
    after_run, run_end = None, 0
    while item_at < len(items):
        if token_at < len(tokens):
            token = tokens[token_at]
            if token is None:
                token_at += 1
                after_run, run_end = token_at, item_at
                continue
            if fits(token, items[item_at]):
                token_at += 1
                item_at += 1
                continue
        if after_run is None:
            return False
        run_end += 1
        token_at, item_at = after_run, run_end
    return all(token is None for token in tokens[token_at:])
