"""Secrets of no known shape, place or name: random strings, judged with the words before them."""

import re
from collections.abc import Iterator

from acquis.safety import values
from acquis.safety.signs import MARK, Span, compiled, word_set

_RUN = r"(?<![\w+/-])[\w+/-]{20,}+(?:\.[\w-]{6,}+)*+=?=?"
_NEAR = 60  # characters, on the same line
_SECRET_WORDS = word_set(
    "key apikey token secret password passphrase credential credentials auth authenticate bearer"
    " login jwt hmac jeton"
)
_OTHER_WORDS = word_set(
    "id ids uuid session request trace commit sha hash digest checksum md integrity fingerprint etag"
    " revision rev version public pub ssh rsa ecdsa cache idempotency nonce cursor base h vote file"
    " folder branch build image container job run tag address certificate example"
    " primary boundary sum encoded"
)
_PREFIXED_ID = r"[a-z]{2,10}_[A-Za-z\d_]+$|sha\d+-|AAAA"  # req_…, a digest, an SSH public key


def random_secrets(text: str, _: str) -> Iterator[Span]:
    previous = 0
    for run in compiled(_RUN).finditer(text):
        lead = text[max(run.start() - _NEAR, previous) : run.start()]
        if _is_secret(run, lead.rpartition("\n")[2].rpartition(MARK)[2]):
            yield *run.span(), "key or token"
        previous = run.end()


def _is_secret(run: re.Match[str], lead: str) -> bool:
    value = run[0][:200]
    if not compiled(r"[A-Za-z\d]{12}").search(value) or not values.is_random(value):
        return False
    is_part = lead.endswith((".", "@", "%", "\\", "#")) or "://" in lead.rpartition(" ")[2]
    if is_part or compiled(r"\.\w|@").match(run.string, run.end()):
        return False  # of a file's name, or of an address
    if values.is_identifier(value) or values.stands_in(value) or _is_path(value):
        return False
    words = values.words(lead)
    while words:  # the nearest telling word decides, but a "cache key" is no key
        word = words.pop()
        if word in _OTHER_WORDS:
            return False
        if word in _SECRET_WORDS:
            return _OTHER_WORDS.isdisjoint(words[-1:])
    return _is_secret_alone(run, lead)


def _is_path(value: str) -> bool:
    pieces = compiled(r"[/_.-]").split(value)
    return any(
        compiled("[a-z]{4,}").fullmatch(piece) and values.is_worded(piece) for piece in pieces
    )


def _is_secret_alone(run: re.Match[str], lead: str) -> bool:
    """Of digits and both cases, and long unless it is a variable's value.

    A line of nothing else is data, or a session's name.
    """
    value = run[0]
    rest = run.string[run.end() : run.end() + _NEAR].partition("\n")[0]
    shortest = 20 if compiled(r"\b[A-Z][A-Z_]{2,}=[\"']?$").search(lead) else 32
    if not (shortest <= len(value) <= 128 and any(map(str.isalpha, lead + rest))):
        return False
    is_mixed = all(compiled(kind).search(value) for kind in (r"\d", "[a-z]", "[A-Z]"))
    return is_mixed and not compiled(_PREFIXED_ID).match(value)
