"""The record of what may stop a call. It is apart from `triggers`, which loads a shell parser."""

from typing import Literal, NamedTuple

from acquis.model import Triggers

Kind = Literal["block", "instruction", "proven lesson", "lesson"]


class Guard(NamedTuple):
    """An instruction or a lesson that has triggers. Its kind says what a match leads to."""

    id: str
    kind: Kind
    text: str  # as a model may be given it
    triggers: Triggers
    observed: bool = False
    sessions_seen: int = 0  # in how many of this project its mistake or its fix was observed

    @property
    def is_instruction(self) -> bool:
        return self.kind in ("block", "instruction")
