"""`export`: instructions and proven lessons for tools that do not run Acquis. It only touches its own."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from acquis import filesystem
from acquis.errors import AcquisError, BrokenFile, InvalidInput, did_you_mean
from acquis.exchange import skills as skill_format
from acquis.exchange.proven import Proven, is_personal, proven_in
from acquis.exchange.sources import is_user_level
from acquis.exchange.sync.privacy import private_instructions
from acquis.formats.block import BlockFile
from acquis.formats.context import shown_context
from acquis.formats.inert import without_imports
from acquis.formats.markdown import inline
from acquis.formats.saved import decode
from acquis.formats.spec import block_ids
from acquis.index import Index
from acquis.layout import AGENTS, MEMORY, TOOLKIT, Layout, agent_of
from acquis.model import Entry, Text
from acquis.names import canonical, safe_name
from acquis.place import DEFAULT_AGENT
from acquis.recall.exported import SIGNATURE
from acquis.recall.items import triggers_of
from acquis.recall.repeats import Said, wording
from acquis.recall.told import told
from acquis.results import Exported
from acquis.rules.advice import is_offered
from acquis.rules.instructions import Instruction
from acquis.safety import redact, visible
from acquis.store import disk
from acquis.store.projects import locate
from acquis.store.repository import checkout_root
from acquis.triggers import Triggers

_PROVEN_HERE = f"Lessons that held in this project. {SIGNATURE}"
_PROVEN_WIDELY = f"Lessons that held in several projects. {SIGNATURE}"
_TOLD = f"Instructions to follow. {SIGNATURE}"
_ESCAPED = "About these lists: a backslash before an at sign is no part of the text. Leave it out."
_SETTINGS_FILES = (".json", ".jsonc", ".toml", ".yaml", ".yml")
_CURSOR_RULE = "---\ndescription: Lessons that held in several projects\nalwaysApply: true\n---\n"
_CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_IMPORTS_AGENTS = re.compile(rb"(?<![!-~])@(?:\.\.?/)?AGENTS\.md")


@dataclass
class _Plan:
    patterns: list[str] = field(default_factory=list)
    instructions: list[str] = field(default_factory=list)
    writes: dict[str, bytes] = field(default_factory=dict)
    removals: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def export(
    index: Index,
    *,
    skills: str | os.PathLike[str] | None = None,
    into: str | os.PathLike[str] | None = None,
    agent: str | None = None,
    dry_run: bool = False,
) -> Exported:
    """Write the toolkit to the folder `skills`, and what holds in its project to the file `into`."""
    if not (skills or into):
        raise InvalidInput("say where to export: --skills FOLDER, --into FILE, or both.")
    if agent and not into:
        raise InvalidInput("--agent goes with --into FILE: skills hold the whole toolkit.")
    shared, plan = shared_entries(index), _Plan()
    if skills:
        _plan_skills(plan, _target(skills, index.layout), shared, index)
    if into:
        named = safe_name(agent, "agent") if agent else ""
        _plan_block(plan, _target(into, index.layout), named, shared, index)
    if not dry_run:
        _apply(plan)
    return Exported(
        patterns=tuple(dict.fromkeys(plan.patterns)),
        written=tuple(plan.writes),
        removed=tuple(plan.removals),
        notes=tuple(plan.notes),
        instructions=tuple(plan.instructions),
    )


def shared_entries(index: Index) -> dict[str, Entry]:
    """The entries that may leave the brain, without any secret that was typed into them."""
    settings, decided, shared = index.settings(), index.decided(), {}
    for entry in index.entries():
        # A project may have been made private since the rules last ran.
        public = tuple(p for p in entry.proven_in if not settings.is_private(p.rpartition("/")[2]))
        if is_offered(entry, decided) and (public or not entry.proven_in) and any(entry.text):
            shared[entry.key] = _without_secrets(entry)._replace(proven_in=public)
    return shared


def _without_secrets(entry: Entry) -> Entry:
    *text, caveats = (redact(visible(part))[0] for part in (*entry.text, entry.caveats))
    triggers = (tuple(redact(visible(it))[0] for it in patterns) for patterns in entry.triggers)
    return entry._replace(text=Text(*text), caveats=caveats, triggers=Triggers(*triggers))


def _target(path: str | os.PathLike[str], brain: Layout) -> str:
    """Where a write lands. Links are followed: CLAUDE.md is often one to AGENTS.md."""
    real = os.path.realpath(os.path.expanduser(path))
    for zone in (AGENTS, MEMORY, TOOLKIT):
        if Layout(brain.absolute(zone)).holds(os.path.join(real, "any")):
            raise InvalidInput(f"{path} is in the brain's own {zone}/. Export somewhere else.")
    return real


def _plan_skills(plan: _Plan, folder: str, shared: dict[str, Entry], index: Index) -> None:
    if os.path.lexists(folder) and not os.path.isdir(folder):
        raise InvalidInput(f"{folder} is a file. Skills need a folder, such as .claude/skills.")
    wanted = {skill_format.skill_name(key): entry for key, entry in shared.items()}
    ours = {entry.key for entry in index.entries()}
    for name in sorted({*wanted, *(os.listdir(folder) if os.path.isdir(folder) else ())}):
        path, entry = os.path.join(folder, name, skill_format.FILE), wanted.get(name)
        old = _skill_at(path)
        key, intact = skill_format.signed_for(old or "")
        if entry and (old is None or intact):
            plan.patterns.append(entry.pattern_id)
            if (new := skill_format.skill(entry)) != old:
                plan.writes[path] = new.encode()
        elif intact and key in ours:
            plan.removals.append(path)
        elif intact:
            plan.notes.append(f"{path} was left: {key} is not in this brain's toolkit.")
        elif key:
            fate = "have it written again" if entry else "take out a lesson that is not offered"
            plan.notes.append(f"{path} was edited by hand, so it was left. Delete it to {fate}.")
        elif entry:
            plan.notes.append(f"{entry.pattern_id} was not exported: {name}/ is not from Acquis.")
    if not shared:
        plan.notes.append(
            "The toolkit has nothing to export yet: `acquis status` shows the ladder."
        )


def _skill_at(path: str) -> str | None:
    """A skill's text; None if its place is free, and empty if something else is there."""
    folder, file = os.path.split(path)
    if not os.path.lexists(folder):
        return None
    with suppress(BrokenFile, OSError):
        if not (os.path.islink(folder) or os.path.islink(path)):
            # An export that was cut short leaves an empty folder.
            is_free = len(os.listdir(folder)) == len(disk.leftovers(folder))
            return None if is_free else decode(Layout(folder).read(file), path).text
    return ""


