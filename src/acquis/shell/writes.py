"""The files that a shell line plainly writes. What a script or a compiler writes is not seen."""

import posixpath
from collections.abc import Callable, Iterable, Iterator

from acquis.shell import wrappers
from acquis.shell.command import Command
from acquis.shell.state import path_from
from acquis.shell.wrappers import Words

_WRITING = (">", ">>", ">|", "&>", "&>>")
_HOME = ("$HOME", "${HOME}")
_PATCHED = ("*** Add File", "*** Update File", "*** Delete File", "*** Move to")
_LONG_OPTIONS = {"--in-place": "i", "--expression": "e", "--file": "f", "--target-directory": "t"}


def files_written(commands: Iterable[Command]) -> list[str]:
    """Each path from the folder where the line began, unless it starts with `/` or `~`.

    A path is left out if it depends on a variable other than `$PWD` and `$HOME`, or on a `cd` that
    cannot be followed.
    """
    return _paths(commands, _targets)


def files_removed(commands: Iterable[Command]) -> list[str]:
    """Likewise, the files and folders that it deletes or moves away."""
    return _paths(commands, _removed)


def copies(commands: Iterable[Command]) -> Iterator[tuple[str, str]]:
    """For `cp a/x b`, the path `b` and the name `x`. Only the disk knows if `b` is a folder."""
    for command in commands:
        for words in wrappers.layers(command.words):
            if wrappers.program(words) in ("cp", "mv"):
                options, operands = _split(words, with_value="tS")
                is_open = len(operands) == 2 and "t" not in options and "T" not in options
                if is_open and (path := _path(command, operands[1])):
                    yield path, posixpath.basename(operands[0].rstrip("/"))


def _paths(commands: Iterable[Command], named: Callable[[Command], Iterable[str]]) -> list[str]:
    paths = (_path(one, word) for one in commands for word in named(one) if word)
    return list(dict.fromkeys(filter(None, paths)))


def _path(command: Command, word: str) -> str:
    path = path_from(command.folder, word) or ""
    first, slash, rest = path.partition("/")
    if first in _HOME:
        path = f"~{slash}{rest}"
    return path if _is_plain(path) else ""


def _is_plain(path: str) -> bool:
    return not path.startswith("/dev/") and not any(sign in path for sign in ("$", "`", "{}", ">("))


def _targets(command: Command) -> Iterator[str]:
    for operator, target in command.redirections:
        if operator in _WRITING or (operator == ">&" and target.strip("0123456789-")):
            yield target
    for words in wrappers.layers(command.words):
        program = wrappers.program(words)
        if program == "tee":
            yield from _split(words, with_value="")[1]
        elif program in ("sed", "gsed"):
            yield from _edited_in_place(words, script_options="ef", other_options="l")
        elif program == "perl":
            yield from _edited_in_place(words, script_options="eE", other_options="IMm")
        elif program in ("cp", "mv"):
            yield from _destinations(words)
        elif program in ("apply_patch", "applypatch"):
            yield from _patched([*words[1:], *command.here_documents])


def _patched(patches: Iterable[str]) -> Iterator[str]:
    """Codex takes a patch through the shell as well as through its edit tool."""
    for line in "\n".join(patches).splitlines():
        action, _, path = line.strip().partition(": ")
        if action in _PATCHED:
            yield path.strip()


def _removed(command: Command) -> Iterator[str]:
    for words in wrappers.layers(command.words):
        if words[:2] in (("git", "rm"), ("git", "mv")):
            words = words[1:]
        if wrappers.program(words) in ("rm", "unlink", "mv"):
            yield from _split(words, with_value="tS")[1]


def _edited_in_place(words: Words, script_options: str, other_options: str) -> list[str]:
    options, operands = _split(words, with_value=script_options + other_options)
    if "i" not in options:
        return []
    operands = [word for word in operands if word]  # macOS writes `sed -i ''`
    if any(letter in options for letter in script_options):
        return operands
    return operands[1:]


def _destinations(words: Words) -> list[str]:
    options, sources = _split(words, with_value="tS")
    if "t" in options:
        folder = options["t"]
    elif len(sources) < 2:
        return []
    elif len(sources) == 2 and posixpath.basename(sources[1]) not in ("", ".", ".."):
        return sources[1:]
    else:
        folder = sources.pop()
    return [posixpath.join(folder, posixpath.basename(path.rstrip("/"))) for path in sources]


def _split(words: Words, with_value: str) -> tuple[dict[str, str], list[str]]:
    """A command's options by their letter, with their values, and then its operands."""
    options, operands = {}, list[str]()
    rest = iter(words[1:])
    for word in rest:
        if word == "--":
            operands += rest
        elif word.startswith("--"):
            name, _, value = word.partition("=")
            if letter := _LONG_OPTIONS.get(name):
                options[letter] = (value or next(rest, "")) if letter in with_value else ""
        elif word.startswith("-"):
            for at, letter in enumerate(word[1:], 2):
                if letter in with_value:
                    options[letter] = word[at:] or next(rest, "")
                    break
                options[letter] = ""
                if letter == "i":  # what follows is the suffix of a backup
                    break
        else:
            operands.append(word)
    return options, operands
