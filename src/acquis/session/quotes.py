"""Tells whether the person typed some words, from hashes of each run of three.

Each prompt has a salt of its own, so no table gives it back. Whoever can read the hashes can still
test a guess, since that is what they are for.
"""

import unicodedata
from _blake2 import blake2s  # as hashlib has it, which takes a fifteenth of the floor to load
from collections.abc import Iterable, Iterator

from acquis.light_typing import Literal

_RUN = 3
_WORDS_AT_EACH_END = 500
_HASH_BYTES = 4
_CLAUSE_ENDS = (". ", ", ", "; ", ": ", "! ", "? ", "(", ")", "—", "。", "、")
_NEGATIONS = """
    no not never dont cannot nor neither without avoid stop quit forbid ban nobody nothing
    ne n pas jamais sans ni aucun aucune evite evitez arrete arretez cesse interdit
    nicht nie niemals kein keine nunca nao 不 别 別 勿 禁 没 沒
"""
_LATE_NEGATIONS = """
    forbidden banned prohibited disallowed wrong unacceptable interdit interdite interdits proscrit
    nicht verboten な せ 禁 않 말 마
"""
_AFTER_A_PLAIN_NO = ("we", "i", "you", "use", "please", "always", "just")  # "no we use uv"


def hashed(prompt: str, salt: bytes) -> str:
    """One line of bounded length. Of a long prompt it covers the start and the end."""
    hashes = {_hash(salt, text) for text in _runs_and_cuts(prompt)}
    return " ".join([salt.hex(), *sorted(hashes)])


def look_up(quote: str, prompts: Iterable[str]) -> Literal["typed", "cut", "not typed"]:
    """Whether one of these hashed prompts holds the quote. It is "cut" if it leaves out a word
    that reverses it, as `use pip here` does of `never use pip here`."""
    words = [word for clause in _clauses(quote) for word in clause]
    runs = [" ".join(words[at : at + _RUN]) for at in range(len(words) - _RUN + 1)]
    is_cut = False
    for prompt in prompts:
        salt_in_hex, _, rest = prompt.partition(" ")
        try:
            salt, hashes = bytes.fromhex(salt_in_hex[:32]), set(rest.split())
        except ValueError:
            continue
        if runs and all(_hash(salt, run) in hashes for run in runs):
            if hashes.isdisjoint([_hash(salt, f"<{runs[0]}"), _hash(salt, f"{runs[-1]}>")]):
                return "typed"
            is_cut = True
    return "cut" if is_cut else "not typed"


def _runs_and_cuts(prompt: str) -> Iterator[str]:
    """Each run; again after `<` if no quote may start with it, and before `>` if none may end so."""
    negations, late_negations = set(_NEGATIONS.split()), set(_LATE_NEGATIONS.split())
    words: list[str] = []
    bad_starts: set[int] = set()
    bad_ends: set[int] = set()
    for clause in _clauses(prompt):
        start, end = len(words), len(words) + len(clause)
        words += clause
        if clause[0] == "no" and clause[1:2] and clause[1] in _AFTER_A_PLAIN_NO:
            start += 1
        if early := [at for at in range(start, end) if words[at] in negations]:
            bad_starts.update(at for at in range(early[0], end) if words[at] not in negations)
        if late := [at for at in range(start, end) if words[at] in late_negations]:
            bad_ends.update(range(start, late[-1]))
    for at in range(len(words) - _RUN + 1):
        if at < _WORDS_AT_EACH_END or at >= len(words) - _WORDS_AT_EACH_END:
            yield (run := " ".join(words[at : at + _RUN]))
            if at in bad_starts:
                yield f"<{run}"
            if at + _RUN - 1 in bad_ends:
                yield f"{run}>"


def _clauses(text: str) -> Iterator[list[str]]:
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
    if is_unspaced(character):
        return character
    parts = unicodedata.normalize("NFKD", character)
    return "".join(part for part in parts if not "\u0300" <= part <= "\u036f")


def _spaced(character: str) -> str:
    if character.isascii():
        return character if character.isalnum() else " "
    if unicodedata.category(character)[0] not in "LMN":
        return " "
    return f" {character} " if is_unspaced(character) else character


def is_unspaced(character: str) -> bool:
    """Thai, Lao, kana, Han and Hangul, where each character is taken for a word."""
    return (
        "\u0e00" <= character <= "\u0eff"
        or "\u3005" <= character <= "\u9fff"
        or "\uac00" <= character <= "\ud7af"
    )


def _hash(salt: bytes, text: str) -> str:
    return blake2s(text.encode(), key=salt, digest_size=_HASH_BYTES).hexdigest()
