"""What a session has shown about one lesson."""

from collections.abc import Mapping

from acquis.light_typing import Any, Literal, NamedTuple
from acquis.session.watching.refusals import Refusal

Verdict = Literal["noted", "validated", "rejected", "obsolete", ""]
"""It is empty for a refusal that did not hold."""


class Finding(NamedTuple):
    id: str
    outcome: Verdict = "noted"
    refusal: Refusal | None = None  # of an observed lesson whose error was seen
    failures: int = 0  # the calls that its mistake cost
    last_failure: int = 0  # the number of that call
    open_until: int = 0  # and of the last that may be its fix
    use: str | None = None  # the fix that was found
    check: str = ""  # the pattern of the call that the outcome rests on
    read: bool = False  # that call's outcome was read from its output
    supplied: bool = False  # since the last failure, what was missing may have been installed

    def as_facts(self) -> dict[str, Any]:
        return {**self._asdict(), "refusal": self.refusal and self.refusal._asdict()}


def from_facts(facts: Mapping[str, Any]) -> Finding:
    return Finding(**{**facts, "refusal": facts["refusal"] and Refusal(**facts["refusal"])})
