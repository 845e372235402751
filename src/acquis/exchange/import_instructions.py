"""`import --instructions`: each piece of advice in a person's files becomes an instruction."""

from collections.abc import Container, Iterator, Sequence

from acquis.errors import InvalidInput
from acquis.exchange.departures import followed, origin, personal_origin
from acquis.exchange.importing import Path, added, destination, own_roots, sort_advice, vetoed
from acquis.exchange.readers import Advice, Found, LeftOut
from acquis.exchange.sources import Source, read_sources
from acquis.flows.instructions import files, giving
from acquis.flows.instructions.telling import shown
from acquis.flows.workspace import Workspace
from acquis.flows.writing import write
from acquis.formats.markdown import inline
from acquis.names import canonical, safe_name
from acquis.recall import MAX_CONTEXT_BYTES
from acquis.recall.briefing import room
from acquis.recall.frame import choose
from acquis.recall.items import of_instruction
from acquis.results import Added, Imported, Skipped
from acquis.rules.instructions import MAX_CHARACTERS, Instruction, in_force, new_id
from acquis.scribes import Step

_CONTEXT_CHARACTERS = 200
_LESSON_CHARACTERS = MAX_CHARACTERS - _CONTEXT_CHARACTERS - len("[] ")


def import_instructions(
    work: Workspace, paths: Sequence[Path], *, project: str | None, everywhere: bool, dry_run: bool
) -> Imported:
    if project and everywhere:
        raise InvalidInput("instructions hold in one project or everywhere. Choose one.")
    named = safe_name(project, "project") if project else ""
    folder, filed = destination(work.layout, work.settings, ".", paths, named)
    scope = giving.scope_of(work, None if everywhere else filed, everywhere=everywhere, cwd=folder)
    sources = [
        source._replace(found=[_within_limit(item) for item in source.found])
        for source in read_sources(paths, work.layout)
    ]
    roots = own_roots(work.layout, work.settings, sources, scope.project) if scope.project else ()
    sources = [it.in_its_folder() if it.root in roots else it for it in sources]
    notes = [note for source in sources for note in source.notes]
    if named not in ("", filed):
        notes.append(f"Filed under {filed}, not {named}: these files are private.")
    if not sources:
        notes.append("No instruction or memory file was found there. Name the files to read.")
    made: list[Added] = []
    skipped: list[Skipped] = []
    after: list[Instruction] = []
    read = [(_origin(source, scope, roots), source) for source in sources if source.root]
    first_in = {it.mark: name for name, source in reversed(read) for it in source.advice}

    def plan(work: Workspace) -> None:
        settled = scope if dry_run else giving.settle(work, scope)
        own = files.own(work)
        here = [it for it in own if it.project == settled.project]
        changed = {old: _follow(work, old, new, dry_run) for old, new in followed(here, read)}
        held = [changed.get(it, it) for it in here]
        known = vetoed(work.index) | dict(_known(held, sources, settled.project))
        new, skipped[:] = sort_advice(sources, known)
        given = [_add(work, first_in[advice.mark], advice, settled) for _, advice in new]
        made[:] = [added(*found, it.id) for found, it in zip(new, given, strict=True)]
        after[:] = [*(changed.get(it, it) for it in own), *given]

    receipt = write(work, plan, dry_run=dry_run)
    if made and scope.is_local:
        notes.append(f"They stay on this machine, as they were given in {scope.here.project}.")
    return Imported(
        agent="",
        project=scope.project,
        patterns=tuple(made),
        skipped=tuple(skipped),
        events=receipt.events,
        notes=(*notes, *receipt.notes, *_overflow(work, after, scope.project or filed)),
        instructions=True,
    )


def _within_limit(item: Found) -> Found:
    if isinstance(item, Advice) and len(item.lesson) > _LESSON_CHARACTERS:
        return LeftOut(item.line, "too long for an instruction", item.title)
    return item


def _origin(source: Source, scope: giving.Scope, roots: Container[str]) -> str:
    if not scope.project:
        return personal_origin(source)
    return origin(source, is_the_projects=source.root in roots)


def _follow(work: Workspace, old: Instruction, new: Instruction, dry_run: bool) -> Instruction:
    """Save what has become of an instruction, and say so unless it has only moved."""
    if new == old:
        note = (
            f"No longer in {old.source}, but kept for its triggers: {shown(old)} "
            f"To end it: acquis withdraw {old.sure_id}"
        )
        work.take(Step(notes=[note]))
        return old
    if new.status == "withdrawn":
        opening = "Would be withdrawn" if dry_run else "Withdrawn"
        note = f"{opening}, as {new.reason}: {shown(new)} ({new.id})"
        work.take(Step(events=[files.event("withdrawn", new, new.reason)], notes=[note]))
    elif old.status == "withdrawn":
        new = giving.screened(new, work.settings)
        opening = "Would hold again" if dry_run else "Holds again"
        work.take(giving.held(new) if new.status == "waiting" else giving.remembered(new, opening))
    files.save(work, new)
    return new


def _overflow(work: Workspace, own: Sequence[Instruction], project: str) -> list[str]:
    """A warning, if a session in the project would not open with all of them."""
    near = [it for it in own if it.project in ("", project)]
    if not (holding := in_force(near, {canonical(it.author) for it in near})):
        return []
    max_bytes = room(work.settings, None, MAX_CONTEXT_BYTES)
    fitting = len(choose([*map(of_instruction, holding)], max_bytes).items)
    if fitting == len(holding):
        return []
    return [
        f"Only {fitting:,} of {len(holding):,} instructions fit in a briefing, and they leave no "
        f"room for lessons. Raise `budget` in acquis.toml (now {work.settings.budget:,} tokens; a "
        f"hook gives at most {MAX_CONTEXT_BYTES:,} bytes), keep fewer, or import the rest as "
        "lessons, which come up when they are relevant."
    ]


def _known(
    held: Sequence[Instruction], sources: Sequence[Source], project: str
) -> Iterator[tuple[str, str]]:
    """The marks of the advice that is an instruction here, even if that has been edited since."""
    by_id, by_wording = {it.id: it for it in held}, {it.wording: it for it in held}
    authors = {it.author for it in held}
    for advice in (item for it in sources for item in it.found if isinstance(item, Advice)):
        same = [by_id.get(new_id(advice.lesson, project, author)) for author in authors]
        same += [
            by_wording.get(Instruction("", it).wording) for it in (advice.lesson, _text(advice))
        ]
        for known in filter(None, same):
            is_withdrawn = known.status == "withdrawn"
            yield advice.mark, "withdrawn by a person" if is_withdrawn else "an instruction already"


def _add(work: Workspace, source: str, advice: Advice, scope: giving.Scope) -> Instruction:
    # Named after the advice alone, so that it is known again under another heading.
    said = Instruction("", advice.lesson, source=source, source_line=advice.line)
    new = giving.placed(said, scope)
    new = giving.screened(new._replace(text=_text(advice)), work.settings)
    new = giving.add(work, new, scope)
    if new.status == "waiting":
        work.take(giving.held(new, new=True))
    else:
        work.take(Step(events=giving.remembered(new, new=True).events))
    return new


def _text(advice: Advice) -> str:
    """With the headings above it, without which "Ask first" would be about everything."""
    unsaid = (it for it in advice.context.split(" > ") if not advice.lesson.startswith(f"{it}:"))
    context = inline(" > ".join(unsaid), _CONTEXT_CHARACTERS)[:_CONTEXT_CHARACTERS]
    return f"[{context}] {advice.lesson}" if context else advice.lesson
