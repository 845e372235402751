"""How the metabolism scribe turns one observation into a vote and its entry in the trail."""

from acquis.formats.report import Accepted, Heard
from acquis.formats.trail import TrailEntry
from acquis.model import Entry, Pattern, Text, Vote
from acquis.rules import review
from acquis.rules.advice import text_in_force
from acquis.rules.tally import Tally, weight
from acquis.settings import Settings


def is_overruled(heard: Heard, earlier: Vote | None) -> bool:
    """Whether this was observed in a session whose agent has given its own word."""
    return heard.is_observed and earlier is not None and not earlier.observed


def is_refuted(heard: Heard, earlier: Vote | None) -> bool:
    """Whether this is a bare claim of success, after the session's check was seen failing."""
    check_failed = earlier is not None and earlier.outcome == "partial" and earlier.checked
    return check_failed and heard.outcome == "validated" and not heard.checked


def is_repeated(heard: Heard, earlier: Vote | None) -> bool:
    """Whether the trail has this very observation."""
    if not earlier or earlier.outcome != heard.outcome:
        return False
    return earlier.said in (heard.fingerprint, "") and earlier.checked >= heard.checked


def cast(
    report: Accepted,
    heard: Heard,
    *,
    before: Pattern | None,
    pattern: Pattern,
    entry: Entry | None,
    votes: Tally,
    sequence: int,
    settings: Settings,
) -> TrailEntry:
    """The vote for a pattern, which follows `entry` and was `before` until this report."""
    earlier = votes.by_session.get(report.session)
    is_confirming = earlier is not None and earlier.outcome == heard.outcome
    inherited = earlier if is_confirming else None  # its check still holds
    text, own_before = text_in_force(pattern, entry), before.text if before else Text()
    is_new_text = pattern.text != own_before
    replaced = set[str]()
    if not is_new_text and review.was_reworded(pattern, entry, votes):
        replaced = review.wordings(pattern.key, votes)
    vote = Vote(
        session=report.session,
        pattern=pattern.key,
        outcome=heard.outcome,
        at=report.at,
        sequence=sequence,
        revision=earlier.revision + 1 if earlier else 1,
        author=report.author,
        checked=heard.checked or bool(inherited and inherited.checked),
        wording=text.wording,
        said=heard.fingerprint,
        replaces=" ".join(sorted(replaced)),
        observed=heard.is_observed,
        from_output=heard.from_output
        if heard.checked
        else bool(inherited and inherited.from_output),
    )
    (validations, rejections), undone = weight(vote, settings), weight(earlier, settings)
    offered = [] if heard.is_observed else [(heard.title, text.title), (heard.lesson, text.lesson)]
    return TrailEntry(
        vote=vote,
        effect=(validations - undone[0], rejections - undone[1]),
        title=text.title,
        lesson=pattern.lesson if pattern.lesson != own_before.lesson else "",
        context=heard.context,
        note=heard.note,
        check=heard.check,
        paraphrase="\n".join(new for new, kept in offered if new and new.split() != kept.split()),
        corrects=earlier.outcome if earlier and not is_confirming else None,
    )
