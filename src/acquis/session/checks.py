"""What a shell line's exit status says about the checks in it. Nothing here runs anything.

`make test | tail`, `make test || true` and `make test; echo done` all exit 0 when the tests fail.
So a line is read as far as it can be with certainty, and every other command in it is unknown.
Commands leave this module only as hashes.
"""

import posixpath
from collections.abc import Mapping

from acquis import shell
from acquis.light_typing import NamedTuple
from acquis.names import digest
from acquis.shell import Command, wrappers

# A check is the same check with one of these before it.
_PREFIXES = {"env", "time", "timeout"}
# These check nothing, so they can neither prove a lesson nor take the blame for a failure.
_IDLE = {"cd", "pushd", "popd", "pwd", "export", "source", ".", "set", "true", ":", "sleep"}
_IDLE |= {"echo", "printf", "cat", "head", "tail", "tee", "ls"}
# These fail in the course of looking around, when there is nothing to fix.
_LOOKING = {"grep", "rg", "find", "which", "command", "test", "[", "[[", "((", "diff", "sed"}
_LOOKING |= {"wc", "stat"}
_NO_CHECKS = {"git", "gh", "curl", "jq", "awk", "sort", "uniq", "cut", "tr", "nl", "rm", "mkdir"}
_READERS = {"cat", "sed", "head", "tail", "less", "bat", "nl"}


class Reading(NamedTuple):
    """The commands of one line, as hashes."""

    seen: list[str]
    proves: list[str]  # passed, if the line exits 0
    blames: list[str]  # failed, if it does not
    work: bool  # one of those that decide does more than look around


def read(line: str) -> Reading:
    checks = _checks(line)
    deciding = [check for check in checks if check.status == "decides"]
    if not deciding or any(check.status == "affects" for check in checks):
        blames = []
    elif len(deciding) == 1:
        blames = _all_keys(deciding)
    else:
        blames = [_chain_key(deciding)]
    return Reading(_all_keys(checks), _all_keys(deciding), blames, any(map(is_work, deciding)))


def is_work(command: Command) -> bool:
    return (
        bool(command.words) and command.words[0] not in _IDLE and command.words[0] not in _LOOKING
    )


def hides_a_check(line: str) -> bool:
    """Whether the line has a command that may be a test or a build, and hides its status."""
    hidden = (check for check in _checks(line) if check.status != "decides" and is_work(check))
    return any(check.words[0] not in _NO_CHECKS for check in hidden)


def keyed(outcomes: Mapping[Command, bool]) -> dict[str, bool]:
    """The same outcomes, by the hashes under which `verdict` looks for them."""
    return {
        key: passed
        for command, passed in outcomes.items()
        for key in _all_keys([command._replace(words=_own_words(command))])
    }


def verdict(check: str, outcomes: Mapping[str, bool | None]) -> bool | None:
    """Whether a report's `check` was last seen passing, failing, or neither."""
    from acquis.shell import powershell

    seen = _verdict(check, outcomes)
    if seen is None and powershell.looks_like(check):
        return _verdict(powershell.as_posix(check), outcomes)
    return seen


def _verdict(check: str, outcomes: Mapping[str, bool | None]) -> bool | None:
    parts = [part for part in _checks(check) if not part.nested]
    if not parts:
        return None
    results = [outcomes.get(_key_in_folder(part), outcomes.get(_key(part))) for part in parts]
    if all(results):
        return True
    if False in results or outcomes.get(_chain_key(parts)) is False:
        return False
    return None


def files_read(line: str) -> list[str]:
    """The arguments of the commands that print a file."""
    readers = (words for words, _ in _commands(line) if words[0] in _READERS)
    return [argument for words in readers for argument in words[1:]]


def paths_read(line: str, folder: str) -> list[str]:
    """The same as paths, each from where the line's `cd` has led. The line began in `folder`."""
    return [
        posixpath.join(folder, command.folder or ".", argument)
        for words, command in _commands(line)
        if words[0] in _READERS
        for argument in words[1:]
    ]


def _commands(line: str) -> list[tuple[wrappers.Words, Command]]:
    """Each command that runs a program, with its words from that program on."""
    commands = shell.commands(line.strip())
    return [(words, command) for command in commands if (words := _own_words(command))]


def _own_words(command: Command) -> wrappers.Words:
    own = (words for words in wrappers.layers(command.words) if words[0] not in _PREFIXES)
    return next(own, ())


def _checks(line: str) -> list[Command]:
    """The commands that could check something. `bash -c` counts as the commands that it runs."""
    return [
        command._replace(words=words)
        for words, command in _commands(line)
        if words[0] not in _IDLE and wrappers.inline_script(words) is None
    ]


def _inputs(check: Command) -> list[str]:
    """`python < a.py` is not `python < b.py`."""
    files = [target for operator, target in check.redirections if operator == "<"]
    return [f"<{text}" for text in (*files, *check.here_documents) if text != "/dev/null"]


def _key(check: Command) -> str:
    return digest(" ".join([*check.words, *_inputs(check)]))


def _key_in_folder(check: Command) -> str:
    """`npm test` after one `cd` is not `npm test` after another."""
    if check.folder == ".":
        return _key(check)
    return digest(f"{check.folder} {_key(check)}")


def _all_keys(checks: list[Command]) -> list[str]:
    moved = [check for check in checks if check.folder not in (".", None)]
    return [*map(_key, checks), *map(_key_in_folder, moved)]


def _chain_key(checks: list[Command]) -> str:
    """When `a && b` fails, the pair has failed, and nobody knows which of the two."""
    return digest(" ".join(map(_key, checks)))
