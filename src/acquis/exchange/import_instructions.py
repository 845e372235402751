"""`import --instructions`: each piece of advice in a person's files becomes an instruction."""

from collections.abc import Iterator, Sequence

from acquis.errors import InvalidInput
from acquis.exchange.importing import Path, added, destination, sort_advice, vetoed
from acquis.exchange.readers import Advice, Found, LeftOut
from acquis.exchange.sources import Source, read_sources
from acquis.flows.instructions import files, giving
from acquis.flows.workspace import Workspace
from acquis.flows.writing import write
from acquis.formats.markdown import inline
from acquis.names import safe_name
from acquis.results import Added, Imported, Skipped
from acquis.rules.instructions import MAX_CHARACTERS, Instruction, new_id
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
    notes = [note for source in sources for note in source.notes]
    if named not in ("", filed):
        notes.append(f"Filed under {filed}, not {named}: these files are private.")
    if not sources:
        notes.append("No instruction or memory file was found there. Name the files to read.")
    made: list[Added] = []
    skipped: list[Skipped] = []

    def plan(work: Workspace) -> None:
        settled = scope if dry_run else giving.settle(work, scope)
        known = vetoed(work.index) | dict(_known(work, sources, settled.project))
        new, skipped[:] = sort_advice(sources, known)
        made[:] = [_add(work, path, advice, settled) for path, advice in new]

    receipt = write(work, plan, dry_run=dry_run)
    if made and scope.is_local:
        notes.append(f"They stay on this machine, as they were given in {scope.here.project}.")
    return Imported(
        agent="",
        project=scope.project,
        patterns=tuple(made),
        skipped=tuple(skipped),
        events=receipt.events,
        notes=(*notes, *receipt.notes),
        instructions=True,
    )


def _within_limit(item: Found) -> Found:
    if isinstance(item, Advice) and len(item.lesson) > _LESSON_CHARACTERS:
        return LeftOut(item.line, "too long for an instruction", item.title)
    return item


def _known(work: Workspace, sources: Sequence[Source], project: str) -> Iterator[tuple[str, str]]:
    """The marks of the advice that is an instruction here, even if that has been edited since."""
    held = [it for it in files.own(work) if it.project == project]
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


def _add(work: Workspace, path: str, advice: Advice, scope: giving.Scope) -> Added:
    # Named after the advice alone, so that it is known again under another heading.
    new = giving.placed(Instruction("", advice.lesson, source=path), scope)
    new = giving.screened(new._replace(text=_text(advice)), work.settings)
    new = giving.add(work, new, scope)
    if new.status == "waiting":
        work.take(giving.held(new, new=True))
    else:
        work.take(Step(events=giving.remembered(new, new=True).events))
    return added(path, advice, new.id)


def _text(advice: Advice) -> str:
    """With the headings above it, without which "Ask first" would be about everything."""
    context = inline(advice.context, _CONTEXT_CHARACTERS)[:_CONTEXT_CHARACTERS]
    return f"[{context}] {advice.lesson}" if context else advice.lesson
