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
    """An instruction or a lesson with triggers or files. Its kind says what a match leads to."""

    id: str
    kind: Kind
    text: str  # as a model may be given it; empty for a lesson that is only watched
    triggers: Triggers
    observed: bool = False
    sessions_seen: int = 0  # in how many of this project its mistake or its fix was observed
    reminder: str = ""  # in a line, for a model that has had the text; empty if that is as short
    files: tuple[str, ...] = ()  # that a lesson names, as `recall.mentions` has them

    @property
    def is_instruction(self) -> bool:
        return self.kind in ("block", "instruction")
