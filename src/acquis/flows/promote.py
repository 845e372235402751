"""Applying the rules outside a close: to the whole brain, or to the lessons that a person chose."""

from collections.abc import Collection, Sequence

from acquis.flows.climb import climb
from acquis.flows.recording import heirs_of
from acquis.flows.workspace import Workspace
from acquis.layout import agent_of
from acquis.model import Holding, Progress
from acquis.place import Place
from acquis.scribes import Step
from acquis.scribes.metabolism import MetabolismScribe
from acquis.store.projects import claim_edits


def promote(work: Workspace, progress: Progress | None = None) -> None:
    work.take(Step(claim_edits(work.draft.read, work.settings, None)))
    counted = _settle(work, work.layout.all_places(), progress)
    agents = [agent_of(path) for path in work.layout.spec_paths()]
    climb(work, work.all_lessons(), counted, agents=agents)


def reconsider(
    work: Workspace, keys: Collection[str], reinstated: Collection[tuple[Place, str]] = ()
) -> None:
    """Apply the rules to the lessons with these keys, in every folder that holds them."""
    places = sorted({it.place for lesson in work.lessons(keys) for it in lesson.holdings})
    settled = _settle(work, places)
    lessons = work.lessons(keys)
    held = {holding for lesson in lessons for holding in lesson.holdings}
    counted = [it for it in settled if it in held or it.pattern.merged_into]
    specs = work.specs()
    climb(
        work,
        lessons,
        counted,
        agents={agent for key in keys for agent in specs.get(key, ())},
        reinstated=[it for it in counted if (it.place, it.pattern.key) in reinstated],
    )


def _settle(
    work: Workspace, places: Sequence[Place], progress: Progress | None = None
) -> list[Holding]:
    """Count these folders again, and return the patterns of those that could be read."""
    heirs = heirs_of(work, work.decided.merges)
    scribe = MetabolismScribe(work.decided, work.settings, heirs, work.entries())
    counted: list[Holding] = []
    for done, place in enumerate(places, 1):
        with work.skipping_broken_files():
            if (folder := work.folder(place)).file.data is not None:
                work.take(step := scribe.settle(folder))
                counted += step.folders[place]
        if progress:
            progress(done, len(places))
    return counted
