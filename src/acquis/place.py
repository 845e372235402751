"""Who works where. It is apart from `model`, which the hooks around a command cannot afford."""

from acquis.light_typing import NamedTuple
from acquis.names import canonical

DEFAULT_AGENT = "default"


class Place(NamedTuple):
    """One agent's folder for one project, spelled as on disk."""

    agent: str
    project: str
    archived: bool = False

    @property
    def label(self) -> str:
        return f"{self.agent}/{self.project}"

    @property
    def key(self) -> tuple[str, str]:
        return canonical(self.agent), canonical(self.project)
