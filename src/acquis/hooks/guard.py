"""Keeps an agent's edit tools out of `agent-memory/`: it reports, and the scribes write."""

import os
import re

from acquis.hooks.event import TOOL_PREFIX, Event, Reply
from acquis.layout import MEMORY, Layout

_PATCHED = r"(?m)^\s*\*\*\* (?:Add File|Update File|Delete File|Move to): (.+?)\s*$"
_REASON = (
    f"{MEMORY}/ is written only by Acquis, so that its counts stay true. "
    f"To record a lesson or how one worked out, call the `report` tool ({TOOL_PREFIX}report)."
)


def judge(layout: Layout, event: Event) -> Reply:
    paths = [event.text("tool_input", "file_path"), event.text("tool_input", "notebook_path")]
    paths += re.findall(_PATCHED, event.text("tool_input", "command"))
    targets = [os.path.join(event.cwd, os.path.expanduser(path)) for path in paths if path]
    spellings = [*map(os.path.abspath, targets), *map(os.path.realpath, targets)]
    memory = layout.absolute(MEMORY)
    return event.refusal(_REASON) if any(_inside(path, memory) for path in spellings) else {}


def _inside(path: str, folder: str) -> bool:
    """Compares folders and not their names, which a file system may match without case."""
    while (parent := os.path.dirname(path)) != path:
        if os.path.isdir(parent) and os.path.samefile(parent, folder):
            return True
        path = parent
    return False
