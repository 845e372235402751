"""An output, made plain, and the summaries in it."""

import re

from acquis.light_typing import NamedTuple
from acquis.session.summaries.runners import Runner

_MAX_LINE = 400  # no summary is longer, and with it no expression can take long
_COLOUR = r"\x1b\[[0-9;?]{0,40}[A-Za-z]"
# Before each line of a package: `[lint:go] ` by mise, `api:test: ` by turbo, `api test: ` by pnpm.
_LABEL = (
    r"\[(?!INFO|ERROR|SUCCESS|warn|error|success)[\w:./@-]+\]:?( |$)"
    r"|[\w./@-]+:[a-z][\w:-]*:( |$)|[\w./@-]+ (test|build|lint|typecheck|check)[\w:-]*:( |$)"
)
_DOTS = r"(?m)^\W{0,8}(\.\.\.|…)\W{0,8}$"


class Summary(NamedTuple):
    start: int
    end: int
    runner: Runner
    passed: bool


class Printed:
    def __init__(self, output: str) -> None:
        if "\x1b" in output:
            output = re.sub(_COLOUR, "", output)
        raw = output.splitlines()
        lines = (" ".join(line[:_MAX_LINE].split()) for line in raw)
        self.text = "".join(f"{line}\n" for line in map(_without_label, lines) if line)
        self.lacks_its_end = "<persisted-output>" in output
        # How many lines the shell printed: any number, if the client has dropped some.
        self.lines = float("inf") if _has_a_gap(self.text) else len(raw)

    def summaries(self, runner: Runner) -> list[Summary]:
        if not any(cue in self.text for cue in runner.cues):
            return []
        passes = self.find(runner.passed)
        if passes and self.find(runner.idle):
            passes = []
        return [
            *(Summary(*found.span(), runner, True) for found in passes),
            *(Summary(*found.span(), runner, False) for found in self.find(runner.failed)),
        ]

    def find(self, expression: str) -> list[re.Match[str]]:
        """The lines that start so."""
        if not expression:
            return []
        return list(re.finditer(f"(?m)^(?:{expression}).*", self.text))


# An expression takes longer to compile than a hook has, so these look at the plain text first.


def _without_label(line: str) -> str:
    may_have_one = line.startswith("[") or any(w.endswith(":") for w in line.split(" ", 2)[:2])
    found = re.match(_LABEL, line) if may_have_one else None
    return line[found.end() :] if found else line


def _has_a_gap(text: str) -> bool:
    """Whether a client has left a mark in place of text that it dropped."""
    if "truncated" in text or "omitted" in text:
        return True
    wordless = (line for line in text.split("\n") if not any(map(str.isalnum, line)))
    return any(re.match(_DOTS, line) for line in wordless if "..." in line or "…" in line)
