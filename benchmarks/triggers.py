"""How often thirty everyday instructions would have stopped a recorded call wrongly."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from acquis.names import digest
from acquis.rules.triggers import ShellLine, Triggers, checked, match_line, match_path
from acquis.shell.writes import files_written
from benchmarks import recorded
from benchmarks.data import Data
from benchmarks.figures import Figure
from benchmarks.instructions import INSTRUCTIONS

_OUTSIDE = ("/tmp/", "/private/", "/var/", "/home/user/.", "/home/user/AppData/", "~/.")


class Denial(NamedTuple):
    instruction: str
    call: str  # a shell line, or the path of an edit
    pattern: str
    matched: str

    @property
    def key(self) -> str:
        return digest(f"{self.instruction}\n{self.call}")


def triggers(data: Data, _scratch: Path) -> Iterator[Figure]:
    instructions = {text: checked(sent) for text, sent in INSTRUCTIONS.items()}
    found, milliseconds = [], []
    for event in recorded.events(data, "command", "edit"):
        start = time.process_time()
        found += denials(instructions, event)
        milliseconds.append((time.process_time() - start) * 1000)
    labelled_wrong = recorded.labels("wrong-denials")
    wrong = sum(denial.key in labelled_wrong for denial in found)
    detail = f"{wrong} of {len(found):,}, in {len(milliseconds):,} commands and edits"
    yield Figure("Wrong denials", wrong / len(found), "{:.2%}", ("<", 0.01), detail)
    slowest = f"{quantiles(milliseconds, n=100)[-1]:.2f} ms at the 99th percentile"
    what = f"Processor time to try {len(instructions)} instructions on a call, median"
    yield Figure(what, median(milliseconds), "{:.2f} ms", None, slowest)


def denials(instructions: dict[str, Triggers], event: dict) -> Iterator[Denial]:
    line = ShellLine(event.get("command", ""))
    call = event.get("command") or event.get("path", "")
    edited = [call] if event["kind"] == "edit" else files_written(line.commands)
    paths = [path for full in edited for path in _from_any_root(full)]
    for text, instruction in instructions.items():
        if match := match_line(instruction, line):
            yield Denial(text, call, match.pattern, " ".join(match.command.words))
        elif instruction.avoid_paths:
            for path in paths:
                if pattern := match_path(instruction, path):
                    yield Denial(text, call, pattern, path)
                    break


def _from_any_root(path: str) -> list[str]:
    """The sessions do not say where a repository starts, so every folder is tried as its root."""
    path = path.replace("\\", "/")
    if path.startswith(_OUTSIDE):
        return []
    names = path.strip("/").split("/")
    return ["/".join(names[start:]) for start in range(len(names))]
