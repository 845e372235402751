"""The rules of the ladder, as pure functions: no file, no clock.

Here, what one folder's counters mean. `tally` turns votes into counters, `advice` tells which
patterns are one lesson, and `verdict` weighs a lesson across folders. `decisions` adds up what people
decided, `merging` and `review` apply that, and `staleness` finds idle folders.
"""

from acquis.model import Outcome, Pattern
from acquis.rules.decisions import decide
from acquis.settings import Settings

__all__ = [
    "RECENT",
    "balance",
    "corrected",
    "current",
    "decide",
    "is_failing",
    "is_ready",
    "is_stable",
    "score",
]

RECENT = 5
"""How many counted outcomes a pattern remembers."""


def current(pattern: Pattern) -> Pattern:
    """A pattern with only the votes that were cast since a person corrected it, if one did."""
    if pattern.before_correction == (0, 0):
        return pattern
    validations = max(0, pattern.validations - pattern.before_correction[0])
    rejections = max(0, pattern.rejections - pattern.before_correction[1])
    recent = pattern.recent[max(0, len(pattern.recent) - validations - rejections) :]
    return pattern._replace(
        validations=validations, rejections=rejections, recent=recent, before_correction=(0, 0)
    )


def corrected(pattern: Pattern, wording: str) -> Pattern:
    """A pattern that now has this wording. If it failed with another, that is held against it no more."""
    if pattern.failed_as in ("", wording):
        return pattern
    return pattern._replace(
        failed_as="", before_correction=(pattern.validations, pattern.rejections)
    )


def balance(pattern: Pattern, settings: Settings) -> int:
    pattern = current(pattern)
    return pattern.validations - settings.rejection_weight * pattern.rejections


def score(pattern: Pattern, settings: Settings) -> float:
    return round(min(1.0, max(0.0, balance(pattern, settings) / pattern.threshold)), 2)


def is_stable(pattern: Pattern, settings: Settings) -> bool:
    return "rejected" not in current(pattern).recent[::-1][: settings.stable_window]


def is_failing(pattern: Pattern, settings: Settings) -> bool:
    pattern = current(pattern)
    often = pattern.recent[-RECENT:].count("rejected") >= settings.failing_rejections
    return pattern.rejections > 0 and (balance(pattern, settings) <= 0 or often)


def is_ready(pattern: Pattern, settings: Settings) -> bool:
    return (
        balance(pattern, settings) >= pattern.threshold
        and is_stable(pattern, settings)
        and not is_failing(pattern, settings)
    )


def validations_needed(pattern: Pattern, settings: Settings) -> int:
    """How many validations in a row would make a pattern ready."""
    pattern = current(pattern)
    needed = max(0, pattern.threshold - balance(pattern, settings))
    success: tuple[Outcome] = ("validated",)
    while True:
        recent = pattern.recent + success * min(needed, RECENT)
        then = pattern._replace(validations=pattern.validations + needed, recent=recent)
        if is_ready(then, settings):
            return needed
        needed += 1
