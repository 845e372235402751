"""Keyword relevance: BM25 over what is in view, and whether a match is worth speaking up for."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from math import inf, log, log1p

from acquis.index.languages import in_its_language
from acquis.index.view import Postings, ReaderView
from acquis.index.words import is_slight, terms_of
from acquis.light_typing import NamedTuple
from acquis.recall.topics import Topics, topics_of, without_pointers

# BM25, with a bonus for a word that is in the cue (id, title, context).
_SATURATION, _LENGTH_BIAS, _CUE_BONUS = 1.6, 0.75, 0.5
# However long the body, such a word is worth what it would be in a lesson twice the usual length.
_CUE_FLOOR = 0.7
# Three patterns do not show what is rare or long. That is judged as if there were some more.
_IMAGINED_DOCUMENTS, _IMAGINED_SIZE = 30, 40
_SLIGHT_WEIGHT = 0.25
_FEW_WORDS = 6  # beside more words than these, slight ones are not worth looking up

# Words that begin alike are kin (`config` and `configuration`, `déployer` and `déploiement`).
_KIN_PREFIX, _KIN_LIKENESS, _KIN_WEIGHT = 4, 0.45, 0.8
_LONGEST_ENDING = 3  # after a stem

_PASSAGE_TERMS = 60  # a longer query is judged line by line, as a log has to be
_MAX_CHARACTERS = 200_000  # half from each end, where a log has its errors
_MANY_TERMS = 1000  # beyond these, one pass over all postings beats a look-up for each
_MANY_PASSAGES, _COMMON_IN_LOG = 20, 100
_PASSAGE_ENDS = (". ", "! ", "? ", "。", "！", "？")

# What a match must earn, for each word of a short query, before it is offered unasked.
_BAR, _BAR_PER_PATTERNS, _BAR_PER_PASSAGES, _CROWD = 0.9, 0.05, 0.15, 1000
# And the share of the topics' weight that it must hold: of one passage among others, when only
# parts of names match, and when only one word does.
_OF_A_PASSAGE, _BY_PARTS, _BY_ONE_WORD = 0.55, 0.6, 0.7
_QUOTED = 3  # rare words of a cue: a passage with these quotes it, whatever else it holds


class Ranking(NamedTuple):
    """Scores by document. One rare word, found once, is worth about 1."""

    scores: dict[int, float]
    convincing: set[int]


class _Word(NamedTuple):
    """A term of the query, and what it adds to each document."""

    term: str
    weight: float
    credit: dict[int, float]
    in_cue: set[int]
    is_slight: bool


def rank(view: ReaderView, query: str, *, judge: bool = False) -> Ranking:
    """Score every document that shares a word with the query. `judge` also fills `convincing`."""
    if len(query) > _MAX_CHARACTERS:
        query = f"{query[: _MAX_CHARACTERS // 2]}\n{query[-_MAX_CHARACTERS // 2 :]}"
    if "\x1b" in query:  # a log's colours, which would stick to the word after them
        query = re.sub(r"\x1b\[[0-9;]*m", "", query)
    query, stems = in_its_language(without_pointers(query) if judge else query)
    lines = terms_of([*dict.fromkeys(_sentences(query))])
    whole = dict.fromkeys(term for line in lines for term in line)
    words = _look_up(view, [*whole], stems) if view.sizes else {}
    scores = _scores([*words.values()])
    is_long = len(whole) > _PASSAGE_TERMS
    if not scores or not (judge or is_long):
        return Ranking(scores, set())

    passages = [[words[term] for term in passage] for passage in _passages(lines, words)]
    # The more patterns and passages there are, the likelier some pair is to match by chance.
    bar = _BAR + _BAR_PER_PATTERNS * log(min(len(view.sizes), _CROWD) + _IMAGINED_DOCUMENTS)
    topics = cache(partial(topics_of, query))  # most prompts match too little to need them
    convincing = set() if is_long else _convincing([*words.values()], scores, bar, topics)
    bar += _BAR_PER_PASSAGES * log(len(passages) or 1)
    best: dict[int, float] = {}
    for passage in passages:
        found = _scores(passage, _COMMON_IN_LOG if len(passages) > _MANY_PASSAGES else inf)
        if judge and len(passage) > 1:
            convincing |= _convincing(passage, found, bar, topics, _OF_A_PASSAGE)
        for document, score in found.items():
            if score > best.get(document, 0):
                best[document] = score
    if is_long:
        # In a log, long patterns collect stray words from everywhere; in an essay, all words count.
        share = (_PASSAGE_TERMS / len(whole)) ** 2
        scores = {d: share * scores[d] + (1 - share) * best.get(d, 0) for d in scores}
    return Ranking(scores, convincing)


def _sentences(query: str) -> list[str]:
    for end in _PASSAGE_ENDS:
        query = query.replace(end, "\n")
    return query.splitlines()


def _look_up(view: ReaderView, terms: list[str], stems: dict[str, str]) -> dict[str, _Word]:
    telling = [term for term in terms if not is_slight(term)]
    if len(terms) > _MANY_TERMS:
        everything = {found.term: [found] for found in view.postings("", prefix=True)}
        return {term: _word(view, term, everything.get(term, [])) for term in telling}
    with_kin = len(terms) <= _PASSAGE_TERMS
    sought = terms if len(telling) <= _FEW_WORDS else telling
    return {
        term: view.remembered(_sought_word, term, stems.get(term, ""), with_kin) for term in sought
    }


def _sought_word(view: ReaderView, term: str, stem: str, with_kin: bool) -> _Word:
    if not (stem or (with_kin and len(term) >= _KIN_PREFIX and term.isalpha())) or is_slight(term):
        return _word(view, term, view.postings(term, prefix=False))
    start, is_kin = (stem or term)[:_KIN_PREFIX], partial(_kinship, term, stem)
    return _word(view, term, view.postings(start, prefix=True, only=is_kin), stem)


def _kinship(term: str, stem: str, other: str) -> float:
    """What another word is worth in a term's place."""
    if other == term:
        return 1
    if stem and other.startswith(stem) and len(other) <= len(stem) + _LONGEST_ENDING:
        return _KIN_WEIGHT
    likeness = _likeness(term, other) if len(term) >= _KIN_PREFIX else 0
    return _KIN_WEIGHT * likeness if likeness >= _KIN_LIKENESS else 0


