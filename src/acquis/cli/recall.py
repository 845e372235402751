"""Getting lessons back: `recall` and `context`."""

import sys
from collections.abc import Sequence

import click

from acquis.cli import screen
from acquis.cli.screen import Styled
from acquis.cli.shell import Shell, command
from acquis.formats.context import shown_context
from acquis.model import Text
from acquis.results import Hit

_LAYERS = {"L0": ("spec", "magenta"), "L3b": ("toolkit", "green"), "L3a": ("private", "cyan")}
_LESSON_CHARACTERS = 300
_INDENT = 9

_agent_option = click.option("--agent", metavar="NAME", help="Whose view. Default: default.")
_project_option = click.option("--project", metavar="NAME", help="Default: this directory's.")


@command(
    'acquis recall "429 from the payment API" --agent debug', "npm test 2>&1 | acquis recall -"
)
@click.argument("query", nargs=-1, required=True)
@_agent_option
@_project_option
@click.option(
    "--limit",
    default=5,
    type=click.IntRange(min=1),
    help="At most N results. Default: 5.",
    metavar="N",
)
@click.option("--everyone", is_flag=True, help="Search every agent's folders, as a person.")
def recall(
    shell: Shell,
    query: tuple[str, ...],
    agent: str | None,
    project: str | None,
    limit: int,
    everyone: bool,
) -> None:
    """Search what an agent may see in a project. A QUERY of - is read from stdin."""
    context = click.get_current_context()
    if query == ("-h",):
        return screen.say(context.get_help())
    if len(query) > 1 and (stray := next((w for w in query if w.startswith("--")), None)):
        context.fail(f"there is no option {stray}. To search for it, put the query in quotes.")
    text = _typed(" ".join(query))
    hits = shell.brain.recall(
        text,
        agent=shell.agent(agent),
        project=_project(shell, project),
        limit=limit,
        everyone=everyone,
    )
    return shell.show({"results": hits}, lambda: _show_hits(hits, everyone))


# A query may start with a dash, as `-rf` and `--no-verify` do, and hold an h without asking for help.
recall.context_settings = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


@command(
    "acquis context --agent debug --budget 500",
    'acquis context --task "fix the flaky checkout test"',
)
@_agent_option
@_project_option
@click.option("--task", metavar="TEXT", help="Only the lessons that bear on this; - reads stdin.")
@click.option(
    "--budget", metavar="TOKENS", type=click.IntRange(min=0), help="Default: the budget setting."
)
def context(
    shell: Shell, agent: str | None, project: str | None, task: str | None, budget: int | None
) -> None:
    """Print a briefing for an agent, or nothing when there is nothing to say."""
    briefing = shell.brain.context(
        agent=shell.agent(agent),
        project=_project(shell, project),
        task=task and _typed(task),
        budget=budget,
    )

    def for_people() -> None:
        if briefing.text:
            screen.say(briefing.text)
        elif sys.stderr.isatty():
            screen.say(Styled("Nothing to offer.", "dim"), err=True)

    shell.show(briefing, for_people)


def _typed(text: str) -> str:
    return sys.stdin.buffer.read().decode(errors="replace") if text == "-" else text


def _project(shell: Shell, named: str | None) -> str | None:
    return named or (shell.caller.project if shell.caller else None)


def _label(hit: Hit) -> tuple[str, str]:
    if hit.instruction:
        return "told", "blue"
    return ("WARNING", "red") if hit.failing else _LAYERS[hit.layer]


def _shortened(text: str) -> str:
    """Its lines stay apart, as they may be code."""
    return text if len(text) <= _LESSON_CHARACTERS else text[:_LESSON_CHARACTERS].rstrip() + "..."


def _show_hits(hits: Sequence[Hit], everyone: bool) -> None:
    for number, hit in enumerate(hits):
        if number:
            screen.say()
        label, colour = _label(hit)
        screen.say(
            Styled(label.ljust(_INDENT), colour),
            Styled(hit.pattern_id, "bold"),
            Styled(f"  {hit.evidence}", "red" if hit.failing else "dim"),
        )
        if hit.title != hit.pattern_id and not hit.lesson.startswith(hit.title):
            screen.indented(hit.title, by=_INDENT)
        screen.indented(_shortened(hit.lesson), by=_INDENT)
        for label, said in shown_context(hit.pattern_id, Text(hit.title, hit.lesson, hit.context)):
            screen.indented(f"{label}: {_shortened(said)}", by=_INDENT)
        screen.indented(hit.caveats and f"Take care:\n{_shortened(hit.caveats)}", by=_INDENT)
        screen.indented(hit.path, "dim", by=_INDENT)
    if not hits:
        wider = "" if everyone else " --everyone also searches other agents and projects."
        screen.say(f"No lesson matches.{wider}")
