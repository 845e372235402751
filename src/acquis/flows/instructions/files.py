"""Instructions as one operation reads and writes them."""

from acquis.flows.workspace import Workspace
from acquis.formats.given import Given, parse_given, write_given
from acquis.formats.instruction import with_instruction
from acquis.layout import GIVEN, INSTRUCTIONS, LOCAL_INSTRUCTIONS, OWN_NAMES
from acquis.model import Edit
from acquis.names import canonical
from acquis.recall import person
from acquis.results import Event, EventKind
from acquis.rules.instructions import Instruction
from acquis.scribes import Step


def own(work: Workspace) -> list[Instruction]:
    """All but other people's instructions for everywhere, whatever their status."""
    if not work.layout.exists(INSTRUCTIONS):
        return []
    everyones = work.index.instructions()
    names = person.names(work.layout, work.settings, everyones)
    return [instruction for instruction in everyones if instruction.is_for(names)]


def is_local(instruction: Instruction) -> bool:
    return instruction.path.startswith(f"{LOCAL_INSTRUCTIONS}/")


def save(work: Workspace, instruction: Instruction) -> None:
    if is_local(instruction):
        _hide_from_git(work)
    _write(work, instruction.path, with_instruction(work.draft.read(instruction.path), instruction))


def given(work: Workspace) -> dict[str, Given]:
    return parse_given(work.draft.read(GIVEN))


def keep_given(work: Workspace, instruction: Instruction, how: Given) -> None:
    _hide_from_git(work)
    _write(work, GIVEN, write_given(given(work) | {instruction.id: how}))


def keep_name(work: Workspace, author: str) -> None:
    """So that what a person gave here goes on holding here, whatever they are called later."""
    names = (work.draft.read(OWN_NAMES) or b"").decode(errors="replace").splitlines()
    if canonical(author) not in ("", *map(canonical, names)):
        _hide_from_git(work)
        _write(work, OWN_NAMES, "\n".join([*names, author, ""]).encode())


def event(kind: EventKind, instruction: Instruction, detail: str, *, new: bool = False) -> Event:
    return Event(
        kind=kind,
        agent="",
        project=instruction.project,
        pattern_id=instruction.id,
        detail=detail,
        new=new,
        instruction=True,
    )


def _hide_from_git(work: Workspace) -> None:
    """The folder ignores itself, so this holds in any repository, and for any release."""
    _write(work, f"{LOCAL_INSTRUCTIONS}/.gitignore", b"*\n")


def _write(work: Workspace, path: str, data: bytes) -> None:
    work.take(Step([Edit("person", path, work.draft.read(path), data)]))
