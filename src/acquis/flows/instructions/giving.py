"""A person gives an instruction, or an agent passes one on. It holds at once."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from acquis.errors import AcquisError, InvalidInput
from acquis.flows.instructions import files
from acquis.flows.workspace import Workspace
from acquis.flows.writing import write
from acquis.formats.given import Given
from acquis.formats.markdown import inline
from acquis.formats.report import Cleaner
from acquis.layout import instruction_path
from acquis.model import Text
from acquis.names import safe_name
from acquis.results import Receipt
from acquis.rules import instructions as rules
from acquis.rules.instructions import MAX_CHARACTERS, Instruction
from acquis.rules.triggers import checked
from acquis.safety.sensitive import instruction_sensitivity
from acquis.scribes import Step
from acquis.settings import Settings
from acquis.store import checkouts
from acquis.store.projects import Located, claim_edits, former_names, locate, settle_claim
from acquis.store.repository import git_user

_SHOWN_CHARACTERS = 200


class Scope(NamedTuple):
    """Where instructions are to hold, and where the person is who gives them."""

    project: str  # empty for everywhere
    author: str
    here: Located

    @property
    def is_local(self) -> bool:
        """No name takes what is said in a private project out of it."""
        return self.here.is_guarded and self.project != self.here.project


def remember(
    work: Workspace,
    said: Instruction,
    *,
    project: str | None,
    everywhere: bool,
    cwd: str,
    quote: str | None,
) -> Receipt:
    """`said` has the text, the triggers and `block`. With a `quote`, an agent sent it."""
    cleaner = Cleaner()
    said = cleaned(said, cleaner)
    if quote is not None:
        if said.block:
            raise InvalidInput("only a person can make an instruction block. Leave that out.")
        quote = cleaner.text(quote, "quote")
    scope = scope_of(work, project, everywhere=everywhere, cwd=cwd)

    def plan(work: Workspace) -> None:
        settled = settle(work, scope)
        new = placed(said, settled)
        if known := twin(new, files.own(work)):
            _repeat(work, files.as_planned(work, known), said, quote)
        else:
            _announce(work, add(work, new, settled, quote), settled)

    receipt = write(work, plan)
    return replace(receipt, notes=(*receipt.notes, *cleaner.notes))


def cleaned(said: Instruction, cleaner: Cleaner) -> Instruction:
    """The text and the triggers, without secrets. Raises InvalidInput for what could not hold."""
    text = cleaner.text(said.text, "an instruction", MAX_CHARACTERS)
    if not any(character.isalnum() for character in text):
        raise InvalidInput('the instruction is empty. Say what to do, as in "Use uv, never pip".')
    if len(text) > MAX_CHARACTERS:  # a short secret grows when it is redacted
        raise InvalidInput(f"an instruction is over {MAX_CHARACTERS:,} characters. Shorten it.")
    return said._replace(text=text, triggers=cleaner.triggers(said.triggers._asdict()))


def scope_of(work: Workspace, project: str | None, *, everywhere: bool, cwd: str) -> Scope:
    if project and everywhere:
        raise InvalidInput("an instruction holds in one project or everywhere. Choose one.")
    settings, here = work.settings, locate(work.layout, work.settings, cwd)
    name = safe_name(project, "project") if project else here.off_as or here.project
    name = "" if everywhere else former_names(work.layout, settings).get(name, name)
    if name and not settings.records(name):
        why = "Acquis is switched off for it" if settings.is_off(name) else "see only_projects"
        raise AcquisError(f"nothing is remembered for {name}: {why}. `acquis project` says more.")
    return Scope(name, Cleaner().line((settings.author or git_user())[:200], "author"), here)


def settle(work: Workspace, scope: Scope) -> Scope:
    """Under the lock: record which repository the project stands for, as a close would."""
    here = scope.here
    if here.off_as:
        return scope
    checkouts.remember(work.layout, [here.sighting])
    if scope.project != here.project or not here.claim:
        return scope
    claim = settle_claim(work.draft.read, here.claim, work.settings)
    work.take(Step(claim_edits(work.draft.read, work.settings, claim)))
    return scope._replace(project=claim.project, here=here._replace(project=claim.project))


def placed(said: Instruction, scope: Scope) -> Instruction:
    name = rules.new_id(said.text, scope.project, scope.author)
    path = instruction_path(name, scope.project, scope.author, local=scope.is_local)
    return said._replace(id=name, project=scope.project, author=scope.author, path=path)


def twin(new: Instruction, known: Iterable[Instruction]) -> Instruction | None:
    """The instruction that says the same for the same project, one that holds if there is one."""
    same = [it for it in known if (it.project, it.wording) == (new.project, new.wording)]
    return min(same, key=lambda it: it.status != "active", default=None)


def add(work: Workspace, new: Instruction, scope: Scope, quote: str | None = None) -> Instruction:
    stem, number = new.id, 1
    while work.draft.read(new.path) is not None:  # it has been reworded since, or is broken
        number += 1
        name = f"{stem}-{number}"
        new = new._replace(id=name, path=f"{new.path.rpartition('/')[0]}/{name}.md")
    if quote is not None and (reason := _risk(new, work.settings)):
        new = new._replace(status="waiting", reason=reason)
    if quote or new.project != scope.here.project:
        files.keep_given(work, new, Given(scope.here.project, quote or ""))
    if new.everywhere:
        files.keep_name(work, new.author)
    files.save(work, new)
    return new


def shown(instruction: Instruction) -> str:
    return f'"{inline(instruction.text, _SHOWN_CHARACTERS)}"'


def _announce(work: Workspace, new: Instruction, scope: Scope) -> None:
    if new.status == "waiting":
        event = files.event("held", new, new.reason, new=True)
        notes = [_waiting(new)]
    else:
        event = files.event("recorded", new, f"an instruction, {new.where}", new=True)
        notes = [f"Remembered {new.where}: {shown(new)} To undo: acquis withdraw {new.id}"]
    if scope.is_local:
        notes.append(f"It stays on this machine, as it was given in {scope.here.project}.")
    work.take(Step(events=[event], notes=[*notes, *idle_block(new)]))


def idle_block(instruction: Instruction) -> list[str]:
    if not instruction.block or instruction.triggers.avoid or instruction.triggers.avoid_paths:
        return []
    return [f"It blocks nothing until it has a trigger: acquis edit {instruction.id} --avoid …"]


def _repeat(work: Workspace, known: Instruction, said: Instruction, quote: str | None) -> None:
    """Saying it again adds its triggers. From the person, it also brings it back."""
    if quote is None:
        triggers = checked(rules.together(known.triggers, said.triggers))
        block = known.block or said.block
        new = known._replace(triggers=triggers, block=block, status="active", reason="")
    elif known.status == "active" and not _risk(said, work.settings):
        added = rules.open_to_agents(known, said.triggers)
        new = known._replace(triggers=checked(rules.together(known.triggers, added)))
    else:
        new = known
    if new != known:
        files.save(work, new)
    if new.status == "waiting":
        event, notes = files.event("held", new, new.reason), [_waiting(new)]
    elif new.status == "withdrawn":
        event = files.event("held", new, "a person withdrew it")
        notes = [f"{shown(new)} was withdrawn. A person brings it back: acquis approve {new.id}"]
    else:
        event = files.event("recorded", new, f"an instruction, {new.where}")
        opening = "Already remembered" if new == known else "Remembered"
        notes = [f"{opening} {new.where}: {shown(new)} To undo: acquis withdraw {new.id}"]
        if rules.together(new.triggers, said.triggers) != new.triggers:
            notes.append(f"Only a person can change its triggers so: acquis edit {new.id}")
    work.take(Step(events=[event], notes=[*notes, *idle_block(new)]))


def _waiting(instruction: Instruction) -> str:
    return (
        f"{shown(instruction)} waits for a person, as {instruction.reason}. "
        f"To let it hold: acquis approve {instruction.id}"
    )


def _risk(said: Instruction, settings: Settings) -> str:
    """Why what an agent sent needs a person's reading; empty if it does not."""
    if settings.review == "none":
        return ""
    advised = Text(context="\n".join(said.triggers.use))
    if reason := instruction_sensitivity(said.text, advised):
        return reason
    return "the review setting is 'all'" if settings.review == "all" else ""
