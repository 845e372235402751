"""Tells whether the person typed some words, from hashes of each run of three.

Each prompt has a salt of its own, so no table gives it back. Whoever can read the hashes can still
test a guess, since that is what they are for.
"""

import unicodedata
from _blake2 import blake2s  # as hashlib has it, which takes a fifteenth of the floor to load
from collections.abc import Iterable, Iterator

from acquis.light_typing import Literal


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_RUN = 3
_WORDS_AT_EACH_END = 500
_HASH_BYTES = 4
_CLAUSE_ENDS = (". ", ", ", "; ", ": ", "! ", "? ", "(", ")", "—", "。", "、")
_NEGATIONS = word_set("""
    no not never dont cannot nor neither without avoid stop quit forbid ban nobody nothing
    ne n pas jamais sans ni aucun aucune evite evitez arrete arretez cesse interdit
    nicht nie niemals kein keine nunca nao 不 别 別 勿 禁 没 沒
""")
_LATE_NEGATIONS = word_set("""
    forbidden banned prohibited disallowed wrong unacceptable interdit interdite interdits proscrit
    nicht verboten な せ 禁 않 말 마
""")
_AFTER_A_PLAIN_NO = ("we", "i", "you", "use", "please", "always", "just")  # "no we use uv"


def hashed(prompt: str, salt: bytes, wishes: Iterable[str] = ()) -> str:
    """One line of bounded length. Of a long prompt it covers the start and the end.

    `wishes` are those of its sentences that read like a lasting wish.
    """
    marked = (f"!{run}" for wish in wishes for run in _runs(wish))
    hashes = {_hash(salt, text) for text in (*_runs_and_cuts(prompt), *marked)}
    return " ".join([salt.hex(), *sorted(hashes)])


def look_up(quote: str, prompts: Iterable[str]) -> Literal["typed", "cut", "not typed"]:
    """Whether one of these hashed prompts holds the quote. It is "cut" if it leaves out a word
    that reverses it, as `use pip here` does of `never use pip here`."""
    runs, is_cut = _runs(quote), False
    for salt, hashes in _holding(runs, prompts):
        if hashes.isdisjoint([_hash(salt, f"<{runs[0]}"), _hash(salt, f"{runs[-1]}>")]):
            return "typed"
        is_cut = True
    return "cut" if is_cut else "not typed"


def is_in_a_wish(quote: str, prompts: Iterable[str]) -> bool:
    """Whether the sentence that it was taken from read like a lasting wish."""
    runs = _runs(quote)
    return any(
        _hash(salt, f"!{run}") in hashes for salt, hashes in _holding(runs, prompts) for run in runs
    )


def is_long_enough(quote: str) -> bool:
    """Where no spaces part the words, two characters count as one."""
    unspaced = sum(map(_is_unspaced, quote))
    spaced = "".join(" " if _is_unspaced(character) else character for character in quote)
    words = sum(any(map(str.isalnum, word)) for word in spaced.split())
    return words + (unspaced + 1) // 2 >= _RUN


def negations(clause: list[str]) -> tuple[int | None, int | None]:
    """Where the first word is that reverses what follows, and the last that does what precedes."""
    start = 1 if clause[0] == "no" and clause[1:2] and clause[1] in _AFTER_A_PLAIN_NO else 0
    early = (at for at in range(start, len(clause)) if clause[at] in _NEGATIONS)
    late = (at for at in reversed(range(len(clause))) if clause[at] in _LATE_NEGATIONS)
    return next(early, None), next(late, None)


def _runs(text: str) -> list[str]:
    words = [word for clause in clauses(text) for word in clause]
    return [" ".join(words[at : at + _RUN]) for at in range(len(words) - _RUN + 1)]


def _holding(runs: list[str], prompts: Iterable[str]) -> Iterator[tuple[bytes, set[str]]]:
    """The salt and the hashes of each prompt that has all these runs."""
    for prompt in prompts:
        salt_in_hex, _, rest = prompt.partition(" ")
        try:
            salt, hashes = bytes.fromhex(salt_in_hex[:32]), set(rest.split())
        except ValueError:
            continue
        if runs and all(_hash(salt, run) in hashes for run in runs):
            yield salt, hashes


def _runs_and_cuts(prompt: str) -> Iterator[str]:
    """Each run; again after `<` if no quote may start with it, and before `>` if none may end so."""
    words: list[str] = []
    bad_starts: set[int] = set()
    bad_ends: set[int] = set()
    for clause in clauses(prompt):
        start, (early, late) = len(words), negations(clause)
        words += clause
        if early is not None:
            reversed_words = range(start + early, len(words))
            bad_starts.update(at for at in reversed_words if words[at] not in _NEGATIONS)
        if late is not None:
            bad_ends.update(range(start, start + late))
    for at in range(len(words) - _RUN + 1):
        if at < _WORDS_AT_EACH_END or at >= len(words) - _WORDS_AT_EACH_END:
            yield (run := " ".join(words[at : at + _RUN]))
            if at in bad_starts:
                yield f"<{run}"
            if at + _RUN - 1 in bad_ends:
                yield f"{run}>"


def clauses(text: str) -> Iterator[list[str]]:
    """Words in lower case, without accents or punctuation. `don't` is `do not`."""
    text = text.casefold()
    if not text.isascii():
        text = "".join(map(_unaccented, text.replace("’", "'").replace("，", ", ")))
    text = text.replace("n't", " not").replace(" but ", ", but ").replace(" mais ", ", mais ")
    for end in _CLAUSE_ENDS:
        text = text.replace(end, "\n")
    for clause in text.splitlines():
        if words := "".join(map(_spaced, clause)).split():
            yield words


def _unaccented(character: str) -> str:
    if _is_unspaced(character):
        return character
    parts = unicodedata.normalize("NFKD", character)
    return "".join(part for part in parts if not "\u0300" <= part <= "\u036f")


def _spaced(character: str) -> str:
    if character.isascii():
        return character if character.isalnum() else " "
    if unicodedata.category(character)[0] not in "LMN":
        return " "
    return f" {character} " if _is_unspaced(character) else character


def _is_unspaced(character: str) -> bool:
    """Thai, Lao, kana, Han and Hangul, where each character is taken for a word."""
    return (
        "\u0e00" <= character <= "\u0eff"
        or "\u3005" <= character <= "\u9fff"
        or "\uac00" <= character <= "\ud7af"
    )


def _hash(salt: bytes, text: str) -> str:
    return blake2s(text.encode(), key=salt, digest_size=_HASH_BYTES).hexdigest()
