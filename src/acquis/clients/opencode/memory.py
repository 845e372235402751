"""The instruction files that OpenCode loads when a conversation starts.

Those that its setting `instructions` adds are left out, as any of many files may hold that.
"""

import os
from collections.abc import Mapping

from acquis.clients.loading import folders_down_to, text_of
from acquis.clients.opencode.environment import is_set, settings_folders

_NOT_CLAUDES = ("OPENCODE_DISABLE_CLAUDE_CODE", "OPENCODE_DISABLE_CLAUDE_CODE_PROMPT")


def loaded(folder: str, environ: Mapping[str, str]) -> list[str]:
    """The person's file; then the checkout's files of the first name that it has."""
    claudes = [] if any(is_set(environ, switch) for switch in _NOT_CLAUDES) else ["CLAUDE.md"]
    persons = [os.path.join(settings_folders(environ)[0], "AGENTS.md")]
    persons += [os.path.expanduser(f"~/.claude/{name}") for name in claudes]
    paths = [*filter(os.path.isfile, persons)][:1]
    if not is_set(environ, "OPENCODE_DISABLE_PROJECT_CONFIG"):
        folders = folders_down_to(folder, from_checkout=True)
        for name in ("AGENTS.md", *claudes, "CONTEXT.md"):
            if found := [*filter(os.path.isfile, (os.path.join(it, name) for it in folders))]:
                paths += found
                break
    return [text_of(path) for path in paths]