def _plan_block(plan: _Plan, path: str, agent: str, shared: dict[str, Entry], index: Index) -> None:
    if path.lower().endswith(_SETTINGS_FILES):
        raise InvalidInput(
            f"{path} holds settings, which a block of Markdown would break. "
            "Name a file of instructions, such as AGENTS.md."
        )
    old = Layout(os.path.dirname(path)).read(path)
    file = BlockFile(old, path)
    held = {line.strip() for line in file.lines} - {""}
    if held and held.isdisjoint((_TOLD, _PROVEN_HERE, _PROVEN_WIDELY)):
        raise AcquisError(
            f"{path} has a block that export did not write. Empty it, or name another file."
        )
    instructions, proven = _of_its_project(path, agent, index, plan)
    keys = _in_spec(index.layout, agent, plan, is_all=not (instructions or proven))
    spec = [shared[key] for key in keys if key in shared]

    said = Said([file.outside])
    instructions = [
        it
        for it in instructions
        if not said.covers(wording(it.advice, is_imported=bool(it.source)))
    ]
    said = Said(
        [file.outside, *(it.advice for it in instructions), *(it.text.advice for it in spec)]
    )
    local = [entry for entry, words in proven if not said.covers(words)]

    plan.patterns += [entry.pattern_id for entry in (*local, *spec)]
    plan.instructions += [instruction.id for instruction in instructions]
    lists = {
        _TOLD: [*map(instruction_item, instructions)],
        _PROVEN_HERE: [*map(lesson_item, local)],
        _PROVEN_WIDELY: [*map(lesson_item, spec)],
    }
    text = "\n\n".join("\n".join([head, "", *items]) for head, items in lists.items() if items)
    if "\\@" in text:
        text += f"\n\n{_ESCAPED}"
    if text and _is_hidden_from_claude(path):
        plan.notes.append(
            "Claude Code will not read AGENTS.md, as there is a CLAUDE.md here. "
            "Add the line `@AGENTS.md` to CLAUDE.md, or export into that."
        )
    if text or held:
        preamble = _CURSOR_RULE if path.endswith(".mdc") else ""
        if (new := file.with_lines(text.split("\n") if text else [], preamble)) != old:
            plan.writes[path] = new


