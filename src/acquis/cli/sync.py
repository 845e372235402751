"""`sync`."""

import sys

import click

from acquis.cli import screen
from acquis.cli.screen import Styled
from acquis.cli.shell import Shell, command
from acquis.exchange.sync.merge.sides import Keep
from acquis.exchange.sync.remote import NoRemote
from acquis.exchange.sync.working import Conflicted
from acquis.phrases import counted
from acquis.results import Synced


@command("acquis sync", "acquis sync --remote git@example.com:team/brain.git")
@click.option("--remote", metavar="URL", help="First make this git repository the brain's remote.")
@click.option(
    "--keep",
    type=click.Choice(["mine", "theirs"]),
    help="Which side stays where two people changed one thing differently.",
)
def sync(shell: Shell, remote: str | None, keep: Keep | None) -> int:
    """Exchange memory with other machines, through git.

    Commits the brain's own files, merges the remote's by meaning, applies the rules and pushes.
    Whoever can read the remote can read every project that is not set private.
    """
    try:
        done = _sync(shell, remote, keep)
    except Conflicted as error:
        stop = error
        shell.show({"error": str(stop), "conflicts": stop.conflicts}, lambda: _show_conflicts(stop))
        return 1
    shell.show(done, lambda: _show(done))
    return 0


def _sync(shell: Shell, remote: str | None, keep: Keep | None) -> Synced:
    try:
        return shell.brain.sync(remote=remote, keep=keep)
    except NoRemote:
        if shell.as_json or not sys.stdin.isatty():
            raise
        screen.say(
            "This brain has no remote yet. Whoever can read one can read the brain.", err=True
        )
        question = "Address of a private git repository, or nothing to stop"
        if not (url := click.prompt(question, default="", show_default=False, err=True).strip()):
            raise
    return shell.brain.sync(remote=url, keep=keep)


def _show(done: Synced) -> None:
    screen.events(done.events)
    for note in done.notes:
        screen.say(note)
    received, sent = (counted(len(paths), "file") for paths in (done.received, done.sent))
    moved = f": {received} received, {sent} sent" if done.received or done.sent else ""
    screen.say(f"In step with {done.remote}{moved}.")


def _show_conflicts(stop: Conflicted) -> None:
    screen.complain("error", f"{counted(len(stop.conflicts), 'conflict')} with the remote.")
    for conflict in stop.conflicts:
        what = ", ".join(filter(None, (conflict.pattern_id, conflict.what)))
        screen.say("\n", Styled(conflict.path, "bold"), f"  {what}", err=True)
        for side, text in (("mine", conflict.mine), ("theirs", conflict.theirs)):
            value = text.strip("\n").replace("\n", "\n" + " " * 10) or "(nothing)"
            screen.say(Styled(f"  {side:8}", "dim"), value, err=True)
    screen.say("\n", stop.ADVICE, err=True)
