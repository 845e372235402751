"""A new brain's first files. Each is created only if it is missing."""

import os
from importlib.resources import files

from acquis.layout import AGENTS, MEMORY, SETTINGS, TOOLKIT, Layout
from acquis.model import Edit
from acquis.store.commit import cannot_write, commit
from acquis.store.lock import locked

_TEMPLATES = {
    SETTINGS: "acquis.toml",
    ".gitignore": "gitignore",
    f"{MEMORY}/.gitignore": "memory.gitignore",
    f"{MEMORY}/.gitattributes": "memory.gitattributes",
    f"{MEMORY}/README.md": "README.md",
    f"{MEMORY}/_template/kpi.yml.example": "kpi.yml.example",
    f"{MEMORY}/_template/observations.md.example": "observations.md.example",
}


def init(layout: Layout) -> list[str]:
    """Create what is missing, and return its paths."""
    try:
        for folder in (MEMORY, TOOLKIT, AGENTS):
            os.makedirs(layout.absolute(folder), exist_ok=True)
    except OSError as error:
        raise cannot_write(layout.root, error) from error
    if not _missing(layout):
        return []
    with locked(layout):
        missing = _missing(layout)
        commit(layout, [Edit("person", path, None, template(path)) for path in missing])
    return missing


def template(path: str) -> bytes:
    """What `init` writes at a path; empty if it writes nothing there."""
    name = _TEMPLATES.get(path)
    return (files("acquis") / "templates" / name).read_bytes() if name else b""


def _missing(layout: Layout) -> list[str]:
    return [path for path in _TEMPLATES if not os.path.lexists(layout.absolute(path))]
