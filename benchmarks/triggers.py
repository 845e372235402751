"""How often thirty everyday instructions would have stopped a recorded call wrongly."""

from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from acquis import Brain
from acquis.layout import Layout
from acquis.names import digest
from acquis.session.core.events import CommandStarting, EditStarting, Site, Stopped
from acquis.session.core.state import State
from acquis.session.replay import Replay
from acquis.session.runner import Runner
from benchmarks import instructions, recorded
from benchmarks.data import Data
from benchmarks.figures import Figure
from benchmarks.replay import events_of

_OUTSIDE = ("/tmp/", "/private/", "/var/", "/home/user/.", "/home/user/AppData/")


class Denial(NamedTuple):
    instruction: str
    call: str  # a shell line, or the path of an edit

    @property
    def key(self) -> str:
        return digest(f"{self.instruction}\n{self.call}")


class _Recorded(Replay):
    def around(self, path: str, known: Mapping[str, Site]) -> tuple[Site, str] | None:
        """The sessions do not say where a repository starts. Only one of the thirty patterns
        depends on that, and it is about `.github/`, which lies at the root."""
        path = path.replace("\\", "/")
        if path.startswith((*_OUTSIDE, f"{Path.home()}/.")):
            return None
        return self.site, path[path.find("/.github/") + 1 :].lstrip("/")


def triggers(data: Data, scratch: Path) -> Iterator[Figure]:
    calls = [*denials_by_call(data, scratch)]
    found = [denial for denials in calls for denial in denials]
    labelled_wrong = recorded.labels("wrong-denials")
    wrong = sum(denial.key in labelled_wrong for denial in found)
    detail = f"{wrong} of {len(found):,}, in {len(calls):,} commands and edits"
    yield Figure("Wrong denials", wrong / len(found), "{:.2%}", ("<", 0.01), detail)
    yield unread(found, recorded.labels("read-denials"))


def unread(found: Iterable[Denial], read: Container[str]) -> Figure:
    """A denial without a label is right only if it was read. One digest stands for all those of an
    instruction, so they all count as unread when any of them comes or goes."""
    keys: dict[str, list[str]] = {}
    for denial in found:
        keys.setdefault(denial.instruction, []).append(denial.key)
    marks = {text: digest(" ".join(sorted(set(keys[text])))) for text in keys}
    changed = [text for text in keys if marks[text] not in read]
    detail = "; ".join(f"{marks[text]} {text}" for text in changed)
    count = sum(len(keys[text]) for text in changed)
    return Figure("Denials not known to have been read", count, "{:,}", ("≤", 0), detail)


def denials_by_call(data: Data, scratch: Path) -> Iterator[list[Denial]]:
    brain = Brain.init(scratch / "brain")
    texts = instructions.give(brain, everywhere=True, cwd=scratch)
    for session in recorded.sessions(data):
        host = _Recorded(session["project"])
        runner = Runner(Layout(brain.path), host, State(), session=session["session"])
        for event in events_of(session):
            if isinstance(event, Stopped):
                runner.run([event])
            elif isinstance(event, CommandStarting | EditStarting):
                answer = runner.run([event.replace(cwd=f"/{session['project']}")])
                call = event.line if isinstance(event, CommandStarting) else event.paths[0]
                yield [Denial(texts[name], call) for name in answer.shown]
