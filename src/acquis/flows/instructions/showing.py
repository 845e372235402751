"""Instructions for `status`, `why` and `review`."""

from collections import Counter
from collections.abc import Iterator

from acquis import results, stops
from acquis.flows.instructions import files, telling
from acquis.flows.workspace import Workspace
from acquis.formats.given import Given
from acquis.model import Text
from acquis.recall.listing import search_words
from acquis.recall.told import matches
from acquis.rules.instructions import Instruction
from acquis.settings import Settings

_ORDER = ("waiting", "active", "withdrawn")


def listed(work: Workspace, project: str = "", search: str = "") -> list[results.Instruction]:
    """Those that bear on a project, or all, that have these words."""
    own = files.own(work)
    uses = Counter(instruction.id for instruction in own)
    found = [it for it in own if not project or it.project in ("", project)]
    for word in search_words(search)[0]:
        matching = {instruction for instruction, _ in matches(found, word)}
        found = [it for it in found if it in matching or word in it.id]
    found.sort(key=lambda it: (_ORDER.index(it.status), it.project, it.id))
    return [_record(it, it.id if uses[it.id] == 1 else it.path, work.settings) for it in found]


def waiting(work: Workspace) -> list[results.Pending]:
    effects = {it.path: "".join(telling.effects(it)) for it in files.own(work)}
    return [
        results.Pending(
            pattern_id=it.id,
            agent="",
            project=it.project,
            reason=it.reason or "its status says so",
            title="",
            lesson=it.text,
            context=effects[it.path],
            exact_id=it.exact_id,
            instruction=True,
        )
        for it in listed(work)
        if it.status == "waiting"
    ]


def explain(work: Workspace, instruction: Instruction) -> results.Explanation:
    record = next(it for it in listed(work) if it.path == instruction.path)
    given = Given()
    with work.skipping_broken_files():
        given = files.given(work).get(instruction.id, given)
    stopped, made_anyway = stops.counts(work.layout, instruction.id)
    return results.Explanation(
        pattern_id=instruction.id,
        title="",
        lesson=instruction.text,
        context="",
        caveats="",
        wordings=wordings(instruction),
        layer="L0" if instruction.status == "active" else "L3a",
        path=instruction.path,
        evidence=tuple(_evidence(instruction, is_off=record.off)),
        needs=_needs(record),
        folders=(),
        votes=(),
        specs=(),
        aliases=(),
        vetoed=instruction.status == "withdrawn",
        exact_id=record.exact_id,
        **instruction.triggers._asdict(),
        stopped=stopped,
        made_anyway=made_anyway,
        instruction=record,
        quote=given.quote,
    )


def wordings(instruction: Instruction) -> tuple[results.Wording, ...]:
    """All that an approval lets an agent read."""
    text = Text(lesson=instruction.text, context=_advice(instruction.triggers.use))
    return (results.Wording(**text._asdict(), paths=(instruction.path,)),)


def _advice(use: tuple[str, ...]) -> str:
    return f"it stops a call, it advises: {'; '.join(use)}" if use else ""


def _record(instruction: Instruction, exact_id: str, settings: Settings) -> results.Instruction:
    values = instruction._asdict()
    del values["source_line"]
    triggers = values.pop("triggers")._asdict()
    is_off = not instruction.everywhere and settings.is_off(instruction.project)
    return results.Instruction(**values, **triggers, exact_id=exact_id, off=is_off)


def _evidence(instruction: Instruction, *, is_off: bool) -> Iterator[str]:
    author, reason = instruction.author, instruction.reason
    if instruction.status == "withdrawn":
        yield f"A person withdrew it: {reason}." if reason else "A person withdrew it."
    elif instruction.status == "waiting":
        yield f"It waits for a person, because {reason or 'its status says so'}."
    elif instruction.everywhere:
        yield f"It holds in every project, for {author or 'whoever uses this brain'}."
    elif is_off:
        yield f"It does not hold while Acquis is switched off for {instruction.project}."
    else:
        yield f"It holds for every agent in {instruction.project}."
    yield f"It was given by {author or 'a person'}, so it needs no votes."
    if instruction.source:
        yield f"It was imported from {instruction.source}."
    if files.is_local(instruction):
        yield "It stays on this machine."


def _needs(instruction: results.Instruction) -> tuple[str, ...]:
    if instruction.status == "active":
        return ()
    return (f"It does not hold until `acquis approve {instruction.exact_id}`.",)
