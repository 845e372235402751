"""Whether two names stand for the same job, and which words make a command another one."""

import re
from collections.abc import Iterable

_JOBS = {
    "test": r"(?:py|unit|vi|run|nex|c)?tests?|jest|mocha|tox|nox|rspec|phpunit|check|verify",
    "lint": r"(?:es|py|style|markdown)?lint|ruff|flake8|biome|clippy|vet|check|verify",
    "types": r"typecheck|types?|tsc|mypy|pyright|check",
    "format": r"format|fmt|prettier|black|gofmt",
    "build": r"build|compile",
}
_DRASTIC = {"reset", "drop", "delete", "del", "destroy", "clean", "clear", "prune", "purge", "wipe"}
_DRASTIC |= {"nuke", "remove", "rm", "erase", "truncate", "flush", "overwrite", "discard", "kill"}
_DRASTIC |= {"hard", "force", "yes", "approve", "down", "rollback", "revert", "undo", "uninstall"}
_DRASTIC |= {"prod", "production", "live", "deploy", "publish", "release", "push", "mirror"}
_DRASTIC |= {"write", "fix", "update"}
_CAUTIOUS = {"safe", "dry", "dryrun", "noop", "simulate", "preview", "pretend", "whatif", "check"}
_CAUTIOUS |= {"interactive", "confirm", "backup", "keep", "readonly", "lease", "clobber"}
_CAUTIOUS |= {"verify", "diff", "plan", "trash"}
_FILLERS = {"run", "all", "unit", "ci", "sh", "py", "js"}  # a check's name is the same without them


def parts(name: str) -> list[str]:
    """`test` and `unit` for `test:unit`, and for `testUnit`."""
    return [it.lower() for it in re.findall(r"[A-Z]?[a-z\d]+|[A-Z]+", name.rpartition("/")[2])]


def checks_in(words: Iterable[str]) -> set[str]:
    """The kinds of check that a program or a task is for, going by its name."""
    each = ({job for part in parts(word) for job in _checks_called(part)} for word in words)
    return next(filter(None, each), set())  # the first decides, as in `ruff check`


def is_same_check(name: str, head: Iterable[str]) -> bool:
    """`test` is done by `test:unit` and by `vitest`. `test:e2e` is not done by `test:unit`."""
    other = next((word for word in head if checks_in([word])), "")
    is_shared = not checks_in([name]).isdisjoint(checks_in([other]))
    return is_shared and _qualifiers(name) <= _qualifiers(other)


def is_respelled(name: str, other: str) -> bool:
    """Whether `other` is `name` with other separators, order or endings, or in a namespace."""
    mine, theirs = parts(name), parts(other)
    if drastic_in([name]):  # `clean` is not `cleanall`
        return sorted(mine) == sorted(theirs)
    if "".join(mine) == "".join(theirs) or (mine == theirs[1:] and ":" in other):
        return True
    pairs = zip(sorted(mine), sorted(theirs), strict=False)
    return len(mine) == len(theirs) and all(_is_same_word(*pair) for pair in pairs)


def drastic_in(words: Iterable[str]) -> set[str]:
    """The parts that speak of changing or destroying something, or of reaching real users."""
    return _DRASTIC.intersection(part for word in words for part in parts(word))


def is_cautious(flag: str) -> bool:
    """Whether a command does more without it."""
    return not _CAUTIOUS.isdisjoint(parts(flag))


def _checks_called(part: str) -> set[str]:
    return {job for job, names in _JOBS.items() if re.fullmatch(names, part)}


def _qualifiers(name: str) -> set[str]:
    return {part for part in parts(name) if not _checks_called(part)} - _FILLERS


def _is_same_word(one: str, other: str) -> bool:
    """`gen` and `generate`; `biuld` and `build`."""
    short, long = sorted((one, other), key=len)
    return (len(short) > 2 and long.startswith(short)) or sorted(one) == sorted(other)
