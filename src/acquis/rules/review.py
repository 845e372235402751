"""Which graduations wait for a person, and which wording a pattern's votes were cast for."""

from acquis.model import Decided, Entry, Pattern, Text
from acquis.rules.tally import Tally
from acquis.safety import gives_orders, sensitivity
from acquis.settings import Settings

ORDERS = "its text tries to give the reader new orders, so it is not offered meanwhile"


def is_quarantined(pattern: Pattern, decided: Decided, settings: Settings) -> bool:
    """Whether a private pattern is kept even from its own agent until a person has read it."""
    if settings.review == "none" or decided.covers(pattern.key, pattern.text):
        return False
    if pattern.use and gives_orders(Text(lesson="\n".join(pattern.use))):
        return True
    return gives_orders(pattern.text) or gives_orders(_as_words(pattern.key))


def wordings(key: str, votes: Tally) -> set[str]:
    """The wordings that today's validations were cast for, less those since edited.

    Votes for a merged id are left out: a person has said that its wording is the same lesson.
    """
    own = (vote for vote in votes.by_session.values() if vote.pattern == key)
    cast = {vote.wording for vote in own if vote.outcome == "validated"}
    return cast - _replaced(votes) - {""}


def earlier_wordings(pattern: Pattern, entry: Entry | None, votes: Tally) -> set[str]:
    """What a pattern said before a person reworded it, or the entry that it follows."""
    if was_reworded(pattern, entry, votes):
        return {vote.wording for vote in votes.lines} | _replaced(votes)
    return _replaced(votes)


def was_reworded(pattern: Pattern, entry: Entry | None, votes: Tally) -> bool:
    """Whether a person has changed a pattern's text since its last vote."""
    if entry and entry.wording != entry.text.wording:
        return is_edited(entry.text, votes)
    return pattern.source != "toolkit" and is_edited(pattern.text, votes)


def is_edited(text: Text, votes: Tally) -> bool:
    """Whether a person wrote this wording: a report leaves the hash of its own in a vote line."""
    return bool(text.wording) and all(vote.wording != text.wording for vote in votes.lines)


def risk(entry: Entry, domain: str, decided: Decided, settings: Settings) -> str:
    """Why the text that a graduation would share needs a person's reading; empty if it does not."""
    if settings.review == "none" or decided.covers(entry.key, entry.text):
        return ""
    reason = sensitivity(entry.text, entry.domain) or sensitivity(_as_words(entry.key), domain)
    reason = reason or sensitivity(Text(lesson="\n".join(entry.triggers.use)), "")
    if not reason and settings.review == "all":
        return "the review setting is 'all'"
    return reason


def disagreement(
    pattern: Pattern, votes: Tally, entry: Entry, decided: Decided, settings: Settings
) -> str:
    """Why a folder's votes may not be evidence for the toolkit's text; empty if they are."""
    if settings.review == "none" or decided.covers(pattern.key, pattern.text):
        return ""
    if is_for_other_advice(wordings(pattern.key, votes), pattern, entry, votes):
        return "its votes were cast for different wordings"
    return ""


def is_for_other_advice(
    cast: set[str], pattern: Pattern, entry: Entry | None, votes: Tally
) -> bool:
    """Whether one of these wordings is neither a pattern's nor an earlier form of it."""
    known = {"", pattern.text.wording, Text(pattern.title).wording}
    if entry:
        known |= {entry.wording, entry.text.wording}
    return bool(cast - known - earlier_wordings(pattern, entry, votes))


def _replaced(votes: Tally) -> set[str]:
    return {wording for vote in votes.lines for wording in vote.replaces.split()}


def _as_words(key: str) -> Text:
    """An agent reads an id too."""
    return Text(key.replace("-", " ").replace("_", " "))
