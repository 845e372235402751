"""How the metabolism scribe turns one observation into a vote, a trail entry and a pattern's text."""

from typing import NamedTuple

from acquis.formats.report import Accepted
from acquis.formats.trail import NewEntry
from acquis.model import Entry, Pattern, Settings, Text, Vote
from acquis.names import digest
from acquis.report import Observation
from acquis.rules import review
from acquis.rules.tally import Tally, weight


class Ballot(NamedTuple):
    pattern: Pattern  # with its text, not yet recounted
    entry: NewEntry | None  # None if the trail has this very observation


def cast(
    report: Accepted,
    observation: Observation,
    pattern: Pattern,
    votes: Tally,
    shared: Entry | None,
    sequence: int,
    settings: Settings,
) -> Ballot:
    earlier = votes.standing.get(report.session)
    said = digest(repr([value for value in vars(observation).values() if value]))[:8]
    checked = observation.pattern_id in report.checked
    repeated = False
    if earlier and earlier.outcome == observation.outcome:
        repeated = earlier.said in (said, "") and earlier.checked >= checked
        checked |= earlier.checked

    # A repeat may be the second half of an interrupted close, unless the trail has moved on since.
    unfinished = not any(vote.sequence > earlier.sequence for vote in votes.lines) if earlier else 0
    before = pattern
    if not repeated or unfinished or not pattern.text.wording:
        pattern = _worded(pattern, observation, report.session, votes, shared)
    if repeated:
        return Ballot(pattern, None)

    text = review.text_in_force(pattern, shared)
    edited = pattern.text == before.text and review.is_edited(text, votes)
    vote = Vote(
        session=report.session,
        pattern=pattern.key,
        outcome=observation.outcome,
        at=report.at,
        sequence=sequence,
        revision=earlier.revision + 1 if earlier else 1,
        author=report.author,
        checked=checked,
        wording=text.wording,
        said=said,
        replaces=" ".join(sorted(review.wordings(votes))) if edited else "",
    )
    (validations, rejections), undone = weight(vote, settings), weight(earlier, settings)
    offered = ((observation.title, text.title), (observation.lesson, text.lesson))
    entry = NewEntry(
        vote=vote,
        effect=(validations - undone[0], rejections - undone[1]),
        title=text.title,
        lesson=pattern.lesson if pattern.lesson != before.lesson else "",
        context=observation.context,
        note=observation.note,
        check=observation.check,
        other="\n".join(new for new, kept in offered if new and new.split() != kept.split()),
        corrects=earlier.outcome if earlier and earlier.outcome != vote.outcome else None,
    )
    return Ballot(pattern, entry)


def _worded(
    pattern: Pattern, observation: Observation, session: str, votes: Tally, shared: Entry | None
) -> Pattern:
    """The pattern with what a report may still say of it. Text under evidence never changes."""
    if observation.scope and not pattern.graduated:
        pattern = pattern._replace(scope=observation.scope)
    tried = any(v.outcome != "noted" and v.session != session for v in votes.standing.values())
    if shared or pattern.validations or pattern.rejections or (tried and pattern.text.wording):
        return pattern
    offered = Text(observation.title, observation.lesson, observation.context)
    own = Text(pattern.title, pattern.lesson, pattern.context)
    a_persons = pattern.source or review.is_edited(pattern.text, votes)
    keeps = a_persons or not (offered.title or offered.lesson)
    first, second = (own, offered) if keeps else (offered, own)
    title, lesson, context = (one or other for one, other in zip(first, second, strict=True))
    return pattern._replace(title=title, lesson=lesson, context=context)
