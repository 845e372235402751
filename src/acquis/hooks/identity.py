"""Which agent a thread is. The client and the person decide that; a tool's arguments never do."""

import os
from collections.abc import Iterable

from acquis.hooks.event import CLAUDE_CODE, CODEX, Event
from acquis.hooks.journal import MAIN
from acquis.layout import AGENTS, Layout
from acquis.names import canonical

# These work for the main thread, so their votes add up with its own.
_BUILT_IN = {
    CLAUDE_CODE: {
        "general-purpose",
        "claude",
        "explore",
        "plan",
        "fork",
        "bash",
        "statusline-setup",
        "claude-code-guide",
        "workflow-subagent",
    },
    CODEX: {"default", "explorer", "worker"},
}


def from_environment() -> str:
    return canonical(os.environ.get("ACQUIS_AGENT", ""))


def declared(event: Event) -> str:
    """The name that the client or the environment gives this thread; empty if it has none."""
    name = canonical(event.text("agent_type"))
    if name and name not in _BUILT_IN[event.client]:
        return name
    return from_environment() if event.thread == MAIN else ""


def from_spec(layout: Layout, cwd: str, paths: Iterable[str]) -> str:
    """The agent whose spec, in this brain, is among the files read. Reading several is browsing."""
    specs = os.path.realpath(layout.absolute(AGENTS))
    found = set()
    for path in paths:
        folder, file = os.path.split(os.path.join(cwd, os.path.expanduser(path)))
        if os.path.realpath(folder) == specs and f"{AGENTS}/{file}" in layout.spec_paths():
            found.add(canonical(file.removesuffix(".md")))
    return found.pop() if len(found) == 1 else ""
