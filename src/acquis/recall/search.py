"""`recall` and `context`, as the library returns them."""

from collections.abc import Callable, Mapping
from functools import partial

from acquis.errors import InvalidInput, did_you_mean
from acquis.index import Index
from acquis.index.view import ReaderView
from acquis.layout import Layout
from acquis.names import canonical
from acquis.place import Place
from acquis.recall import semantic
from acquis.recall.briefing import for_task, room
from acquis.recall.lessons import Reader, Recalled
from acquis.recall.opening import opening, stock
from acquis.recall.ranking import rank
from acquis.recall.told import matches, told
from acquis.results import Briefing, Hit
from acquis.rules.instructions import Instruction

_KEYWORD_SHARE = 0.3  # what the best keyword match adds to a cosine
_UNRELATED_BELOW = 0.3  # the cosine under which meaning alone finds nothing
_LONGEST_ID = 200
_LEADING_SHARE = 0.5  # of the words, for an instruction to come before the lessons


def search(
    index: Index,
    query: str,
    *,
    agent: str,
    project: str,
    limit: int = 5,
    everyone: bool = False,
    warn: Callable[[str], None] | None = None,
    root: str = "",
) -> list[Hit]:
    """The patterns that best answer a query, best first. `warn` hears what limited the search."""
    if limit < 1:
        raise InvalidInput(f"limit: {limit} is too low. Ask for 1 or more.")
    place = None if everyone else Place(agent, project)
    consult = partial(index.within, place) if place else index.everywhere
    cosines = semantic.cosines(index, place, query, warn) if query.strip() else None

    def read(view: ReaderView) -> list[tuple[Recalled, float]]:
        scores = rank(view, query).scores
        reader = Reader(view, place)
        found = reader.best(_blended(view, scores, cosines) if cosines else scores, limit)
        return _named_first(reader, query, found)[:limit]

    hits = [_hit(lesson.checked_against(root), score) for lesson, score in consult(read)]
    said = matches(told(index, None if everyone else project), query)
    hits = _with_instructions(hits, said)[:limit]
    if place and warn and not hits and (slip := _mistyped(index.layout, place)):
        warn(slip)
    return hits


def brief(
    index: Index,
    *,
    agent: str,
    project: str,
    task: str | None = None,
    budget: int | None = None,
    root: str = "",
) -> Briefing:
    """A briefing of at most `budget` tokens; with a `task`, only the lessons that bear on it."""
    if budget is not None and budget < 0:
        raise InvalidInput(f"budget: {budget} is negative. Give a number of tokens.")
    place, said = Place(agent, project), told(index, project)
    if task is None:
        max_bytes = room(index.usable_settings(), budget, None)
        offer = opening(stock(index, place, said), max_bytes, root=root)
    else:
        offer = for_task(index, place, task, budget=budget, instructions=said, root=root)
    return Briefing(text=offer.text, patterns=offer.patterns)


def _with_instructions(hits: list[Hit], said: list[tuple[Instruction, float]]) -> list[Hit]:
    """A close match leads, and a loose one comes last. Each takes the score of its neighbour."""
    best, worst = (hits[0].score, hits[-1].score) if hits else (1.0, 1.0)
    leading = [_told_hit(it, best) for it, share in said if share >= _LEADING_SHARE]
    return [*leading, *hits, *(_told_hit(it, worst) for it, _ in said[len(leading) :])]


def _told_hit(instruction: Instruction, score: float) -> Hit:
    return Hit(
        pattern_id=instruction.id,
        layer="L0",
        title=instruction.id,
        lesson=instruction.text,
        path=instruction.path,
        failing=False,
        evidence=f"a person's instruction, {instruction.where}",
        score=score,
        project=instruction.project,
        instruction=True,
    )


def _blended(
    view: ReaderView, scores: Mapping[int, float], cosines: Mapping[tuple[str, str], float]
) -> dict[int, float]:
    share = _KEYWORD_SHARE / max(scores.values(), default=1)
    return {
        document: max(cosines.get(name, 0), 0) + share * scores.get(document, 0)
        for document, name in view.documents(view.sizes).items()
        if document in scores or cosines.get(name, 0) >= _UNRELATED_BELOW
    }


def _named_first(
    reader: Reader, query: str, found: list[tuple[Recalled, float]]
) -> list[tuple[Recalled, float]]:
    """A query that is a pattern's id, or its id before a merge, finds that pattern first."""
    if len(query) > _LONGEST_ID or len(query.split()) != 1:
        return found
    typed = canonical(query.strip())
    key = typed if reader.lesson(typed) else reader.view.decided.resolve(typed)
    named = next((lesson for lesson, _ in found if lesson.key == key), None) or reader.lesson(key)
    others = [pair for pair in found if pair[0] != named]
    return [(named, found[0][1] if found else 1.0), *others] if named else found


def _mistyped(layout: Layout, place: Place) -> str:
    """A remark on a name that no folder has, when one is close to it."""
    known = [other.key for other in layout.places()]
    for position, (what, typed) in enumerate(zip(("agent", "project"), place.key, strict=True)):
        names = {key[position] for key in known}
        if typed not in names and (hint := did_you_mean(typed, names)):
            return f"the {what} {typed!r} has no memory.{hint}"
    return ""


def _hit(lesson: Recalled, score: float) -> Hit:
    return Hit(
        pattern_id=lesson.pattern_id,
        layer=lesson.layer,
        title=lesson.title,
        lesson=lesson.text.lesson,
        path=lesson.path,
        failing=lesson.failing,
        evidence=lesson.evidence,
        score=round(score, 3),
        agent=lesson.agent,
        project=lesson.project,
        context=lesson.text.context,
        caveats=lesson.caveats,
    )
