"""Two folders' patterns as one folder's: each vote and each count made by hand, once."""

from collections.abc import Collection, Iterable, Mapping

from acquis.model import Pattern, Text, Vote
from acquis.names import canonical, longer_id
from acquis.rules import RECENT, score
from acquis.rules.tally import latest, recount, tallies
from acquis.safety import sensitivity
from acquis.settings import Settings

Share = tuple[int, int]
"""The validations and rejections that no vote line stands for."""


def not_yet_taken(count: int, taken: int) -> int:
    """A folder that came back has its old count again; one that was started anew has none."""
    return max(0, count - taken) if count and taken else count


def new_key(key: str, text: Text, residents: Mapping[str, Text]) -> str:
    """The key of a newcomer: its own, unless other advice has it."""
    mark = text.wording[:6]
    stem = key.removesuffix(f"-{mark}")
    if mark and key not in residents and stem in residents and residents[stem].wording[:6] == mark:
        return stem
    if mark and key in residents and residents[key].wording not in ("", text.wording):
        return longer_id(key, mark)
    return key


def voted_as(lines: Iterable[Vote], residents: Collection[Vote]) -> dict[str, str]:
    """The keys under which a folder has these very votes already, by the keys that they came with."""
    held = {vote._replace(pattern=""): canonical(vote.pattern) for vote in residents if vote.said}
    same = {*residents}
    found = {}
    for vote in lines:
        if vote in same:
            found[canonical(vote.pattern)] = canonical(vote.pattern)
        elif (key := held.get(vote._replace(pattern=""))) and key.startswith(f"{vote.pattern}-"):
            found[canonical(vote.pattern)] = key
    return found


def combined(resident: Pattern | None, newcomer: Pattern, added: Share) -> Pattern:
    """One pattern for two, with only what people counted: `counted_again` adds the votes."""
    if not resident:
        return _by_hand(newcomer, added)
    own, text = resident.by_hand, resident if resident.text.wording else newcomer
    pattern = _by_hand(resident, (own[0] + added[0], own[1] + added[1]))
    recent = _by_hand(newcomer, added).recent if any(added) else ()
    # Without a lesson, the notes are the text, which must not change under its votes.
    notes = [text.notes]
    if text.lesson:
        notes += [it.notes for it in (resident, newcomer) if it.notes not in text.notes]
    return pattern._replace(
        title=text.title or resident.title or newcomer.title,
        lesson=text.lesson,
        context=text.context or resident.context or newcomer.context,
        notes="\n".join(filter(None, notes)),
        source=text.source,
        # What held either of them back holds the two.
        domain=newcomer.domain if sensitivity(Text(), newcomer.domain) else resident.domain,
        scope=resident.scope or newcomer.scope,
        threshold=max(resident.threshold, newcomer.threshold),
        graduated=resident.graduated or newcomer.graduated,
        recent=(*recent, *pattern.recent)[-RECENT:],
        last_validated=latest([resident.last_validated, newcomer.last_validated]),
    )


def counted_again(
    patterns: Mapping[str, Pattern], votes: Iterable[Vote], settings: Settings
) -> list[Pattern]:
    by_key = tallies(votes, patterns.values())
    counted = []
    for key, pattern in patterns.items():
        new = recount(pattern, by_key[key], settings)
        new = new._replace(validations=max(0, new.validations), rejections=max(0, new.rejections))
        counted.append(
            new if new.kpi_score is None else new._replace(kpi_score=score(new, settings))
        )
    return counted


def _by_hand(pattern: Pattern, counts: Share) -> Pattern:
    return pattern._replace(
        validations=counts[0],
        rejections=counts[1],
        counted=(0, 0),
        recent=pattern.recent[: max(0, len(pattern.recent) - sum(pattern.counted))],
    )
