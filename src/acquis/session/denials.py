"""What the model and the person read when a call is denied, or made anyway."""

import shlex
from collections.abc import Sequence

from acquis.layout import MEMORY
from acquis.session.core.events import Hit, Protected
from acquis.session.wording import one_line, sentence

_MAX_NAMED = 5


def protection(what: Protected, report_tool: str, remember_tool: str) -> str:
    if what == "instructions":
        return (
            "Only the person writes or removes the files of instructions. To keep something that "
            f"they told you, call the `remember` tool ({remember_tool}) with their words."
        )
    return (
        f"{MEMORY}/ is written only by Acquis, so that its counts stay true. "
        f"To record a lesson or how one worked out, call the `report` tool ({report_tool})."
    )


def reason(hits: Sequence[Hit]) -> str:
    """For the model: whose word it is, what to do instead, and how to go on."""
    lines = ["Acquis stopped this call, and none of it ran."]
    for hit in hits[:_MAX_NAMED]:
        guard = hit.guard
        if guard.is_instruction:
            lines.append(f"{_match(hit)}. The person's instruction (`{guard.id}`): {guard.text}")
        else:
            lines.append(f"{_match(hit)}. A lesson that was checked here says:\n{guard.text}")
        if guard.triggers.use:
            lines.append(f"Use instead: {', '.join(map(_code, guard.triggers.use))}.")
    return "\n".join([*lines, _way_on(hits)])


def stopped_notice(hits: Sequence[Hit]) -> str:
    hit = hits[0]
    why = sentence(hit.guard.text) if hit.guard.is_instruction else f"the lesson {hit.guard.id}."
    more = f" (And {len(hits) - 1} more.)" if len(hits) > 1 else ""
    return f"Acquis stopped {_call(hit)}: {why}{more} If that is a mistake: `{undo(hit)}`"


def made_anyway_notice(hits: Sequence[Hit]) -> str:
    """A lesson is only advice, so going against one is no news."""
    return "\n".join(
        f"Acquis: the agent went ahead with {_call(hit)}, despite {sentence(hit.guard.text)}"
        for hit in hits[:_MAX_NAMED]
        if hit.guard.is_instruction
    )


def undo(hit: Hit) -> str:
    """The command after which this guard stops no such call."""
    if hit.guard.is_instruction:
        return shlex.join(["acquis", "withdraw", hit.guard.id])
    option = "--avoid-path" if hit.path else "--avoid"
    return shlex.join(["acquis", "edit", hit.guard.id, "--project", hit.site.project, option, ""])


def _way_on(hits: Sequence[Hit]) -> str:
    if hits[0].guard.kind == "block":
        return (
            "The person has blocked this, so it will be stopped every time. Do not look for "
            "another way to the same effect. If the task needs it, tell them."
        )
    if not any(hit.guard.is_instruction for hit in hits):
        return "If the lesson does not apply here, make the same call again: it will go through."
    return (
        "Follow the instruction, and do not work around it. If the person has asked for this very "
        "thing, or the instruction plainly does not apply, make the same call again: it will go "
        "through, and they will be told."
    )


def _match(hit: Hit) -> str:
    subject = f"The file {_code(hit.path)}" if hit.path else "The command"
    return f"{subject} matches {_code(hit.pattern)}"


def _call(hit: Hit) -> str:
    return f"an edit of {one_line(hit.path)}" if hit.path else _code(hit.pattern)


def _code(text: str) -> str:
    return f"`{one_line(text)}`"
