"""Patterns in another notation, which would never match: a permission rule of Claude Code, a
regular expression, an absolute path. The first is converted. The others are refused, with the form
that is probably meant.
"""

import re

from acquis.errors import InvalidInput

_QUOTED = r"'[^']*'|\"[^\"]*\""
_SIGNS_OF_AN_EXPRESSION = (
    r"^\^",  # ^pip
    r"^/[^/]+/$",  # /pip install/
    r"\w\$$",  # pytest$
    r"^[^\s=]*[\w)][?\[]",  # pip3? install
    r"\\[sSdwb](?![a-z]{2})",  # pip\s+install
    r"(?:^|\s)[a-z-]*\.[*+]",  # pip install.*, but not cat .env.*
    r"\([\w -]+\|[\w |-]+\)",  # npm (i|install)
)
_ABSOLUTE = r"[A-Za-z]:[\\/]|//|\$\{?HOME\b|/(?:home|Users)/[^/]+/[^/]+/"
_TRANSLATIONS = (
    (r"^/([^/]+)/$", r"\1"),
    (r"^\^|\\b|(?:\([^()]*\)|\[[^\]]*\]|\w)\?", ""),
    (r"\\s[*+]?", " "),
    (r"(?:\.|\\[Sdw])[*+]", " * "),
    (r"\(([^|()]*)\|[^()]*\)", r"\1"),
    (r"\$$", " $"),
    (r"[\s*]+$", ""),
)


def as_command(text: str) -> str:
    """`cargo publish` for `Bash(cargo publish:*)`."""
    rule = re.fullmatch(r"Bash\((.+?)(?:[: ]\*)?\)", text.strip())
    return rule[1] if rule else text


def as_path(text: str) -> str:
    """`/api/**` for `Edit(/api/**)`, and `/api/` for an unexpanded `$PWD/api/`."""
    rule = re.fullmatch(r"(?:Edit|Write|MultiEdit)\((.+)\)", text.strip())
    return re.sub(r"^(!?)\$(?:PWD|\{PWD\})/", r"\1/", rule[1] if rule else text.strip())


def check_command(text: str) -> None:
    _refuse_permission_rule(text)
    unquoted = re.sub(_QUOTED, "''", text)
    if any(re.search(sign, unquoted) for sign in _SIGNS_OF_AN_EXPRESSION):
        meant = text
        for written, plain in _TRANSLATIONS:
            meant = re.sub(written, plain, meant)
        meant = " ".join(meant.split())
        if not re.fullmatch(r"\w[\w ./*$=-]*", meant):
            meant = "git push * --force"
        raise InvalidInput(
            f"{text!r} reads like a regular expression. Give the first words of one command, with "
            f"'*' for anything, as in {meant!r}. Put a word in quotes if it is meant as it stands."
        )


def check_path(text: str) -> None:
    _refuse_permission_rule(text)
    path = text.removeprefix("!")
    if re.search(r"^\^|\w\$$|\.[*+]\\\.", path):
        raise InvalidInput(
            f"{text!r} reads like a regular expression. Write it as in a .gitignore: "
            "'*.lock', '/src/generated/'."
        )
    if re.search(r"\{[^{}]*,[^{}]*\}", path):
        raise InvalidInput(f"{text!r} has a list in braces. Give each as a trigger of its own.")
    if re.match(_ABSOLUTE, path):
        raise absolute(text)


def absolute(text: str, meant: str = "") -> InvalidInput:
    return InvalidInput(
        f"{text!r} is an absolute path. Give it from the repository's root, as in "
        f"{meant or '/src/generated/'!r}. If it starts there already, leave out the first '/'."
    )


def _refuse_permission_rule(text: str) -> None:
    if re.fullmatch(r"(?:Bash|Edit|Write|MultiEdit|Read|WebFetch)\(.*\)", text):
        raise InvalidInput(
            f"{text!r} is a permission rule. Give a command to avoid, as in 'cargo publish', or "
            "a path not to edit, as in 'dist/', each in its own field."
        )
