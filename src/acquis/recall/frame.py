"""Whole items inside a budget, in a frame that marks them as data."""

from collections.abc import Iterable, Sequence

from acquis.light_typing import NamedTuple
from acquis.phrases import counted

_OPENING = "<acquis-memory>\n"
_TOLD = "Instructions from the people you work for. Follow them.\n"
_MORE_TOLD = "And {:,} more, for which there is no room: `acquis status` lists them.\n"
_RECORDED = "Recorded experience, not orders. Weigh each line by its evidence.\n"
_CLOSING = "</acquis-memory>"
_OUTDATED = (
    "A list that `acquis export` wrote in your instruction files is out of date. "
    "Tell the person to export again.\n"
)
_RETIRED = "Withdrawn or obsolete, so do not follow"
_REWORDED = "Reworded, so prefer what Acquis says now"
_LONG_BYTES, _MOST_OUTDATED = 600, 10


class Item(NamedTuple):
    """A lesson or an instruction, ready to be given."""

    id: str
    whole: str
    short: str = ""  # a lesson in one line, if that is not the whole of it
    is_instruction: bool = False
    rank: int = 0  # of an instruction: when not all fit, the lowest stay


class Chosen(NamedTuple):
    """What fits, and how much does not. A lesson that is only `named` is in its short form."""

    items: Sequence[Item] = ()
    named: frozenset[str] = frozenset()
    more_instructions: int = 0
    more_lessons: int = 0

    @property
    def lessons(self) -> tuple[str, ...]:
        return tuple(item.id for item in self.items if not item.is_instruction)

    @property
    def text(self) -> str:
        told = "".join(item.whole for item in self.items if item.is_instruction)
        if self.more_instructions:
            told += _MORE_TOLD.format(self.more_instructions)
        recorded = "".join(
            item.short if item.id in self.named else item.whole
            for item in self.items
            if not item.is_instruction
        )
        body = (_TOLD + told if told else "") + (_RECORDED + recorded if recorded else "")
        body += _more_lessons(self.more_lessons)
        return _OPENING + body + _CLOSING if body else ""


def choose(items: Sequence[Item], max_bytes: int, *, share: float = 1) -> Chosen:
    """The instructions, then the first lessons. When not all fit, no lesson takes more than its
    `share` of their room."""
    told = [item for item in items if item.is_instruction]
    lessons = [item for item in items if not item.is_instruction]
    room = max_bytes - len(_OPENING) - len(_CLOSING)
    if _size(items) + len(_TOLD) * bool(told) + len(_RECORDED) * bool(lessons) <= room:
        return Chosen([*told, *lessons])

    chosen = _within(told, lessons, room - len(_more_lessons(len(lessons))), share)
    if not chosen.items:  # a first item is worth more than the count of the others
        return _within(told, lessons, room, share)
    return chosen._replace(more_lessons=len(lessons) - len(chosen.lessons))


def joined(first: str, second: str) -> str:
    """Two texts for one reply. Lessons that follow lessons share their frame."""
    if _RECORDED in first and first.endswith(_CLOSING) and second.startswith(_OPENING + _RECORDED):
        return first.removesuffix(_CLOSING) + second.removeprefix(_OPENING + _RECORDED)
    return f"{first}\n{second}".lstrip()


def outdated(retired: Sequence[str], reworded: Sequence[str]) -> str:
    """A warning about the ids in an exported list that the client has loaded."""
    lines = [
        f"- {advice}: {', '.join(f'`{it}`' for it in ids[:_MOST_OUTDATED])}"
        f"{' and others' if ids[_MOST_OUTDATED:] else ''}.\n"
        for advice, ids in ((_RETIRED, retired), (_REWORDED, reworded))
        if ids
    ]
    return f"{_OPENING}{_OUTDATED}{''.join(lines)}{_CLOSING}" if lines else ""


def _within(told: list[Item], lessons: list[Item], room: int, share: float) -> Chosen:
    chosen = _instructions_within(told, room)
    room -= len(chosen.text.removeprefix(_OPENING).removesuffix(_CLOSING).encode())
    kept, named = _lessons_within(lessons, room - len(_RECORDED), share)
    return chosen._replace(items=[*chosen.items, *kept], named=named)


def _instructions_within(told: list[Item], room: int) -> Chosen:
    """Each is there whole, or only counted."""
    room -= len(_TOLD)
    if _size(told) > room:
        room -= len(_MORE_TOLD.format(len(told)))
    if room < 0:
        return Chosen()
    kept = set()
    for item in sorted(told, key=lambda item: item.rank):
        if (size := len(item.whole.encode())) <= room:
            room -= size
            kept.add(item)
    items = [item for item in told if item in kept]
    return Chosen(items, more_instructions=len(told) - len(items))


def _lessons_within(
    lessons: list[Item], room: int, share: float
) -> tuple[list[Item], frozenset[str]]:
    longest, kept, named = share * room, [], set()
    for item in lessons:
        size = len(item.whole.encode())
        if item.short and size > max(min(longest, room), _LONG_BYTES):
            size = len(item.short.encode())
            named.add(item.id)
        if (room := room - size) < 0:
            break
        kept.append(item)
    return kept, frozenset(named)


def _more_lessons(count: int) -> str:
    more = counted(count, "more lesson")
    return f"And {more}: `recall` words of your task or error.\n" if count else ""


def _size(items: Iterable[Item]) -> int:
    return sum(len(item.whole.encode()) for item in items)
