"""What each path of a brain is to a sync. A remote's paths are input, and pass through here too."""

import re
from enum import IntEnum, auto

from acquis.errors import BrokenFile
from acquis.formats.block import BlockFile
from acquis.formats.decisions import parse_decision
from acquis.formats.instruction import parse_instruction
from acquis.formats.kpi import KpiFile
from acquis.formats.ledger import parse_ledger
from acquis.formats.projects import parse_claims
from acquis.formats.saved import decode
from acquis.formats.settings import SettingsFile
from acquis.formats.toolkit import parse_entry
from acquis.formats.votes import read_votes
from acquis.layout import (
    AGENTS,
    ARCHIVE,
    CACHE,
    DECISIONS,
    INBOX,
    INSTRUCTIONS,
    KPI,
    LOCAL_INSTRUCTIONS,
    LOCAL_PROJECTS,
    LOCAL_SETTINGS,
    MEMORY,
    PROJECTS,
    SESSIONS,
    SETTINGS,
    TOOLKIT,
    TRAIL,
    VALIDATED,
    folder_path,
    instruction_scope,
)
from acquis.names import canonical
from acquis.place import Place
from acquis.settings import Settings

LOCAL = (CACHE, LOCAL_SETTINGS, INBOX, LOCAL_PROJECTS, LOCAL_INSTRUCTIONS)
"""What never leaves a machine, and is never taken from a remote."""

_GIT_FILES = (".gitignore", ".gitattributes")
_FOLDER = re.compile(rf"({ARCHIVE}|{MEMORY})/([^/_.][^/]*)/([^/_.][^/]*)/")
_ENTRY = re.compile(rf"{TOOLKIT}/(?:[^/_.][^/]*/)*(?!(?i:readme)\.)([^/_.][^/]*)\.(?i:md)")
_INSTRUCTION = re.compile(rf"{INSTRUCTIONS}/(?:[^/]+/)+(?!(?i:readme)\.)[^/_.][^/]*\.(?i:md)")
# Beside the memory, only Markdown: a repository may keep code in folders of these names.
_OWN = re.compile(
    rf"(?s){MEMORY}/.+|{TOOLKIT}(?:/.+\.(?i:md))?|{AGENTS}/[^/]+\.md|{re.escape(SETTINGS)}"
)
# Hidden names (`..` and `.git` among them), editors' backups, and what some system reads as a path.
_UNFIT = re.compile(r"(?:^|/)(?:[./\"]|(?i:git~))|~$|[\\\0-\x1f]")


class Kind(IntEnum):
    """In the order in which files are merged and written: evidence before what refers to it."""

    SETTINGS = auto()
    DECISION = auto()
    CLAIMS = auto()
    INSTRUCTION = auto()
    TRAIL = auto()
    LEDGER = auto()
    ENTRY = auto()
    KPI = auto()
    BLOCK = auto()
    GIT = auto()
    OTHER = auto()


_IN_FOLDER = {KPI: Kind.KPI, TRAIL: Kind.TRAIL, VALIDATED: Kind.BLOCK}
_SINGLE = {SETTINGS: Kind.SETTINGS, PROJECTS: Kind.CLAIMS}
_BY_PARENT = {
    (DECISIONS, "yml"): Kind.DECISION,
    (SESSIONS, "jsonl"): Kind.LEDGER,
    (AGENTS, "md"): Kind.BLOCK,
}


def kind_of(path: str) -> Kind:
    parent, _, name = path.rpartition("/")
    if name in _GIT_FILES:
        return Kind.GIT
    if (place := place_of(path)) and parent == folder_path(place):
        return _IN_FOLDER.get(name, Kind.OTHER)
    if entry_key(path):
        return Kind.ENTRY
    if _INSTRUCTION.fullmatch(path):
        return Kind.INSTRUCTION
    return _SINGLE.get(path) or _BY_PARENT.get((parent, name.rpartition(".")[2]), Kind.OTHER)


def place_of(path: str) -> Place | None:
    found = _FOLDER.match(path)
    return Place(found[2], found[3], found[1] == ARCHIVE) if found else None


def unit_of(path: str) -> object:
    """What is shared whole or not at all: counters without their trail would be counted twice."""
    return place.key if (place := place_of(path)) else path


def entry_key(path: str) -> str:
    return canonical(found[1]) if (found := _ENTRY.fullmatch(path)) else ""


def project_of(path: str) -> str:
    """The project whose folder, ledger or instruction this is; empty for any other file."""
    if scope := instruction_scope(path):
        return scope[0]
    if place := place_of(path):
        return place.key[1]
    return canonical(path[len(SESSIONS) + 1 : -6]) if kind_of(path) is Kind.LEDGER else ""


def is_own(path: str) -> bool:
    """Whether a path is the brain's, rather than other work in the same repository."""
    return is_local(path) or bool(_OWN.fullmatch(path))


def is_local(path: str) -> bool:
    return f"{path.casefold()}/".startswith(tuple(f"{local}/" for local in LOCAL))


def is_fit(path: str) -> bool:
    """Whether a file of this name is worth sharing, and safe to write."""
    parent, _, name = path.rpartition("/")
    return not _UNFIT.search(parent if name in _GIT_FILES else path)


def on_the_remote(error: BrokenFile) -> BrokenFile:
    cause = f"on the remote, {error.cause} Mend it where it was written, and sync there first."
    return BrokenFile(error.path, error.line, cause)


def flaw(data: bytes | None, path: str, settings: Settings) -> BrokenFile | None:
    """Why Acquis could not read this file, if it could not."""
    if data is None:
        return None
    try:
        match kind_of(path):
            case Kind.SETTINGS:
                SettingsFile(data, path).over(settings)
            case Kind.DECISION:
                parse_decision(data, path)
            case Kind.CLAIMS:
                parse_claims(data, path)
            case Kind.INSTRUCTION:
                parse_instruction(data, path)
            case Kind.TRAIL:
                read_votes(decode(data, path).text, path)
            case Kind.LEDGER:
                parse_ledger(data, path)
            case Kind.ENTRY:
                parse_entry(data, path)
            case Kind.KPI:
                KpiFile(data, path, settings)
            case Kind.BLOCK:
                BlockFile(data, path)
    except BrokenFile as error:
        return error
    return None
