"""Text for an agent's context: the lessons that bear on a task, or that a search has found."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from acquis.index import Index
from acquis.index.view import ReaderView
from acquis.layout import INSTRUCTIONS
from acquis.light_typing import NamedTuple
from acquis.names import canonical
from acquis.place import Place
from acquis.recall.lessons import Reader, Recalled
from acquis.recall.ranking import rank
from acquis.recall.told import told
from acquis.rules.instructions import Instruction
from acquis.settings import Settings

_BYTES_PER_TOKEN = 3  # a cautious count: English prose takes about four
_WEAKEST_SHARE = 0.5  # of the best match's score


class Offer(NamedTuple):
    """Text for an agent, empty when there is nothing to say, and the ids of the lessons in it."""

    text: str = ""
    patterns: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()  # of a start briefing's items, by which they are not said again
    loaded: tuple[str, ...] = ()  # the lessons that it left out, because the client has them


def for_task(
    index: Index,
    place: Place,
    task: str,
    *,
    budget: int | None = None,
    max_bytes: int | None = None,
    limit: int = 10,
    exclude: Collection[str] = (),
    briefed: Collection[str] = (),
    instructions: Sequence[Instruction] = (),
    root: str = "",
) -> Offer:
    """The lessons that clearly bear on a task, which is often none."""
    excluded = {canonical(pattern_id) for pattern_id in exclude}

    def read(view: ReaderView) -> tuple[list[Recalled], int]:
        scores, convincing = rank(view, task, judge=True)
        matches = {document: scores[document] for document in convincing}
        found = Reader(view, place).best(matches, limit + len(excluded))
        strong = (lesson for lesson, score in found if score >= _WEAKEST_SHARE * found[0][1])
        unseen = [lesson.checked_against(root) for lesson in strong if lesson.key not in excluded]
        return unseen, room(view.settings, budget, max_bytes)

    lessons, allowed = index.within(place, read)
    if lessons and not instructions:  # a hook gave them at the start
        lessons = [*beyond(told(index, place.project), lessons)]
    return framed(lessons[:limit], allowed, instructions, briefed)


def room(settings: Settings, budget: int | None, max_bytes: int | None) -> int:
    """In bytes. `budget` is in tokens, and defaults to the setting."""
    allowed = _BYTES_PER_TOKEN * (settings.budget if budget is None else budget)
    return allowed if max_bytes is None else min(allowed, max_bytes)


def framed(
    lessons: Iterable[Recalled],
    max_bytes: int,
    instructions: Sequence[Instruction] = (),
    briefed: Collection[str] = (),
) -> Offer:
    """The instructions, then as many of the first lessons as fit. Those `briefed` get a line."""
    found = list(lessons)  # a search may have found instructions too
    given = [Instruction(it.pattern_id, it.text.lesson) for it in found if _is_told(it)]
    given[:0] = instructions
    if not (found or given):
        return Offer()

    from acquis.recall.frame import choose
    from acquis.recall.items import of_instruction, of_lesson

    items = [*map(of_instruction, given)]
    for lesson in beyond(given, (it for it in found if not _is_told(it))):
        item = of_lesson(lesson)
        items.append(item._replace(whole=item.short or item.whole) if item.id in briefed else item)
    chosen = choose(items, max_bytes)
    return Offer(chosen.text, chosen.lessons)


def beyond(instructions: Sequence[Instruction], lessons: Iterable[Recalled]) -> Iterator[Recalled]:
    """The lessons that neither just repeat an instruction, under whichever headings, nor defy one."""
    if not instructions:
        return iter(lessons)

    from acquis.recall.repeats import Said, wording

    said = Said(text for it in instructions for text in (it.text, it.advice))
    allowed = (it for it in lessons if not is_overruled(it, instructions))
    return (it for it in allowed if not said.covers(wording(it.text.advice, is_imported=False)))


def is_overruled(lesson: Recalled, instructions: Sequence[Instruction]) -> bool:
    """Whether a person has forbidden the command that was seen working."""
    if not (lesson.fix and instructions):
        return False

    from acquis.triggers.matching import stops_advice

    return all(any(stops_advice(it.triggers, use) for it in instructions) for use in lesson.fix)


def _is_told(lesson: Recalled) -> bool:
    return lesson.path.startswith(f"{INSTRUCTIONS}/")
