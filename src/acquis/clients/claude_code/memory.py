"""The instruction files that Claude Code loads when a conversation starts."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase

from acquis.clients.loading import folders_down_to, rules_in, text_of, with_imports

_OWN = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_IMPORT_DEPTH = 4
_MEMORY_LINES, _MEMORY_BYTES = 200, 25_000
_COMMENT = r"(?ms)^ {0,3}<!--.*?-->"


def loaded(folder: str, environ: Mapping[str, str]) -> Iterator[str]:
    """A project's import from outside it is left out, as it loads only once a person agrees."""
    if environ.get("CLAUDE_CODE_DISABLE_CLAUDE_MDS"):
        return
    home = environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
    folders = folders_down_to(folder)
    users = [os.path.join(home, "CLAUDE.md"), *rules_in(home)]
    projects = [os.path.join(above, name) for above in folders for name in _OWN]
    if not any(os.path.isfile(path) for path in projects if path not in users):
        projects = [os.path.join(above, "AGENTS.md") for above in folders]
    projects += [rule for above in folders for rule in rules_in(os.path.join(above, ".claude"))]

    settings = _settings(home, folder)
    excluded = [str(it) for each in settings for it in _listed(each.get("claudeMdExcludes"))]
    for paths, inside in ((users, os.sep), (projects, folder)):
        wanted = [path for path in paths if not any(fnmatchcase(path, it) for it in excluded)]
        for text in with_imports(wanted, depth=_IMPORT_DEPTH, inside=inside):
            yield re.sub(_COMMENT, "", text) if "<!--" in text else text

    is_off = any(each.get("autoMemoryEnabled") is False for each in settings)
    if not (is_off or environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY")):
        slug = re.sub("[^A-Za-z0-9]", "-", folders_down_to(folder, from_checkout=True)[0])
        notes = text_of(os.path.join(home, "projects", slug, "memory", "MEMORY.md"), _MEMORY_BYTES)
        yield "\n".join(notes.split("\n")[:_MEMORY_LINES])


def _settings(home: str, folder: str) -> list[dict[str, object]]:
    found = []
    paths = [os.path.join(folder, ".claude", f"settings{kind}.json") for kind in ("", ".local")]
    for path in (os.path.join(home, "settings.json"), *paths):
        try:
            found.append(dict(json.loads(text_of(path))))
        except (ValueError, TypeError):
            continue
    return found


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else []
