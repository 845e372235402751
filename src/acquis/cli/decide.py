"""A person's decisions: `review`, `approve`, `withdraw`, `edit`, `merge` and `unmerge`."""

import sys
from collections.abc import Sequence
from typing import Any

import click

from acquis.cli import in_private, screen
from acquis.cli.options import given_triggers, trigger_options
from acquis.cli.remember import only_a_person, show_receipt, where_held
from acquis.cli.screen import Styled
from acquis.cli.shell import Shell, command, dry_run_option

_project_option = click.option(
    "--project", metavar="NAME", help="Whose lesson, if the id stands for several."
)


@command("acquis review")
def review(shell: Shell) -> None:
    """List the lessons and instructions that wait for a person, with their text."""
    waiting = shell.brain.review()

    def for_people() -> None:
        for held in waiting:
            screen.heading(held.exact_id, where_held(held))
            screen.say(Styled(f"  Waits because {held.reason}.", "yellow"))
            screen.indented("\n".join(filter(None, (held.title, held.lesson, held.context))), by=4)
            screen.say()
        advice = "Answer with `acquis approve ID`, `acquis edit ID` or `acquis withdraw ID`."
        screen.say(advice if waiting else "Nothing waits for review.")

    shell.show({"waiting": waiting}, for_people)


@command("acquis approve rotate-signing-keys")
@click.argument("pattern_id", metavar="ID")
@_project_option
@dry_run_option
def approve(shell: Shell, pattern_id: str, project: str | None, dry_run: bool) -> None:
    """Let a waiting or withdrawn lesson or instruction go on.

    The approval covers the text as it is now; another text would wait again.
    """
    _refuse_agents(shell, "approve", [pattern_id], project)
    receipt = shell.brain.approve(pattern_id, project=project, dry_run=dry_run)
    shell.show(receipt, lambda: show_receipt(receipt, f"{pattern_id} is approved."))


@command('acquis withdraw cache-the-catalogue --reason "serves stale prices"')
@click.argument("pattern_ids", metavar="ID...", nargs=-1, required=True)
@click.option("--reason", default="", help="Why, for whoever reads the decision later.")
@_project_option
def withdraw(shell: Shell, pattern_ids: tuple[str, ...], project: str | None, reason: str) -> None:
    """Silence lessons or instructions, whatever is reported later.

    Nothing is deleted, and `acquis approve` undoes it.
    """
    _refuse_agents(shell, "withdraw", pattern_ids, project)
    receipt = shell.brain.withdraw(*pattern_ids, project=project, reason=reason)
    if reason:
        here = in_private.private_project(shell.brain)
        receipt = in_private.with_warning(shell.brain, here, receipt, pattern_ids, "your reason")
    shell.show(receipt, lambda: show_receipt(receipt))


@command('acquis edit retry-with-jitter --lesson "Back off with full jitter, up to 3 tries."')
@click.argument("pattern_id", metavar="ID")
@click.option("--title", help="The new title.")
@click.option("--lesson", "--text", help="The new lesson, or an instruction's new text.")
@click.option("--context", help="When it applies.")
@trigger_options
@click.option(
    "--block/--no-block", default=None, help="Whether an instruction always stops a call."
)
@_project_option
def edit(
    shell: Shell,
    pattern_id: str,
    project: str | None,
    title: str | None,
    lesson: str | None,
    context: str | None,
    block: bool | None,
    **flags: Any,
) -> None:
    """Reword a lesson or an instruction, or set its triggers. Votes stay.

    Without an option, in a terminal, your editor opens on its text. --avoid "" removes that trigger.
    """
    _refuse_agents(shell, "edit", [pattern_id], project)
    triggers: dict[str, Any] = given_triggers(flags)
    here = in_private.private_project(shell.brain)
    own = here if in_private.own_copy(shell.brain, here, pattern_id) else None
    project = project or own
    if (
        (title, lesson, context, block) == (None, None, None, None)
        and not triggers
        and sys.stdin.isatty()
    ):
        now = shell.brain.why(pattern_id, project=project)
        if now.namesakes:  # refused, before anything is typed
            shell.brain.edit(pattern_id, project=project)
        heading = "" if now.instruction else f"{now.title}\n\n"
        typed = click.edit(f"{heading}{now.lesson}\n", extension=".md")
        if typed is None:
            raise click.ClickException("the editor saved nothing, so nothing was changed.")
        title, lesson = (None, typed) if now.instruction else typed.partition("\n")[::2]
    receipt = shell.brain.edit(
        pattern_id,
        project=project,
        title=title,
        lesson=lesson,
        context=context,
        block=block,
        **triggers,
    )
    if not own or project != own:
        receipt = in_private.with_warning(
            shell.brain, here, receipt, [pattern_id], "what you typed"
        )
    shell.show(receipt, lambda: screen.receipt(receipt))


@command("acquis merge retry-on-429 retry-with-jitter")
@click.argument("pattern_id", metavar="ID")
@click.argument("into")
@_project_option
@dry_run_option
def merge(shell: Shell, pattern_id: str, into: str, project: str | None, dry_run: bool) -> None:
    """Join one lesson known under two ids.

    Their votes add up, one for each session, and ID lives on as another name for INTO.
    """
    receipt = shell.brain.merge(pattern_id, into, project=project, dry_run=dry_run)
    shell.show(receipt, lambda: screen.receipt(receipt))


@command("acquis unmerge retry-on-429")
@click.argument("pattern_id", metavar="ID")
@_project_option
@dry_run_option
def unmerge(shell: Shell, pattern_id: str, project: str | None, dry_run: bool) -> None:
    """Undo the merge of an id into another.

    It gets back its text and the votes that were cast for it. Those cast since stay with the other.
    """
    receipt = shell.brain.unmerge(pattern_id, project=project, dry_run=dry_run)
    shell.show(receipt, lambda: screen.receipt(receipt))


def _refuse_agents(shell: Shell, action: str, ids: Sequence[str], project: str | None) -> None:
    if shell.is_agents and any(shell.brain.why(it, project=project).instruction for it in ids):
        raise only_a_person(f"{action} an instruction")
