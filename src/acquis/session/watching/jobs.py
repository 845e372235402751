"""Whether two names stand for the same job, and which words make a command another one."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

_JOBS = {
    "test": r"(?:py|unit|vi|run|nex|c)?tests?|jest|mocha|tox|nox|rspec|phpunit",
    "lint": r"(?:es|py|kt|style|markdown)?lint|ruff|flake8|biome|clippy|vet",
    "types": r"typecheck|types?|tsc|mypy|pyright",
    "format": r"format|fmt|prettier|black|gofmt",
    "build": r"build|compile",
}
_CHECKING = {"test", "lint", "types"}  # these change nothing
_ANY_CHECK = {"check", "verify"}  # by itself, such a word may stand for each of them
_DRASTIC = {"reset", "drop", "delete", "del", "destroy", "clean", "clear", "prune", "purge", "wipe"}
_DRASTIC |= {"nuke", "remove", "rm", "erase", "truncate", "flush", "overwrite", "discard", "kill"}
_DRASTIC |= {"hard", "force", "yes", "approve", "down", "rollback", "revert", "undo", "uninstall"}
_DRASTIC |= {"prod", "production", "live", "deploy", "publish", "release", "push", "mirror"}
_DRASTIC |= {"write", "fix", "update"}
_CAUTIOUS = {"safe", "dry", "dryrun", "noop", "simulate", "preview", "pretend", "whatif", "check"}
_CAUTIOUS |= {"interactive", "confirm", "backup", "keep", "readonly", "lease", "clobber"}
_CAUTIOUS |= {"verify", "diff", "plan", "trash", "validate", "simulation", "listdifferent"}
_CAUTIOUS |= {"noact", "noapply", "nocommit", "noemit", "noexec", "noexecute", "nopush", "norun"}
_CAUTIOUS |= {"nochange", "nochanges", "nodelete", "nosave", "nowrite", "printonly", "justprint"}
# A check's name is the same without these.
_FILLERS = {"run", "all", "unit", "ci", "sh", "py", "js", "ts"}


def parts(name: str) -> list[str]:
    """`test` and `unit` for `test:unit`, and for `testUnit`."""
    name = re.sub(r"(fmt|format|lint)(check|fix)", r"\1-\2", name.rpartition("/")[2])
    return [it.lower() for it in re.findall(r"[A-Z]?[a-z\d]+|[A-Z]+", name)]


def checks_in(words: Iterable[str]) -> set[str]:
    """The kinds of check that a program or a task is for, going by its name."""
    each = (_named_checks(word) or _any_check(word) for word in words)
    return next(filter(None, each), set())  # the first decides, as in `ruff check`


def is_same_check(name: str, head: Sequence[str]) -> bool:
    """`test` is done by `test:unit` and by `vitest`, but not by `test:e2e`, nor the other way."""
    # The last word that names a check decides, as in `ruff format`.
    names = [word for word in head if _named_checks(word)] or [*filter(_any_check, head)]
    other = names[-1] if names else ""
    is_shared = not checks_in([name]).isdisjoint(checks_in([other]))
    return is_shared and _qualifiers(name) == _qualifiers(other)


def is_end_to_end(words: Iterable[str]) -> bool:
    return any(part in ("e2e", "playwright", "cypress") for word in words for part in parts(word))


def is_respelled(name: str, other: str) -> bool:
    """Whether `other` is `name` with other separators, order or endings, or in a namespace."""
    mine, theirs = parts(name), parts(other)
    if drastic_in([name]):  # `clean` is not `cleanall`
        return sorted(mine) == sorted(theirs)
    if "".join(mine) == "".join(theirs):
        return True
    if mine == theirs[1:] and ":" in other:
        return not checks_in([name])  # `e2e:test` and `docs:build` are jobs of their own
    pairs = zip(sorted(mine), sorted(theirs), strict=False)
    return len(mine) == len(theirs) and all(_is_same_word(*pair) for pair in pairs)


def drastic_in(words: Iterable[str]) -> set[str]:
    """The parts that speak of changing or destroying something, or of reaching real users."""
    return _DRASTIC.intersection(part for word in words for part in parts(word))


def is_cautious(word: str) -> bool:
    """Whether a command does more without this flag, or without a part of this name."""
    said = parts(word)
    return not _CAUTIOUS.isdisjoint([*said, *map("".join, pairwise(said))])  # as in `--what-if`


def verifies(flag: str) -> bool:
    """`--check` and `--verify-no-changes` do, but not `--no-verify`."""
    return not _ANY_CHECK.isdisjoint(parts(flag)[:1])


def only_checks(words: Sequence[str]) -> bool:
    """Whether these words of a command show that it rewrites and applies nothing."""
    kinds = {job for word in words for job in _named_checks(word)}
    return any(map(is_cautious, words)) or (bool(kinds) and kinds <= _CHECKING)


def _named_checks(name: str) -> set[str]:
    return {job for job, names in _JOBS.items() for it in parts(name) if re.fullmatch(names, it)}


def _any_check(name: str) -> set[str]:
    return set() if _ANY_CHECK.isdisjoint(parts(name)) else _CHECKING


def _qualifiers(name: str) -> set[str]:
    """`check` adds nothing to `lint`, but it makes another job of `format`."""
    idle = _FILLERS | _ANY_CHECK if _named_checks(name) <= _CHECKING else _FILLERS
    return {part for part in parts(name) if not _named_checks(part)} - idle


def _is_same_word(one: str, other: str) -> bool:
    """`gen` and `generate`; `biuld` and `build`."""
    short, long = sorted((one, other), key=len)
    return (len(short) > 2 and long.startswith(short)) or sorted(one) == sorted(other)
