"""From the paths that a person names to the advice in them. Nothing here writes."""

import os
import re
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from acquis.errors import BrokenFile, InvalidInput
from acquis.exchange.discover import files_under, is_readable_kind
from acquis.exchange.readers import Advice, Found, LeftOut, noise, read_advice
from acquis.formats.context import within
from acquis.formats.report import Cleaner
from acquis.formats.saved import decode
from acquis.layout import KPI, MAX_FILE_BYTES, TRAIL, VALIDATED, Layout
from acquis.safety import visible
from acquis.store.repository import checkout_root

_INDEX_ENTRY = re.compile(r"\**\[[^\[\]\n]{1,200}\]\(<?([^()<>\n]{1,300}\.md)>?\)")
_INCLUSION = re.compile(r"(?<![\w`])@([\w./-]{1,300}\.mdc?)\b")
_NESTED = re.compile(
    r"(?i)([^./][^/]*(?:/[^./][^/]*)*)/"
    r"(?:(?:claude|agents|gemini)(?:\.\w+)?\.md|\.cursorrules|\.(?:claude|cursor|windsurf)/.+)"
)

# Where clients look for what a person wants in every project, and the variables that move it.
_USER_LEVEL = (
    *("~/.claude/CLAUDE.md", "~/.claude/rules", "$CLAUDE_CONFIG_DIR/CLAUDE.md"),
    *("$CLAUDE_CONFIG_DIR/rules", "~/.codex/AGENTS.md", "~/.codex/AGENTS.override.md"),
    *("$CODEX_HOME/AGENTS.md", "~/.gemini/GEMINI.md", "~/.config/opencode/AGENTS.md"),
    *("~/CLAUDE.md", "~/AGENTS.md"),
)


class Source(NamedTuple):
    """A file, under a name that says nothing of this machine, and what it holds."""

    name: str
    found: Sequence[Found]
    notes: Sequence[str] = ()
    root: str = ""  # that the name starts from; empty for a file that was not read

    @property
    def advice(self) -> list[Advice]:
        return [item for item in self.found if isinstance(item, Advice)]

    def in_its_folder(self) -> "Source":
        """Clients read a project's `web/CLAUDE.md` only for work in `web/`, so its advice says so."""
        if not (nested := _NESTED.fullmatch(self.name)):
            return self
        found = (
            it._replace(context=within(it.context, nested[1])) if isinstance(it, Advice) else it
            for it in self.found
        )
        return self._replace(found=[*found])


def read_sources(paths: Sequence[str | os.PathLike[str]], brain: Layout) -> Iterator[Source]:
    """Each file once, with the topic files and the `@inclusions` that it names.

    A file that was asked for by name must be readable. One that was only come across is skipped.
    """
    named = [os.path.abspath(os.path.expanduser(path)) for path in paths]
    waiting = deque(file for path in named for file in _files(path, brain))
    seen = set()
    while waiting:
        path = waiting.popleft()
        if (real := os.path.realpath(path)) in seen:
            continue
        seen.add(real)
        try:
            source, further = _read(path)
        except BrokenFile as problem:
            if path in named:
                raise InvalidInput(f"{problem} Nothing was imported.") from None
            source, further = (
                Source(visible(problem.path), [LeftOut(problem.line or 1, problem.cause, "")]),
                [],
            )
        waiting += further
        yield source


def is_user_level(path: str | os.PathLike[str]) -> bool:
    """Whether a file or a folder holds a person's advice for all their projects."""
    real = os.path.join(os.path.realpath(os.path.expanduser(path)), "")
    places = (os.path.expanduser(os.path.expandvars(place)) for place in _USER_LEVEL)
    known = (os.path.realpath(place) for place in places if os.path.isabs(place))
    return any(real.startswith(os.path.join(place, "")) for place in known)


def _files(path: str, brain: Layout) -> list[str]:
    if os.path.isdir(path):
        inside = Layout(path).holds  # a link in a cloned repository must not fetch a private file
        return [file for file in files_under(path, os.path.realpath(brain.root)) if inside(file)]
    if not os.path.lexists(path):
        raise InvalidInput(f"{path}: no such file or folder. Check the path.")
    return [path]


def _read(path: str) -> tuple[Source, list[str]]:
    folder, file = os.path.split(path)
    folder = os.path.realpath(folder)
    root = checkout_root(folder) or folder
    relative = os.path.relpath(os.path.join(folder, file), root).replace(os.sep, "/")
    name = visible(relative)
    if file in (KPI, TRAIL, VALIDATED):
        return Source(name, [LeftOut(1, "part of a brain already", "")]), []
    if not is_readable_kind(path):
        return Source(name, [LeftOut(1, "not Markdown, text, YAML or JSON", "")]), []
    # Cleaned before it is cut up, so that no piece of a secret ends in a title or an id.
    cleaner, typed = Cleaner(), decode(Layout(root).read(relative), name).text
    margin = typed[: len(typed) - len(typed.lstrip(" \t\n"))]
    found = read_advice(margin + cleaner.text(typed, name, MAX_FILE_BYTES) + "\n", name)

    further = []
    for number, item in enumerate(found):
        text = item.lesson if isinstance(item, Advice) else item.text
        if isinstance(item, Advice) or item.reason != noise.COMMENT:
            further += _beside(folder, _INCLUSION.findall(text))
        entry = "memory" in file.lower() and _INDEX_ENTRY.match(text)
        if entry and (topic := _beside(folder, [unquote(entry[1])])):
            found[number] = LeftOut(item.line, "index of topic files, which are read", text)
            further += topic
    return Source(name, found, [f"{name}: {note}" for note in cleaner.notes], root), further


def _beside(folder: str, names: Sequence[str]) -> list[str]:
    """Those of the files that exist in or under a folder."""
    paths = (os.path.normpath(os.path.join(folder, name)) for name in names)
    return [path for path in paths if os.path.isfile(path) and Layout(folder).holds(path)]
