"""How often a person's prompt earns the hint to remember it, and how many lasting wishes do."""

from collections.abc import Collection, Iterator
from pathlib import Path

from acquis.names import digest
from acquis.session.core import effects
from acquis.session.core.events import Prompted, Site
from acquis.session.core.state import State
from acquis.session.core.step import step
from benchmarks import recorded
from benchmarks.data import Data
from benchmarks.figures import Figure


def wishes(data: Data, _scratch: Path) -> Iterator[Figure]:
    """The histories of benchmark tasks are left out: no person typed those."""
    events = recorded.events(data, "prompt")
    typed = [e["text"] for e in events if not e["history"].startswith("swe-") and "agent" not in e]
    labelled = recorded.labels("lasting-wishes")
    lasting = {prompt for prompt in typed if digest(prompt) in labelled}
    yield _hinted("Prompts that get the hint", typed, ("≤", 0.08))
    yield _hinted("Distinct prompts that get the hint", set(typed), ("≤", 0.08))
    yield _hinted("Distinct lasting wishes that get the hint", lasting, ("≥", 0.7))


def _hinted(what: str, prompts: Collection[str], target: tuple[str, float]) -> Figure:
    hinted = sum(map(_gets_the_hint, prompts))
    return Figure(what, hinted / len(prompts), "{:.1%}", target, f"{hinted} of {len(prompts):,}")


def _gets_the_hint(prompt: str) -> bool:
    state = State()
    state.site = Site(root="shop", folder="shop", project="shop")
    return effects.Hint() in step(state, Prompted(at=0, text=prompt))[1]
