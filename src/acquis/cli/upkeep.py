"""Keeping a brain in order: `promote`, `audit`, `check`, `archive` and `restore`."""

import sys
from collections.abc import Sequence

import click

from acquis.cli import screen
from acquis.cli.remember import where_held
from acquis.cli.screen import Part, Styled
from acquis.cli.shell import Shell, command, dry_run_option
from acquis.errors import AcquisError, InvalidInput
from acquis.results import Audit, Pending


@command("acquis promote --dry-run")
@dry_run_option
def promote(shell: Shell, dry_run: bool) -> None:
    """Apply the rules to the whole brain, as after hand edits."""
    with shell.progress("Applying the rules") as progress:
        receipt = shell.brain.promote(dry_run=dry_run, progress=progress)
    shell.show(receipt, lambda: screen.receipt(receipt, "Every lesson is where the rules put it."))


@command("acquis audit")
def audit(shell: Shell) -> None:
    """Find stale folders, overdue graduations, waiting reviews and duplicates."""
    found = shell.brain.audit()
    shell.show(found, lambda: _show_audit(found))


@command("acquis check")
def check(shell: Shell) -> int:
    """Report every problem in the files. Exits 1 if any is an error."""
    with shell.progress("Checking") as progress:
        problems = shell.brain.check(progress=progress)
    errors = sum(problem.severity == "error" for problem in problems)

    def for_people() -> None:
        for problem in problems:
            colour = "red" if problem.severity == "error" else "yellow"
            screen.say(Styled(f"{problem.severity:8}", colour), str(problem))
        summary = f"Errors: {errors}. Warnings: {len(problems) - errors}."
        screen.say(summary if problems else "No problem found.")

    shell.show({"problems": problems}, for_people)
    return 1 if errors else 0


@command("acquis archive debug/old-blog --yes")
@click.argument("folder", metavar="AGENT/PROJECT")
@click.option("--yes", is_flag=True, help="Do not ask. Needed when there is no terminal.")
def archive(shell: Shell, folder: str, yes: bool) -> None:
    """Put a folder away. It still counts as evidence, and a report brings it back."""
    agent, project = _names(folder)
    if not yes and not sys.stdin.isatty():
        raise AcquisError("only a person archives. Run this on a terminal, or add --yes.")
    if not yes and not click.confirm(f"Archive {agent}/{project}?", err=True):
        raise AcquisError("nothing was archived.")
    path = shell.brain.archive(agent, project)
    shell.show({"path": path}, lambda: screen.say(f"Archived to {path}."))


@command("acquis restore debug/old-blog")
@click.argument("folder", metavar="AGENT/PROJECT")
def restore(shell: Shell, folder: str) -> None:
    """Bring an archived folder back."""
    path = shell.brain.restore(*_names(folder))
    shell.show({"path": path}, lambda: screen.say(f"Restored to {path}."))


def _names(folder: str) -> tuple[str, str]:
    agent, _, project = folder.rstrip("/").partition("/")
    if not (agent and project):
        raise InvalidInput(
            f"{folder!r} is not a folder's name. Write AGENT/PROJECT, as debug/shop."
        )
    return agent, project


def _show_audit(found: Audit) -> None:
    stale: list[list[Part]] = [
        [
            f"{s.agent}/{s.project}",
            f"idle for {s.idle_sessions:,} sessions",
            f"since {s.last_active or 'ever'}",
        ]
        for s in found.stale
    ]
    alike: list[list[Part]] = [
        [pair.pattern_id, pair.similar_to, pair.title] for pair in found.duplicates
    ]
    sections = [
        ("Waiting for review", "acquis review", _rows(found.waiting)),
        ("Overdue moves", "acquis promote", _rows(found.overdue)),
        ("Stale folders", "acquis archive AGENT/PROJECT", stale),
        (
            "Likely duplicates",
            "read both, as opposites look alike; then acquis merge ID INTO",
            alike,
        ),
        (
            "Votes for other advice",
            "delete a vote's line from the trail, then acquis promote",
            _rows(found.miscounted),
        ),
        ("Naming files that are gone", "acquis edit ID, or withdraw ID", _rows(found.vanished)),
        ("Left out of a full spec", "the spec_characters setting", _rows(found.crowded_out)),
    ]
    for sentence in (*found.stopped, *found.outdated_exports):
        screen.say(Styled(sentence, "yellow"))
    for title, remedy, rows in sections:
        if rows:
            screen.heading(f"{title}: {len(rows):,}", remedy)
            screen.table(rows)
            screen.say()
    warnings = found.problems or found.stopped or found.outdated_exports
    if not (warnings or any(rows for _, _, rows in sections)):
        screen.say("Nothing needs your attention.")


def _rows(patterns: Sequence[Pending]) -> list[list[Part]]:
    return [[p.exact_id, where_held(p), Styled(p.reason, "dim")] for p in patterns]
