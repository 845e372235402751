"""Every lesson in the ladder's order, and those that a person's search leaves of them.

A brain may hold many thousands, so nothing is read here but what sorts and filters them.
"""

import re
from collections.abc import Mapping, Sequence
from math import inf
from typing import NamedTuple

from acquis.index.view import ReaderView
from acquis.index.words import is_slight
from acquis.layout import KPI, TOOLKIT, folder_path
from acquis.names import canonical, shorter_id
from acquis.place import Place
from acquis.recall.ranking import rank
from acquis.rules.advice import Lesson, is_offered, sort_out

# An id is several words; an option keeps its dashes.
_WORD = re.compile(r"(?:(?<!\S)-+)?[^\s_/,;()\"`-]+")


class Line(NamedTuple):
    """Where to find a toolkit entry, or else one folder's pattern."""

    key: str
    domain: str
    places: Sequence[Place]
    is_entry: bool = False
    is_offered: bool = False


def listing(view: ReaderView) -> Sequence[Line]:
    """The best proven first, and last what was withdrawn."""
    return view.remembered(_listing)


def _listing(view: ReaderView) -> list[Line]:
    decided = view.decided
    entries = {key: entry for key, entry in view.toolkit().items() if entry}
    keys = {*entries, *(veto.pattern for veto in decided.vetoes)}
    lessons = sort_out(view.holdings(keys | set(map(shorter_id, keys))), entries, view.settings)

    entry_lines: list[Line] = []
    shared: set[tuple[Place, str]] = set()
    withdrawn: set[tuple[Place | None, str]] = set()
    for lesson in sorted(lessons, key=_best_proven_first):
        names = [(holding.place, holding.pattern.key) for holding in lesson.holdings]
        if decided.find("veto", lesson.marks()):
            withdrawn.update(names, [(None, lesson.key)])
        if not (entry := lesson.entry) or decided.find("merge", lesson.marks()):
            continue
        places = [place for place, _ in names]
        if is_offered(entry, decided):
            entry_lines.append(Line(entry.key, entry.domain, places, True, True))
            shared.update(names)
            continue
        withdrawn.update(
            (it.place, it.pattern.key) for it in lesson.holdings if it.pattern.graduated
        )
        if all(place.archived for place in places):  # nothing else would lead to it
            entry_lines.append(Line(entry.key, entry.domain, (), True))

    lines = [
        Line(key, domain, (place,))
        for place, domain, held in view.by_height()
        for key in held
        if (place, key) not in shared
    ]
    lines += entry_lines
    if withdrawn:
        lines.sort(
            key=lambda line: (None if line.is_entry else line.places[0], line.key) in withdrawn
        )
    return lines


def _best_proven_first(lesson: Lesson) -> tuple[int, str]:
    return -sum(holding.pattern.graduated for holding in lesson.holdings), lesson.key


def searched(view: ReaderView, lines: Sequence[Line], search: str) -> list[Line]:
    """The lines that match, the best first."""
    found = _matches(view, search, lines)
    return [lines[number] for number in sorted(found, key=lambda it: (-found[it], it))]


def search_words(search: str) -> tuple[list[str], list[str]]:
    """The words that a match must have, and those left out as too common to tell."""
    typed = (word.rstrip(".:?!") or word for word in _WORD.findall(search.casefold()))
    words = [*dict.fromkeys(typed)]
    sought = [word for word in words if not is_slight(word)] or words
    return sought, [word for word in words if word not in sought]


def _matches(view: ReaderView, search: str, lines: Sequence[Line]) -> Mapping[int, float]:
    """The numbers of those with all of these words, in their text or as part of their id.

    Unlike in `recall`, which always offers its best, each further word narrows the list.
    """
    words, _ = search_words(search)
    left = dict.fromkeys(range(len(lines)), 0.0) if words else {}
    for word in words:
        if not left:
            break
        ranking = rank(view, word).scores
        scores: dict[str, dict[str, float]] = {}  # by key and file, as namesakes share a key
        for document, (key, path) in view.documents(ranking).items():
            scores.setdefault(key, {})[path] = ranking[document]
        found = ((number, _score(lines[number], word, scores)) for number in left)
        left = {number: left[number] + score for number, score in found if score is not None}
    named = canonical(search.strip())  # an id, even one merged away
    if not any(line.key == named for line in lines):
        named = view.decided.resolve(named)
    return left | {number: inf for number, line in enumerate(lines) if line.key == named}


def _score(line: Line, word: str, scores: Mapping[str, Mapping[str, float]]) -> float | None:
    """None if the lesson lacks the word."""
    if by_path := scores.get(line.key):
        own = {folder_path(place, KPI) for place in line.places}
        own |= {path for path in by_path if line.is_entry and path.startswith(f"{TOOLKIT}/")}
        if matched := own & by_path.keys():
            return max(by_path[path] for path in matched)
    return 0.0 if word in line.key else None
