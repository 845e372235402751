"""What a person has told their agents: the instructions in force, and those that a query finds."""

from collections.abc import Sequence

from acquis.index import Index
from acquis.index.languages import in_its_language
from acquis.index.words import is_slight, terms_of
from acquis.layout import INSTRUCTIONS
from acquis.recall import person
from acquis.rules.instructions import Instruction, in_force

_QUERY_CHARACTERS = 20_000


def told(index: Index, project: str | None) -> list[Instruction]:
    """Those in force for this person in a project, or with None, in any."""
    if not index.layout.exists(INSTRUCTIONS):
        return []
    found = index.instructions(project)
    return in_force(found, person.names(index.layout, index.usable_settings(), found))


def matches(instructions: Sequence[Instruction], query: str) -> list[tuple[Instruction, float]]:
    """Those that share a word with the query, best first, with how much of the shorter is shared.

    They are few, and have no votes to weigh, so they are not ranked among the lessons.
    """
    if not instructions:
        return []
    texts = [" ".join([it.text, *(p for part in it.triggers for p in part)]) for it in instructions]
    query = in_its_language(query[:_QUERY_CHARACTERS])[0]
    asked, *said = ({t for t in terms if not is_slight(t)} for terms in terms_of([query, *texts]))
    found = []
    for instruction, words in zip(instructions, said, strict=True):
        if query.strip() == instruction.id:
            return [(instruction, 1.0)]
        if shared := asked & words:
            found.append((instruction, len(shared) / min(len(asked), len(words))))
    return sorted(found, key=lambda pair: -pair[1])
