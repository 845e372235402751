"""Where other tools keep their instructions and memories."""

import os
import re
from collections.abc import Iterator
from glob import escape, glob

_TEXT = (".md", ".mdc", ".markdown", ".txt")
_DATA = (".yaml", ".yml", ".json", ".jsonl")
_KNOWN_NAME = re.compile(
    r"(?:claude|agents?|gemini|memory|conventions|copilot-instructions)(?:\.local|\.override)?\.md"
    r"|\.(?:cursor|windsurf|cline|roo)rules|.*\.(?:mdc|instructions\.md)"
    r"|(?:.*[-_. ])?(?:lessons|le[cç]ons|learnings|playbook|instincts)(?:[-_. ].*)?\.(?:md|txt)"
    r"|(?:gotchas|pitfalls|common[-_]mistakes)\.md|.*instincts?\.(?:ya?ml|jsonl?)|.*playbook\.json"
)
_KNOWN_FOLDER = re.compile(
    r"/(?:\.(?:cursor|claude|windsurf|roo|continue)/(?:rules|memory|agent-memory)|\.clinerules"
    r"|\.learnings|\.kiro/steering|docs/solutions|instincts)/"
)
_NOT_THE_USERS = {"node_modules", "vendor", "site-packages", "target", "dist", "worktrees", ".git"}
# `importable` must be quick in any folder, so it looks only where these files usually are.
_USUAL_PLACES = (
    *("*", ".claude/*", ".github/*", "tasks/*", "docs/*", ".learnings/*", ".clinerules/*"),
    *(".claude/memory/*", ".claude/rules/**", ".cursor/rules/**", ".windsurf/rules/*"),
    *(".github/instructions/*", ".claude/homunculus/instincts/**", "docs/solutions/**"),
)


def importable(folder: str | os.PathLike[str]) -> list[str]:
    """The files of a repository that `acquis import` would read, relative to it."""
    root = os.path.abspath(folder)
    found = (
        path
        for place in _USUAL_PLACES
        for path in glob(os.path.join(escape(root), place), recursive=True, include_hidden=True)
    )
    return sorted(os.path.relpath(path, root) for path in found if _is_known(path))


def is_readable_kind(path: str) -> bool:
    """Whether a file's name leaves room for advice: notes, records, or a rules file."""
    return os.path.splitext(path)[1].lower() in ("", *_TEXT, *_DATA) or _is_known(path)


def files_under(folder: str, brain: str) -> list[str]:
    """The files to import from a folder: those with a known name or place, else all its notes."""
    files = list(_walk(os.path.abspath(folder), brain))
    if os.path.lexists(os.path.join(folder, ".git")):
        return list(filter(_is_known, files))
    # A folder of rules or memories, named as its owner likes.
    beside = [path for path in files if os.path.dirname(path) == os.path.abspath(folder)]
    notes = {path for path in beside if path.lower().endswith(_TEXT) and not _is_about(path)}
    return [path for path in files if _is_known(path) or path in notes]


def _walk(top: str, brain: str) -> Iterator[str]:
    for folder, children, names in os.walk(top):
        if "pyvenv.cfg" in names or (folder != top and os.path.realpath(folder) == brain):
            children.clear()
            continue
        children[:] = sorted(set(children) - _NOT_THE_USERS)
        yield from (os.path.join(folder, name) for name in sorted(names))


def _is_known(path: str) -> bool:
    name = os.path.basename(path).lower()
    in_place = _KNOWN_FOLDER.search(path.replace(os.sep, "/")) and name.endswith(_TEXT + _DATA)
    known = _KNOWN_NAME.fullmatch(name) or (in_place and not _is_about(path))
    return bool(known) and os.path.isfile(path)


def _is_about(path: str) -> bool:
    """Whether a file describes its folder, rather than holding advice."""
    stem = os.path.basename(path).lower().partition(".")[0]
    return stem in ("readme", "license", "licence", "changelog", "requirements", "cmakelists")
