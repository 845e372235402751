"""Lessons that an earlier import cut otherwise from words that are still in their file.

They give way to the whole advice, unless one of them has a history. Votes were cast on its words and a
person decided on them, so it stays, with the pieces around it, and the whole is not added beside it.
"""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from acquis.exchange.readers import Advice, Found, headings, noise
from acquis.exchange.readers.advice import unmarked
from acquis.exchange.readers.labels import role_of
from acquis.exchange.sources import Source
from acquis.model import Pattern


class Recut(NamedTuple):
    staying: set[str]  # the keys of lessons that have not left their file
    replaced: set[str]  # of those that whole advice replaces, or that were never advice
    covered: set[str]  # the marks of the advice that staying lessons say already


def recut(
    held: Sequence[Pattern], read: Sequence[tuple[str, Source]], withdrawn: Container[str]
) -> Recut:
    staying, replaced, covered = result = Recut(set(), set(), set())
    valued = {it.key for it in held if it.key in withdrawn or _has_history(it)}
    by_mark = {imported_mark(it): it for it in held if it.key in withdrawn or not it.obsolete}
    present = {advice.mark for _, source in read for advice in source.advice}
    cut_otherwise = [it for mark, it in by_mark.items() if mark and mark not in present]
    for origin, source in read:
        # Release 0.1 recorded a file's name without saying whose file it was.
        earlier = _still_in(
            source, [it for it in cut_otherwise if it.source in (origin, source.name)]
        )
        for advice in (it for it in source.advice if earlier and it.mark not in by_mark):
            whole = _phrases(advice.lesson)
            pieces = [pattern for pattern, phrases in earlier.items() if phrases & whole]
            keys = {pattern.key for pattern in pieces}
            said = _phrases(*(text for pattern in pieces for text in pattern.text))
            if whole <= said and keys & valued:
                staying |= keys
                covered.add(advice.mark)
            elif whole <= said:
                replaced |= keys
            elif _has_a_new_sense(advice, said):
                earlier = {it: phrases for it, phrases in earlier.items() if it.key not in keys}
        staying |= valued & {it.key for it in earlier}
        replaced |= {it.key for it in earlier if it.source == origin}
    replaced -= staying
    return result


def imported_mark(pattern: Pattern) -> str:
    """The mark of the advice that a pattern was made from. Empty if it has been reworded."""
    mark = Advice(0, "", pattern.text.lesson).mark
    return mark if pattern.key.endswith(mark) else ""


def _still_in(source: Source, patterns: list[Pattern]) -> dict[Pattern, set[str]]:
    """Those whose every phrase is in a file, outside its comments, with their phrases."""
    if not patterns:
        return {}
    found = (it for it in source.found if isinstance(it, Advice) or it.reason != noise.COMMENT)
    in_file = set().union(*map(_all_phrases, found))
    return {it: phrases for it in patterns if (phrases := _phrases(it.text.lesson)) <= in_file}


def _has_a_new_sense(advice: Advice, said: set[str]) -> bool:
    """Whether words that were imported have since been moved under "Don't" or its like."""
    label = re.split("[:\n]", advice.lesson)[0]
    return headings.changes_sense(label) and not _phrases(label) <= said


def _has_history(pattern: Pattern) -> bool:
    votes = pattern.validations + pattern.rejections
    return bool(votes or pattern.graduated or pattern.merged_into or any(pattern.triggers))


def _all_phrases(item: Found) -> set[str]:
    if isinstance(item, Advice):
        return _phrases(item.title, item.lesson, item.context, item.note)
    return _phrases(item.text)


def _phrases(*texts: str) -> set[str]:
    """Lines, cut where a reader may have put a heading or a label before them or a cell between."""
    parts = (part for text in texts for part in re.split(r"[\n:：|]| > ", text))
    bare = (re.sub(r"^[\W_]*(?:\d+[.)] )?[\W_]*|[\W_]+$", "", unmarked(part)) for part in parts)
    return {phrase for phrase in bare if phrase and not role_of(phrase)}
