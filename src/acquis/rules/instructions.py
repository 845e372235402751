"""A person's instructions: which of them hold, and what saying one again does to it."""

from collections.abc import Collection, Iterable

from acquis.light_typing import Literal, NamedTuple
from acquis.model import Text
from acquis.names import canonical, digest
from acquis.triggers import Triggers

Status = Literal["active", "waiting", "withdrawn"]

MAX_CHARACTERS = 2_000
_ID_CHARACTERS, _MARK_CHARACTERS = 32, 5


class Instruction(NamedTuple):
    """One file of `_instructions/`. Its path gives its id, and where and for whom it holds."""

    id: str
    text: str
    triggers: Triggers = Triggers()
    block: bool = False  # a call that it matches is denied however often it is made
    project: str = ""  # empty for one that holds everywhere
    author: str = ""
    status: Status = "active"
    reason: str = ""  # why it waits, or was withdrawn
    source: str = ""  # the name of the file that it was imported from
    path: str = ""
    source_line: int = 0  # where it stands in its source, which keeps that file's order

    @property
    def everywhere(self) -> bool:
        return not self.project

    @property
    def sure_id(self) -> str:
        """For a command that may be run in any project. Two may have a file of one name."""
        marks = (part for part in self.id.split("-")[-2:] if len(part) == _MARK_CHARACTERS)
        is_made_here = any(not mark.strip("0123456789abcdef") for mark in marks)
        is_one_word = all(sign.isalnum() or sign in "/._-" for sign in self.path)
        return self.path if self.path and is_one_word and not is_made_here else self.id

    @property
    def wording(self) -> str:
        return Text(lesson=self.text).wording

    @property
    def advice(self) -> str:
        """Its text, without the headings that an import put before it."""
        headings, _, rest = self.text.partition("] ")
        return rest if self.source and headings.startswith("[") and rest else self.text

    @property
    def where(self) -> str:
        return "everywhere" if self.everywhere else f"in {self.project}"

    def is_for(self, names: Collection[str]) -> bool:
        """Whether it is meant for the person who goes by these names."""
        return not (self.everywhere and self.author) or canonical(self.author) in names


def new_id(text: str, project: str, author: str) -> str:
    """The first words, and a mark that tells it from a lesson and from its twin elsewhere."""
    words = canonical(text)
    if len(words) > _ID_CHARACTERS:
        words = words[: _ID_CHARACTERS + 1].rpartition("-")[0] or words[:_ID_CHARACTERS]
    scope = project or f"/{canonical(author)}"
    mark = digest(f"{scope} {Text(lesson=text).wording}")[:_MARK_CHARACTERS]
    return canonical(f"{words.replace('#', '').replace('.', '-') or 'instruction'}-{mark}")


def in_force(instructions: Iterable[Instruction], names: Collection[str]) -> list[Instruction]:
    """Those that hold for this person, the firmest first: a short briefing keeps the first."""
    holding = (it for it in instructions if it.status == "active" and it.is_for(names))
    as_written = sorted(holding, key=lambda it: (it.source, it.source_line, it.id))
    return sorted(as_written, key=lambda it: (not it.block, bool(it.source), it.everywhere))


def together(old: Triggers, new: Triggers) -> Triggers:
    """The patterns of both, in order. A command that is now avoided is no longer advised."""
    avoid = [*(pattern for pattern in old.avoid if pattern not in new.use), *new.avoid]
    use = [*(pattern for pattern in old.use if pattern not in new.avoid), *new.use]
    parts = (avoid, [*old.avoid_paths, *new.avoid_paths], use)
    return Triggers(*(tuple(dict.fromkeys(patterns)) for patterns in parts))


def as_one(kept: Instruction, twin: Instruction) -> Instruction:
    """Two that were given apart and say the same. A withdrawal stands, and so does an approval."""
    standing = min(kept, twin, key=lambda it: ("withdrawn", "active", "waiting").index(it.status))
    return kept._replace(
        triggers=together(
            *(it.triggers if _was_read(it, standing) else Triggers() for it in (kept, twin))
        ),
        block=kept.block or twin.block,
        status=standing.status,
        reason=standing.reason,
    )


def _was_read(instruction: Instruction, standing: Instruction) -> bool:
    """The triggers of one that waits must not come into force with its twin."""
    return instruction.status != "waiting" or standing.status == "waiting"


def open_to_agents(known: Instruction, new: Triggers) -> Triggers:
    """What an agent may add to an instruction: nothing that weakens it, or widens a block."""
    if known.block:
        return Triggers()
    old = known.triggers
    return Triggers(
        avoid=tuple(pattern for pattern in new.avoid if pattern not in old.use),
        avoid_paths=tuple(
            pattern for pattern in new.avoid_paths if not (old.avoid_paths and pattern[0] == "!")
        ),
        use=() if old.avoid else new.use,
    )
