"""Which calls an instruction or a lesson is about, as pure functions.

Here are only the records. `matching` loads a shell parser, which most calls never need.
"""

from acquis.light_typing import Literal, NamedTuple

Kind = Literal["block", "instruction", "proven lesson", "lesson"]


class Triggers(NamedTuple):
    """The calls that a lesson or an instruction is about."""

    avoid: tuple[str, ...] = ()  # command patterns: what not to run
    avoid_paths: tuple[str, ...] = ()  # as in a .gitignore at the root: what not to edit
    use: tuple[str, ...] = ()  # command patterns: what works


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
