"""`status` and `why`."""

from collections.abc import Sequence

import click

from acquis.cli import screen
from acquis.cli.screen import Part, Styled
from acquis.cli.shell import Shell, command
from acquis.errors import did_you_mean
from acquis.formats.context import shown_context
from acquis.layout import TOOLKIT
from acquis.model import Layer, Text
from acquis.phrases import counted
from acquis.results import Explanation, Instruction, Rung, Status, Testimony

_LAYERS: dict[Layer, tuple[str, str]] = {
    "L0": ("Spec", "always with its agent"),
    "L3b": ("Toolkit", "shared with every agent"),
    "L3a": ("Private", "one agent, one project"),
}
_COLOURS = {
    **dict.fromkeys(("graduated", "ready", "validated"), "green"),
    **dict.fromkeys(("waiting", "partial"), "yellow"),
    **dict.fromkeys(("failing", "withdrawn", "rejected"), "red"),
}
_ROWS = 15
_VOTES = 20
_STEPS = 10  # of a bar: more could not be counted at a glance


@command("acquis status --agent debug")
@click.option("--agent", default="", help="Only this agent's lessons.")
@click.option("--project", default="", help="Only this project's.")
@click.option("--domain", default="", help="Only this domain's.")
@click.option("--all", "everything", is_flag=True, help=f"List more than {_ROWS} a layer.")
def status(shell: Shell, agent: str, project: str, domain: str, everything: bool) -> None:
    """Show the instructions, and how far each lesson is from its next step up."""
    limit = None if everything or shell.as_json else _ROWS
    ladder = shell.brain.status(agent=agent, project=project, domain=domain, limit=limit)

    def for_people() -> None:
        if ladder.instructions:
            _show_instructions(ladder.instructions)
        if any(ladder.totals.values()):
            show_ladder(ladder)
        elif ladder.instructions:
            screen.say("No lesson matches." if agent or project else "There is no lesson yet.")
        elif agent or project or domain:
            known = zip(
                (agent, project, domain),
                (ladder.agents, ladder.projects, ladder.domains),
                strict=True,
            )
            hints = (
                did_you_mean(typed, names) for typed, names in known if typed and typed not in names
            )
            screen.say("No lesson matches.", *hints)
        else:
            screen.say(f"The brain at {ladder.brain} has learned nothing yet.")
            screen.say("`acquis install` lets your agents learn; `acquis demo` shows how.")
        if agent or project:
            whose = " ".join(filter(None, (agent and f"by {agent}", project and f"in {project}")))
            screen.say(Styled(f"A shared lesson is listed only if it was tried {whose}.", "dim"))
        for sentence in ladder.stopped:
            screen.say(Styled(sentence, "yellow"))
        if ladder.inbox and not ladder.stopped:
            screen.say(f"Reports waiting in the inbox: {ladder.inbox}. See `acquis check`.")

    shell.show(ladder, for_people)


@command("acquis why retry-with-jitter")
@click.argument("pattern_id", metavar="ID")
@click.option("--project", metavar="NAME", help="Whose lesson, if the id stands for several.")
def why(shell: Shell, pattern_id: str, project: str | None) -> None:
    """Explain a lesson or an instruction: its evidence, and what it still needs."""
    explanation = shell.brain.why(pattern_id, project=project)
    shell.show(explanation, lambda: _explain(explanation))


def show_ladder(ladder: Status) -> None:
    for layer, (name, audience) in _LAYERS.items():
        rungs = [rung for rung in ladder.patterns if rung.layer == layer]
        screen.heading(f"{name}: {ladder.totals[layer]:,}", audience)
        screen.table(map(_row, rungs), fixed=2)
        if hidden := ladder.totals[layer] - len(rungs):
            screen.indented(f"and {hidden:,} more: --all lists them", "dim")
        screen.say()


def _show_instructions(instructions: Sequence[Instruction]) -> None:
    holding = sum(instruction.status == "active" for instruction in instructions)
    screen.heading(f"Instructions: {holding:,}", "a person's word, which needs no votes")
    screen.table(map(_instruction_row, instructions), fixed=2)
    screen.say()


