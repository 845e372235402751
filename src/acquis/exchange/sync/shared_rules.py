"""Shared files follow the shared rules, or two machines would undo each other at every sync."""

from collections.abc import Iterator

from acquis.flows.promote import promote
from acquis.flows.workspace import Workspace
from acquis.formats.settings import SettingsFile
from acquis.layout import LOCAL_SETTINGS, SETTINGS, Layout
from acquis.settings import Settings

# The settings that decide what the scribes write.
_RULES = (
    "language",
    "review",
    "checked_only",
    "threshold",
    "stack_thresholds",
    "rejection_weight",
    "stable_window",
    "failing_rejections",
    "consensus_projects",
    "spec_characters",
)


def with_shared_rules(layout: Layout, settings: Settings) -> Settings:
    shared = SettingsFile(layout.read(SETTINGS), SETTINGS).over(Settings())
    return settings._replace(**{name: getattr(shared, name) for name in _RULES})


def promote_by_shared_rules(work: Workspace) -> None:
    """A plan. It is given this machine's settings, which every write reads again."""
    work.settings = with_shared_rules(work.layout, work.settings)
    promote(work)


def local_rules(local: Settings, shared: Settings) -> Iterator[str]:
    """A note for each rule that this machine sets differently."""
    names = [name for name in _RULES if getattr(local, name) != getattr(shared, name)]
    if "stack_thresholds" in names:
        names.remove("stack_thresholds")
        names += [
            f"the threshold of [stacks.{stack}]"
            for stack, threshold in local.stack_thresholds.items()
            if threshold != shared.threshold_for(stack)
        ]
    for name in names:
        yield (
            f"{LOCAL_SETTINGS} sets {name} differently from the other machines, so sync does not "
            f"apply it. Move it to {SETTINGS} to make it everyone's rule, or remove it."
        )
