"""How often a person's prompt earns the hint to remember it, and how many lasting wishes do."""

from collections.abc import Iterator
from pathlib import Path

from acquis.names import digest
from acquis.session.wishes import reads_like_a_wish
from benchmarks import recorded
from benchmarks.data import Data
from benchmarks.figures import Figure

# Every other history, by name. The two of benchmark tasks are left out: no person typed those.
_TUNED_ON = ("agent-swarm", "cipher-box", "entire-cli-a", "oh-my-posh")
_HELD_OUT = ("chkit", "context-evaluator", "git-sync", "skill-forge")


def wishes(data: Data, _scratch: Path) -> Iterator[Figure]:
    events = list(recorded.events(data, "prompt"))
    labelled = recorded.labels("lasting-wishes")
    for half, histories in (("tuned on", _TUNED_ON), ("held out", _HELD_OUT)):
        prompts = {event["text"] for event in events if event["history"] in histories}
        lasting = {prompt for prompt in prompts if digest(prompt) in labelled}
        yield _hinted(f"Distinct prompts that get the hint, {half}", prompts, ("≤", 0.08))
        yield _hinted(f"Lasting wishes that get the hint, {half}", lasting, ("≥", 0.7))


def _hinted(what: str, prompts: set[str], target: tuple[str, float]) -> Figure:
    hinted = sum(map(reads_like_a_wish, prompts))
    return Figure(what, hinted / len(prompts), "{:.1%}", target, f"{hinted} of {len(prompts):,}")
