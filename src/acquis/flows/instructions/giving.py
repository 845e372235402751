"""A person gives an instruction, or an agent passes one on. It holds at once."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from acquis.errors import AcquisError, InvalidInput
from acquis.flows.instructions import files, telling
from acquis.flows.instructions.telling import Change, shown
from acquis.flows.workspace import Workspace
from acquis.flows.writing import write
from acquis.formats.given import Given
from acquis.formats.report import Cleaner
from acquis.layout import instruction_path
from acquis.model import Text
from acquis.names import safe_name
from acquis.results import Receipt
from acquis.rules import instructions as rules
from acquis.rules.instructions import MAX_CHARACTERS, Instruction
from acquis.safety.sensitive import instruction_sensitivity
from acquis.scribes import Step
from acquis.settings import Settings
from acquis.store import checkouts
from acquis.store.projects import Located, claim_edits, former_names, locate, settle_claim
from acquis.store.repository import git_user
from acquis.triggers import Triggers
from acquis.triggers.checking import checked

_UNSURE = "its quote "


class Heard(NamedTuple):
    """The person's words, as an agent passed them on."""

    quote: str
    doubt: str = ""  # why they may not back the text, as in "states no wish"
    is_of_this_session: Callable[[str], bool] = lambda _: False  # said of another quote


class Scope(NamedTuple):
    """Where instructions are to hold, and where the person is who gives them."""

    project: str  # empty for everywhere
    author: str
    here: Located

    @property
    def is_local(self) -> bool:
        """No name takes what is said in a private project out of it."""
        return self.here.is_guarded and self.project != self.here.project


def give(
    work: Workspace,
    said: Instruction,
    *,
    project: str | None,
    everywhere: bool,
    cwd: str,
    heard: Heard | None,
) -> tuple[Receipt, Change | None]:
    """`said` has the text, the triggers and `block`. If it was `heard`, an agent sent it."""
    cleaner = Cleaner()
    said = cleaned(said, cleaner)
    if heard:
        if said.block:
            raise InvalidInput("only a person can make an instruction block. Leave that out.")
        heard = heard._replace(quote=cleaner.text(heard.quote, "quote"))
    scope = scope_of(work, project, everywhere=everywhere, cwd=cwd)
    change = None

    def plan(work: Workspace) -> None:
        nonlocal change
        settled, own = settle(work, scope), files.own(work)
        new = placed(said, settled)
        if known := _twin(new, own):
            change = _repeat(work, known, said, heard, settled)
        else:
            change = _give_new(work, new, heard, settled)
        change = change._replace(rivals=telling.rivals(change.new, own))
        if change.new.status == "active":
            opening = "Already remembered" if change.new == known else "Remembered"
            work.take(announced(change, opening, new=not known))
        else:
            work.take(held(change.new, new=not known))
        if heard:
            work.take(Step(notes=telling.effects(change.new)))
        if change.was_in_force and _lacks(change.new, said.triggers):
            note = f"Only a person can change its triggers so: acquis edit {change.new.sure_id}"
            work.take(Step(notes=[note]))
        if new.everywhere and not known and not change.replaced:
            work.take(Step(notes=_also_here(new, own, settled)))
        if settled.is_local and not known:
            note = f"It stays on this machine, as it was given in {settled.here.project}."
            work.take(Step(notes=[note]))

    receipt = write(work, plan)
    return replace(receipt, notes=(*receipt.notes, *cleaner.notes)), change


def foreseen(work: Workspace, said: Instruction, project: str, cwd: str) -> Instruction:
    """What would hold if a person gave this. If they have said it before, it is that one."""
    scope = Scope(project, "", locate(work.layout, work.settings, cwd))
    known = _twin(placed(said, scope), files.own(work))
    return _said_again(known, said) if known else said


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
        more = f"`acquis project --project {name}` says more."
        raise AcquisError(f"nothing is remembered for {name}: {why}. {more}")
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


def screened(new: Instruction, settings: Settings) -> Instruction:
    """What a person has not typed themselves waits for them, on the same grounds as a lesson."""
    reason = _risk(new, settings)
    return new._replace(status="waiting", reason=reason) if reason else new


def add(work: Workspace, new: Instruction, scope: Scope, quote: str = "") -> Instruction:
    stem, number = new.id, 1
    while _is_taken(work, new, scope):  # by one that has been reworded since, or is broken
        number += 1
        name = f"{stem}-{number}"
        new = new._replace(id=name, path=f"{new.path.rpartition('/')[0]}/{name}.md")
    if quote or new.project != scope.here.project:
        files.keep_given(work, new, Given(scope.here.project, quote))
    if new.everywhere:
        files.keep_name(work, new.author)
    files.save(work, new)
    return new


def remembered(instruction: Instruction, opening: str = "Remembered", *, new: bool = False) -> Step:
    return announced(Change(instruction), opening, new=new)


