"""The instruction files that Gemini CLI loads when a conversation starts."""

import os
import re
from collections.abc import Iterator, Mapping

from acquis.clients.gemini import own_folder
from acquis.clients.loading import folders_down_to, text_of, with_imports

_IMPORT_DEPTH = 4
_FILE_NAMES = r'"fileName"\s*:\s*("[^"]*"|\[[^\]]*\])'
_COMMENT = r"(?ms)^\s*(?://.*?$|/\*.*?\*/)"


def loaded(folder: str, environ: Mapping[str, str]) -> Iterator[str]:
    """The person's, and one from each folder of the checkout. `context.fileName` names them."""
    home, folders = own_folder(environ), folders_down_to(folder, from_checkout=True)
    names = _named_in(os.path.join(folder, ".gemini")) or _named_in(home) or ["GEMINI.md"]
    for places, inside in (([home], home), (folders, folders[0])):
        paths = [os.path.join(place, name) for place in places for name in names]
        yield from with_imports(paths, depth=_IMPORT_DEPTH, inside=inside)


def _named_in(folder: str) -> list[str]:
    settings = re.sub(_COMMENT, "", text_of(os.path.join(folder, "settings.json")))
    return re.findall(r'"([^"]+)"', "".join(re.findall(_FILE_NAMES, settings)))
