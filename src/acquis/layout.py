"""Where things are in a brain. Paths are relative to its root, with forward slashes.

This module only looks: it neither parses nor writes memory.
"""

import os
import stat
from collections.abc import Iterator
from errno import ELOOP, ENOENT, ENOTDIR

from acquis import filesystem
from acquis.errors import BrokenFile
from acquis.names import canonical
from acquis.place import Place

MEMORY = "agent-memory"
TOOLKIT = "toolkit"
AGENTS = "agents"
CACHE = ".acquis"
SETTINGS = "acquis.toml"
LOCAL_SETTINGS = "acquis.local.toml"
ARCHIVE = f"{MEMORY}/_archive"
DECISIONS = f"{MEMORY}/_decisions"
INBOX = f"{MEMORY}/_inbox"
SESSIONS = f"{MEMORY}/_sessions"
PROJECTS = f"{MEMORY}/_projects.yml"
LOCAL_PROJECTS = f"{MEMORY}/_projects.local.yml"
INSTRUCTIONS = f"{MEMORY}/_instructions"
LOCAL_INSTRUCTIONS = f"{INSTRUCTIONS}/_local"  # laid out like its parent, and never shared
GIVEN = f"{LOCAL_INSTRUCTIONS}/given.json"
OWN_NAMES = f"{LOCAL_INSTRUCTIONS}/names.txt"
EVERYWHERE = "_everywhere"
KPI, TRAIL, VALIDATED = "kpi.yml", "observations.md", "validated.md"

MIB = 2**20
MAX_FILE_BYTES = 16 * MIB
MAX_PAGE_BYTES = 4 * MIB  # toolkit entries and specs
MAX_LOG_BYTES = 32 * MIB  # trails and ledgers, which only grow, and saved reports
_DANGLING = "a link to nothing. Mend or remove it."


def check_size(path: str, size: int) -> None:
    """Refuse a file that is, or would become, too large to be read in bounded memory."""
    if path.endswith((TRAIL, ".jsonl", ".json")):
        limit, remedy = MAX_LOG_BYTES, "Move it away, which changes no counter"
    else:
        limit, remedy = MAX_PAGE_BYTES if path.endswith(".md") else MAX_FILE_BYTES, "Split it"
    if size > limit:
        raise BrokenFile(path, None, f"over the limit of {limit // MIB} MiB. {remedy}.")


def folder_path(place: Place, file: str = "") -> str:
    folder = f"{ARCHIVE if place.archived else MEMORY}/{place.agent}/{place.project}"
    return f"{folder}/{file}" if file else folder


def ledger_path(project: str) -> str:
    return f"{SESSIONS}/{canonical(project)}.jsonl"


def instruction_path(name: str, project: str, author: str, *, local: bool = False) -> str:
    """With no `project`, it holds everywhere: for its author, or for all if it has none."""
    folders = [project] if project else [EVERYWHERE, canonical(author)]
    top = LOCAL_INSTRUCTIONS if local else INSTRUCTIONS
    return "/".join(filter(None, (top, *folders, f"{name}.md")))


def instruction_scope(path: str) -> tuple[str, str] | None:
    """The project and the author that a path's folders name; None if they are no instruction's."""
    for top in (LOCAL_INSTRUCTIONS, INSTRUCTIONS):
        if path.startswith(f"{top}/"):
            match path[len(top) + 1 :].split("/")[:-1]:
                case [first, *rest] if first == EVERYWHERE:
                    return "", canonical(rest[0]) if rest else ""
                case [project, *_] if canonical(project):
                    return canonical(project), ""
            break
    return None


def agent_of(spec_path: str) -> str:
    return canonical(spec_path.rpartition("/")[2].removesuffix(".md"))


def default_brain() -> str:
    """The brain of a user who has named none."""
    home = os.environ.get("XDG_DATA_HOME") or os.environ.get("LOCALAPPDATA")
    return os.path.join(home or os.path.expanduser("~/.local/share"), "acquis")


def find_brain(start: str = ".") -> str:
    """`ACQUIS_BRAIN`, else the nearest brain at or above `start`, else the default one."""
    if named := os.environ.get("ACQUIS_BRAIN"):
        return named
    folder = os.path.abspath(start)
    while not Layout(folder).exists() or os.path.basename(folder) == ".claude":
        folder, child = os.path.dirname(folder), folder
        if folder == child:
            return default_brain()
    return folder


