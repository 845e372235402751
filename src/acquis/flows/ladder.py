"""Every pattern in the ladder's order, and those that a person's search leaves of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from acquis.index.view import Scope
from acquis.index.words import is_slight
from acquis.model import Entry, Holding
from acquis.recall.ranking import rank
from acquis.rules import balance
from acquis.rules.verdict import is_offered

_SEARCHED_WORDS = 12
_WORD = re.compile(r"-*[^\s_./-]+")  # an id or a path is several words; an option keeps its dashes


class Shared(NamedTuple):
    """A toolkit entry, and the folders that hold its pattern."""

    key: str
    domain: str
    holdings: Sequence[Holding]
    entry: Entry


class Private(NamedTuple):
    """One folder's pattern, which has no entry or a withdrawn one."""

    key: str
    domain: str
    holdings: tuple[Holding]
    entry: Entry | None
    title: str  # its own, or else the one that a person wrote in the folder's trail


Line = Shared | Private


def ladder(scope: Scope, search: str) -> Sequence[Line]:
    """The highest first or, with words to search for, the best match first."""
    lines = scope.remembered(_by_height)
    if not search.strip():
        return lines
    found = _matches(scope, search, {line.key for line in lines})
    return sorted((line for line in lines if line.key in found), key=lambda line: -found[line.key])


def _by_height(scope: Scope) -> list[Line]:
    decided, settings, holders = scope.decided, scope.settings, defaultdict(list)
    for holding in scope.holdings():
        holders[holding.pattern.key].append(holding)
    # Of two files with one id, the one that scribes keep is the entry, then the first by path.
    preferred = sorted(scope.entries(), key=lambda entry: not entry.managed)
    entries = {entry.key: entry for entry in reversed(preferred)}

    ranked: list[tuple[float, Line]] = []
    for key in sorted({*holders, *entries}):
        entry, holdings = entries.get(key), holders[key]
        live = [holding for holding in holdings if not holding.place.archived]
        if entry and is_offered(entry, decided):
            proofs = sum(holding.pattern.graduated for holding in holdings)
            ranked.append((proofs, Shared(key, entry.domain, holdings, entry)))
        elif live:
            for holding in live:
                pattern = holding.pattern
                height = balance(pattern, settings) / pattern.threshold
                title = pattern.title or scope.text(holding.place, key).title
                line = Private(key, pattern.domain or holding.stack, (holding,), entry, title)
                ranked.append((-inf if key in decided.vetoes else height, line))
        elif entry and key not in decided.aliases:  # withdrawn, with no folder to show it by
            ranked.append((-inf, Shared(key, entry.domain, (), entry)))
    return [line for _, line in sorted(ranked, key=lambda pair: -pair[0])]


def _matches(scope: Scope, search: str, keys: set[str]) -> dict[str, float]:
    """The patterns with the most of these words, in their text or as part of their id, by score.

    Unlike `recall`, which always offers its best, each further word narrows the list.
    """
    words = _WORD.findall(search.casefold())
    telling = [word for word in words if not is_slight(word)]
    documents = scope.remembered(_keys_by_document)
    hits, scores = Counter[str](), defaultdict[str, float](float)
    for word in [*dict.fromkeys(telling or words)][:_SEARCHED_WORDS]:
        found = {key: 0.0 for key in keys if word in key}
        found |= {documents[n]: score for n, score in rank(scope, word).scores.items()}
        for key in found.keys() & keys:
            hits[key] += 1
            scores[key] += found[key]
    most = max(hits.values(), default=0)
    matches = {key: scores[key] for key, count in hits.items() if count == most}
    return matches | {scope.decided.resolve(search.strip()): inf}  # an id, even one merged away


def _keys_by_document(scope: Scope) -> dict[int, str]:
    return {number: key for number, (key, _) in scope.documents(scope.sizes).items()}
