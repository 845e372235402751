"""Options that several commands share."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import click

from acquis.triggers import Triggers

_Command = TypeVar("_Command", bound=Callable[..., Any])
_TRIGGERS = (
    ("--avoid", "avoid", "COMMAND", "The first words of a command not to run."),
    ("--avoid-path", "avoid_paths", "PATTERN", "Files not to edit, as in a .gitignore."),
    ("--use", "use", "COMMAND", "The first words of the command that works."),
)


def trigger_options(command: _Command) -> _Command:
    for flag, name, metavar, text in reversed(_TRIGGERS):
        option = click.option(
            flag, name, metavar=metavar, multiple=True, help=f"{text} Repeatable."
        )
        command = option(command)
    return command


def given_triggers(flags: Mapping[str, Any]) -> dict[str, list[str]]:
    """Those that were given. An empty value stands for none, which is how they are removed."""
    given = {name: [it for it in flags[name] if it] for name in Triggers._fields if flags[name]}
    if "avoid_paths" in given:
        from acquis.store.named_files import from_the_root

        given["avoid_paths"] = [*map(from_the_root, given["avoid_paths"])]
    return given