class Layout:
    """The files of one brain."""

    def __init__(self, root: str | os.PathLike[str]) -> None:
        self.root = os.path.abspath(os.path.expanduser(root))

    def absolute(self, path: str) -> str:
        return os.path.join(self.root, path)

    def exists(self, path: str = MEMORY) -> bool:
        return os.path.isdir(self.absolute(path))

    def holds(self, path: str) -> bool:
        """Whether a path stays inside the brain once its links are followed."""
        root = os.path.join(os.path.realpath(self.root), "")
        return os.path.realpath(self.absolute(path)).startswith(root)

    def cache(self, *parts: str) -> str:
        """The absolute path of something under `.acquis/`, with its folder ready for writing."""
        relative = "/".join((CACHE, *parts))
        if not self.holds(relative):
            raise PermissionError(f"{relative} is a link that leads out of the brain")
        path = self.absolute(relative)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        ignore = self.absolute(f"{CACHE}/.gitignore")
        if not os.path.lexists(ignore) or not os.lstat(ignore).st_size:
            with open(ignore, "w") as file:
                file.write("*\n")
        return path

    def read(self, path: str) -> bytes | None:
        """A file's bytes, or None if there is no such file."""
        absolute = self.absolute(path)
        try:
            status = os.stat(absolute)
            if not stat.S_ISREG(status.st_mode):
                raise BrokenFile(path, None, "this is not a regular file. Move it away.")
            check_size(path, status.st_size)
            return filesystem.read(absolute)
        except OSError as error:
            if error.errno in (ENOENT, ENOTDIR, ELOOP) and os.path.islink(absolute):
                raise BrokenFile(path, None, _DANGLING) from None
            if error.errno in (ENOENT, ENOTDIR):
                return None
            raise BrokenFile(path, None, f"cannot be read: {error.strerror}.") from None

    def places(self, *, archived: bool = False) -> list[Place]:
        """Every live folder, or every archived one."""
        base = ARCHIVE if archived else MEMORY
        return [
            Place(agent, project, archived)
            for agent in self._folders(base)
            for project in self._folders(f"{base}/{agent}")
        ]

    def all_places(self) -> list[Place]:
        """The live folders, then the archived ones."""
        return self.places() + self.places(archived=True)

    def find_place(self, agent: str, project: str, *, archived: bool = False) -> Place | None:
        """The folder for these names, however it is spelled."""
        base = ARCHIVE if archived else MEMORY
        for spelled in self._spellings(base, agent):
            for folder in self._spellings(f"{base}/{spelled}", project):
                return Place(spelled, folder, archived)
        return None

    def spelling(self, parent: str, name: str) -> str:
        """How a folder of this name is spelled under `parent`, or would be if it were created."""
        return next(self._spellings(parent, name), canonical(name))

    def spec_path(self, agent: str) -> str:
        """An agent's spec, whether or not it exists."""
        key = canonical(agent)
        same = (path for path in self.spec_paths() if agent_of(path) == key)
        return next(same, f"{AGENTS}/{key}.md")

    def spec_paths(self) -> list[str]:
        return self.files(AGENTS, ".md")

    def toolkit_files(self, folder: str = TOOLKIT) -> Iterator[tuple[str, os.DirEntry[str]]]:
        """The path of each pattern in the toolkit, with its directory entry for a cheap `stat`."""
        for item in self._list(folder):
            if _is_folder(item) and (folder == TOOLKIT or not item.is_symlink()):
                yield from self.toolkit_files(f"{folder}/{item.name}")
            elif _is_page(item.name):
                yield f"{folder}/{item.name}", item

    def instruction_folders(self, project: str | None = None) -> list[str]:
        """The folders in which instructions are looked for: all, or those that bear on a project."""
        folders = []
        for top in (INSTRUCTIONS, LOCAL_INSTRUCTIONS):
            names = self._folders(top) if project is None else self._spellings(top, project)
            below = (self._tree(f"{top}/{name}") for name in (*names, EVERYWHERE))
            folders += [top, *(folder for tree in below for folder in tree)]
        return folders

    def instruction_files(self, project: str | None = None) -> list[str]:
        return [
            f"{folder}/{item.name}"
            for folder in self.instruction_folders(project)
            for item in self._list(folder)
            if _is_page(item.name)
        ]

    def unreachable(self) -> Iterator[BrokenFile]:
        """What stands where a folder of memory would, and is passed over because it cannot be."""
        tops = (MEMORY, ARCHIVE, TOOLKIT, INSTRUCTIONS)
        parents = (*tops, *(f"{top}/{name}" for top in tops for name in self._folders(top)))
        inside = (f"{parent}/{item.name}" for parent in parents for item in self._entries(parent))
        for path in (*tops, AGENTS, DECISIONS, SESSIONS, INBOX, *inside):
            absolute = self.absolute(path)
            if not _is_text(path):
                shown = path.encode(errors="backslashreplace").decode()
                yield BrokenFile(shown, None, "this name is not valid Unicode. Rename it.")
            elif os.path.isdir(absolute):
                if not os.access(absolute, os.R_OK | os.X_OK):
                    yield BrokenFile(path, None, "this folder cannot be read. Make it readable.")
            elif os.path.islink(absolute) and not os.path.exists(absolute):
                yield BrokenFile(path, None, _DANGLING)

    def files(self, folder: str, suffix: str) -> list[str]:
        names = (item.name for item in self._list(folder) if item.name.endswith(suffix))
        return [f"{folder}/{name}" for name in sorted(names)]

    def _spellings(self, parent: str, name: str) -> Iterator[str]:
        """The folders of this name. If there are several, the canonical one always leads."""
        key, folders = canonical(name), self._folders(parent)
        if key in folders:
            yield key
        yield from (folder for folder in folders if folder != key and canonical(folder) == key)

    def _tree(self, folder: str) -> Iterator[str]:
        yield folder
        for item in self._list(folder):
            if _is_folder(item) and not item.is_symlink():
                yield from self._tree(f"{folder}/{item.name}")

    def _folders(self, parent: str) -> list[str]:
        return sorted(item.name for item in self._list(parent) if _is_folder(item))

    def _list(self, folder: str) -> list[os.DirEntry[str]]:
        return [item for item in self._entries(folder) if _is_text(item.name)]

    def _entries(self, folder: str) -> list[os.DirEntry[str]]:
        """What a folder holds, without the hidden and the `_reserved` names."""
        try:
            with os.scandir(self.absolute(folder)) as items:
                return [item for item in items if item.name[0] not in "._"]
        except OSError:
            return []


def _is_folder(item: os.DirEntry[str]) -> bool:
    try:
        return item.is_dir()
    except OSError:  # a link to itself, or into a folder that is closed to us
        return False


def _is_page(name: str) -> bool:
    return name.lower().endswith(".md") and not name.lower().startswith("readme.")


def _is_text(name: str) -> bool:
    """Whether a name can be stored and shown: one from an old archive may be undecodable bytes."""
    return name.isascii() or not any("\ud800" <= character <= "\udfff" for character in name)
