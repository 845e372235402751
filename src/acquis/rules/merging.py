"""What merges do to one folder. A merged pattern stays there as an alias, so each can be undone."""

from collections.abc import Iterable, Mapping

from acquis.model import Decided, Decision, Holding, Pattern, Text
from acquis.names import digest, longer_id
from acquis.place import Place
from acquis.rules import RECENT
from acquis.rules.advice import folder_mark, marks, says_no_more, toolkit_mark
from acquis.rules.tally import heir_of, latest
from acquis.safety import sensitivity

Patterns = dict[str, Pattern]
"""A folder's, by key."""

Heirs = Mapping[str, Pattern]
"""By a merge's name: the lesson that it leads to, as a folder that lacks it would list it."""


def with_merges(
    place: Place, patterns: Iterable[Pattern], decided: Decided, heirs: Heirs
) -> Patterns:
    """A folder's patterns, with the merges in force applied and the others undone."""
    known = {pattern.key: pattern for pattern in patterns}
    if not (decided.merges or decided.undone):
        return known
    for key in [key for key, pattern in known.items() if pattern.merged_into]:
        merge, heir = merge_of(place, known[key], decided), known[heir_of(key, known)]
        if merge and heir.shared_key != merge.into and not _is_heir(place, heir, merge, heirs):
            _separate(known, key, was_graduated=heir.graduated)
        elif not merge and (undone := _undone(place, known[key], decided)):
            _separate(known, key, was_graduated=folder_mark(place, key) in undone.graduated)
    for key in list(known):
        if not known[key].merged_into and (merge := merge_of(place, known[key], decided)):
            heir = heir_in(place, known, merge, heirs, known[key])
            if heir.key != key:
                _join(known, known[key], heir)
    return known


def merge_of(place: Place, pattern: Pattern, decided: Decided) -> Decision | None:
    """The merge that makes an alias of this pattern, if there is one."""
    for merge in decided.find("merge", marks(Holding(place, pattern))):
        return merge
    # A pattern without a text of its own goes where the entry that it follows has gone.
    if pattern.source == "toolkit" or not pattern.text.wording:
        return next(iter(decided.find("merge", [toolkit_mark(pattern.shared_key)])), None)
    return None


def heir_in(
    place: Place, patterns: Patterns, merge: Decision, heirs: Heirs, like: Pattern
) -> Pattern:
    """The folder's pattern that a merge leads to, or else a new one with the threshold of `like`."""
    for pattern in patterns.values():
        if not pattern.merged_into and _is_heir(place, pattern, merge, heirs):
            return pattern
    heir = heirs.get(merge.name) or Pattern(merge.into, domain=like.domain, source="merge")
    return under_a_free_id(heir._replace(threshold=like.threshold, kpi_score=0.0), patterns)


def under_a_free_id(pattern: Pattern, patterns: Patterns, wording: str = "") -> Pattern:
    """A new pattern, under a longer id if the folder has its own for something else."""
    key = pattern.key
    while key in patterns:
        key = longer_id(key, wording or pattern.text.wording or digest(key))
    if key == pattern.key:
        return pattern
    return pattern._replace(pattern_id=key, shared_as=pattern.shared_key)


def without_counters(pattern: Pattern) -> Pattern:
    return pattern._replace(
        validations=0,
        counted=(0, 0),
        rejections=0,
        recent=(),
        kpi_score=0.0,
        graduated=False,
        failed_as="",
        before_correction=(0, 0),
    )


def _is_heir(place: Place, pattern: Pattern, merge: Decision, heirs: Heirs) -> bool:
    if not set(merge.about_into).isdisjoint(marks(Holding(place, pattern))):
        return True
    if pattern.shared_key != merge.into or folder_mark(place, pattern.key) in merge.about:
        return False
    text = heirs[merge.name].text if merge.name in heirs else Text()
    return pattern.source in ("toolkit", "merge") or says_no_more(pattern.text, text)


def _undone(place: Place, pattern: Pattern, decided: Decided) -> Decision | None:
    own = {*marks(Holding(place, pattern)), toolkit_mark(pattern.shared_key)}
    return next((it for it in reversed(decided.undone) if not own.isdisjoint(it.about)), None)


def _join(patterns: Patterns, old: Pattern, heir: Pattern) -> None:
    """Hand a pattern's counters to its heir, and its graduation with them."""
    by_hand = old.by_hand
    for key, alias in patterns.items():
        if key != old.key and heir_of(key, patterns) == old.key:
            by_hand = by_hand[0] - alias.handed_over[0], by_hand[1] - alias.handed_over[1]
    handed_over = max(0, by_hand[0]), max(0, by_hand[1])
    patterns[old.key] = without_counters(old)._replace(
        merged_into=heir.key, handed_over=handed_over
    )
    if heir.source != "toolkit" and not heir.text.wording:
        heir = heir._replace(**old.text._asdict(), domain=heir.domain or old.domain)
    patterns[heir.key] = heir._replace(
        # What held either of them back holds the two.
        domain=old.domain if sensitivity(Text(), old.domain) else heir.domain,
        scope=heir.scope if heir.graduated else heir.scope or old.scope,
        graduated=heir.graduated or old.graduated,
        validations=heir.validations + old.validations,
        rejections=heir.rejections + old.rejections,
        counted=(heir.counted[0] + old.counted[0], heir.counted[1] + old.counted[1]),
        recent=(*old.recent, *heir.recent)[-RECENT:],
        last_validated=latest([heir.last_validated, old.last_validated]),
    )


def _separate(patterns: Patterns, key: str, *, was_graduated: bool) -> None:
    """Give an alias its person's share back. Its vote lines return to it at the next count."""
    validations, rejections = patterns[key].handed_over
    for alias in patterns.values():
        if alias.key != key and heir_of(alias.key, {**patterns, key: Pattern(key)}) == key:
            validations += alias.handed_over[0]
            rejections += alias.handed_over[1]
    heir = patterns[heir_of(key, patterns)]
    patterns[heir.key] = heir._replace(
        validations=max(heir.counted[0], heir.validations - validations),
        rejections=max(heir.counted[1], heir.rejections - rejections),
    )
    patterns[key] = patterns[key]._replace(
        merged_into="",
        handed_over=(0, 0),
        validations=validations,
        rejections=rejections,
        graduated=was_graduated,
    )
