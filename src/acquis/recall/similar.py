"""Patterns that may be one lesson under two ids.

These are only ever suggestions: "always quote it" and "never quote it" share nearly every word.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from math import sqrt
from typing import NamedTuple

from acquis.index import Index
from acquis.index.shelving import fields
from acquis.index.view import ReaderView
from acquis.index.words import is_slight, terms_of
from acquis.model import Text
from acquis.names import canonical
from acquis.place import Place
from acquis.recall.lessons import Reader
from acquis.results import Similar

_WORTH_A_LOOK = 0.33  # beside one new pattern
_LIKELY = 0.6  # among all pairs of a brain, where chance has many more tries
_FEWEST_SHARED = 3
_MOST_SUGGESTED = 3
# Candidates are the documents that share most of a pattern's rarest words. That bounds the work.
_WORDS_LOOKED_UP, _RAREST_WORDS, _DOCUMENTS_PER_WORD, _CANDIDATES = 40, 8, 60, 6


class _Words(NamedTuple):
    cue: frozenset[str]
    whole: frozenset[str]


def similar(index: Index, place: Place, texts: Mapping[str, Text]) -> list[Similar]:
    """The patterns that each of these new ones, by id, resembles, among those its agent may see."""
    terms = terms_of([part for named in texts.items() for part in fields(*named)])

    def read(view: ReaderView) -> list[Similar]:
        reader = Reader(view, place)

        @cache
        def holders(term: str) -> list[int]:
            found = view.postings(term, prefix=False)
            return [*dict.fromkeys(found[0].anywhere)] if found else []

        @cache
        def known(document: int) -> tuple[str, str, _Words]:
            return *view.documents([document])[document], _words(*view.terms([document])[document])

        found: list[Similar] = []
        paired: set[frozenset[str]] = set()
        for pattern_id, cue, body in zip(texts, terms[::2], terms[1::2], strict=True):
            words, own = _words(cue, body), canonical(pattern_id)
            leading = [term for term in dict.fromkeys(cue + body) if term in words.whole]
            candidates = map(known, _candidates(leading[:_WORDS_LOOKED_UP], holders))
            scored = sorted((-_likeness(words, other), k, path) for k, path, other in candidates)
            suggested = 0
            for score, key, path in scored:
                if -score < _WORTH_A_LOOK or suggested == _MOST_SUGGESTED:
                    break
                pair = frozenset((own, key))
                if key != own and pair not in paired and (lesson := reader.lesson(key, path)):
                    paired.add(pair)
                    suggested += 1
                    found.append(_similar(pattern_id, lesson.pattern_id, lesson.title, -score))
        return found

    return index.within(place, read, long_trail=False) if texts else []


def duplicates(index: Index) -> list[Similar]:
    """Likely duplicates in the whole brain, likeliest first, each toward the better proven id."""
    return [*index.everywhere(lambda view: view.remembered(_duplicates))]


def _duplicates(view: ReaderView) -> list[Similar]:
    # An id that many folders hold is compared once, in its fullest wording.
    names = view.documents(view.sizes)
    by_size = sorted(names, key=lambda document: (view.sizes[document], names[document]))
    fullest = dict(sorted({names[document][0]: document for document in by_size}.items()))
    keys, terms = [*fullest], view.terms(fullest.values())
    words = [_words(*terms.pop(document)) for document in fullest.values()]
    holders: dict[str, list[int]] = {}
    for number, own in enumerate(words):
        for term in own.whole:
            holders.setdefault(term, []).append(number)

    pairs: dict[tuple[int, int], float] = {}
    for number, own in enumerate(words):
        shared = sorted(term for term in own.whole if len(holders[term]) > 1)
        others = (n for n in _candidates(shared, holders.__getitem__) if n != number)
        score, other = max(((_likeness(own, words[n]), -n) for n in others), default=(0, 0))
        if score >= _LIKELY:
            pairs[min(number, -other), max(number, -other)] = score

    lesson = Reader(view, None).lesson
    found = []
    for (first, second), score in pairs.items():
        if (one := lesson(keys[first])) and (two := lesson(keys[second])):
            into, old = (two, one) if two.strength > one.strength else (one, two)
            found.append(_similar(old.pattern_id, into.pattern_id, into.title, score))
    apart = view.decided.apart
    found = [
        it for it in found if {canonical(it.pattern_id), canonical(it.similar_to)} not in apart
    ]
    return sorted(found, key=lambda pair: (-pair.score, pair.pattern_id, pair.similar_to))


def _candidates(terms: Iterable[str], holders: Callable[[str], Sequence[int]]) -> list[int]:
    rarest = sorted(filter(None, map(holders, terms)), key=len)
    # A word that only one document holds may be held only by the pattern itself.
    alone = sum(len(documents) == 1 for documents in rarest)
    votes: Counter[int] = Counter()
    for documents in rarest[: alone + _RAREST_WORDS]:
        votes.update(documents[:_DOCUMENTS_PER_WORD])
    return [document for document, _ in votes.most_common(_CANDIDATES)]


def _words(cue: list[str], body: list[str]) -> _Words:
    telling = frozenset(term for term in {*cue, *body} if not is_slight(term))
    return _Words(telling.intersection(cue), telling)


def _likeness(one: _Words, other: _Words) -> float:
    """The cosine of the two sets of words, or of those in their cues if that is higher."""
    return max(
        shared / sqrt(len(a) * len(b)) if (shared := len(a & b)) >= _FEWEST_SHARED else 0
        for a, b in zip(one, other, strict=True)
    )


def _similar(pattern_id: str, similar_to: str, title: str, score: float) -> Similar:
    return Similar(pattern_id=pattern_id, similar_to=similar_to, title=title, score=round(score, 2))
