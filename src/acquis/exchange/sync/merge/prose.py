"""The files that people write in: specs, `validated.md`, toolkit entries, and any other text.

What scribes generate in them is joined without a question, and the rules then set it right.
"""

from collections.abc import Mapping

from acquis.exchange.sync.merge.comments import merge_yaml
from acquis.exchange.sync.merge.lines import common_lines, merge_text
from acquis.exchange.sync.merge.sides import (
    Referee,
    Sides,
    Versions,
    encoded,
    merge_keyed,
    texts,
    theirs_first,
)
from acquis.formats.block import BEGIN, ROW, BlockFile
from acquis.formats.markdown import split_frontmatter
from acquis.formats.toolkit import parse_entry, with_status, with_text
from acquis.model import Entry, Text

_STANDING = {"pattern_id", "status", "reason", "proven_in", "failed_in", "wording"}


def merge_plain(versions: Versions, referee: Referee) -> bytes:
    """Any text. Two files that were started apart merge only if one is the other with additions."""
    sides = texts(versions, referee.path)
    if versions.base is None:
        sides = sides._replace(base=common_lines(sides.mine, sides.theirs))
        if sides.disagree:
            return encoded(referee.settle(sides, "text"), versions, referee.path)
    return encoded(merge_text(sides, referee), versions, referee.path)


def merge_adding(versions: Versions, referee: Referee) -> bytes:
    """Text in which everything that two sides wrote apart can stand together."""
    sides = texts(versions, referee.path)
    if versions.base is None:
        sides = sides._replace(base=common_lines(sides.mine, sides.theirs))
    return encoded(merge_text(sides, referee), versions, referee.path)


def merge_around_block(versions: Versions, referee: Referee) -> bytes:
    """A spec or a `validated.md`: what people wrote around the block, and both sides' rows in it."""
    path = referee.path
    if not any(BEGIN in text for text in texts(versions, path)[1:]):
        return merge_plain(versions, referee)
    files = versions.each(lambda data: BlockFile(data, path))
    emptied: Versions = files.each(lambda file: file.with_lines([]))
    around = merge_adding(emptied._replace(base=versions.base and emptied.base), referee)
    rows = merge_keyed(files.each(lambda file: file.rows), theirs_first)
    introduction = [line for line in files.theirs.lines or files.mine.lines if not ROW.match(line)]
    return BlockFile(around, path).with_lines([*introduction, *(rows[key] for key in sorted(rows))])


def merge_entry(versions: Versions, referee: Referee) -> bytes:
    entries = versions.each(lambda data: parse_entry(data, referee.path))
    referee = referee._replace(pattern_id=entries.theirs.pattern_id)
    if versions.base is None and (entries.mine.managed or entries.theirs.managed):
        return _merge_twins(versions, entries, referee)
    if not all(entry.has_status for entry in entries):
        return merge_plain(versions, referee)
    return _merge_with_status(versions, _standing(entries), referee)


def _merge_with_status(versions: Versions, standing: Entry, referee: Referee) -> bytes:
    aligned = texts(versions.each(lambda data: data and with_status(data, standing)), referee.path)
    parts = aligned.each(split_frontmatter)
    top, body = parts.each(lambda it: it[0] + it[1]), parts.each(lambda it: it[2])
    if versions.base is None:
        top, body = (it._replace(base=common_lines(it.mine, it.theirs)) for it in (top, body))
    text = merge_yaml(top, _STANDING, referee) + merge_text(body, referee)
    return encoded(text, versions, referee.path)


def _merge_twins(versions: Versions, entries: Sides[Entry], referee: Referee) -> bytes:
    """Two entries made apart for one id. A person's text beats a graduation's; else theirs stays."""
    _, mine, theirs = entries
    by_a_person = [not it.managed or it.text.wording != it.wording for it in (mine, theirs)]
    is_one_lesson = mine.managed and theirs.managed and mine.text.wording == theirs.text.wording
    if all(by_a_person) and not is_one_lesson:
        winner = referee.settle(entries, "lesson", lambda entry: entry.text.lesson)
    else:
        winner = mine if by_a_person == [True, False] else theirs
    kept, other = (versions.mine, versions.theirs)[:: 1 if winner is mine else -1]
    assert kept is not None and other is not None
    if not winner.managed:
        return kept
    if mine.wording != theirs.wording:  # the other's points of attention are about another lesson
        return with_status(kept, _standing(entries))
    loser = theirs if winner is mine else mine
    text = Text(*(one or other for one, other in zip(winner.text, loser.text, strict=True)))
    kept, other = (with_text(data, referee.path, text) for data in (kept, other))
    return _merge_with_status(Sides(None, other, kept), _standing(entries), referee)


def _standing(entries: Sides[Entry]) -> Entry:
    """Both sides' proofs, which may come from brains that this one cannot see."""

    def labels(field: str) -> tuple[str, ...]:
        sides: Sides[Mapping[str, str]] = entries.each(
            lambda entry: {label: label for label in getattr(entry, field)}
        )
        return tuple(sorted(merge_keyed(sides, theirs_first)))

    withdrawn_by_hand = entries.each(lambda entry: not (entry.active or entry.reason)).changed
    reason = "" if withdrawn_by_hand else entries.each(lambda entry: entry.reason).changed
    return entries.theirs._replace(
        active=not (withdrawn_by_hand or reason),
        reason=reason,
        proven_in=labels("proven_in"),
        failed_in=labels("failed_in"),
    )
