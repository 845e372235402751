"""Every pattern in the ladder's order, and those that a person's search leaves of them.

A brain may hold many thousands, so nothing is read here but what sorts and filters them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from math import inf
from typing import NamedTuple

from acquis.flows.workspace import Workspace
from acquis.index.rows import place_of
from acquis.index.view import Scope
from acquis.index.words import is_slight
from acquis.model import Entry, Place
from acquis.recall.ranking import rank
from acquis.rules.verdict import is_offered

# The patterns of one folder that are alike in all that counts here come as one row.
_GROUPS = """SELECT path, iif(domain = '', stack, domain) AS domain, graduated,
        (validations - {weight} * rejections) * 1.0 / seuil_graduation AS height,
        group_concat(key, ' ') AS keys
    FROM {table} GROUP BY 1, 2, 3, 4"""

_SEARCHED_WORDS = 12
_WORD = re.compile(r"(?:(?<!\S)-+)?[^\s_/-]+")  # an id is several words; an option keeps its dashes


class Line(NamedTuple):
    """A toolkit entry with the folders that hold it or, without an entry, one folder's pattern."""

    key: str
    domain: str
    places: Sequence[Place]
    entry: Entry | None = None


def ladder(work: Workspace) -> list[Line]:
    """The best proven first, and last what a person withdrew."""
    # Of two files with one id, the one that scribes keep is the entry, then the first by path.
    preferred = sorted(work.index.entries(), key=lambda entry: not entry.managed)
    entries = {entry.key: entry for entry in reversed(preferred)}
    offered = {key for key, entry in entries.items() if is_offered(entry, work.decided)}

    weight, tables = work.settings.rejection_weight, ("agent_memory", "archived_memory")
    query = " UNION ALL ".join(_GROUPS.format(weight=weight, table=table) for table in tables)
    lines: list[Line] = []
    holders, proofs = defaultdict(list), Counter[str]()
    for group in work.index.query(f"{query} ORDER BY height DESC, path, domain"):
        place, keys = place_of(group["path"]), set(group["keys"].split())
        for key in keys & offered:
            holders[key].append(place)
            proofs[key] += group["graduated"]
        if not place.archived:
            domain, places = group["domain"], (place,)
            lines += [Line(key, domain, places) for key in sorted(keys - offered)]

    # A withdrawn entry that no live folder holds is listed too: nothing else would lead to it.
    unheld = entries.keys() - {line.key for line in lines} - work.decided.aliases.keys()
    for key in sorted(unheld, key=lambda key: (-proofs[key], key)):
        lines.append(Line(key, entries[key].domain, holders[key], entries[key]))
    vetoes = work.decided.vetoes
    return sorted(lines, key=lambda line: line.key in vetoes) if vetoes else lines


def searched(work: Workspace, lines: Sequence[Line], search: str) -> list[Line]:
    """The lines that match, the best first."""
    keys = {line.key for line in lines}
    found = work.index.everywhere(lambda scope: _matches(scope, search, keys))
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
