"""The line that tells a person what came of an agent's `remember`."""

import shlex
from collections.abc import Sequence

from acquis.flows.instructions import telling
from acquis.flows.instructions.telling import Change
from acquis.rules.instructions import Instruction
from acquis.safety import redact
from acquis.session.wording import one_line, sentence


def notice(change: Change, quote: str, unbacked: Sequence[str]) -> str:
    """Empty if an instruction that holds was only said again."""
    new = change.new
    if new.status != "active":
        opening, ending = "is holding back", f"To let it hold: `acquis approve {new.sure_id}`"
    elif new == change.old:
        return ""
    else:
        verb = "has added triggers" if change.was_in_force else "will remember"
        opening, ending = f"{verb} {new.where}:", f"To undo: `{telling.undo(change)}`"
    parts = [f"Acquis {opening} {sentence(new.text)} You said: {sentence(redact(quote)[0])}"]
    parts += telling.effects(new)
    if unbacked:
        parts.append(left_out(unbacked))
    return " ".join([*parts, *telling.contradictions(change), ending])


def left_out(patterns: Sequence[str]) -> str:
    named = ", ".join(f"`{one_line(pattern)}`" for pattern in patterns)
    return f"Left out, as neither the quote nor the text speaks of it: {named}."


def noted(said: Instruction) -> str:
    """How the line starts about a text that no quote backs."""
    return f"Acquis only noted {sentence(said.text)}"


def only_noted(said: Instruction, pattern_id: str) -> str:
    """There is no id while the lesson waits in the inbox."""
    why = "The agent quoted no sentence of yours that says so, so it is an untried lesson."
    remove = f" To remove it: `acquis withdraw {pattern_id}`." if pattern_id else ""
    return f"{noted(said)} {why}{remove} {_give(said)}"


def _give(said: Instruction) -> str:
    words = ["acquis", "remember", said.text]
    for option, patterns in zip(telling.OPTIONS, said.triggers, strict=True):
        words += [word for pattern in patterns for word in (option, pattern)]
    command = shlex.join(words)
    if one_line(command) != command or said.text.startswith("-"):  # it could not be pasted
        command = "acquis remember TEXT"
    return f"To make it an instruction, run in a terminal of your own: `{command}`"