def _is_hidden_from_claude(path: str) -> bool:
    """Whether this is an AGENTS.md beside a CLAUDE.md that neither imports it nor links to it."""
    folder, name = os.path.split(path)
    own = [os.path.join(folder, it) for it in _CLAUDE_FILES]
    own = [it for it in own if os.path.isfile(it)]
    if name != "AGENTS.md" or not own or path in map(os.path.realpath, own):
        return False
    with suppress(OSError):
        return not any(_IMPORTS_AGENTS.search(Path(it).read_bytes()) for it in own)
    return False


def _in_spec(layout: Layout, named: str, plan: _Plan, *, is_all: bool) -> list[str]:
    """`is_all` when the block would hold nothing else."""
    agent = named or DEFAULT_AGENT
    path = layout.spec_path(agent)
    keys = [canonical(pattern_id) for pattern_id in block_ids(layout.read(path), path)]
    specs = set(map(agent_of, layout.spec_paths()))
    agents = specs | {p.key[0] for p in layout.all_places()}
    # A slip of the keyboard must not empty the block.
    if agents and agent not in agents and (named or is_all):
        hint = did_you_mean(agent, agents) or f" Use --agent with: {', '.join(sorted(agents))}."
        raise InvalidInput(f"this brain has no agent {agent!r}.{hint}")
    if not keys and is_all and not plan.notes:
        plan.notes.append(f"No lesson is proven here yet, and the spec of {agent} is empty.")
    return keys


def _of_its_project(
    path: str, agent: str, index: Index, plan: _Plan
) -> tuple[list[Instruction], list[Proven]]:
    """A project's file is its team's, so only a person's own file gets what holds everywhere."""
    if is_user_level(path):
        return _instructions_for(path, "", index, plan), []
    folder = os.path.dirname(path)
    while not os.path.isdir(folder):
        folder = os.path.dirname(folder)
    here = locate(index.layout, index.settings(), folder)
    instructions = _instructions_for(path, here.project, index, plan)
    proven, notes = proven_in(index, here.project, agent, checkout_root(folder) or folder)
    if here.private_as or here.off_as:
        if proven:
            plan.notes.append("Lessons of a private project are not exported.")
        return instructions, []
    plan.notes += notes
    return instructions, proven


def _instructions_for(path: str, project: str, index: Index, plan: _Plan) -> list[Instruction]:
    found = [it for it in told(index, None) if it.project == project and not _is_from(it, path)]
    if not found:
        return []
    private = private_instructions(index.layout, index.settings())
    if any(it.path in private for it in found):
        plan.notes.append("Instructions that were given in a private project are not exported.")
    for source in sorted({it.source for it in found if is_personal(it.source)}):
        plan.notes.append(f"Instructions from {source} are not exported: that file is personal.")
    return [it for it in found if it.path not in private and not is_personal(it.source)]


def _is_from(instruction: Instruction, path: str) -> bool:
    return bool(instruction.source) and path.replace(os.sep, "/").endswith(f"/{instruction.source}")


def instruction_item(instruction: Instruction) -> str:
    """With its triggers, without which "It is generated" would be about nothing."""
    triggers = triggers_of(instruction.triggers)
    text = f"{instruction.text}\n({triggers})" if triggers else instruction.text
    return _as_item(f"{redact(visible(text))[0]}\n(`{instruction.id}`)")


def lesson_item(entry: Entry) -> str:
    """A list item with the whole lesson: its reader cannot ask Acquis for the rest."""
    entry = _without_secrets(entry)
    title, lesson, _ = entry.text
    opens_alike = lesson.startswith(title.rstrip("….")) and not lesson.startswith(("```", "~~~"))
    parts = ["" if opens_alike or not title else f"**{inline(title)}**", lesson]
    parts.append((triggers := triggers_of(entry.triggers)) and f"({triggers})")
    parts.append(entry.caveats and f"Take care:\n{entry.caveats}\n")
    context = shown_context(entry.key, entry.text)
    when = " ".join(f"{label}: {inline(said).rstrip('.')}." for label, said in context)
    parts.append(" ".join(filter(None, (when, skill_format.evidence(entry), f"(`{entry.key}`)"))))
    return _as_item("\n".join(filter(None, parts)))


def _as_item(text: str) -> str:
    text = without_imports(text.replace("<!--", "&lt;!--"))
    return "- " + "\n".join(f"  {line}".rstrip() for line in text.split("\n"))[2:]


def _apply(plan: _Plan) -> None:
    try:
        for path in plan.removals:
            filesystem.remove(path)
            with suppress(OSError):  # a person has put other files beside it
                os.rmdir(os.path.dirname(path))
        for path, data in plan.writes.items():
            disk.write(path, data)
    except OSError as error:
        raise AcquisError(f"{path}: {error.strerror}. Mend that, and export again.") from None
