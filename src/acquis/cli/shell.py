"""What every command has: `--brain`, `--json`, an example in its help, and a progress bar."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any

import click

from acquis import clients
from acquis.brain import Brain
from acquis.cli import screen
from acquis.layout import Layout
from acquis.model import Progress

if TYPE_CHECKING:
    from acquis.session.caller import Caller

_QUIET_SECONDS = 0.5

dry_run_option = click.option("--dry-run", is_flag=True, help="Show the changes, and make none.")


class Shell:
    """One run of a command."""

    def __init__(self, named_brain: str | None, as_json: bool) -> None:
        self.named_brain, self.as_json = named_brain, as_json
        # Whether an agent runs the command, as its client's variables tell, with or without hooks.
        self.is_agents = any(adapter.shell_origin(os.environ) for adapter in clients.adapters())

    @cached_property
    def brain(self) -> Brain:
        path = self.named_brain or os.environ.get("ACQUIS_BRAIN")
        if not path and self.is_agents:
            from acquis.clients.pinned import hooked_brain

            path = hooked_brain(os.environ)
        return Brain(path, warn=lambda message: screen.complain("warning", message))

    @cached_property
    def caller(self) -> "Caller | None":
        """The hooked session whose agent runs this command, if there is one."""
        if not self.is_agents:
            return None
        from acquis.clients.callers import in_shell

        if caller := in_shell(Layout(self.brain.path), os.environ):
            caller.called(folder=os.getcwd())  # `cd portal && acquis close` is seen only here
        return caller

    @property
    def silenced(self) -> bool:
        """Whether this shell's session is to record nothing, by `ACQUIS_OFF` or by its project."""
        from acquis.session.live import is_switched_off

        return is_switched_off(os.environ) or bool(self.caller and self.caller.silenced)

    def agent(self, named: str | None = None) -> str | None:
        """The agent that was named, else the session's, else `ACQUIS_AGENT`."""
        return named or (self.caller.agent if self.caller else os.environ.get("ACQUIS_AGENT"))

    def show(self, result: Any, for_people: Callable[[], None]) -> None:
        """Print a record or a dict as one JSON object, or else let `for_people` print."""
        if self.as_json:
            click.echo(json.dumps(result, default=vars))
        else:
            for_people()

    @contextmanager
    def progress(self, label: str) -> Iterator[Progress]:
        """A bar that appears on a terminal once the work has proved long."""
        started, update = time.monotonic(), None

        with ExitStack() as stack:

            def advance(done: int, total: int) -> None:
                nonlocal update
                if (
                    not update
                    and time.monotonic() > started + _QUIET_SECONDS
                    and sys.stderr.isatty()
                ):
                    update = stack.enter_context(_bar(label))
                if update:
                    update(done, total)

            yield advance


@contextmanager
def _bar(label: str) -> Iterator[Progress]:
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def command(
    *examples: str, name: str | None = None
) -> Callable[[Callable[..., Any]], click.Command]:
    """Make a command of a function that takes a `Shell` first, and may return an exit code."""

    def decorate(function: Callable[..., Any]) -> click.Command:
        @wraps(function)
        def callback(brain: str | None, as_json: bool, **arguments: Any) -> Any:
            return function(Shell(brain, as_json), **arguments)

        shown = "\n".join(f"  {line}" for example in examples for line in example.splitlines())
        made = click.command(name or function.__name__, epilog=f"\b\nExample:\n{shown}")(callback)
        made.params += [
            click.Option(["--brain"], metavar="DIR", help="The brain to use."),
            click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON object."),
        ]
        return made

    return decorate
