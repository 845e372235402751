"""The instruction files that Copilot CLI loads when a conversation starts."""

import os
from collections.abc import Iterator, Mapping

from acquis.clients import processes
from acquis.clients.copilot import own_folder
from acquis.clients.loading import folders_down_to, rules_in, text_of, with_imports

_NAMES = (".github/copilot-instructions.md", "AGENTS.md", "GEMINI.md")


def loaded(folder: str, environ: Mapping[str, str]) -> Iterator[str]:
    """The person's, and those at the root of the checkout and in the working directory."""
    if processes.option("copilot", "--no-custom-instructions") is not None:
        return
    yield text_of(os.path.join(own_folder(environ), "copilot-instructions.md"))
    folders = folders_down_to(folder, from_checkout=True)
    for place in dict.fromkeys((folders[0], folders[-1])):
        yield from (text_of(os.path.join(place, name)) for name in _NAMES)
        yield from with_imports([os.path.join(place, "CLAUDE.md")], depth=1, inside=place)
        yield from map(text_of, rules_in(os.path.join(place, ".claude")))