def _instruction_row(instruction: Instruction) -> list[Part]:
    status = instruction.status
    if status != "active":
        remark = Styled(status, _COLOURS[status])
    elif instruction.off:
        remark = Styled("switched off", "dim")
    elif instruction.avoid or instruction.avoid_paths:
        remark = Styled("blocks" if instruction.block else "stops a call", "dim")
    else:
        remark = Styled("", "")
    where = instruction.project or "everywhere"
    return [
        Styled(instruction.exact_id, "bold"),
        where,
        screen.clipped(instruction.text, 80),
        remark,
    ]


def _row(rung: Rung) -> list[Part]:
    colour = _COLOURS.get(rung.state, "cyan")
    is_climbing = not rung.stays and rung.state not in ("withdrawn", "obsolete")
    steps = rung.need + rung.setback
    has_bar = is_climbing and steps <= _STEPS
    return [
        Styled(screen.meter(rung.have, steps) if has_bar else "", colour),
        Styled(rung.pattern_id, "bold"),
        screen.clipped(", ".join(rung.folders), 40) or "written by hand",
        Styled(_remark(rung), "dim" if colour in ("cyan", "green") else colour),
    ]


def _remark(rung: Rung) -> str:
    if rung.state == "obsolete":
        return "no longer true"
    if rung.stays and rung.state in ("local", "failing"):
        return "stays in its project" + (", where it is failing" if rung.state == "failing" else "")
    remarks = [f"needs {rung.next}" if rung.next else f"in the spec of {', '.join(rung.specs)}"]
    for state, labels in (("failing", rung.failing_in), ("obsolete", rung.obsolete_in)):
        if labels:
            remarks.append(f"{state} in {screen.clipped(', '.join(labels), 40)}")
    return "; ".join(remarks)


def _explain(pattern: Explanation) -> None:
    kind = "Instruction" if pattern.instruction else _LAYERS[pattern.layer][0]
    if kind == "Private" and pattern.path.startswith(f"{TOOLKIT}/"):
        kind = "Private (it was in the toolkit)"
    screen.heading(pattern.pattern_id, f"{kind}, {pattern.path}")
    screen.indented(pattern.title, "bold")
    screen.indented(pattern.lesson)
    text = Text(pattern.title, pattern.lesson, pattern.context)
    for label, said in shown_context(pattern.pattern_id, text):
        screen.indented(f"{label}: {said}", "dim")
    screen.indented(pattern.caveats and f"Take care:\n{pattern.caveats}", "dim")
    if pattern.aliases:
        screen.indented(f"Also known as: {', '.join(pattern.aliases)}", "dim")
    screen.indented(pattern.quote and f"You typed: {pattern.quote}", "dim")
    _show_triggers(pattern)
    screen.heading("\nEvidence")
    screen.indented("\n".join(pattern.evidence))
    if pattern.votes:
        earlier = len(pattern.votes) - _VOTES
        screen.heading("\nSessions", f"after {earlier:,} earlier ones" if earlier > 0 else "")
        screen.table(map(_vote_row, pattern.votes[-_VOTES:]), fixed=2)
    if pattern.needs or not pattern.instruction:
        screen.heading("\nStill needed")
        screen.indented("\n".join(pattern.needs) or "Nothing: it is as high as it can go.")
    if pattern.namesakes:
        screen.heading("\nOther advice with this id", "--project, or the id below, chooses one")
        screen.indented("\n".join(pattern.namesakes))


def _show_triggers(pattern: Explanation) -> None:
    lists = {"avoid": pattern.avoid, "avoid path": pattern.avoid_paths, "use": pattern.use}
    if not (any(lists.values()) or pattern.stopped):
        return
    is_blocking = pattern.instruction and pattern.instruction.block
    screen.heading("\nTriggers", "a call that matches is always stopped" if is_blocking else "")
    for label, patterns in lists.items():
        for text in patterns:
            screen.say(Styled(f"  {label:12}", "dim"), text)
    screen.indented(
        f"On this machine it has stopped {counted(pattern.stopped, 'call')}; "
        f"made anyway: {pattern.made_anyway:,}."
    )


def _vote_row(vote: Testimony) -> list[Part]:
    return [
        Styled(vote.at[:10], "dim"),
        Styled(vote.outcome, _COLOURS.get(vote.outcome, "")),
        vote.proof,
        f"{vote.agent}/{vote.project}",
        Styled(screen.clipped(vote.session, 36), "dim"),
        screen.clipped(vote.note, 80),
    ]
