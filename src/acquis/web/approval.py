"""An approval that is worth only what the person saw: these texts, and these changes."""

from typing import NamedTuple

from acquis import AcquisError, Brain, Receipt
from acquis.names import digest
from acquis.results import Change, Explanation


class Proposal(NamedTuple):
    """What approving a pattern would do now, or the `obstacle` to it."""

    pattern: Explanation
    changes: tuple[Change, ...] = ()
    obstacle: str = ""

    @property
    def seal(self) -> str:
        """The form carries this back. It leaves out the clock, and the lines around a change."""
        lines = [
            line
            for change in self.changes
            for line in change.diff.split("\n")[2:]
            if line.startswith(("+", "-")) and not line.startswith("+at: ")
        ]
        return digest(repr((self.pattern.wordings, lines)))


def propose(brain: Brain, pattern: Explanation) -> Proposal:
    try:
        return Proposal(pattern, brain.approve(pattern.exact_id, dry_run=True).changes)
    except AcquisError as error:
        return Proposal(pattern, obstacle=str(error))


def approve(brain: Brain, pattern_id: str, seal: str) -> Receipt:
    proposal = propose(brain, brain.why(pattern_id))
    if proposal.obstacle or proposal.seal != seal:
        raise AcquisError(
            proposal.obstacle or f"{pattern_id} has changed since it was shown. Read it again."
        )
    return brain.approve(pattern_id, seen=proposal.pattern)
