"""`import` and `export`: advice in from other tools' files, and proven patterns out to them."""

from collections import Counter
from collections.abc import Sequence

import click

from acquis.cli import screen
from acquis.cli.remember import only_a_person
from acquis.cli.screen import Styled
from acquis.cli.shell import Shell, command, dry_run_option
from acquis.phrases import counted
from acquis.results import Added, Event, Exported, Imported, Skipped

_SHOWN = 8  # patterns of each file, unless it is a dry run
_WIDTH = 90


@command(
    "acquis import . --dry-run",
    "acquis import CLAUDE.md .cursor/rules --agent debug --project shop",
    "acquis import ~/.claude/CLAUDE.md --everywhere",
    name="import",
)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--agent", help="Whose memory; `default` if left out.")
@click.option("--project", help="The project; that of the current repository if left out.")
@click.option(
    "--instructions", is_flag=True, help="Make instructions for the project, not lessons."
)
@click.option("--everywhere", is_flag=True, help="Make instructions for all your projects.")
@dry_run_option
def import_(
    shell: Shell,
    paths: Sequence[str],
    agent: str | None,
    project: str | None,
    instructions: bool,
    everywhere: bool,
    dry_run: bool,
) -> None:
    """Turn CLAUDE.md, AGENTS.md, rules and memory files into lessons or instructions.

    Each piece of advice becomes a `noted` lesson, which has yet to earn its votes. A folder stands
    for the instruction files in it. The files are not changed, and a second run adds nothing.
    """
    if not (instructions or everywhere):
        agent = shell.agent(agent)
    elif shell.is_agents:
        raise only_a_person("import instructions")
    done = shell.brain.import_files(
        *paths,
        agent=agent,
        project=project,
        dry_run=dry_run,
        instructions=instructions,
        everywhere=everywhere,
    )
    shell.show(done, lambda: _show_import(done, dry_run))


@command("acquis export --skills .claude/skills", "acquis export --into AGENTS.md --agent debug")
@click.option("--skills", metavar="DIR", help="Write the toolkit there, as Agent Skills.")
@click.option(
    "--into", metavar="FILE", help="Keep its project's instructions and lessons in that file."
)
@click.option(
    "--agent", help="Whose lessons and spec. Default: all lessons, and the spec of `default`."
)
@dry_run_option
def export(
    shell: Shell, skills: str | None, into: str | None, agent: str | None, dry_run: bool
) -> None:
    """Give instructions and proven lessons to tools that do not run Acquis.

    Export again to take out what was withdrawn. What export did not write, it never changes.
    """
    agent = shell.agent(agent) if into else agent
    done = shell.brain.export(skills=skills, into=into, agent=agent, dry_run=dry_run)
    shell.show(done, lambda: _show_export(done, dry_run))


def _show_import(done: Imported, dry_run: bool) -> None:
    items: list[Added | Skipped] = [*done.patterns, *done.skipped]
    for path in dict.fromkeys(item.path for item in items):
        added = [pattern for pattern in done.patterns if pattern.path == path]
        skipped = [part for part in done.skipped if part.path == path]
        screen.heading(path, f"{len(added)} new, {len(skipped)} skipped")
        (_show_all if dry_run else _show_some)(added, skipped)
        screen.say()
    _show_events([it for it in done.events if it.kind != "recorded" and not it.instruction])
    for note in done.notes:
        screen.say(note)
    if done.instructions:
        _sum_up_instructions(done, dry_run)
    else:
        _sum_up_lessons(done, dry_run)


def _show_events(events: Sequence[Event]) -> None:
    from acquis.exchange.departures import MOST_NAMED, WHY_OBSOLETE

    obsolete = sum(event.kind == "obsolete" for event in events)
    if obsolete <= MOST_NAMED:
        screen.events(events)
        return
    screen.events(event for event in events if event.kind != "obsolete")
    screen.say(f"{obsolete:,} lessons are now obsolete: {WHY_OBSOLETE}. `acquis audit` lists them.")


def _sum_up_instructions(done: Imported, dry_run: bool) -> None:
    count = counted(len(done.patterns), "instruction")
    where = f"for {done.project or 'all your projects'}"
    if not done.patterns:
        screen.say(f"No new instruction {where}.")
    elif dry_run:
        screen.say(f"{count} would be made {where}. This was a dry run: nothing was changed.")
    else:
        screen.say(f"{count} made {where}. `acquis withdraw ID` undoes one.")
    if done.patterns:
        screen.say(
            "An imported instruction stops no call until it has a trigger: "
            "`acquis edit ID --avoid COMMAND`, or `--avoid-path PATH`."
        )


def _sum_up_lessons(done: Imported, dry_run: bool) -> None:
    count, place = counted(len(done.patterns), "lesson"), f"{done.agent}/{done.project}"
    if not done.patterns:
        screen.say(f"Nothing new for {place}.")
    elif dry_run:
        screen.say(f"{count} would be noted in {place}. This was a dry run: nothing was changed.")
    else:
        screen.say(f"{count} noted in {place}. `acquis withdraw ID` silences one.")


def _show_all(added: Sequence[Added], skipped: Sequence[Skipped]) -> None:
    lines = [(pattern.line, "+", pattern.title, "") for pattern in added]
    lines += [
        (part.line, "-", f"{part.reason}: {part.text}".rstrip(": "), "dim") for part in skipped
    ]
    for line, sign, text, style in sorted(lines, key=lambda entry: entry[0]):
        screen.say(
            Styled(f"{line:6} ", "dim"), Styled(f"{sign} {screen.clipped(text, _WIDTH)}", style)
        )


def _show_some(added: Sequence[Added], skipped: Sequence[Skipped]) -> None:
    for pattern in added[:_SHOWN]:
        screen.say(f"  + {pattern.pattern_id}")
    if len(added) > _SHOWN:
        screen.indented(f"+ and {len(added) - _SHOWN} more", "dim")
    for reason, count in Counter(part.reason for part in skipped).items():
        first = next(part.line for part in skipped if part.reason == reason)
        where = f"{count}, from line {first}" if count > 1 else f"line {first}"
        screen.indented(f"- {reason} ({where})", "dim")


def _show_export(done: Exported, dry_run: bool) -> None:
    for verb, colour, paths in (("write", "green", done.written), ("remove", "red", done.removed)):
        for path in paths:
            screen.say(Styled(f"  {verb:8}", colour), path)
    for note in done.notes:
        screen.say(note)
    count = counted(len(done.patterns), "lesson")
    if done.instructions:
        count = f"{counted(len(done.instructions), 'instruction')} and {count}"
    if not (done.written or done.removed):
        screen.say(f"Nothing to change: {count} exported.")
    elif dry_run:
        screen.say("This was a dry run: nothing was changed.")
    else:
        screen.say(f"{count} exported.")
