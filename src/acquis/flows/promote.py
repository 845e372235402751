"""Applying the rules outside a close: to the whole brain, or to the patterns that a person chose."""

from collections.abc import Collection, Sequence

from acquis.flows.climb import climb
from acquis.flows.workspace import Workspace
from acquis.layout import agent_of
from acquis.model import Place, Progress
from acquis.scribes import Counted, Signal, Step
from acquis.scribes.metabolism import MetabolismScribe
from acquis.store.projects import claim_edits


def promote(work: Workspace, progress: Progress | None = None) -> None:
    work.take(Step(claim_edits(work.draft.read, work.settings, None)))
    counted = _settle(work, work.layout.all_places(), progress)
    shared = {entry.key for entry in work.index.entries() if entry.managed}
    climb(work, counted, shared, [agent_of(path) for path in work.layout.spec_paths()])


def reconsider(work: Workspace, keys: Collection[str]) -> None:
    """Apply the rules to some patterns, in every folder that holds them."""
    places = sorted({holding.place for holding in work.index.holdings(keys)})
    counted = [
        signal
        for signal in _settle(work, places)
        if isinstance(signal, Counted) and signal.holding.pattern.key in keys
    ]
    specs = work.specs()
    climb(work, counted, keys, {agent for key in keys for agent in specs.get(key, ())})


def _settle(
    work: Workspace, places: Sequence[Place], progress: Progress | None = None
) -> list[Signal]:
    scribe, signals = MetabolismScribe(work.decided, work.settings), []
    for done, place in enumerate(places, 1):
        with work.skipping_broken_files():
            if (folder := work.folder(place)).file.data is not None:
                signals += work.take(scribe.settle(folder))
        if progress:
            progress(done, len(places))
    return signals
