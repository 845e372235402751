"""Which lesson a person means by an id. A decision touches one piece of advice, never a namesake."""

from collections.abc import Sequence

from acquis.errors import InvalidInput, did_you_mean
from acquis.flows.damage import hiding
from acquis.flows.instructions.choosing import named
from acquis.flows.workspace import Workspace
from acquis.names import canonical, longer_id, shorter_id
from acquis.rules.advice import Lesson

_SHOWN = 10
_QUOTED_CHARACTERS = 80


def choose(work: Workspace, pattern_id: str, project: str | None = None) -> Lesson:
    """The one lesson with this id; in this project, if one is named."""
    return the_only(lessons_called(work, pattern_id, project), pattern_id)


def the_only(lessons: Sequence[Lesson], pattern_id: str) -> Lesson:
    if len(lessons) == 1:
        return lessons[0]
    listed = [f"  {describe(lesson)}" for lesson in lessons[:_SHOWN]]
    if len(lessons) > _SHOWN:
        listed.append(f"  and {len(lessons) - _SHOWN} more")
    opening = f"{pattern_id} stands for {len(lessons)} pieces of advice:"
    projects = [{holding.place.key[1] for holding in lesson.holdings} for lesson in lessons]
    how = "" if set.intersection(*projects) else "with --project, or "
    remedy = f"Say which {how}by the id that opens its line. Nothing was changed."
    raise InvalidInput("\n".join([opening, *listed, remedy]))


def lessons_called(work: Workspace, pattern_id: str, project: str | None = None) -> list[Lesson]:
    """One or more lessons, the toolkit's first."""
    key = canonical(pattern_id)
    related = work.lessons([key])
    called = [lesson for lesson in related if key in lesson.ids or key == lesson.longer_id]
    called = called or [lesson for lesson in related if key in _earlier_ids(work, lesson)]
    unmerged = [lesson for lesson in called if not work.decided.find("merge", lesson.marks())]
    found = unmerged or _heirs(work, key) or called
    if not found:
        if told := named(work, pattern_id):
            if project:
                raise InvalidInput(f"the instruction {told.id} is {told.where}, not in {project}.")
            raise InvalidInput(f"{told.id} is an instruction. Give the id of a lesson.")
        if problem := hiding(work, key, lessons := work.all_lessons()):
            raise InvalidInput(f"{key} cannot be read until its file is mended. {problem}")
        ids = {name for lesson in lessons for name in lesson.ids}
        hint = did_you_mean(key, ids) or " `acquis status` lists them."
        raise InvalidInput(f"no lesson or instruction is called {pattern_id!r}.{hint}")
    if not project:
        return found
    if in_project := [lesson for lesson in found if is_in(lesson, project)]:
        return in_project
    raise InvalidInput(
        "\n".join(
            [f"the project {project} has no {key}. There is:", *map(describe, found[:_SHOWN])]
        )
    )


def is_in(lesson: Lesson, project: str) -> bool:
    return any(holding.place.key[1] == canonical(project) for holding in lesson.holdings)


def describe(lesson: Lesson) -> str:
    """A line that tells a lesson from its namesakes."""
    places = ["the toolkit"] if lesson.entry else []
    places += [holding.place.label for holding in lesson.holdings]
    where = ", ".join(places[:3]) + (f" and {len(places) - 3} more" if len(places) > 3 else "")
    said = " ".join((lesson.text.lesson or lesson.text.title).split())
    if len(said) > _QUOTED_CHARACTERS:
        said = said[:_QUOTED_CHARACTERS] + "…"
    return f"{lesson.exact_id} (in {where}): {said or 'no text'}"


def _earlier_ids(work: Workspace, lesson: Lesson) -> set[str]:
    """A longer id goes by the wording, and should outlast an edit."""
    ids = {longer_id(lesson.key, lesson.entry.wording)} if lesson.entry else set()
    for place, pattern, _ in lesson.holdings:
        with work.skipping_broken_files():
            own = (vote for vote in work.trail(place).votes if vote.pattern == pattern.key)
            ids |= {longer_id(pattern.shared_key, vote.wording) for vote in own if vote.wording}
    return ids


def _heirs(work: Workspace, key: str) -> list[Lesson]:
    """The lessons that this id was merged into."""
    merges = [it for it in work.decided.merges if key in (it.pattern, shorter_id(it.pattern))]
    marks = {mark for merge in merges for mark in merge.about_into}
    lessons = work.lessons({merge.into for merge in merges})
    return [lesson for lesson in lessons if not marks.isdisjoint(lesson.marks())]
