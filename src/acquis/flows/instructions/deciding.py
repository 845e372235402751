"""A person approves, withdraws or edits. Each function hands the id of a lesson on to its flow."""

from collections.abc import Mapping, Sequence

from acquis.errors import AcquisError, InvalidInput
from acquis.flows import decide
from acquis.flows.instructions import files, showing, telling
from acquis.flows.instructions.choosing import named
from acquis.flows.instructions.giving import announced, cleaned, idle_block
from acquis.flows.instructions.telling import Change, shown
from acquis.flows.reword import reword
from acquis.flows.workspace import Workspace
from acquis.formats.report import Cleaner
from acquis.results import Explanation
from acquis.rules.instructions import Instruction
from acquis.scribes import Step


def approve(work: Workspace, name: str, project: str | None, seen: Explanation | None) -> None:
    if not (old := named(work, name, project)):
        decide.approve(work, name, project, seen)
        return
    if seen and seen.wordings != showing.wordings(old):
        raise AcquisError(f"the text of {old.id} has changed since it was shown. Read it again.")
    if old.status == "active":
        raise AcquisError(f"{old.id} is not waiting for approval: it holds {old.where}.")
    new = old._replace(status="active", reason="")
    change = Change(new, old, telling.rivals(new, files.own(work)))
    files.save(work, new)
    work.take(announced(change, "Approved, and holds"))
    work.take(Step(notes=telling.effects(new)))


def withdraw(work: Workspace, names: Sequence[str], project: str | None, reason: str) -> None:
    found = {name: named(work, name, project) for name in names}
    if lessons := [name for name in names if not found[name]]:
        decide.withdraw(work, lessons, project, reason)
    for old in dict.fromkeys(filter(None, found.values())):
        _withdraw(work, old, reason)


def edit(
    work: Workspace,
    name: str,
    project: str | None,
    text: Mapping[str, str | None],
    triggers: Mapping[str, Sequence[str] | None],
    block: bool | None,
) -> None:
    """Set what is not None. An instruction's text is given as a lesson's is."""
    if not (old := named(work, name, project)):
        if block is not None:
            raise InvalidInput(f"{name} is not an instruction, and only an instruction can block.")
        reword(work, name, project, text, triggers)
        return
    if text["title"] or text["context"]:
        raise InvalidInput("an instruction has one text, and no title or context. Use --text.")
    given = {field: patterns for field, patterns in triggers.items() if patterns is not None}
    if text["lesson"] is None and block is None and not given:
        raise InvalidInput("nothing to change. Give a text, triggers, --block or --no-block.")
    cleaner = Cleaner()
    new = old._replace(
        text=old.text if text["lesson"] is None else text["lesson"],
        triggers=cleaner.triggers({**old.triggers._asdict(), **given}),
        block=old.block if block is None else block,
    )
    new = cleaned(new, cleaner)
    notes = [f"{old.id} says this already."]
    if new != old:
        change = Change(new, old, telling.rivals(new, files.own(work)))
        files.save(work, new)
        notes = [f"Edited {new.id} in {new.path}.", *telling.contradictions(change)]
    if new.status != "active":
        notes.append(f"It does not hold until `acquis approve {new.sure_id}`.")
    work.take(Step(notes=[*notes, *idle_block(new), *cleaner.notes]))


def _withdraw(work: Workspace, old: Instruction, reason: str) -> None:
    cleaner, events = Cleaner(), []
    if old.status != "withdrawn":
        files.save(work, old._replace(status="withdrawn", reason=cleaner.line(reason, "reason")))
        events = [files.event("withdrawn", old, "a person withdrew it")]
    note = f"Withdrawn {old.where}: {shown(old)} To undo: acquis approve {old.sure_id}"
    work.take(Step(events=events, notes=[note, *cleaner.notes]))
