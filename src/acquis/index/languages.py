"""Read a query in its own language: without that language's common words, and with its stems.

The index knows nothing of this. A lesson keeps all its words, and a stem finds those that begin so.
"""

import unicodedata
from collections import Counter

from acquis.index.common_words import ABBREVIATIONS, ALSO_ENGLISH, BY_LANGUAGE
from acquis.index.words import folded, terms_of

_PUNCTUATION = ".,;:!?¿¡…\"'«»“”„’()*،؟।"
_LISTS = {language: frozenset(text.split()) for language, text in BY_LANGUAGE.items()}
_ALSO_ENGLISH = frozenset(ALSO_ENGLISH.split())
_ABBREVIATIONS = frozenset(ABBREVIATIONS.split())
_SHORTEST_STEM, _LONGEST_WORD = 3, 40
_START = 4  # letters that a stem must share with its word, as some stemmers cut prefixes too
# Where no common word shows the language, the letters may.
_SCRIPTS = {"CYRILLIC": "russian", "GREEK": "greek", "ARABIC": "arabic", "DEVANAGARI": "hindi"}


def in_its_language(query: str) -> tuple[str, dict[str, str]]:
    """The query less the common words of languages other than English, and its terms' stems.

    `die`, `war` and `bin` are common words only on a line that has other signs of German.
    """
    words = {_plain(chunk) for chunk in set(query.split())}
    common = {name: words & listed for name, listed in _LISTS.items()}
    signs = Counter({name: _signs(found) for name, found in common.items() if found})
    spoken = {name: common[name] for name, count in signs.items() if count >= 1}
    if not spoken:
        return query, {} if query.isascii() else _stems(words, _by_script(words))
    language = max(spoken, key=lambda name: (signs[name], len(spoken[name])))
    lines = (_without_common_words(line, [*spoken.values()]) for line in query.splitlines())
    return "\n".join(lines), _stems(words.difference(*spoken.values()), language)


def _plain(chunk: str) -> str:
    """A word in lower case, or nothing for an acronym. Code keeps its marks, and is on no list."""
    word = chunk.strip(_PUNCTUATION)
    if word.isascii():
        return "" if word.isupper() and len(word) > 1 else word.lower()
    return unicodedata.normalize("NFC", word).lower().replace("’", "'")


def _signs(found: set[str]) -> float:
    """A word that may be an abbreviation, as any of two letters may, is half a sign."""
    signs = found - _ALSO_ENGLISH
    return len(signs) - sum(it in _ABBREVIATIONS or len(it.encode()) == 2 for it in signs) / 2


def _without_common_words(line: str, spoken: list[set[str]]) -> str:
    chunks = [(chunk, _plain(chunk)) for chunk in line.split()]
    words = {word for _, word in chunks}
    common = set[str]().union(*(found for found in spoken if _signs(found & words)))
    return " ".join(_full_stop(chunk) if word in common else chunk for chunk, word in chunks)


def _full_stop(chunk: str) -> str:
    return "." if chunk.endswith((".", "!", "?")) else ""


def _by_script(words: set[str]) -> str:
    scripts = (unicodedata.name(word[0], "").partition(" ")[0] for word in sorted(words) if word)
    return next((_SCRIPTS[script] for script in scripts if script in _SCRIPTS), "")


def _stems(words: set[str], language: str) -> dict[str, str]:
    if not language:
        return {}
    import Stemmer

    if language not in Stemmer.algorithms():
        return {}
    elided = {word.rpartition("'")[2] for word in words if len(word) <= _LONGEST_WORD}
    spelled = sorted(filter(str.isprintable, elided))
    stems = map(folded, Stemmer.Stemmer(language, 0).stemWords(spelled))
    return {
        terms[0]: stem
        for terms, stem in zip(terms_of(spelled), stems, strict=True)
        if len(terms) == 1 and len(stem) >= _SHORTEST_STEM and terms[0].startswith(stem[:_START])
    }
