"""Find credentials: by their prefix, their place, their name, or how random they are."""

from collections.abc import Iterator

from acquis.light_typing import NamedTuple
from acquis.safety.named import named_secrets
from acquis.safety.places import placed_secrets
from acquis.safety.randomness import random_secrets
from acquis.safety.signs import MARK, Span, compiled
from acquis.safety.tables import tabled_secrets
from acquis.safety.tokens import TOKENS

_EXAMPLE_TOKEN = r"(?i)[a-z\d_-]{2,13}?(?:x{16,}+|your[a-z_-]{0,60})"


class Secret(NamedTuple):
    line: int  # counted from 1
    kind: str
    value: str


def redact(text: str) -> tuple[str, tuple[str, ...]]:
    """The text with each secret replaced by a mark, and the kinds of secret that were found."""
    kinds: dict[str, None] = {}
    # A mark can uncover a token that was glued to the one it replaces.
    while spans := _spans(text):
        pieces, position = [], 0
        for start, end, kind in spans:
            pieces.append(text[position:start])
            position, kinds[kind] = end, None
        text = MARK.join([*pieces, text[position:]])
    return text, tuple(kinds)


def find_secrets(text: str) -> list[Secret]:
    found, line, position = [], 1, 0
    for start, end, kind in _spans(text):
        line += text.count("\n", position, start)
        position = start
        found.append(Secret(line, kind, text[start:end]))
    return found


def _spans(text: str) -> list[Span]:
    """Where the secrets are, in order. Those that overlap are one, named by the surer sign."""
    merged: list[Span] = []
    for start, end, kind in sorted(_candidates(text), key=lambda span: span[0]):
        if merged and start < merged[-1][1]:
            first, last, kind = merged.pop()
            start, end = first, max(end, last)
        merged.append((start, end, kind))
    return merged


def _candidates(text: str) -> Iterator[Span]:
    lowered = text.lower()
    for kind, sign in TOKENS.items():
        for match in sign.matches(text, lowered):
            if not compiled(_EXAMPLE_TOKEN).fullmatch(match[0]):
                yield *match.span(match.lastgroup or 0), kind
    for finder in (placed_secrets, named_secrets, tabled_secrets, random_secrets):
        for start, end, kind in finder(text, lowered):
            if kind == "private key" or MARK[:-1] not in text[start:end]:
                yield start, end, kind
