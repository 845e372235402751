"""What an agent may be told before it has a task, the most useful first."""

import re
from collections.abc import Mapping
from enum import IntEnum, auto

from acquis import rules
from acquis.index import Index
from acquis.index.view import ReaderView
from acquis.model import DEFAULT_STACK, Entry, projects_in
from acquis.names import canonical
from acquis.place import Place
from acquis.recall.lessons import Reader, Recalled
from acquis.stacks import STACKS

_RULE_WORDS = (
    r"(?i)\b(?:never|always|must|do not|don[’']t|avoid|important|critical|forbidden"
    r"|jamais|toujours|interdit|ne pas|nunca|siempre|sempre|nie|niemals|immer|никогда|всегда)\b"
    r"|禁止|不要|必须|必ず"
)
_OPENING_WORDS = 3
_CRISP_CHARACTERS = 300
_NO_RULE = 4  # the least `firmness` of a text without those words


class _Tier(IntEnum):
    SPEC = auto()
    PROVEN_HERE = auto()
    FAILING_HERE = auto()
    RECURRED = auto()
    LEARNED = auto()
    IMPORTED_RULE = auto()
    TOOLKIT = auto()
    IMPORTED = auto()


def lessons_in_order(view: ReaderView, place: Place) -> list[Recalled]:
    here = {holding.pattern.key: holding.pattern for holding in view.held()}
    position = {key: number for number, key in enumerate(view.keys_as_recorded())}
    project = canonical(place.project)
    proven = {entry.path for entry in view.entries() if project in projects_in(entry.proven_in)}

    def order(lesson: Recalled) -> tuple[_Tier, float, int]:
        pattern, age = here.get(lesson.key), -position.get(lesson.key, -1)
        if lesson.layer == "L0":
            return _Tier.SPEC, -lesson.strength, 0
        if lesson.failing:
            return _Tier.FAILING_HERE, 0, age
        if lesson.path in proven or (pattern and rules.is_ready(pattern, view.settings)):
            return _Tier.PROVEN_HERE, -lesson.strength, age
        if not pattern:
            return _Tier.TOOLKIT, -lesson.strength, 0
        if max(pattern.sessions_seen, rules.current(pattern).validations) > 1:
            return _Tier.RECURRED, -lesson.strength, age
        if pattern.validations or not pattern.is_imported:
            return _Tier.LEARNED, 0, age
        # An import may be hundreds of pieces, all of one age. They keep their file's order.
        weight = firmness(lesson.text.advice)
        return _Tier.IMPORTED_RULE if weight < _NO_RULE else _Tier.IMPORTED, weight, -age

    return sorted(Reader(view, place).everything(), key=lambda it: (order(it), it.key))


def firmness(text: str) -> int:
    """Lowest for a text that opens as a rule does, then for one that holds a rule; short first."""
    is_long = len(text) > _CRISP_CHARACTERS
    if not (found := re.search(_RULE_WORDS, text)):
        return _NO_RULE + is_long
    return is_long + (0 if len(re.findall(r"\w+", text[: found.start()])) < _OPENING_WORDS else 2)


def stacks_needed(index: Index, place: Place) -> Mapping[str, list[str]]:
    """By path, for the toolkit entries that may hold for one stack only: the names of that stack."""
    entries = index.entries()
    single = {
        entry.path: [_place_of(label) for label in entry.proven_in]
        for entry in entries
        if len(proven := projects_in(entry.proven_in)) == 1
        if canonical(place.project) not in proven
    }
    folders = {index.layout.find_place(it.agent, it.project) for at in single.values() for it in at}
    keys = [entry.key for entry in entries if entry.path in single]
    found = index.holdings(keys, looking_at=filter(None, folders)) if keys else []
    stacks = {holding.place.key: holding.stack for holding in found}

    def needed(entry: Entry) -> list[str]:
        if entry.path in single:
            return names_in(entry.domain, *(stacks.get(it.key, "") for it in single[entry.path]))
        is_for_a_stack = not entry.proven_in and canonical(entry.domain) in STACKS
        return names_in(entry.domain) if is_for_a_stack else []

    return {entry.path: needed(entry) for entry in entries}


def names_in(*stacks: str) -> list[str]:
    """`node-express` is also `node`."""
    names = {name for stack in stacks for name in canonical(stack).split("-") if name}
    return sorted(names) or [DEFAULT_STACK]


def _place_of(label: str) -> Place:
    agent, _, project = label.rpartition("/")
    return Place(agent, project)
