"""`sync`."""

import sys

import click

from acquis.cli import screen
from acquis.cli.screen import Styled
from acquis.cli.shell import Shell, command
from acquis.exchange.sync.lost import Lost
from acquis.exchange.sync.merge.sides import Keep
from acquis.exchange.sync.remote import NoRemote
from acquis.exchange.sync.working import Conflicted
from acquis.formats.settings import load_settings
from acquis.layout import Layout
from acquis.phrases import counted
from acquis.results import Synced
from acquis.stoppage import sync_stoppage
from acquis.store.projects import unmatched_tables


@command("acquis sync", "acquis sync --remote git@example.com:team/brain.git")
@click.option("--remote", metavar="URL", help="First make this git repository the brain's remote.")
@click.option(
    "--keep",
    type=click.Choice(["mine", "theirs"]),
    help="Which side stays where two people changed one thing differently.",
)
@click.option(
    "--lost",
    type=click.Choice(["restore", "delete"]),
    help="Whether memory that has gone from this machine comes back, or goes from every machine.",
)
def sync(shell: Shell, remote: str | None, keep: Keep | None, lost: Lost | None) -> int:
    """Exchange memory with other machines, through git.

    Commits the brain's own files, merges the remote's by meaning, applies the rules and pushes.
    Whoever can read the remote can read every project that is not set private.
    """
    layout = Layout(shell.brain.path)
    # Said first: once a project has been pushed, it is too late to learn that it was not private.
    unmatched = [] if shell.as_json else unmatched_tables(layout, load_settings(layout))
    warned = [str(problem) for problem in unmatched]
    for warning in warned:
        screen.complain("warning", warning)
    try:
        done = _sync(shell, remote, keep, lost)
    except Conflicted as error:
        stop = error
        shell.show({"error": str(stop), "conflicts": stop.conflicts}, lambda: _show_conflicts(stop))
        return 1
    shell.show(done, lambda: _show(done, warned, is_whole=not sync_stoppage(layout)))
    return 0


def _sync(shell: Shell, remote: str | None, keep: Keep | None, lost: Lost | None) -> Synced:
    try:
        return shell.brain.sync(remote=remote, keep=keep, lost=lost)
    except NoRemote:
        if shell.as_json or not sys.stdin.isatty():
            raise
        screen.say(
            "This brain has no remote yet. Whoever can read one can read the brain.", err=True
        )
        question = "Address of a private git repository, or nothing to stop"
        if not (url := click.prompt(question, default="", show_default=False, err=True).strip()):
            raise
    return shell.brain.sync(remote=url, keep=keep, lost=lost)


def _show(done: Synced, warned: list[str], *, is_whole: bool) -> None:
    screen.events(event for event in done.events if not event.instruction)  # a note tells those
    for note in done.notes:
        if note not in warned:
            screen.say(note)
    received, sent = (counted(len(paths), "file") for paths in (done.received, done.sent))
    moved = f": {received} received, {sent} sent" if done.received or done.sent else ""
    if is_whole:
        screen.say(f"In step with {done.remote}{moved}.")
    else:
        screen.say(
            f"Only partly synced with {done.remote}{moved}. What the warnings name was held back."
        )


def _show_conflicts(stop: Conflicted) -> None:
    screen.complain("error", f"{counted(len(stop.conflicts), 'conflict')} with the remote.")
    for conflict in stop.conflicts:
        what = ", ".join(filter(None, (conflict.pattern_id, conflict.what)))
        screen.say("\n", Styled(conflict.path, "bold"), f"  {what}", err=True)
        for side, text in (("mine", conflict.mine), ("theirs", conflict.theirs)):
            value = text.strip("\n").replace("\n", "\n" + " " * 10) or "(nothing)"
            screen.say(Styled(f"  {side:8}", "dim"), value, err=True)
    screen.say("\n", stop.ADVICE, err=True)
