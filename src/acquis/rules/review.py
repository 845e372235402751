"""Which graduations wait for a person, and which wording a pattern's votes were cast for."""

from acquis.model import Decided, Entry, Pattern, Text
from acquis.rules.tally import Tally
from acquis.safety import gives_orders, sensitivity
from acquis.settings import Settings

ORDERS = "its text tries to give the reader new orders, so it is not offered meanwhile"


def follows(pattern: Pattern, entry: Entry) -> bool:
    """Whether a folder's pattern has the toolkit's text, as it was first written or is now."""
    same = pattern.text.wording in ("", entry.wording, entry.text.wording)
    return same or pattern.graduated or pattern.source == "toolkit"


def text_in_force(pattern: Pattern, entry: Entry | None) -> Text:
    return entry.text if entry and follows(pattern, entry) else pattern.text


def is_quarantined(pattern: Pattern, decided: Decided, settings: Settings) -> bool:
    """Whether a private pattern is kept even from its own agent until a person has read it."""
    if settings.review == "none" or decided.covers(pattern.key, pattern.text):
        return False
    return gives_orders(pattern.text) or gives_orders(_as_words(pattern.key))


def wordings(key: str, votes: Tally) -> set[str]:
    """The wordings that the standing validations were cast for, less those since edited.

    Votes for a merged id are left out: a person has said that its wording is the same lesson.
    """
    edited = {wording for vote in votes.lines for wording in vote.replaces.split()}
    own = (vote for vote in votes.standing.values() if vote.pattern == key)
    cast = {vote.wording for vote in own if vote.outcome == "validated"}
    return cast - edited - {""}


def is_edited(text: Text, votes: Tally) -> bool:
    """Whether a person wrote this wording: a report leaves the hash of its own in a vote line."""
    return bool(text.wording) and all(vote.wording != text.wording for vote in votes.lines)


def risk(key: str, entry: Entry, domain: str, decided: Decided, settings: Settings) -> str:
    """Why the text that a graduation would share needs a person's reading; empty if it does not."""
    if settings.review == "none" or decided.covers(key, entry.text):
        return ""
    everything = "the review setting is 'all'" if settings.review == "all" else ""
    return (
        sensitivity(entry.text, entry.domain) or sensitivity(_as_words(key), domain) or everything
    )


def disagreement(
    pattern: Pattern, votes: Tally, entry: Entry, decided: Decided, settings: Settings
) -> str:
    """Why a folder's votes may not be evidence for the toolkit's text; empty if they are."""
    if settings.review == "none" or decided.covers(pattern.key, pattern.text):
        return ""
    own, cast = text_in_force(pattern, entry), wordings(pattern.key, votes)
    if cast - {own.wording, pattern.text.wording} and not is_edited(own, votes):
        return "its votes were cast for different wordings"
    if follows(pattern, entry) or cast & {entry.wording, entry.text.wording}:
        return ""
    if not (own.lesson and entry.text.lesson):  # missing text is no difference
        titles = {Text(title=text.title).wording for text in (own, entry.text)}
        if len(titles) == 1 or not entry.text.wording:
            return ""
    return f"its votes were cast for another wording than that of {entry.path}"


def _as_words(key: str) -> Text:
    """An agent reads an id too."""
    return Text(key.replace("-", " ").replace("_", " "))
