"""An output, made plain, and the summaries in it."""

import re
from typing import NamedTuple

from acquis.session.summaries.runners import Runner

_MAX_LINE = 400  # no summary is longer, and with it no expression can take long
_COLOUR = r"\x1b\[[0-9;?]{0,40}[A-Za-z]"
# Before each line of a package: `[lint:go] ` by mise, `api:test: ` by turbo, `api test: ` by pnpm.
_LABEL = (
    r"\[(?!INFO|ERROR|SUCCESS|warn|error|success)[\w:./@-]+\]:?( |$)"
    r"|[\w./@-]+:[a-z][\w:-]*:( |$)|[\w./@-]+ (test|build|lint|typecheck|check)[\w:-]*:( |$)"
)
# What a client leaves in place of the text that it has dropped.
_GAP = r"(?m)^\W{0,8}(\.\.\.|…)\W{0,8}$|truncated|omitted"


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
        label = re.compile(_LABEL)
        bare = (line[found.end() :] if (found := label.match(line)) else line for line in lines)
        self.text = "".join(f"{line}\n" for line in bare if line)
        self.lacks_its_end = "<persisted-output>" in output
        # How many lines the shell printed: any number, if the client has dropped some.
        self.lines = float("inf") if re.search(_GAP, self.text) else len(raw)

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
