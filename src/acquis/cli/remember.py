"""`remember`, and what the other commands need to know of instructions."""

from dataclasses import replace
from typing import Any

import click

from acquis.cli import screen
from acquis.cli.options import given_triggers, trigger_options
from acquis.cli.shell import Shell, command
from acquis.errors import AcquisError, InvalidInput
from acquis.names import canonical
from acquis.results import Pending, Receipt


@command(
    'acquis remember "Use uv, never pip." --avoid "pip install" --use "uv add"',
    'acquis remember "Answer in French." --everywhere',
)
@click.argument("text", nargs=-1, required=True)
@click.option("--project", metavar="NAME", help="Where it holds. Default: this directory's.")
@click.option("--everywhere", is_flag=True, help="In all your projects, and for you alone.")
@trigger_options
@click.option("--block", is_flag=True, help="Stop a matching call every time, not only once.")
@click.option("--quote", metavar="WORDS", help="From an agent: the words that the person typed.")
def remember(
    shell: Shell,
    text: tuple[str, ...],
    project: str | None,
    everywhere: bool,
    block: bool,
    quote: str | None,
    **flags: Any,
) -> None:
    """Give an instruction. It holds at once, and needs no votes.

    It opens every briefing. With --avoid or --avoid-path, it also stops the call before it runs.
    """
    said = " ".join(text)
    triggers: dict[str, Any] = given_triggers(flags)
    if shell.is_agents:
        if block:
            raise only_a_person("make an instruction block")
        if project and canonical(project) != shell.brain.project():
            raise only_a_person("give an instruction for another project")
        receipt = _from_an_agent(shell, said, quote, everywhere=everywhere, **triggers)
    elif quote is None:
        receipt = shell.brain.remember(
            said, project=project, everywhere=everywhere, block=block, **triggers
        )
    else:
        raise InvalidInput("--quote is for an agent that passes on your words. Leave it out.")
    shell.show(receipt, lambda: show_receipt(receipt))


def _from_an_agent(shell: Shell, text: str, quote: str | None, **options: Any) -> Receipt:
    from acquis.session import remembering

    if shell.silenced:
        return Receipt(notes=("Nothing was recorded: Acquis is switched off in this session.",))
    return remembering.remember(shell.brain, shell.caller, text, quote, **options)


def only_a_person(action: str) -> AcquisError:
    return AcquisError(
        f"only a person can {action}, and this shell is an agent's. Nothing was changed. "
        "The person has to run it in a terminal of their own, outside the client: "
        "a command typed after `!` runs in the agent's shell too."
    )


def show_receipt(receipt: Receipt, otherwise: str = "") -> None:
    """The notes say all that there is to say of an instruction."""
    of_lessons = tuple(event for event in receipt.events if not event.instruction)
    screen.receipt(replace(receipt, events=of_lessons), otherwise)


def where_held(held: Pending) -> str:
    if held.instruction:
        return f"an instruction, {held.project or 'everywhere'}"
    return f"{held.agent}/{held.project}"
