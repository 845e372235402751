"""Writes a PowerShell line as the POSIX line that runs the same commands, for the one reader.

Claude Code takes such a line's status from the last program that it ran, whatever cmdlets follow. So
`pytest | Select-Object -Last 5` hides nothing, and no cmdlet's outcome is ever known. `: $(…)` is
how a POSIX line runs a command whose status does not count.
"""

import re
import shlex

from acquis.light_typing import NamedTuple
from acquis.shell import MAX_CHARACTERS
from acquis.shell.powershell import cmdlets
from acquis.shell.powershell.tokens import Part, parts, plain

_MARKS = r"\\|\$env:|^\s*&|(?i:\.(?:exe|cmd)\b)|\b[A-Z][A-Za-z]+-[A-Z][a-z]+"
_ASSIGNMENT = re.compile(r"\$(env:)?(\w+) ?\+?= ?(.*)", re.DOTALL | re.IGNORECASE)
_EXPRESSION = re.compile(r"""[$'"@\[\-+!,]|\d+\b|\.\w+$""")
_EXTENSION = re.compile(r"\.(?:exe|cmd)$", re.IGNORECASE)
_DIVERTING = ("exit", "return", "throw", "trap", "function", "invoke-expression", "iex")
_SAME_IN_A_LINE = ("cd", "pushd", "popd", "echo", "cat", "head", "tail", "grep")


class _Step(NamedTuple):
    after: str
    text: str
    is_program: bool = False
    spoils: bool = False  # with it, the last program may not have run, or not to its end


def looks_like(line: str) -> bool:
    return bool(re.search(_MARKS, line))


def as_posix(line: str) -> str:
    if len(line) > MAX_CHARACTERS:
        return line
    steps = [_step(part) for part in parts(line)]
    end = max((number + 1 for number, step in enumerate(steps) if step.is_program), default=0)
    if not end or any(step.spoils for step in steps[end - 1 :]):
        return _joined([*steps, _Step(";", ":")])
    if end == len(steps):
        return _joined(steps)
    return f"{_joined(steps[:end])} && : $({_joined(steps[end:])})"


def _joined(steps: list[_Step]) -> str:
    return steps[0].text + "".join(f" {step.after} {step.text}" for step in steps[1:])


def _step(part: Part) -> _Step:
    words = part.words
    if assigned := _ASSIGNMENT.fullmatch(" ".join(words)):
        is_exported, name, value = assigned.groups()
        if is_exported:
            return _Step(part.after, f"export {name}={shlex.quote(plain(value))}")
        words = next(parts(value), part._replace(words=[])).words
    written = (plain(file) for file in part.written if file.lower() != "$null")
    output = "".join(f" > {shlex.quote(file)}" for file in written)
    if words[1:] and words[0] in ("&", "."):
        words = words[1:]
    elif not words or _EXPRESSION.match(words[0]):
        return _Step(part.after, f":{output}")
    if words[0].lower() in _DIVERTING:
        return _Step(part.after, "exit", spoils=True)
    command = (_EXTENSION.sub("", plain(words[0])), *map(plain, words[1:]))
    if cmdlets.is_cmdlet(command[0]):
        return _cmdlet(part.after, command, output)
    spoils = part.doubtful or words[-1] == "&"
    return _Step(part.after, shlex.join(command) + output, is_program=True, spoils=spoils)


def _cmdlet(after: str, command: tuple[str, ...], output: str) -> _Step:
    """A trigger may name one that changes files, so it stays beside its twin."""
    twin = cmdlets.twin(command)
    if twin and twin[0] in _SAME_IN_A_LINE:
        return _Step(after, shlex.join(twin) + output, spoils=twin[0] == "head")
    both = "; ".join(shlex.join(words) for words in (command, twin) if words)
    return _Step(after, f": $({both}){output}")
