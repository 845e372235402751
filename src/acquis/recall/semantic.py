"""Search by meaning, when the `semantic` extra and its model are there. Otherwise it steps aside.

Only `prepare` (`acquis index`) uses the network. A search makes do with what is on this machine.
"""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec

from acquis.errors import AcquisError, BrokenFile
from acquis.index import Index
from acquis.index.view import ReaderView
from acquis.layout import Layout
from acquis.model import Progress
from acquis.names import digest
from acquis.place import Place
from acquis.recall.model_files import locate

_PACKAGES = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")
_NO_EXTRA = "to search by meaning too, install the 'semantic' extra and run 'acquis index'."


def cosines(
    index: Index, place: Place | None, query: str, warn: Callable[[str], None] | None
) -> dict[tuple[str, str], float] | None:
    """How near each document in view, by key and file, is to the query; None if unknown."""
    if not (model := _wanted_model(index)):
        return None
    try:
        if not _is_installed():
            raise AcquisError(_NO_EXTRA)
        files = locate(index.layout, model, download=False)
        texts = (
            index.within(place, ReaderView.texts) if place else index.everywhere(ReaderView.texts)
        )

        from acquis.recall import vectors

        near = vectors.cosines(index.layout, files, [*texts.values()], query)
    except (AcquisError, ImportError) as reason:  # or the extra is there, but broken
        if warn and _is_news(index.layout, str(reason)):
            warn(f"Searching by keyword only: {reason}")
        return None
    return dict(zip(texts, near, strict=True))


def prepare(index: Index, progress: Progress | None = None) -> int:
    """Fetch the model if need be, and give every pattern its vector. Returns how many have one."""
    if not (model := _wanted_model(index)) or not _is_installed():
        return 0
    files = locate(index.layout, model, download=True)
    texts = [*index.everywhere(ReaderView.texts).values()]

    from acquis.recall import vectors

    vectors.keep_only(index.layout, files, texts, progress)
    return len(texts)


def _wanted_model(index: Index) -> str:
    if os.environ.get("ACQUIS_SEMANTIC", "").lower() in ("0", "false", "no", "off"):
        return ""
    try:
        settings = index.settings()
    except BrokenFile:
        return ""
    return settings.model if settings.semantic else ""


def _is_installed() -> bool:
    return all(sys.modules.get(name) or find_spec(name) for name in _PACKAGES)


def _is_news(layout: Layout, notice: str) -> bool:
    """True only the first time that this notice is given about this brain."""
    with suppress(OSError):
        open(layout.cache("said", digest(notice)), "x").close()
        return True
    return False
