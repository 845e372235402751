"""A simple command, as the reader of shell lines gives it."""

from acquis.light_typing import Literal, NamedTuple

# How a command's outcome bears on the exit status of its line.
#   decides: the line passes only if the command ran and passed. Both of `a && b`.
#   affects: the line may have failed because of it, but may pass without it. Both of `a || b`.
#   hidden:  the status says nothing about it. The first of `a | b`, and of `a; b`.
Status = Literal["decides", "affects", "hidden"]


class Redirection(NamedTuple):
    operator: str  # without its descriptor: `2>>log` has ">>"
    target: str


class Command(NamedTuple):
    """Quotes and escapes are removed. `$HOME`, `$(date)`, `~` and `*.py` stay as written."""

    words: tuple[str, ...]  # none in `A=1`, or for the redirections of a loop or a group
    assignments: tuple[str, ...] = ()
    redirections: tuple[Redirection, ...] = ()
    here_documents: tuple[str, ...] = ()  # and here-strings
    folder: str | None = "."  # where `cd` has led since the line began; None if nobody can tell
    status: Status = "decides"
    nested: bool = False  # in a substitution or a here-document of another command
    exported: tuple[str, ...] = ()  # the assignments that it inherits from earlier in the line
