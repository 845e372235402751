"""The files that grow: trails, ledgers and the list of projects. Each merges by whole items."""

from collections import Counter
from collections.abc import Hashable, Mapping
from itertools import pairwise

from acquis.exchange.sync.merge.lines import merge_text
from acquis.exchange.sync.merge.sides import (
    Referee,
    Sides,
    Versions,
    encoded,
    merge_keyed,
    texts,
    theirs_first,
)
from acquis.formats.ledger import parse_ledger
from acquis.formats.markdown import headings
from acquis.formats.projects import Claim, parse_claims, with_claims
from acquis.formats.votes import read_votes
from acquis.names import canonical


def merge_trail(versions: Versions, referee: Referee) -> bytes:
    """Their sessions, then mine. Lines are only compared inside a session that both have."""

    def combine(_: Hashable, base: str | None, mine: str, theirs: str) -> str:
        return merge_text(Sides(base or "", mine, theirs), referee)

    sides = texts(versions, referee.path)
    sections = merge_keyed(sides.each(lambda text: _sections(text, referee.path)), combine)
    # Blank lines between sessions belong to neither, and stay as they were typed.
    typed = {_trimmed(part): part for side in sides[1:] for part in _split(side)[:-1]}
    *earlier, last = [*sections.values()] or [""]
    text = "".join(typed.get(section, section + "\n") for section in earlier) + last
    return encoded(text, versions, referee.path)


def merge_ledger(versions: Versions, referee: Referee) -> bytes:
    def by_session(text: str) -> Mapping[tuple[str, str], str]:
        lines = [line for line in text.split("\n") if line.strip()]
        sessions = parse_ledger(text.encode(), referee.path)
        return {
            (s.session, canonical(s.agent)): line for s, line in zip(sessions, lines, strict=True)
        }

    lines = merge_keyed(texts(versions, referee.path).each(by_session), theirs_first)
    return encoded("".join(f"{line}\n" for line in lines.values()), versions, referee.path)


def merge_claims(versions: Versions, referee: Referee) -> bytes:
    path = referee.path
    claims: Sides[Mapping[Claim, Claim]] = versions.each(
        lambda data: {claim: claim for claim in parse_claims(data, path)}
    )
    wanted = merge_keyed(claims, theirs_first)
    once = [claim for claim in claims.mine if claim in claims.base or claim not in claims.theirs]
    aligned = Sides(
        versions.base or with_claims(None, path, []),
        with_claims(versions.mine, path, once),
        versions.theirs,
    )
    text = merge_text(texts(aligned, path), referee)
    return with_claims(encoded(text, versions, path), path, [*wanted])


def _sections(text: str, path: str) -> Mapping[Hashable, str]:
    """A trail's sessions, each known by its vote lines or, if written by hand, by its heading."""
    sections: dict[Hashable, str] = {}
    seen: Counter[Hashable] = Counter()
    for part in _split(text):
        heading = part.partition("\n")[0] if part.lstrip(" ").startswith("##") else ""
        name = tuple(read_votes(part, path)) or heading
        seen[name] += 1
        sections[name, seen[name]] = _trimmed(part)
    return sections


def _split(text: str) -> list[str]:
    lines = [f"{line}\n" for line in text.split("\n")]
    starts = [heading.line for heading in headings(text) if heading.level == 2]
    parts = ("".join(lines[start:stop]) for start, stop in pairwise([0, *starts, len(lines)]))
    return [part for part in parts if part.strip()]


def _trimmed(section: str) -> str:
    return section.rstrip("\n") + "\n"
