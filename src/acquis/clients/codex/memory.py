"""The instruction files that Codex loads when a conversation starts."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence

from acquis.clients.loading import folders_down_to, text_of

_NAMES = ("AGENTS.override.md", "AGENTS.md")
_DEFAULT_BYTES = 32_768
# A TOML parser would cost the hook more than all the rest of this.
_LIMIT = r"(?m)^\s*project_doc_max_bytes\s*=\s*(\d[\d_]{0,11})"
_FALLBACKS = r"(?m)^\s*project_doc_fallback_filenames\s*=\s*\[([^\]]*)\]"


def loaded(folder: str, environ: Mapping[str, str]) -> Iterator[str]:
    """The person's file; then one from each folder of the checkout, until their budget is spent."""
    home = environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")
    folders = folders_down_to(folder, from_checkout=True)
    settings = text_of(os.path.join(home, "config.toml"))
    room = min(_limits(settings), default=_DEFAULT_BYTES)
    for above in folders:  # a project's settings count only if it is trusted
        room = min([room, *_limits(text_of(os.path.join(above, ".codex", "config.toml")))])
    fallbacks = re.findall(r"""["']([^"']+)["']""", "".join(re.findall(_FALLBACKS, settings)))

    yield text_of(_first(home, _NAMES))
    for above in folders:
        if room > 0 and (path := _first(above, (*_NAMES, *fallbacks))):
            yield text_of(path, room)
            room -= os.path.getsize(path)


def _limits(settings: str) -> list[int]:
    return [int(number.replace("_", "")) for number in re.findall(_LIMIT, settings)]


def _first(folder: str, names: Sequence[str]) -> str:
    return next(filter(os.path.isfile, (os.path.join(folder, name) for name in names)), "")