def _word(view: ReaderView, term: str, family: list[Postings], stem: str = "") -> _Word:
    """A document earns what the term is worth in it, or what its best kin is."""
    sizes, slight = view.sizes, is_slight(term)
    base = _SATURATION * (1 - _LENGTH_BIAS)
    per_term = _SATURATION * _LENGTH_BIAS / view.remembered(_average_size)
    counts = [(found, Counter(found.anywhere)) for found in family]
    holders = next((len(count) for found, count in counts if found.term == term), 0)
    weight = _rarity(holders, len(sizes)) * (_SLIGHT_WEIGHT if slight else 1)
    credit: dict[int, float] = {}
    in_cue = {document for found in family for document in found.in_cue}
    for found, count in counts:
        worth = weight
        if found.term != term:
            rarity = _rarity(max(holders, len(count)), len(sizes))
            worth = _kinship(term, stem, found.term) * rarity
        ceiling = worth * (_SATURATION + 1)
        earned = {d: ceiling * n / (n + base + per_term * sizes[d]) for d, n in count.items()}
        for document in set(found.in_cue):
            earned[document] = max(earned[document], worth * _CUE_FLOOR) + worth * _CUE_BONUS
        if len(earned) > len(credit):
            credit, earned = earned, credit
        credit.update({d: value for d, value in earned.items() if value > credit.get(d, 0)})
    return _Word(term, weight, credit, in_cue, slight)


def _average_size(view: ReaderView) -> float:
    imagined = _IMAGINED_DOCUMENTS * _IMAGINED_SIZE
    return (sum(view.sizes.values()) + imagined) / (len(view.sizes) + _IMAGINED_DOCUMENTS)


def _rarity(holders: int, documents: int) -> float:
    """Inverse document frequency, scaled to be 1 for a word that one document holds, or none."""
    total = documents + _IMAGINED_DOCUMENTS + 1
    return log(total / (max(holders, 1) + 0.5)) / log(total / 1.5)


def _likeness(one: str, other: str) -> float:
    """How much of the longer word the shorter one spells out, perhaps but for its last letter."""
    short, long = sorted((one, other), key=len)
    if not long.startswith(short) and len(short) > _KIN_PREFIX + 1:
        short = short[:-1]
    return len(short) / len(long) if long.startswith(short) else 0


def _passages(lines: list[list[str]], words: dict[str, _Word]) -> list[tuple[str, ...]]:
    """The distinct lines and sentences, cut to a length that one lesson could answer."""
    known = ([term for term in line if term in words] for line in lines)
    pieces = (
        tuple(dict.fromkeys(line[start : start + _PASSAGE_TERMS // 2]))
        for line in known
        for start in range(0, len(line), _PASSAGE_TERMS // 2)
    )
    # Lines of a log often differ only in numbers that no pattern holds.
    return [*{tuple(t for t in piece if words[t].credit): piece for piece in pieces}.values()]


def _scores(words: list[_Word], common: float = inf) -> dict[int, float]:
    """Slight words add to a match, but make one only when there are no others.

    Nor do words that more than `common` documents hold, which bounds the cost of each line of a log.
    """
    leading = [word for word in words if not word.is_slight] or words
    finding = sorted((word.credit for word in leading if len(word.credit) <= common), key=len)
    adding = [
        w.credit for w in words if len(w.credit) > common or (w.is_slight and leading is not words)
    ]
    scores = dict(finding.pop()) if finding else {}
    for credit in finding:
        for document, value in credit.items():
            scores[document] = scores.get(document, 0) + value
    for credit in adding:
        for document in scores.keys() & credit.keys():
            scores[document] += credit[document]
    return scores


def _convincing(
    words: list[_Word],
    scores: dict[int, float],
    bar: float,
    topics: Callable[[], Topics],
    least_share: float = 0,
) -> set[int]:
    """The documents that answer enough of these words, and are about the same thing.

    What is enough grows with the weight of the words, ever more slowly: a short message has to be
    matched almost whole, while a long request holds much that no lesson would mention.
    """
    enough = bar * 3 * log1p(sum(word.weight for word in words) / 3)
    if not (strong := [document for document, score in scores.items() if score >= enough]):
        return set()
    terms, whole = topics()
    asked = [word for word in words if word.term in terms]
    total = sum(word.weight for word in asked)

    def is_on_topic(document: int) -> bool:
        matched = [word for word in asked if document in word.credit]
        share = sum(word.weight for word in matched) / (total or 1)
        cued = sum(word.weight for word in matched if document in word.in_cue)
        if sum(word.term in whole for word in matched) > 1:
            return share >= least_share or cued >= _QUOTED
        if len(matched) > 1:
            return share >= max(least_share, _BY_PARTS)
        # Among other passages, "Run the tests." says little, unless no other lesson has that word.
        return share >= _BY_ONE_WORD and cued > 0 and (not least_share or cued >= 1)

    on_topic = set(filter(is_on_topic, strong))
    if len(asked) > 1:
        return on_topic
    best = max((scores[document] for document in on_topic), default=0)  # one word picks one lesson
    return {document for document in on_topic if scores[document] == best}
