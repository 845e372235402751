"""The settings, as a record. `formats.settings` reads them from their files."""

from collections.abc import Mapping

from acquis.light_typing import NamedTuple
from acquis.names import canonical


class Settings(NamedTuple):
    """`acquis.toml`, with `acquis.local.toml` laid over it. Names in it are canonical."""

    language: str = "en"
    review: str = "sensitive"
    author: str = ""
    only_projects: frozenset[str] = frozenset()
    private_projects: frozenset[str] = frozenset()
    shared_projects: frozenset[str] = frozenset()  # which this machine says are not private
    switched_off: frozenset[str] = frozenset()
    threshold: int = 3
    stack_thresholds: Mapping[str, int] = {}
    rejection_weight: int = 2
    stable_window: int = 3
    failing_rejections: int = 3
    consensus_projects: int = 2
    stale_sessions: int = 90
    checked_only: bool = False
    spec_characters: int = 4000
    budget: int = 1500
    semantic: bool = True
    model: str = "Xenova/all-MiniLM-L6-v2"
    asks_per_day: int = 3
    ask_when_headless: bool = False
    observe: bool = True
    auto_sync: bool = False

    def threshold_for(self, stack: str) -> int:
        return self.stack_thresholds.get(canonical(stack), self.threshold)

    def is_private(self, project: str) -> bool:
        return canonical(project) in self.private_projects

    def is_off(self, project: str) -> bool:
        """Whether Acquis must neither record nor say anything there."""
        return canonical(project) in self.switched_off

    def records(self, project: str) -> bool:
        if self.is_off(project):
            return False
        return not self.only_projects or canonical(project) in self.only_projects
