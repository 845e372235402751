"""What the prompt hook says to real prompts, with their repository's instruction file imported."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from acquis import Brain
from acquis.layout import Layout
from acquis.names import digest
from acquis.session.core import events
from acquis.session.core.state import State
from acquis.session.replay import Replay
from acquis.session.runner import Runner
from benchmarks import recorded, repositories
from benchmarks.data import Data
from benchmarks.figures import Figure

# Two repositories have no file for agents. Their guide for contributors stands in.
_FILES = {
    "agent-swarm": ("desplega-ai/agent-swarm", "b13564c76b9f", "CLAUDE.md"),
    "chkit": ("obsessiondb/chkit", "2eaaa5ac54c3", "CLAUDE.md"),
    "cipher-box": ("FSM1/cipher-box", "e007f15bd576", ".claude/claude.md"),
    "context-evaluator": ("PackmindHub/context-evaluator", "94f7c40ead7c", "CLAUDE.md"),
    "entire-cli-a": ("entireio/cli", "f446dcfc09fd", "CLAUDE.md"),
    "git-sync": ("entireio/git-sync", "298c7f1f1be3", "CONTRIBUTING.md"),
    "oh-my-posh": ("JanDeDobbeleer/oh-my-posh", "cdeb43f8e684", "AGENTS.md"),
    "skill-forge": ("armelhbobdad/bmad-module-skill-forge", "03d6a33fbd78", "CONTRIBUTING.md"),
}
_HELD_OUT = ("agent-swarm", "git-sync", "oh-my-posh")


class Offered(NamedTuple):
    history: str
    prompt: str
    lines: range  # of the instruction file, from which the lesson was made

    def label(self, line: int) -> str:
        return f"{self.history}:{digest(self.prompt)}:{line}"

    def is_relevant(self, labels: set[str]) -> bool | None:
        """None if nobody has read it. Labels name lines, so they outlive a new way to cut files."""
        if any(f"+{self.label(line)}" in labels for line in self.lines):
            return True
        return False if f"-{self.label(self.lines.start)}" in labels else None


def prompts(data: Data, scratch: Path) -> Iterator[Figure]:
    asked, offers = Counter[str](), list[Offered]()
    for history, sessions in groupby(recorded.sessions(data), itemgetter("history")):
        if history in _FILES:
            [text] = repositories.files(data, *_FILES[history]).values()
            file = scratch / history / Path(_FILES[history][2]).name
            file.parent.mkdir()
            file.write_text(text, encoding="utf-8")
            answers = play(Brain.init(scratch / f"{history}-brain"), file, [*sessions])
            asked[history] = len(answers)
            offers += [offer for answer in answers.values() for offer in answer]
    yield from figures(asked, offers, recorded.labels("offers-on-prompts"))


def play(brain: Brain, file: Path, sessions: Sequence[dict]) -> dict[str, list[Offered]]:
    """What each distinct prompt is offered, the first time that it is sent."""
    history, project = sessions[0]["history"], sessions[0]["project"]
    lines = _imported(brain, file, project)
    host, answers = Replay(project), {}
    for session in sessions:
        runner = Runner(Layout(brain.path), host, State(), "report", session=session["session"])
        for row in session["events"]:
            if row["kind"] == "prompt" and "agent" not in row:
                shown = runner.run([events.Prompted(at=0, cwd=project, text=row["text"])]).shown
                offered = [Offered(history, row["text"], lines[lesson]) for lesson in shown]
                answers.setdefault(row["text"], offered)
    return answers


def _imported(brain: Brain, file: Path, project: str) -> dict[str, range]:
    """The lines of each lesson: from its first to the next piece, kept or not."""
    with patch.dict(os.environ, ACQUIS_SEMANTIC="0"):
        done = brain.import_files(file, project=project)
    end = len(file.read_bytes().splitlines()) + 1
    starts = {piece.line for piece in (*done.patterns, *done.skipped)} | {end}
    return {
        it.pattern_id: range(it.line, min(start for start in starts if start > it.line))
        for it in done.patterns
    }


def figures(
    asked: Mapping[str, int], offers: Sequence[Offered], labels: set[str]
) -> Iterator[Figure]:
    total, spoken = sum(asked.values()), len({(it.history, it.prompt) for it in offers})
    detail = f"{spoken:,} of {total:,}"
    yield Figure("Distinct prompts that bring a lesson", spoken / total, "{:.1%}", detail=detail)
    held_out = [it for it in offers if it.history in _HELD_OUT]
    tuned = [it for it in offers if it.history not in _HELD_OUT]
    for what, part, target in (
        ("Lessons offered that are relevant", offers, ("≥", 0.8)),
        ("… in the five histories that served for tuning", tuned, None),
        ("… in the three that were held out", held_out, None),
    ):
        verdicts = Counter(offer.is_relevant(labels) for offer in part)
        detail = f"{verdicts[True]} of {len(part)}; {verdicts[None]} unlabelled"
        yield Figure(what, verdicts[True] / max(len(part), 1), "{:.0%}", target, detail)
