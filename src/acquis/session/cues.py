"""Quick tests, which spare the hook after a command from reading most commands and output."""

from collections.abc import Sequence

_CUES = (
    *("unknown ", "unrecogni", "unexpected ", "invalid ", "illegal ", "unsupported ", "bad option"),
    *("not found", "no such ", "no module", "no rule", "no task", "no matches", "cannot find"),
    *("not defined", "n't expected", "' is not ", "script named", "contain recipe", "find task"),
    *("permission denied", "failed to spawn", "externally", "configured to use", "codec can't"),
    *("missing", "not set", "required", "must be set", "variable", "keyerror", "paths are ignored"),
)
_CHARACTERS_AT_EACH_END = 10_000


def cue_of(pattern: str) -> str:
    """The words that every line holds which matches a command pattern."""
    for sign in "*'\"\\=$":
        pattern = pattern.replace(sign, " ")
    return " ".join(pattern.split())


def holds(line: str, cue: str) -> bool:
    return all(word in line for word in cue.split())


def any_held(line: str, cues: Sequence[str]) -> bool:
    """There may be hundreds, and their first words settle nearly all."""
    return any(holds(line, cue) for cue in cues if cue.partition(" ")[0] in line)


def ends(output: str) -> str:
    """The start and the end of an output, which is where a program gives up."""
    if len(output) <= 2 * _CHARACTERS_AT_EACH_END:
        return output
    start, end = output[:_CHARACTERS_AT_EACH_END], output[-_CHARACTERS_AT_EACH_END:]
    return start.rpartition("\n")[0] + "\n" + end.partition("\n")[2]


def may_be_refusal(output: str) -> bool:
    text = ends(output).lower()
    return any(cue in text for cue in _CUES)
