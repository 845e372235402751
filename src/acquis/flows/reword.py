"""A person rewords a lesson, wherever its text is kept. Its votes stay."""

from collections.abc import Mapping, Sequence

from acquis.errors import AcquisError, InvalidInput
from acquis.flows.choosing import choose
from acquis.flows.decide import keys_of
from acquis.flows.promote import reconsider
from acquis.flows.workspace import Workspace
from acquis.formats.report import Cleaner
from acquis.formats.toolkit import with_status, with_text
from acquis.model import Edit, Holding, Pattern, Text
from acquis.names import canonical
from acquis.rules import is_failing
from acquis.rules.advice import Lesson, is_local, text_in_force
from acquis.scribes import Step, metabolism
from acquis.triggers import Triggers


def reword(
    work: Workspace,
    pattern_id: str,
    project: str | None,
    typed: Mapping[str, str | None],
    typed_triggers: Mapping[str, Sequence[str] | None],
) -> None:
    """Set the parts of its text, and the triggers, that are not None."""
    lesson, cleaner = choose(work, pattern_id, project), Cleaner()
    parts = {
        part: cleaner.line(text, part) if part == "title" else cleaner.text(text, part)
        for part, text in typed.items()
        if text is not None
    }
    given = {name: patterns for name, patterns in typed_triggers.items() if patterns is not None}
    if not (parts or given):
        raise InvalidInput("nothing to change. Give a title, a lesson, a context or triggers.")
    if not lesson.text._replace(**parts).wording:
        raise InvalidInput(
            f"{lesson.exact_id} would be left without text. "
            f"To silence it, use `acquis withdraw {lesson.exact_id}`."
        )
    triggers = cleaner.triggers({**lesson.triggers._asdict(), **given}) if given else None
    if not work.broken_entries.isdisjoint(keys_of([lesson])):
        raise AcquisError(f"the toolkit file of {lesson.exact_id} is broken. Mend that first.")

    here = [it for it in lesson.holdings if project and it.place.key[1] == canonical(project)]
    if here and (not lesson.entry or all(is_local(holding, work.settings) for holding in here)):
        # What is typed for one project stays there, unless it shares the toolkit's text.
        edits, patterns = list[Edit](), {it: _set_apart(it, lesson, parts) for it in here}
    else:
        edits, patterns = _everywhere(work, lesson, parts, triggers)
    if triggers is not None:
        patterns = {it: new._replace(**triggers._asdict()) for it, new in patterns.items()}
    # A folder of format 1, or one kept by hand, does not say with which wording it failed.
    touched = here if here and not edits else lesson.holdings
    failing = [holding for holding in touched if is_failing(holding.pattern, work.settings)]
    for holding in failing:
        if not holding.pattern.failed_as:
            failed_as = text_in_force(holding.pattern, lesson.entry).wording
            patterns[holding] = patterns.get(holding, holding.pattern)._replace(failed_as=failed_as)
    work.take(Step(edits))
    for holding, pattern in patterns.items():
        work.take(
            step := metabolism.update(holding.place, work.kpi(holding.place), [pattern], "person")
        )
        edits += step.edits
    notes = [
        f"Reworded {pattern_id} in {edit.path}." for edit in edits if edit.after != edit.before
    ]
    if failing and lesson.text._replace(**parts).wording != lesson.text.wording:
        where = ", ".join(holding.place.label for holding in failing)
        notes.append(f"It was failing in {where}, and starts again there as unproven.")
    if notes and "lesson" in parts and "use" not in given:
        use = (here[0].pattern.use if here else ()) or lesson.triggers.use
        notes += _of_unchanged_use(use, parts["lesson"])
    work.take(Step(notes=[*(notes or [f"{pattern_id} says this already."]), *cleaner.notes]))
    reconsider(work, keys_of([lesson]))


def _of_unchanged_use(use: Sequence[str], text: str) -> list[str]:
    """A warning, if the new text may advise another command than the one that earns votes."""
    if all(pattern in text for pattern in use):
        return []
    listed = " or ".join(f"`{pattern}`" for pattern in use)
    return [
        f"Its `use` is still {listed}, and only that is seen as following it. "
        "If it now advises another command, give that with --use."
    ]


def _everywhere(
    work: Workspace, lesson: Lesson, parts: Mapping[str, str], triggers: Triggers | None
) -> tuple[list[Edit], dict[Holding, Pattern]]:
    edits, patterns, entry = [], {}, lesson.entry
    if entry and (data := work.draft.read(entry.path)) is not None:
        after = with_text(data, entry.path, entry.text._replace(**parts))
        if triggers is not None:
            after = with_status(after, entry._replace(triggers=triggers))
        edits.append(Edit("person", entry.path, data, after))
    for holding in lesson.holdings:
        pattern = holding.pattern
        has_own_text = pattern.text.wording and pattern.source != "toolkit"
        if not has_own_text and (entry or lesson.text.wording):
            continue
        if not entry:
            patterns[holding] = pattern._replace(**_own_text(pattern, parts)._asdict())
        elif pattern.scope != "project":  # a fact about one project is not the toolkit's to reword
            reworded = pattern._replace(**_own_text(pattern, parts)._asdict())
            patterns[holding] = metabolism.linked(reworded, entry)
    return edits, patterns


def _own_text(pattern: Pattern, parts: Mapping[str, str]) -> Text:
    """Not `pattern.text`, which would copy the notes into the lesson."""
    return Text(pattern.title, pattern.lesson, pattern.context)._replace(**parts)


def _set_apart(holding: Holding, lesson: Lesson, parts: Mapping[str, str]) -> Pattern:
    pattern = holding.pattern
    if pattern.source != "toolkit":
        return pattern._replace(**_own_text(pattern, parts)._asdict())
    text = text_in_force(pattern, lesson.entry)._replace(**parts)
    return pattern._replace(**text._asdict(), source="")