def announced(change: Change, opening: str, *, new: bool = False) -> Step:
    now = change.new
    event = files.event("recorded", now, f"an instruction, {now.where}", new=new)
    line = f"{opening} {now.where}: {shown(now)}"
    if now != change.old:
        line += f" To undo: {telling.undo(change)}"
    notes = [line, *idle_block(now), *telling.contradictions(change)]
    return Step(events=[event], notes=notes)


def held(instruction: Instruction, *, new: bool = False) -> Step:
    if instruction.status == "waiting":
        reason = instruction.reason or "its status says so"
    else:
        reason = "a person withdrew it"
    note = (
        f"{shown(instruction)} does not hold, as {reason}. "
        f"A person lets it hold with: acquis approve {instruction.sure_id}"
    )
    return Step(events=[files.event("held", instruction, reason, new=new)], notes=[note])


def idle_block(instruction: Instruction) -> list[str]:
    if not instruction.block or instruction.triggers.avoid or instruction.triggers.avoid_paths:
        return []
    return [
        f"It blocks nothing until it has a trigger: acquis edit {instruction.sure_id} --avoid …"
    ]


def _twin(new: Instruction, known: Iterable[Instruction]) -> Instruction | None:
    """The instruction that says the same for the same project, one that holds if there is one."""
    same = [it for it in known if (it.project, it.wording) == (new.project, new.wording)]
    if files.is_local(new) and any(new.triggers):  # which must not be added to a shared file
        same = list(filter(files.is_local, same))
    return min(same, key=lambda it: it.status != "active", default=None)


def _is_taken(work: Workspace, new: Instruction, scope: Scope) -> bool:
    paths = (instruction_path(new.id, new.project, scope.author, local=it) for it in (False, True))
    return any(work.draft.read(path) is not None for path in paths)


def _give_new(work: Workspace, new: Instruction, heard: Heard | None, scope: Scope) -> Change:
    if not heard:
        return Change(add(work, new, scope))
    new = _as_heard(new, heard, work.settings)
    if narrow := _first_try(work, new, heard, scope):
        new = new._replace(triggers=checked(rules.together(narrow.triggers, new.triggers)))
        files.save(work, narrow._replace(status="withdrawn", reason="it now holds everywhere"))
    return Change(add(work, new, scope, heard.quote), replaced=narrow)


def _as_heard(new: Instruction, heard: Heard, settings: Settings) -> Instruction:
    new = screened(new, settings)
    if heard.doubt and new.status == "active":
        return new._replace(status="waiting", reason=_UNSURE + heard.doubt)
    return new


def _first_try(work: Workspace, new: Instruction, heard: Heard, scope: Scope) -> Instruction | None:
    """What an agent gave for this project, in the session that now gives it for everywhere."""
    if not new.everywhere or new.status != "active":
        return None
    twin = _twin(new._replace(project=scope.here.project), files.own(work))
    if not twin or twin.status != "active" or twin.block:
        return None
    if files.is_local(twin) and not files.is_local(new):
        return None
    quote = files.given(work).get(twin.id, Given()).quote
    return twin if quote and heard.is_of_this_session(quote) else None


def _also_here(new: Instruction, own: list[Instruction], scope: Scope) -> list[str]:
    """Teammates may rely on the project's own, so it is for the person to withdraw."""
    twin = _twin(new._replace(project=scope.here.project), own)
    if not twin or twin.status != "active":
        return []
    return [
        f"The same holds {twin.where} already, for teammates too. "
        f"To keep only the new one: acquis withdraw {twin.sure_id}"
    ]


def _repeat(
    work: Workspace, known: Instruction, said: Instruction, heard: Heard | None, scope: Scope
) -> Change:
    """Saying it again adds its triggers. From the person, it also brings it back."""
    new = known
    if not heard:
        new = _said_again(known, said)
    elif not heard.doubt and not _risk(said, work.settings):
        if known.status == "active":
            added = rules.open_to_agents(known, said.triggers)
            new = known._replace(triggers=checked(rules.together(known.triggers, added)))
        elif known.status == "waiting" and known.reason.startswith(_UNSURE):  # a better quote
            new = known._replace(triggers=said.triggers, status="active", reason="")
            files.keep_given(work, new, Given(scope.here.project, heard.quote))
    if new != known:
        files.save(work, new)
    return Change(new, known)


def _said_again(known: Instruction, said: Instruction) -> Instruction:
    """The triggers of one that waits are an agent's, and the person has not read them."""
    kept = Triggers() if known.status == "waiting" else known.triggers
    triggers = checked(rules.together(kept, said.triggers))
    block = known.block or said.block
    return known._replace(triggers=triggers, block=block, status="active", reason="")


def _lacks(instruction: Instruction, triggers: Triggers) -> bool:
    return rules.together(instruction.triggers, triggers) != instruction.triggers


def _risk(said: Instruction, settings: Settings) -> str:
    if settings.review == "none":
        return ""
    advised = Text(context="\n".join(said.triggers.use))
    if reason := instruction_sensitivity(said.text, advised):
        return reason
    return "the review setting is 'all'" if settings.review == "all" else ""
