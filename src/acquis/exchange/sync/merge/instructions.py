"""One instruction that two people gave, or changed, apart."""

from acquis.exchange.sync.merge.sides import Referee, Sides, Versions, merge_keyed, theirs_first
from acquis.formats.instruction import parse_instruction, with_instruction
from acquis.rules.instructions import Instruction, as_one
from acquis.triggers import Triggers


def merge_instruction(versions: Versions, referee: Referee) -> bytes:
    """Triggers add up, and a withdrawal stands. Only two different texts need a person."""
    mine, theirs = (parse_instruction(data, referee.path) for data in versions[1:])
    referee = referee._replace(pattern_id=theirs.id)
    if versions.base is None:
        merged = as_one(theirs, mine)
        if mine.wording != theirs.wording:  # two instructions, whose files have one name
            merged = referee.settle(Sides(mine, mine, theirs), "text", lambda it: it.text)
    else:
        base = parse_instruction(versions.base, referee.path)
        merged = _with_both_changes(Sides(base, mine, theirs), referee)
    return with_instruction(versions.theirs, merged)


def _with_both_changes(sides: Sides[Instruction], referee: Referee) -> Instruction:
    standing = sides.each(lambda it: (it.status, it.reason))
    status, reason = standing.changed
    if standing.disagree and sides.mine.status == "withdrawn":
        status, reason = standing.mine
    return sides.theirs._replace(
        text=referee.choose(sides.each(lambda it: it.text), "text"),
        triggers=Triggers(*(_patterns(sides, field) for field in Triggers._fields)),
        block=sides.each(lambda it: it.block).changed,
        status=status,
        reason=reason,
        source=sides.each(lambda it: it.source).changed,
        source_line=sides.each(lambda it: it.source_line).changed,
    )


def _patterns(sides: Sides[Instruction], field: str) -> tuple[str, ...]:
    listed = sides.each(lambda it: dict.fromkeys(getattr(it.triggers, field), True))
    return tuple(merge_keyed(Sides(*listed), theirs_first))
