"""Cut engineers' text into search terms. Patterns and queries go through the same code.

    Retrying getUserId  ->  retri get user id getuserid
    rm -rf, C++, C#     ->  rm rf -rf c++ c#
    Nœud déconnecté     ->  noeud deconnect
    连接池               ->  连 接 池 连接 接池

A change to the terms that this module produces needs a new `schema.VERSION`.
"""

import re
import sqlite3
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, filterfalse, groupby

SYMBOLS = "-.+#=!<>&|?:"
"""The punctuation that a term may hold."""

_MAX_TERM, _MAX_RUN = 48, 500
_MAX_REMEMBERED = 100_000
_PATH_SEPARATORS = str.maketrans("./\\:", "    ")
_LIGATURES = {"œ": "oe", "æ": "ae", "ß": "ss", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ς": "σ"}
_UNSPACED = (  # scripts that do not mark where a word ends
    ("\u0e00", "\u0eff"),  # Thai, Lao
    ("\u3005", "\u9fff"),  # kana, Han
    ("\uac00", "\ud7af"),  # Hangul
    ("\U00020000", "\U0003ffff"),  # rarer Han
)
_FUNCTION_WORDS_TEXT = """
    a about after again all also am an and any are aren as at be because been before being both but
    by can could did didn do does doesn don each for from had has have he her here his how i if in
    into is isn it its just let ll may me might must my no nor not now of ok okay on onto or our
    please re shall she should so some such than thank thanks that the their them then there these
    they this those to too us ve very was wasn we were what when where whether which while who whom
    whose why will with would yes you your
    au aussi aux avec ce cela ces cet cette comme comment dans de des donc dont elle elles
    en est et etait ete etre il ils je la le les leur leurs lors lui ma mais merci mes moi mon ne ni
    non nos notre nous ont ou oui par pas peut peux pour pourquoi qu quand que quel quelle qui quoi
    sa se ses si son sont sur ta te tes ton tous tout toute toutes tres tu un une vos votre vous
    一下 一个 为什 什么 以及 但是 可以 因为 如何 如果 已经 应该 怎么 或者 所以 没有 然后 现在 能不 不能 需要
    그리 리고 니다 세요 습니 에서 으로 이것 입니 주세 하는 합니 해서 해주 해줘
"""
_FUNCTION_WORDS = frozenset(_FUNCTION_WORDS_TEXT.split())
_PARTICLES = frozenset("了们你吗吧呢我把是的这那們嗎這")  # a pair with one of these is no word

_remembered: dict[str, str] = {}  # the terms of each run of text, a space before each
_stemmers: list[sqlite3.Connection] = []  # the idle ones: threads must not share one


def terms_of(texts: Sequence[str]) -> list[list[str]]:
    """The terms of each text, in order."""
    return [terms.split() for terms in spaced_terms(texts)]


def spaced_terms(texts: Sequence[str]) -> list[str]:
    """The same as one string, a space before each term. Many texts at once cost less than in turn."""
    global _remembered
    if len(known := _remembered) > _MAX_REMEMBERED:
        known = _remembered = {}  # replaced, not cleared: another thread may be reading it
    chunks = [text.split() for text in texts]
    if new := {c: _words(c) for c in set(filterfalse(known.__contains__, chain(*chunks)))}:
        stems = _stems(set(chain(*new.values())))
        known.update({c: " ".join(["", *map(stems.get, words, words)]) for c, words in new.items()})
    return ["".join(map(known.__getitem__, text)) for text in chunks]


def is_slight(term: str) -> bool:
    """Whether a term says too little to find a pattern by itself: grammar, or one character."""
    if len(term) == 1 or term in _FUNCTION_WORDS:
        return True
    if term.isascii():
        return False
    return "\u3041" <= min(term) <= max(term) < "\u30a0" or not _PARTICLES.isdisjoint(term)


def _words(chunk: str) -> list[str]:
    """The words of a run of text without spaces."""
    if len(chunk) > _MAX_RUN:  # Unicode normalisation, for one, is quadratic on some long runs
        starts = range(0, len(chunk), _MAX_RUN)
        return [word for start in starts for word in _words(chunk[start : start + _MAX_RUN])]
    if not chunk.isascii():
        return [*_unicode_words(chunk)]
    word = chunk.rstrip(".,;:").strip("`'\"()[]")
    is_plain = word.isdigit() or (word.isalpha() and (word.islower() or word.istitle()))
    return [word.lower()[:_MAX_TERM]] if is_plain else [*_spaced_words(chunk)]


def _unicode_words(chunk: str) -> Iterator[str]:
    for unspaced, characters in groupby(folded(chunk), _is_unspaced):
        run = "".join(characters)
        if unspaced:  # without a dictionary, pairs of characters stand in for words
            yield from run
            yield from map(str.__add__, run, run[1:])
        else:
            yield from _spaced_words(run)


def _spaced_words(text: str) -> Iterator[str]:
    """Each part of a name, then the name whole, so that `user_id` also finds `userId`."""
    for token in _token(text.isascii()).finditer(text):
        dashes, name, suffix = token.groups()
        if not name:
            yield token[0]  # an operator
            continue
        segments = [_parts(segment) for segment in name.translate(_PATH_SEPARATORS).split()]
        parts = [*chain.from_iterable(segments)]
        wholes = ["".join(group) for group in segments if len(group) > 1]
        if len(segments) > 1:
            wholes.append("".join(parts))
        if dashes:
            wholes.append(dashes + "".join(parts))
        if suffix:
            parts[-1] += suffix
        yield from (word[:_MAX_TERM] for word in (*parts, *wholes))


@cache
def _token(is_ascii: bool) -> re.Pattern[str]:
    """Once folded, whatever is not ASCII is a letter. To say so costs a hook much more to compile."""
    letter = r"[^\W_]" if is_ascii else r"[^\0-/:-@\[-`{-\x7f]"
    name = rf"_{{0,3}}{letter}+(?:(?:_+|[-./\\]|::?){letter}+)*"
    return re.compile(rf"(?<!{letter})(--?|\.)?({name})(\+\+|#(?!\w))?|[=!<>&|?]{{2,3}}|\?\.")


@cache
def _part(is_ascii: bool) -> re.Pattern[str]:
    small = "[a-z]" if is_ascii else r"[^\0-`{-\x7f]"
    return re.compile(rf"[A-Z]{{2,}}s?(?![a-z])|[A-Z]?{small}+|[A-Z]|[0-9]+")


def _parts(segment: str) -> list[str]:
    parts: list[str] = []
    for word in segment.replace("_", "-").split("-"):
        found = _part(word.isascii()).findall(word)
        is_hash = sum(map(str.isdigit, found)) > 2
        parts += [word] if is_hash else found
    return [part.lower() for part in parts]


def folded(text: str) -> str:
    """Text without accents, ligatures, wide forms or punctuation from outside ASCII."""
    kept = "".join(map(_folded_character, unicodedata.normalize("NFKD", text)))
    return unicodedata.normalize("NFC", kept.upper() if text.isupper() else kept)


@lru_cache(maxsize=8192)
def _folded_character(character: str) -> str:
    category = unicodedata.category(character)
    if character.isascii():
        return character
    if category == "Cf" or "\u0300" <= character <= "\u036f":
        return ""
    is_letter = category[0] in "LMN" and not "\ufe00" <= character <= "\ufe0f"
    return _LIGATURES.get(character.lower(), character) if is_letter else " "


@lru_cache(maxsize=8192)
def _is_unspaced(character: str) -> bool:
    return any(first <= character <= last for first, last in _UNSPACED)


def _stems(words: set[str]) -> dict[str, str]:
    """Porter stems, from the stemmer that SQLite ships: a Python one takes longer to import."""
    plain = [w for w in words - _FUNCTION_WORDS if len(w) > 2 and w.isascii() and w.isalpha()]
    if not plain:
        return {}
    stemmer = _stemmers.pop() if _stemmers else _new_stemmer()
    stemmer.execute("INSERT INTO words (rowid, text) VALUES (1, ?)", (" ".join(plain),))
    stems = {plain[n]: stem for n, stem in stemmer.execute("SELECT offset, term FROM stems")}
    stemmer.rollback()
    _stemmers.append(stemmer)
    return stems


def _new_stemmer() -> sqlite3.Connection:
    stemmer = sqlite3.connect(":memory:", check_same_thread=False)
    stemmer.executescript(
        "CREATE VIRTUAL TABLE words USING fts5(text, tokenize='porter ascii', content='', "
        "columnsize=0); CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance)"
    )
    return stemmer
