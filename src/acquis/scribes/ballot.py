"""How the metabolism scribe turns one observation into a vote, a trail entry and a pattern's text."""

from typing import NamedTuple

from acquis.formats.report import Accepted
from acquis.formats.trail import NewEntry
from acquis.model import Entry, Pattern, Vote
from acquis.names import digest
from acquis.report import Observation
from acquis.rules import review
from acquis.rules.tally import Tally, weight
from acquis.settings import Settings


class Ballot(NamedTuple):
    pattern: Pattern  # with its text, not yet recounted
    entry: NewEntry | None  # None if the trail has this very observation
    is_refuted: bool = False  # a bare claim of success, after this session's check was seen failing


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
    was_refuted = earlier and earlier.outcome == "partial" and earlier.checked
    if was_refuted and observation.outcome == "validated" and not checked:
        return Ballot(pattern, None, is_refuted=True)
    repeated = False
    if earlier and earlier.outcome == observation.outcome:
        repeated = earlier.said in (said, "") and earlier.checked >= checked
        checked |= earlier.checked

    before, pattern = pattern, _worded(pattern, observation, report.session, votes, shared)
    if repeated:  # it may be the second half of an interrupted close, so the text is still given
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
        replaces=" ".join(sorted(review.wordings(pattern.key, votes))) if edited else "",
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
    """The pattern with the parts of its text that it lacked, until it has been tried."""
    if observation.scope and not pattern.graduated:
        pattern = pattern._replace(scope=observation.scope)
    tried = (pattern.validations, pattern.rejections) != pattern.counted or any(
        vote.outcome != "noted" and vote.session != session for vote in votes.standing.values()
    )
    if tried or (shared and takes_text(observation, shared)):
        return pattern
    return pattern._replace(
        title=pattern.title or observation.title,
        lesson=pattern.lesson or observation.lesson,
        context=pattern.context or observation.context,
    )


def takes_text(observation: Observation, shared: Entry) -> bool:
    """Whether a report is about the toolkit's lesson of that id, whatever its own words.

    It is not if no agent could have been shown that lesson, or if it tells a fact about one project.
    """
    on_offer = shared.active and shared.text.wording and not observation.scope
    return bool(on_offer or not (observation.title or observation.lesson))
