"""`learn`."""

import os
import shlex
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING

import click

from acquis.cli import screen
from acquis.cli.screen import Styled
from acquis.cli.shell import Shell, command, dry_run_option
from acquis.errors import AcquisError, InvalidInput, did_you_mean
from acquis.layout import Layout
from acquis.phrases import counted

if TYPE_CHECKING:
    from collections.abc import Sequence

    from acquis.session.past import PastSession
    from acquis.session.past.results import Learned, Mistake, Wish

_WISHES = 12


@command("acquis learn --dry-run", "acquis learn --all", "acquis learn old/ --project shop")
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option(
    "--project",
    metavar="NAME",
    help="Take this project's sessions. With a PATH, file its sessions under NAME.",
)
@click.option("--all", "everything", is_flag=True, help="Take every project's sessions.")
@dry_run_option
def learn(
    shell: Shell, paths: tuple[str, ...], project: str | None, everything: bool, dry_run: bool
) -> None:
    """Learn from past sessions of your coding agents.

    Without a PATH, which is a transcript or a folder of them, it finds this repository's. No
    transcript is changed, and no session counts twice.
    """
    from acquis.clients import transcripts
    from acquis.session.past import homes, learning

    if everything and (paths or project):
        raise InvalidInput(
            "--all takes every project's sessions. Give it no PATH and no --project."
        )
    if shell.silenced:
        raise AcquisError("Acquis is switched off in this session, so nothing was learned.")

    def warn(message: str) -> None:
        screen.complain("warning", message)

    sessions: Sequence[PastSession]
    hint = ""
    if paths:
        sessions = transcripts.named(paths, warn)
    else:
        sessions = transcripts.on_this_machine(os.environ, warn)
        if not everything:
            layout, found = Layout(shell.brain.path), sessions
            sessions = homes.of_project(layout, found, project)
            if project and not sessions:
                hint = did_you_mean(project, homes.projects_of(layout, found))
    with shell.progress("Reading past sessions") as progress:
        learned = learning.learn(
            shell.brain,
            sessions,
            under=project if paths else None,
            chosen=None if everything else project or shell.brain.project(),
            dry_run=dry_run,
            progress=progress,
        )
    if not sessions and not shell.as_json:
        screen.say(f"No past session{f' of {project}' if project else ''} was found.", hint)
        if not everything:
            screen.say("--all looks for every project's, and a PATH names one that is elsewhere.")
    else:
        shell.show(learned, lambda: _show(learned, shell))


def _show(learned: "Learned", shell: Shell) -> None:
    screen.heading(
        f"Read {counted(learned.sessions, 'session')}", counted(learned.commands, "command")
    )
    for reason, sessions in learned.skipped.items():
        screen.indented(f"Left out {counted(sessions, 'session')}: {reason}.", "dim")
    for project, lessons in groupby(learned.lessons, attrgetter("project")):
        screen.heading(f"\n{'Would learn' if learned.dry_run else 'Learned'} in {project}")
        for lesson in lessons:
            _show_mistake(lesson)
    if learned.sessions and not learned.lessons:
        screen.say("No command was refused there in a way that makes a lesson.")
    if learned.private:
        state = "Would be private" if learned.dry_run else "Private"
        screen.heading(f"\n{state} until you say otherwise", "to share one:")
        for project in learned.private:
            screen.indented(_command(shell, "project", "--shared", "--project", project))
    if learned.wishes:
        screen.heading("\nWishes that you typed", "none is stored. Run those that still hold:")
        here = shell.brain.project()
        for wish in learned.wishes[:_WISHES]:
            _show_wish(wish, shell, here)
        if (more := len(learned.wishes) - _WISHES) > 0:
            screen.indented(f"and {more:,} more: --json lists them", "dim")
    for note in learned.notes:
        screen.say(f"\n{note}")
    if learned.dry_run:
        screen.say("\nThis was a dry run: nothing was changed.")


def _show_mistake(lesson: "Mistake") -> None:
    cost = f"cost {counted(lesson.failed_calls, 'call')} in {counted(lesson.sessions, 'session')}"
    state = "; no longer true" if lesson.obsolete else ""
    screen.say("  ", Styled(lesson.title, "bold"), Styled(f"  {cost}{state}", "dim"))
    screen.indented(lesson.lesson, by=4)
    screen.indented(lesson.pattern_id, "dim", by=4)


def _show_wish(wish: "Wish", shell: Shell, here: str) -> None:
    where = [] if wish.project == here else ["--project", wish.project]
    if wish.everywhere:
        where = ["--everywhere"]
    often = f"  # typed in {wish.sessions} sessions" if wish.sessions > 1 else ""
    if wish.text.startswith("-"):  # it would be taken for an option
        line = f"{_command(shell, 'remember', *where)} -- {shlex.quote(wish.text)}"
    else:
        line = _command(shell, "remember", wish.text, *where)
    screen.say("  ", line, Styled(often, "dim"))


def _command(shell: Shell, *words: str) -> str:
    brain = ("--brain", shell.named_brain) if shell.named_brain else ()
    return shlex.join(("acquis", *words, *brain))
