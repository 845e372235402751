"""Every pattern in the ladder's order, and those that a person's search leaves of them.

A brain may hold many thousands, so nothing is read here but what sorts and filters them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from math import inf
from typing import NamedTuple

from acquis.index.rows import place_of
from acquis.index.view import Scope
from acquis.index.words import is_slight
from acquis.model import Entry, Place
from acquis.recall.ranking import rank
from acquis.rules.verdict import is_offered

# The patterns of one folder that are alike in all that counts here come as one row.
_GROUP = """SELECT path, iif(domain = '', stack, domain) AS domain, graduated,
        (validations - ?1 * rejections) * 1.0 / seuil_graduation AS height, group_concat(key, ' ')
    FROM {} GROUP BY 1, 2, 3, 4"""
_GROUPS = f"""{_GROUP.format("agent_memory")} UNION ALL {_GROUP.format("archived_memory")}
    ORDER BY height DESC, path, domain"""

_SEARCHED_WORDS = 12
_WORD = re.compile(r"(?:(?<!\S)-+)?[^\s_/-]+")  # an id is several words; an option keeps its dashes


class Line(NamedTuple):
    """A toolkit entry with the folders that hold it or, without an entry, one folder's pattern."""

    key: str
    domain: str
    places: Sequence[Place]
    entry: Entry | None = None


def ladder(scope: Scope) -> Sequence[Line]:
    """The best proven first, and last what a person withdrew."""
    return scope.remembered(_ladder)


def _ladder(scope: Scope) -> list[Line]:
    decided = scope.decided
    # Of two files with one id, the one that scribes keep is the entry, then the first by path.
    preferred = sorted(scope.entries(), key=lambda entry: not entry.managed)
    entries = {entry.key: entry for entry in reversed(preferred)}
    offered = {key for key, entry in entries.items() if is_offered(entry, decided)}

    lines: list[Line] = []
    holders, proofs = defaultdict(list), Counter[str]()
    for path, domain, graduated, _, listed in scope.rows(_GROUPS, scope.settings.rejection_weight):
        place, keys = place_of(path), set(listed.split())
        for key in keys & offered:
            holders[key].append(place)
            proofs[key] += graduated
        if not place.archived:
            lines += [Line(key, domain, (place,)) for key in sorted(keys - offered)]

    # A withdrawn entry that no live folder holds is listed too: nothing else would lead to it.
    by_entry = entries.keys() - {line.key for line in lines} - decided.aliases.keys()
    for key in sorted(by_entry, key=lambda key: (-proofs[key], key)):
        lines.append(Line(key, entries[key].domain, holders[key], entries[key]))
    return sorted(lines, key=lambda line: line.key in decided.vetoes) if decided.vetoes else lines


def searched(scope: Scope, lines: Sequence[Line], search: str) -> list[Line]:
    """The lines that match, the best first."""
    found = _matches(scope, search, {line.key for line in lines})
    return sorted((line for line in lines if line.key in found), key=lambda line: -found[line.key])


def _matches(scope: Scope, search: str, keys: Collection[str]) -> Mapping[str, float]:
    """Those with the most of these words, in their text or as part of their id, by relevance.

    Unlike in `recall`, which always offers its best, each further word narrows the list.
    """
    typed = [*dict.fromkeys(_WORD.findall(search.casefold()))]
    words = [word for word in typed if not is_slight(word)] or typed
    rankings = {word: rank(scope, word).scores for word in words[:_SEARCHED_WORDS]}
    documents = scope.documents(set().union(*rankings.values()))
    hits, scores = Counter[str](), defaultdict[str, float](float)
    for word, ranking in rankings.items():
        found = {key: 0.0 for key in keys if word in key}
        found |= {documents[number][0]: score for number, score in ranking.items()}
        for key in found.keys() & keys:
            hits[key] += 1
            scores[key] += found[key]
    most = max(hits.values(), default=0)
    best = {key: scores[key] for key, count in hits.items() if count == most}
    return best | {scope.decided.resolve(search.strip()): inf}  # an id, even one merged away
