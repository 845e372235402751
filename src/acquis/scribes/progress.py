"""How far a lesson has come in one folder, as a receipt says it."""

from acquis.model import OBSERVED, Holding
from acquis.phrases import counted
from acquis.rules import current, is_failing, validations_needed
from acquis.rules.advice import is_local
from acquis.settings import Settings


def progress(holding: Holding, settings: Settings) -> str:
    pattern = current(holding.pattern)
    votes = counted(pattern.validations, "validation")
    if pattern.rejections:
        votes += f" and {counted(pattern.rejections, 'rejection')}"
    needed = validations_needed(pattern, settings)
    if pattern.obsolete:
        return f"it had {votes}"
    if is_failing(pattern, settings):
        return f"{votes}; it is failing"
    if is_local(holding, settings):
        return f"{votes}; it stays in this project"
    # What was observed also needs a second project, which one folder cannot tell.
    if pattern.graduated or not needed or pattern.source == OBSERVED:
        return f"{votes} in all"
    more = f"{needed:,} more"
    if pattern.rejections:
        more = counted(needed, "more validation")
    if settings.checked_only:
        more += " with a passing check"
    return f"{votes}; {more} to graduate"
