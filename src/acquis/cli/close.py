"""`close`: a report from a file, from standard input, or from flags."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import click

from acquis.cli import screen
from acquis.cli.options import trigger_options
from acquis.cli.shell import Shell, command
from acquis.errors import InvalidInput
from acquis.formats.report_file import MAX_INPUT_BYTES, Located, read_reports
from acquis.formats.values import field_name
from acquis.results import Receipt

_OF_THE_SESSION = ("session", "agent", "project", "stack", "at")


@command(
    'acquis close --outcome validated --title "Retry with jitter" --lesson "Up to 5 tries."',
    """echo '{"observations": [{"pattern_id": "retry-with-jitter", "outcome": "validated"}]}' \\
  | acquis close -""",
)
@click.argument("file", metavar="[FILE|-]", required=False)
@click.option(
    "--outcome", help="validated, partial, rejected, noted (learned, not yet tried), or obsolete."
)
@click.option(
    "--pattern-id", metavar="ID", help="The lesson's id; derived from the title if left out."
)
@click.option("--title", help="The lesson in one line.")
@click.option("--lesson", help="What to do, and why.")
@click.option("--context", help="When it applies.")
@click.option("--note", help="What happened this time.")
@click.option("--domain", help="Its folder in the toolkit; the stack if left out.")
@click.option("--check", metavar="COMMAND", help="The command that shows whether it worked.")
@click.option("--scope", metavar="project", help="Marks a fact about this repository alone.")
@click.option("--replaces", metavar="ID", help="A lesson that this one makes obsolete here.")
@trigger_options
@click.option("--session", help="The session's id; a new one if left out.")
@click.option("--agent", help="Whose memory; `default` if left out.")
@click.option("--project", help="The project; that of the current repository if left out.")
@click.option("--stack", help="The stack of a new folder; detected if left out.")
@click.option("--at", metavar="TIME", help="When, as 2026-03-02T17:05:00Z; now if left out.")
def close(shell: Shell, file: str | None, **flags: Any) -> None:
    """Record a session's report, and apply the rules to it.

    FILE holds a report in JSON or YAML, or many in JSON Lines. Without one, the flags give a single
    observation. A session has one vote on each lesson, so a report that names its session can
    safely be sent again. One that does not is a new session each time, and votes again.
    """
    given = {name: value for name, value in flags.items() if value not in (None, ())}
    overrides = {name: given.pop(name) for name in _OF_THE_SESSION if name in given}
    if given and file:
        raise InvalidInput(f"give a FILE or --{next(iter(given)).replace('_', '-')}, not both.")
    sent = [Located("", {"observations": [given]})] if given else _read(file, bool(overrides))

    if shell.silenced:
        nothing = Receipt(notes=("Nothing was recorded: Acquis is switched off in this session.",))
        shell.show(nothing, lambda: screen.receipt(nothing))
        return
    caller = shell.caller
    if caller:  # so that a model cannot invent sessions to vote again, or leave a private project
        overrides |= {name: it for name, it in caller.identity().items() if name != "agent"}
    reports = [_filled(report, shell.agent(), overrides) for report in sent]
    checks = caller.checks if caller else None
    with shell.progress("Closing sessions") as progress:
        receipt = shell.brain.close(
            reports,
            cwd=caller.cwd if caller else ".",
            checks=checks,
            read_from_output=caller.read_from_output if caller else (),
            shown=caller.shown if caller else (),
            progress=progress,
        )
    if caller:
        caller.reported(receipt)
    if not caller and "check" in given:
        unseen = "No hook follows this shell, so the check was not seen: the vote is self-reported."
        receipt = replace(receipt, notes=(*receipt.notes, unseen))
    if caller and checks is not None and caller.has_run_commands:
        from acquis.session.wording import unknown_check

        receipt = replace(receipt, notes=(*receipt.notes, *map(unknown_check, checks.unknown)))
    shell.show(receipt, lambda: screen.receipt(receipt, "The session is closed."))


def _read(file: str | None, may_be_empty: bool) -> list[Located]:
    if file and file != "-":
        try:
            with open(file, "rb") as opened:
                return read_reports(opened.read(MAX_INPUT_BYTES + 1), file)
        except OSError as error:
            raise InvalidInput(f"cannot read {file}: {error.strerror}. Check the path.") from None
    typed = not file and (sys.stdin is None or sys.stdin.isatty())
    data = b"" if typed else sys.stdin.buffer.read(MAX_INPUT_BYTES + 1)
    if not data and not file and may_be_empty:
        return [Located("", {})]
    return read_reports(data, "standard input")


def _filled(report: Located, agent: str | None, overrides: Mapping[str, str]) -> Located:
    names = {key: field_name(key).replace("projet", "project") for key in report}
    default = {} if "agent" in names.values() else {"agent": agent}
    own = {key: value for key, value in report.items() if names[key] not in overrides}
    return Located(report.where, {**default, **own, **overrides}, report.notes)
