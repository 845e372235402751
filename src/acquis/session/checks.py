"""What a shell line's exit status says about the commands in it. Nothing here runs anything.

`make test | tail`, `make test || true` and `make test; echo done` all exit 0 when the tests fail.
So a line is read as far as it can be with certainty, and every other command in it is unknown.
Commands leave this module only as hashes.
"""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from acquis.names import digest

_HEREDOC = re.compile(r"<<-?\s*(['\"]?)(\w+)\1([^\n]*)\n(?:.*?\n)??\t*\2(?=\n|\Z)", re.DOTALL)
_TOKEN = re.compile(
    r"""(?P<comment>\#[^\n]*)
    | (?P<redirect>(?:\d*[<>]+[&|]?|&>>?)[ \t]*)
    | (?P<operator>&&|\|\||\|&?|[;&()\n])
    | (?P<word>(?:\$\([^()]*\)|'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;&|()<>])+)""",
    re.VERBOSE | re.DOTALL,
)
_PREFIX = re.compile(r"\w+=.*|env|time|timeout|\d+[smh]?", re.DOTALL)
_SHELLS = {"sh", "bash", "zsh", "dash"}
# After one of these, the order of the words no longer tells what ran.
_CONTROL = {"if", "then", "else", "for", "while", "until", "do", "case", "{", "!"}
_CONTROL |= {"exit", "exec", "eval", "trap"}
# These check nothing, so they can neither prove a lesson nor take the blame for a failure.
_IDLE = {"cd", "pushd", "popd", "pwd", "export", "source", ".", "set", "true", ":", "sleep"}
_IDLE |= {"echo", "printf", "cat", "head", "tail", "tee", "ls"}
# These fail in the course of looking around, when there is nothing to fix.
_LOOKING = {"grep", "rg", "find", "which", "command", "test", "[", "diff", "sed", "wc", "stat"}
_READERS = {"cat", "sed", "head", "less", "bat", "nl"}
_MAX_CHARACTERS = 200_000

Command = list[str]


class Reading(NamedTuple):
    """The commands of one line, as hashes."""

    seen: list[str]
    proves: list[str]  # passed, if the line exits 0
    blames: list[str]  # failed, if it does not
    task: str  # its last real command, without options: the same when it is tried again


def read(line: str) -> Reading:
    steps = _steps(line)
    seen = _keys(command for command, _ in steps)
    decisive = [command for command in _decisive(steps) if _does_something(command)]
    proves = _keys(decisive)
    work = [command for command in decisive if command[0] not in _LOOKING]
    task = " ".join(word for word in work[-1] if not word.startswith("-")) if work else ""
    blames = [_together(proves)] if proves else []
    placed = _placed(steps)
    seen, proves, blames = (
        keys + [placed[key] for key in keys if key in placed] for keys in (seen, proves, blames)
    )
    return Reading(seen, proves, blames, task and digest(task))


def verdict(check: str, outcomes: Mapping[str, bool | None]) -> bool | None:
    """Whether a report's `check` was last seen passing, failing, or neither."""
    steps = _steps(check)
    if not (keys := _keys(command for command, _ in steps)):
        return None
    placed = _placed(steps)
    results = [outcomes.get(placed.get(key, key), outcomes.get(key)) for key in keys]
    if all(results):
        return True
    return False if False in results or outcomes.get(_together(keys)) is False else None


def files_read(line: str) -> list[str]:
    """The arguments of the commands that print a file."""
    readers = (command for command, _ in _steps(line) if _READERS.intersection(command[:1]))
    return [word for command in readers for word in command[1:]]


def _steps(line: str) -> list[tuple[Command, str]]:
    """Each simple command, with the operator that follows it."""
    if len(line) > _MAX_CHARACTERS:
        return []
    line = _HEREDOC.sub(lambda found: f"'<<{digest(found[0])}'{found[3]}", line)
    steps: list[tuple[Command, str]] = []
    command: Command = []
    redirected = False
    for token in _TOKEN.finditer(line.replace("\\\n", " ").strip().rstrip(";")):
        text = token[0]
        if token.lastgroup == "word" and not redirected:
            if command or not _PREFIX.fullmatch(text):
                command.append(_unquoted(text))
        elif token.lastgroup == "operator" and (command or text != "\n"):
            steps.append((command, text))
            command = []
        redirected = token.lastgroup == "redirect"
    steps.append((command, ""))
    if len(steps) > 2 and steps[0] == ([], "(") and steps[-2][1] == ")" and not command:
        return [*steps[1:-2], (steps[-2][0], "")]
    return [inner for step in steps for inner in _unwrapped(*step)]


def _unwrapped(command: Command, operator: str) -> list[tuple[Command, str]]:
    """`bash -c 'a || true'` hides a status as well as `a || true` does."""
    if len(command) == 3 and command[0].rpartition("/")[2] in _SHELLS and command[1][-1:] == "c":
        *inner, (last, _) = _steps(command[2]) or [([], "")]
        if not inner or not operator:
            return [*inner, (last, operator)]
        return [([], "("), *inner, (last, ")")]
    return [(command, operator)]


def _decisive(steps: list[tuple[Command, str]]) -> list[Command]:
    """The commands that must all have passed for the line to exit 0."""
    if any(after in ("(", ")") or _CONTROL.intersection(command[:1]) for command, after in steps):
        return []
    pipefail = optional = False
    chain: list[Command] = []
    for command, after in steps:
        if command[:1] == ["set"] and "pipefail" in command:
            pipefail = "+o" not in command
        if pipefail or after not in ("|", "|&"):
            chain.append(command)
        optional = optional or after == "||"
        if after in (";", "&", "\n"):
            chain, optional = [], False
    return [] if optional else chain


def _does_something(command: Command) -> bool:
    return bool(command) and command[0] not in _IDLE


def _keys(commands: Iterable[Command]) -> list[str]:
    return [digest(" ".join(command)) for command in commands if _does_something(command)]


def _placed(steps: list[tuple[Command, str]]) -> dict[str, str]:
    """A second hash for each command after a `cd`: `npm test` in one folder is not that in another."""
    placed, folder = dict[str, str](), ""
    for command, _ in steps:
        if command[:1] == ["cd"]:
            folder = "".join(command[1:]).removeprefix("./").rstrip("/")
        elif folder:
            placed |= {key: digest(f"{folder} {key}") for key in _keys([command])}
    return placed


def _together(keys: list[str]) -> str:
    """When `a && b` fails, the pair has failed, and nobody knows which of the two."""
    return keys[0] if len(keys) == 1 else digest(" ".join(keys))


def _unquoted(word: str) -> str:
    return word[1:-1] if len(word) > 1 and word[0] == word[-1] and word[0] in "'\"" else word
