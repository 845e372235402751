"""An instruction's file: its text, under frontmatter that a person may leave out."""

import re
from typing import cast, get_args

from acquis.errors import BrokenFile, InvalidInput
from acquis.formats.markdown import split_frontmatter, storable
from acquis.formats.saved import decode
from acquis.formats.triggers import read_triggers
from acquis.formats.values import read_flag, slip_for
from acquis.formats.yamldoc import Fields, YamlDocument
from acquis.formats.yamledit import Bare, Value, YamlEditor, new_document
from acquis.layout import EVERYWHERE, INSTRUCTIONS, instruction_scope
from acquis.names import canonical
from acquis.rules.instructions import MAX_CHARACTERS, Instruction, Status
from acquis.triggers import Triggers

_KEYS = ("status", "reason", "author", "source", "source_line", *Triggers._fields, "block")
_MISPLACED = (
    f"an instruction goes in {INSTRUCTIONS}/PROJECT/, or in {INSTRUCTIONS}/{EVERYWHERE}/. Move it."
)


def parse_instruction(data: bytes | None, path: str) -> Instruction:
    if not (scope := instruction_scope(path)):
        raise BrokenFile(path, None, _MISPLACED)
    if not (name := canonical(path.rpartition("/")[2][:-3])):
        raise BrokenFile(path, None, "this name cannot be an id. Use letters or digits.")
    saved = decode(data, path)
    opening, frontmatter, rest = split_frontmatter(saved.text)
    if not opening and re.match(rf"\s*+(?:---\s*+)?(?:{'|'.join(_KEYS)}):", rest):
        # Taken for bare text, a withdrawn instruction would hold again.
        raise BrokenFile(path, 1, "the frontmatter needs a '---' line above it and one below.")
    text = saved.unescaped(rest.partition("\n")[2] if opening else rest).strip()
    if not text:
        raise BrokenFile(path, None, "this instruction has no text. Write it, or remove the file.")
    if len(text) > MAX_CHARACTERS:
        cause = f"over the limit of {MAX_CHARACTERS:,} characters. Give each instruction a file."
        raise BrokenFile(path, None, cause)
    document = YamlDocument(frontmatter, path, opening.count("\n") + 1)
    fields = document.fields(document.root)
    _refuse_slips(document, fields)
    project, owner = scope
    signed = document.get(fields, "author")
    return Instruction(
        id=name,
        text=text,
        triggers=_triggers(document, fields),
        block=_block(document, fields),
        project=project,
        author=owner if owner and canonical(signed) != owner else signed,
        status=_status(document, fields),
        reason=document.get(fields, "reason"),
        source=document.get(fields, "source"),
        path=path,
        source_line=_source_line(document, fields),
    )


def with_instruction(data: bytes | None, instruction: Instruction) -> bytes:
    """A new file, or this one with what differs replaced. Comments and unknown keys stay."""
    path, new = instruction.path, _frontmatter(instruction)
    saved = decode(data, path)
    opening, frontmatter, rest = split_frontmatter(saved.text)
    document = YamlDocument(frontmatter, path, opening.count("\n") + 1)
    body = f"---\n{storable(instruction.text)}\n"
    if not document.root:
        stated = {key: value for key, value in new.items() if value and value != "false"}
        return saved.encode(f"---\n{new_document(stated)}{body}")
    old, editor = parse_instruction(data, path), YamlEditor(document, saved.can_hold)
    for key, value in _frontmatter(old).items():
        if new[key] != value:
            editor.set(document.root, key, new[key])
    frontmatter = re.sub(r'(?m)^reason: ""\n', "", editor.text())
    return saved.encode(opening + frontmatter + (rest if instruction.text == old.text else body))


def _frontmatter(instruction: Instruction) -> dict[str, Value]:
    return {
        "status": instruction.status,
        "reason": instruction.reason,
        "author": instruction.author,
        "source": instruction.source,
        "source_line": Bare(instruction.source_line or ""),
        **instruction.triggers._asdict(),
        "block": Bare("true" if instruction.block else "false"),
    }


def _refuse_slips(document: YamlDocument, fields: Fields) -> None:
    """A key that is passed over in silence would leave a person thinking that it holds."""
    for name, (key, _) in fields.items():
        if name in ("project", "everywhere"):
            raise document.error(key, f"the folder says where it holds. Remove {name!r}.")
        if name not in _KEYS and (meant := slip_for(name, _KEYS)):
            raise document.error(key, f"{name!r} is not a key. Write {meant!r}.")


def _status(document: YamlDocument, fields: Fields) -> Status:
    status = document.get(fields, "status").lower() or "active"
    if status not in get_args(Status):
        cause = f"status is {status!r}. Write 'active' or 'withdrawn'."
        raise document.error(fields["status"][1], cause)
    return cast(Status, status)


def _source_line(document: YamlDocument, fields: Fields) -> int:
    """It only sets an order, so a wrong one is no reason to skip the instruction."""
    written = document.get(fields, "source_line")
    return int(written) if re.fullmatch("[0-9]{1,9}", written) else 0


def _block(document: YamlDocument, fields: Fields) -> bool:
    try:
        return read_flag(document.get(fields, "block") or "false")
    except ValueError as wanted:
        raise document.error(fields["block"][1], f"block: write {wanted}.") from None


def _triggers(document: YamlDocument, fields: Fields) -> Triggers:
    try:
        given = (document.get_all(fields, name) for name in Triggers._fields)
        return read_triggers(Triggers(*given))
    except InvalidInput as error:
        named = [name for name in Triggers._fields if name in fields]
        name = next((it for it in named if str(error).startswith(f"{it}:")), named[0])
        raise document.error(fields[name][1], str(error)) from None
